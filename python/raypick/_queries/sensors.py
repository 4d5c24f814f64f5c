"""Scans, and the queries of what points can see."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _blocks, _convert, _memory, _native
from .._camera import Camera, native_camera
from .._convert import Bools, Doubles, Shape
from .._errors import Error
from .._query import Query, kept_options, native_query
from .._rays import WINDOW, warn_of_negative
from .._records import HIT
from .._results import Hits
from .._scanner import Scanner, Sweeps, direction_rows
from .base import Queries

if TYPE_CHECKING:
    from typing_extensions import Unpack


class SensorQueries(Queries):
    """The queries of `Scene` that are told how their rays are arranged."""

    __slots__ = ()

    def scan(
        self,
        scanner: Scanner,
        poses: ArrayLike,
        *,
        t_min: float = 0.0,
        t_max: float = math.inf,
        **query: Unpack[Query],
    ) -> Hits:
        """Casts a scanner's rays from each pose, with no array of rays.

        `poses` have shape (..., 4, 4) or (..., 3, 4), and take the sensor's frame to the world. The
        hits have their leading shape and then the scanner's, and are those that `raycast` gives
        for `scanner.rays(poses)`.
        """
        sweeps = Sweeps.of(scanner, poses)
        limits = _convert.real(t_min, "t_min"), _convert.real(t_max, "t_max")
        warn_of_negative(np.array(limits[0]))
        options = native_query(query, sweeps.shape)
        scene, hits = self._snapshot(query), _memory.empty(sweeps.shape, HIT)
        _native.scan(scene, scanner._native, sweeps.poses, *limits, options, hits)
        return Hits(scene, {"records": hits}, sweeps, *kept_options(query))

    def visibility(
        self,
        points: ArrayLike,
        directions: ArrayLike,
        normals: ArrayLike | None = None,
        *,
        max_distance: float = math.inf,
        **query: Unpack[Query],
    ) -> Bools:
        """Says which directions each point sees. The shape is the points', then the directions'.

        A point sees a direction if its ray meets nothing within `max_distance` and, with `normals`,
        leaves on the normal's side. Points may lie on surfaces, but one where a floor meets a wall
        sees through both. One that is not finite sees nothing. A row, for `skips` and `filter`, is
        a point.
        """
        places = _convert.packed_rows(points, "points", np.float64, 3)
        ways = _directions(directions)
        shape = places.shape[:-1]
        facing, limit = _normals(normals, shape), _convert.real(max_distance, "max_distance")
        options, visible = native_query(query, shape), np.empty(shape + ways.shape[:-1], np.bool_)
        _native.visibility(self._snapshot(query), places, ways, facing, limit, options, visible)
        return visible[()]

    def exposure(
        self,
        points: ArrayLike,
        directions: ArrayLike,
        normals: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        cosine: bool = False,
        *,
        max_distance: float = math.inf,
        **query: Unpack[Query],
    ) -> Doubles:
        """Sums, for each point, the `weights` of the directions that `visibility` says it sees.

        Each weight is 1 by default. With `cosine`, it is multiplied by the cosine between its
        direction and the point's normal. Memory does not grow with points times directions.
        """
        places = _convert.packed_rows(points, "points", np.float64, 3)
        ways = _directions(directions)
        shape = places.shape[:-1]
        facing, limit = _normals(normals, shape), _convert.real(max_distance, "max_distance")
        each: NDArray[Any] = np.empty(0)
        if weights is not None:
            each = _convert.spread(_convert.numbers(weights, "weights"), "weights", ways.shape[:-1])
        each = _convert.packed(each, np.float64)
        if (by_cosine := _convert.flag(cosine, "cosine")) and normals is None:
            raise Error("cosine=True needs normals")
        options, sums = native_query(query, shape), np.empty(shape, np.float64)
        scene = self._snapshot(query)
        _native.exposure(scene, places, ways, facing, each, by_cosine, limit, options, sums)
        return sums[()]

    def line_of_sight(self, a: ArrayLike, b: ArrayLike, **query: Unpack[Query]) -> Bools:
        """True where nothing lies between `a` and `b`, which have shape (..., 3) and broadcast.

        Both may lie on surfaces. It is false if either is not finite. Where one point looks at
        many, it is quickest as `a`, and with the many along the last axis.
        """
        ends = _convert.rows(a, "a", 3), _convert.rows(b, "b", 3)
        shape = _convert.common_shape(a=ends[0].shape[:-1], b=ends[1].shape[:-1])
        scene, clear = self._snapshot(query), np.empty(shape, np.bool_)
        for index in _blocks.indices(shape, WINDOW):
            starts, stops = (np.broadcast_to(end, (*shape, 3))[index] for end in ends)
            if (one := _blocks.compact(starts)).size == 3:
                starts = one
            starts, stops = _convert.packed(starts, np.float64), _convert.packed(stops, np.float64)
            options = native_query(query, shape, index)
            _native.line_of_sight(scene, starts, stops, options, clear[index])
        return clear[()]

    def visible_points(self, camera: Camera, points: ArrayLike, **query: Unpack[Query]) -> Bools:
        """True for each of `points` that is in the camera's view, and that no face hides.

        They have shape (..., 3), and may lie on surfaces. The disc of one of the scene's `Points`
        hides them too, if it is clearly nearer.
        """
        view, places = native_camera(camera), _convert.packed_rows(points, "points", np.float64, 3)
        options, visible = native_query(query, places.shape[:-1]), np.empty(places.shape[:-1], bool)
        _native.visible_points(self._snapshot(query), view, places, options, visible)
        return visible[()]


def _directions(directions: ArrayLike) -> NDArray[Any]:
    return _convert.packed(direction_rows(directions, "a set"), np.float32)


def _normals(normals: ArrayLike | None, shape: Shape) -> NDArray[Any]:
    if normals is None:
        return np.empty(0, np.float32)
    each = _convert.spread(_convert.rows(normals, "normals", 3), "normals", (*shape, 3))
    return _convert.packed(each, np.float32)
