"""Picks with a radius, snapping, selection and culling."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, SupportsIndex, get_args, overload

import numpy as np
from numpy.typing import ArrayLike

from .. import _convert, _native, _records
from .._camera import Camera, native_camera
from .._convert import Ints
from .._errors import Error
from .._query import Query, kept_options, native_query
from .._region import Region
from .._results import NearHits, Snaps
from .base import Queries, blanked, pixel_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

SnapTo = Literal["vertex", "edge", "vertex_or_edge", "midpoint"]
_SNAP_TO = get_args(SnapTo)


class ScreenQueries(Queries):
    """The queries of `Scene` over a part of the screen."""

    __slots__ = ()

    def pick_near(
        self,
        camera: Camera,
        pixels: ArrayLike,
        *,
        radius_px: float = 5,
        targets: SupportsIndex = 0,
        **query: Unpack[Query],
    ) -> NearHits:
        """Finds the hit under each pixel or, if none, the nearest visible point on screen.

        Anywhere within the radius, one of `Points` wins over a line, and a line over a face.
        Objects on the layers of the mask `targets` win over all others, though those hide them.
        """
        view, scene = native_camera(camera), self._snapshot(query)
        cursors, options = pixel_rows(pixels, query)
        hits = np.empty(cursors.shape, _records.NEAR_HIT)
        radius, wanted = _convert.real(radius_px, "radius_px"), _target_layers(targets)
        _native.pick_near(scene, view, cursors, radius, wanted, options, hits)
        return NearHits(scene, blanked(hits, "point", "pixel"), view, *kept_options(query))

    def snap(
        self,
        camera: Camera,
        pixels: ArrayLike,
        *,
        to: SnapTo = "vertex",
        radius_px: float = 10,
        targets: SupportsIndex = 0,
        crease_angle: float | None = None,
        section_edges: bool = False,
        **query: Unpack[Query],
    ) -> Snaps:
        """Finds the visible vertex, or point of an edge, nearest to each pixel on screen.

        Args:
            to: "vertex", "edge", "vertex_or_edge", or "midpoint" for the middle of an edge.
            targets: As for `pick_near`.
            crease_angle: In degrees. A mesh then offers only its open edges and those where its
                faces bend by more than this, with their ends and middles.
            section_edges: Also offers the edges and corners that `section_planes` make.
        """
        view, scene = native_camera(camera), self._snapshot(query)
        cursors, options = pixel_rows(pixels, query)
        snaps = np.empty(cursors.shape, _records.SNAP)
        how = _native.SnapOptions.make(
            _convert.choice(to, "to", _SNAP_TO),
            _convert.real(radius_px, "radius_px"),
            _target_layers(targets),
            None if crease_angle is None else _crease_radians(crease_angle),
            _convert.flag(section_edges, "section_edges"),
        )
        _native.snap(scene, view, cursors, how, options, snaps)
        return Snaps(scene, blanked(snaps, "point", "pixel"), view, *kept_options(query))

    @overload
    def select_objects(
        self,
        camera: Camera,
        region: Region,
        *,
        through: bool = ...,
        wholly_inside: bool = ...,
        subpixel: bool = ...,
        **query: Unpack[Query],
    ) -> Ints: ...
    @overload
    def select_objects(
        self,
        camera: Camera,
        region: Sequence[Region],
        *,
        through: bool = ...,
        wholly_inside: bool = ...,
        subpixel: bool = ...,
        **query: Unpack[Query],
    ) -> list[Ints]: ...
    def select_objects(
        self,
        camera: Camera,
        region: Region | Sequence[Region],
        *,
        through: bool = False,
        wholly_inside: bool = False,
        subpixel: bool = False,
        **query: Unpack[Query],
    ) -> Ints | list[Ints]:
        """The ids of the objects seen in a region, in order. A list of regions gives a list.

        `through` adds what is out of sight or smaller than a pixel. `wholly_inside` drops what
        crosses the outline. `subpixel` adds each triangle whose centre is in the region and is one
        of `visible_points`, however small it is. Through a lens, only `subpixel` works.
        """
        return self._select(camera, region, False, through, wholly_inside, subpixel, query)

    @overload
    def select_triangles(
        self,
        camera: Camera,
        region: Region,
        *,
        through: bool = ...,
        wholly_inside: bool = ...,
        subpixel: bool = ...,
        **query: Unpack[Query],
    ) -> Ints: ...
    @overload
    def select_triangles(
        self,
        camera: Camera,
        region: Sequence[Region],
        *,
        through: bool = ...,
        wholly_inside: bool = ...,
        subpixel: bool = ...,
        **query: Unpack[Query],
    ) -> list[Ints]: ...
    def select_triangles(
        self,
        camera: Camera,
        region: Region | Sequence[Region],
        *,
        through: bool = False,
        wholly_inside: bool = False,
        subpixel: bool = False,
        **query: Unpack[Query],
    ) -> Ints | list[Ints]:
        """As `select_objects`, with a row (object, triangle) for each: shape (n, 2).

        Points and segments count as triangles.
        """
        return self._select(camera, region, True, through, wholly_inside, subpixel, query)

    def visible_objects(
        self,
        camera: Camera,
        *,
        draw_distance: float = math.inf,
        nearest_first: bool = False,
        mask: int = _convert.ALL_LAYERS,
    ) -> Ints:
        """The objects whose world boxes are in the camera's frustum, by id or nearest first."""
        view, scene = native_camera(camera), self._model.snapshot(False, 1)
        reach, layers = _convert.real(draw_distance, "draw_distance"), _convert.layers(mask)
        in_order = _convert.flag(nearest_first, "nearest_first")
        return _convert.ints_from(_native.visible_objects(scene, view, reach, in_order, layers))

    def _select(
        self,
        camera: Camera,
        region: Region | Sequence[Region],
        triangles: bool,
        through: bool,
        wholly_inside: bool,
        subpixel: bool,
        query: Query,
    ) -> Ints | list[Ints]:
        regions = list(region) if isinstance(region, Iterable) else [region]
        if not all(isinstance(each, Region) for each in regions):
            raise TypeError("region must be a Region.rectangle or Region.lasso, or a list of them")
        items, offsets = _native.select(
            self._snapshot(query),
            native_camera(camera),
            [each._native for each in regions],
            triangles,
            _convert.flag(through, "through"),
            _convert.flag(wholly_inside, "wholly_inside"),
            _convert.flag(subpixel, "subpixel"),
            native_query(query, (len(regions),)),
        )
        found = _convert.ints_from(items).reshape((-1, 2) if triangles else -1)
        lists = np.split(found, np.frombuffer(offsets, np.intp)[1:])[:-1]
        return lists[0] if isinstance(region, Region) else lists


def _target_layers(targets: SupportsIndex) -> int:
    try:
        return _convert.layers(targets, "targets")
    except TypeError as error:
        advice = "it is a mask of the layers that `set_mask` gives, and not objects' ids"
        raise TypeError(f"{error}: {advice}") from None


def _crease_radians(degrees: float) -> float:
    if not 0 <= (angle := _convert.real(degrees, "crease_angle")) <= 180:
        raise Error(f"crease_angle must be from 0 to 180 degrees, not {angle}", "out_of_range")
    return math.radians(angle)
