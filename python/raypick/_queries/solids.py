"""Nearest points, inside tests and signed distance."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from .. import _convert, _native, _records
from .._convert import Bools, Doubles, Ints
from .._query import Query, native_query
from .._results import NearestPoints
from .base import Queries, blanked

if TYPE_CHECKING:
    from typing_extensions import Unpack

InsideRule = Literal["even_odd", "winding"]
_INSIDE_RULES = get_args(InsideRule)


class SolidQueries(Queries):
    """The queries of `Scene` that take points and cast no rays."""

    __slots__ = ()

    def nearest_point(
        self, points: ArrayLike, *, max_distance: float = math.inf, **query: Unpack[Query]
    ) -> NearestPoints:
        """Finds the nearest point of the scene to each of `points`, of shape (..., 3).

        Points and lines count too. Anything beyond `max_distance` is a miss, and a tight limit
        makes the search much quicker.
        """
        places, options = _point_rows(points, query)
        scene = self._snapshot(query)
        nearest = np.empty(places.shape[:-1], _records.NEAREST_POINT)
        _native.nearest_point(
            scene, places, _convert.real(max_distance, "max_distance"), options, nearest
        )
        return NearestPoints(scene, blanked(nearest, "point"))

    def enclosing_object(self, points: ArrayLike, **query: Unpack[Query]) -> Ints:
        """The lowest id of a closed object that has each point inside or on its surface, or -1."""
        places, options = _point_rows(points, query)
        objects = np.empty(places.shape[:-1], np.int32)
        _native.enclosing_object(self._snapshot(query), places, options, objects)
        return objects[()]

    def inside(
        self, points: ArrayLike, *, rule: InsideRule = "even_odd", **query: Unpack[Query]
    ) -> Bools:
        """Says which points are inside or on the surface.

        By "even_odd", that is where `enclosing_object` finds one, so each object must be closed. By
        "winding", it is where the size of `winding_number` is a half or more, so the surface may
        have holes and be split into objects.
        """
        places, options = _point_rows(points, query)
        is_inside = np.empty(places.shape[:-1], np.bool_)
        which = _convert.choice(rule, "rule", _INSIDE_RULES)
        _native.inside(self._snapshot(query), places, which, options, is_inside)
        return is_inside[()]

    def winding_number(self, points: ArrayLike, **query: Unpack[Query]) -> Doubles:
        """The generalised winding number of all the objects at each point, within 0.001.

        It is 1 inside a closed surface that faces outwards, 0 outside, and changes smoothly across
        a hole. A value within half that of a whole number is always rounded to it.
        """
        places, options = _point_rows(points, query)
        numbers = np.empty(places.shape[:-1], np.float64)
        _native.winding_number(self._snapshot(query), places, options, numbers)
        return numbers[()]

    def signed_distance(
        self,
        points: ArrayLike,
        *,
        rule: InsideRule = "winding",
        max_distance: float = math.inf,
        **query: Unpack[Query],
    ) -> Doubles:
        """The distance to the nearest triangle, negative where `inside` says so by `rule`.

        Beyond `max_distance` it is an infinity with the right sign, which is much quicker to find.
        """
        places, options = _point_rows(points, query)
        distances = np.empty(places.shape[:-1], np.float64)
        which = _convert.choice(rule, "rule", _INSIDE_RULES)
        limit = _convert.real(max_distance, "max_distance")
        _native.signed_distance(self._snapshot(query), places, which, limit, options, distances)
        return distances[()]


def _point_rows(points: ArrayLike, query: Query) -> tuple[Doubles, _native.Query]:
    places = _convert.packed_rows(points, "points", np.float64, 3)
    return places, native_query(query, places.shape[:-1])
