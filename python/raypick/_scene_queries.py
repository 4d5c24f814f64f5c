"""The queries of a scene."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, get_args, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _blocks, _convert, _memory, _native, _records
from ._camera import Camera, native_camera
from ._convert import Bools, Doubles, Index, Ints, Shape
from ._errors import Error
from ._query import Query, kept_options, native_query, threads_of
from ._rays import RayBatch
from ._records import HIT, PIXEL, RAY, Records
from ._region import Region
from ._results import (
    AllEntityHits,
    AllHits,
    EntityHits,
    Hits,
    NearestPoints,
    NearHits,
    Snaps,
    repeated,
)
from ._sensor_queries import SensorQueries

if TYPE_CHECKING:
    from typing_extensions import Unpack

SnapTo = Literal["vertex", "edge", "vertex_or_edge", "midpoint"]
_SNAP_TO = get_args(SnapTo)
InsideRule = Literal["even_odd", "winding"]
_INSIDE_RULES = get_args(InsideRule)
_PLAIN = (float, int)


class SceneQueries(SensorQueries):
    """The half of `Scene` that asks. Each query works on a snapshot, taken as it starts."""

    __slots__ = ()

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        **query: Unpack[Query],
    ) -> Hits:
        """Finds the nearest hit of each ray `origin + t * direction` with `t_min <= t <= t_max`.

        `origins` and `directions` have shape (..., 3), and all four broadcast together. Directions
        need not have unit length. Of equal hits, the lowest object and then triangle wins. A ray
        that is not finite or has no direction misses. So does one with a negative `t_min`, however
        small, and that warns. `Query` lists the keyword options.
        """
        if not query and isinstance(t_min, _PLAIN) and isinstance(t_max, _PLAIN) and t_min >= 0:
            one = _native.raycast_one(self._model, origins, directions, t_min, t_max)
            if one is not None:
                scene, hit, ray = one
                records, inputs = np.ndarray((), HIT, hit), np.ndarray((), RAY, ray)
                return Hits(scene, {"records": records, "inputs": inputs})
        batch = RayBatch(origins, directions, t_min, t_max)
        scene, hits = self._snapshot(query), _memory.empty(batch.shape, HIT)
        columns = batch.keep() if batch.is_windowed else {}
        for index, rays, options in _windows(batch, query):
            _native.raycast(scene, rays, options, hits[index])
            columns = columns or {"inputs": rays}
        return Hits(scene, {"records": hits, **columns}, None, *kept_options(query))

    def occluded(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        **query: Unpack[Query],
    ) -> Bools:
        """True exactly where `raycast` hits, but it stops at the first hit that it finds."""
        batch = RayBatch(origins, directions, t_min, t_max)
        scene, blocked = self._snapshot(query), np.empty(batch.shape, np.bool_)
        for index, rays, options in _windows(batch, query):
            _native.occluded(scene, rays, options, blocked[index])
        return blocked[()]

    def raycast_all(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        max_hits: int | None = None,
        **query: Unpack[Query],
    ) -> AllHits:
        """Finds every hit of each ray, or the nearest `max_hits`.

        Hits of one object on a shared edge or vertex merge into one. A graze counts once, so the
        parity of the count is not an inside test; `inside` is.
        """
        batch, scene = RayBatch(origins, directions, t_min, t_max), self._snapshot(query)
        parts = [
            _columns_of(_native.raycast_all(scene, rays, _most_hits(max_hits), options), HIT, rays)
            for _, rays, options in _windows(batch, query)
        ]
        return AllHits(scene, _joined(parts, batch.shape), None, *kept_options(query))

    def pick(self, camera: Camera, pixels: ArrayLike, **query: Unpack[Query]) -> Hits:
        """Finds what is drawn at pixels (x, y) of shape (..., 2).

        Where that is no point or line, it is `raycast(*camera.ray(pixels))`.
        (0, 0) is the centre of the top-left pixel. A pixel outside the viewport is a miss.
        """
        view = native_camera(camera)
        if not query and (one := _native.pick_one(self._model, view, pixels)) is not None:
            scene, hit, pixel = one
            records, inputs = np.ndarray((), HIT, hit), np.ndarray((), PIXEL, pixel)
            return Hits(scene, {"records": records, "inputs": inputs}, view)
        clicks, options = _pixels(pixels, query)
        scene, hits = self._snapshot(query), _memory.empty(clicks.shape, HIT)
        _native.pick(scene, view, clicks, options, hits)
        return Hits(scene, {"records": hits, "inputs": clicks}, view, *kept_options(query))

    def pick_image(self, camera: Camera, **query: Unpack[Query]) -> Hits:
        """Picks every pixel. Results have shape (height, width), so `[y, x]` is pixel (x, y)."""
        view = native_camera(camera)
        scene, hits = self._snapshot(query), _memory.empty((view.height(), view.width()), HIT)
        _native.pick_image(scene, view, native_query(query, hits.shape), hits)
        return Hits(scene, {"records": hits}, view, *kept_options(query))

    def pick_all(
        self,
        camera: Camera,
        pixels: ArrayLike,
        *,
        max_hits: int | None = None,
        **query: Unpack[Query],
    ) -> AllHits:
        """Finds every hit under each pixel, as `raycast_all` does, and each point and line."""
        view, scene = native_camera(camera), self._snapshot(query)
        clicks, options = _pixels(pixels, query)
        lists = _native.pick_all(scene, view, clicks, _most_hits(max_hits), options)
        return AllHits(scene, _columns_of(lists, HIT, clicks), view, *kept_options(query))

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
        cursors, options = _pixels(pixels, query)
        hits = np.empty(cursors.shape, _records.NEAR_HIT)
        radius, wanted = _convert.real(radius_px, "radius_px"), _convert.layers(targets, "targets")
        _native.pick_near(scene, view, cursors, radius, wanted, options, hits)
        return NearHits(scene, _blanked(hits, "point", "pixel"), view, *kept_options(query))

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
        cursors, options = _pixels(pixels, query)
        snaps = np.empty(cursors.shape, _records.SNAP)
        how = _native.SnapOptions.make(
            _convert.choice(to, "to", _SNAP_TO),
            _convert.real(radius_px, "radius_px"),
            _convert.layers(targets, "targets"),
            None if crease_angle is None else _crease_radians(crease_angle),
            _convert.flag(section_edges, "section_edges"),
        )
        _native.snap(scene, view, cursors, how, options, snaps)
        return Snaps(scene, _blanked(snaps, "point", "pixel"), view, *kept_options(query))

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

    def nearest_point(
        self, points: ArrayLike, *, max_distance: float = math.inf, **query: Unpack[Query]
    ) -> NearestPoints:
        """Finds the nearest point of the scene to each of `points`, of shape (..., 3).

        Points and lines count too. Anything beyond `max_distance` is a miss, and a tight limit
        makes the search much quicker.
        """
        places, options = _points(points, query)
        scene = self._snapshot(query)
        nearest = np.empty(places.shape[:-1], _records.NEAREST_POINT)
        _native.nearest_point(
            scene, places, _convert.real(max_distance, "max_distance"), options, nearest
        )
        return NearestPoints(scene, _blanked(nearest, "point"))

    def enclosing_object(self, points: ArrayLike, **query: Unpack[Query]) -> Ints:
        """The lowest id of a closed object that has each point inside or on its surface, or -1."""
        places, options = _points(points, query)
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
        places, options = _points(points, query)
        is_inside = np.empty(places.shape[:-1], np.bool_)
        which = _convert.choice(rule, "rule", _INSIDE_RULES)
        _native.inside(self._snapshot(query), places, which, options, is_inside)
        return is_inside[()]

    def winding_number(self, points: ArrayLike, **query: Unpack[Query]) -> Doubles:
        """The generalised winding number of all the objects at each point, within 0.001.

        It is 1 inside a closed surface that faces outwards, 0 outside, and changes smoothly across
        a hole. A value within half that of a whole number is always rounded to it.
        """
        places, options = _points(points, query)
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
        places, options = _points(points, query)
        distances = np.empty(places.shape[:-1], np.float64)
        which = _convert.choice(rule, "rule", _INSIDE_RULES)
        limit = _convert.real(max_distance, "max_distance")
        _native.signed_distance(self._snapshot(query), places, which, limit, options, distances)
        return distances[()]

    def raycast_entity(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        tags: str | Iterable[str] = (),
        look_through: bool = False,
        **query: Unpack[Query],
    ) -> EntityHits:
        """Finds the entity of `hierarchy` along each ray, if it has all of `tags`.

        An entity without them, or an object that no entity owns, blocks the ray as it blocks the
        view, unless `look_through` is set.
        """
        batch = RayBatch(origins, directions, t_min, t_max)
        scene = self._snapshot(query, with_hierarchy=True)
        hits = np.empty(batch.shape, _records.ENTITY_HIT)
        wanted, through = _convert.tag_list(tags), _convert.flag(look_through, "look_through")
        for index, rays, options in _windows(batch, query):
            _native.raycast_entity(scene, rays, wanted, through, options, hits[index])
        return EntityHits(scene.for_results(), _blanked(hits, "point"))

    def pick_entity(
        self,
        camera: Camera,
        pixels: ArrayLike,
        *,
        tags: str | Iterable[str] = (),
        look_through: bool = False,
        **query: Unpack[Query],
    ) -> EntityHits:
        """Finds the entity at each pixel, as `raycast_entity` does."""
        view, scene = native_camera(camera), self._snapshot(query, with_hierarchy=True)
        clicks, options = _pixels(pixels, query)
        hits = np.empty(clicks.shape, _records.ENTITY_HIT)
        wanted, through = _convert.tag_list(tags), _convert.flag(look_through, "look_through")
        _native.pick_entity(scene, view, clicks, wanted, through, options, hits)
        return EntityHits(scene.for_results(), _blanked(hits, "point"))

    def pick_entity_ahead(
        self,
        camera: Camera | Sequence[Camera],
        range: float,
        *,
        tags: str | Iterable[str] = (),
        look_through: bool = False,
        **query: Unpack[Query],
    ) -> EntityHits:
        """Finds the entity that a camera, or each of a list, is looking at, within `range`."""
        cameras = np.array(camera, object)
        views = [native_camera(each) for each in cameras.flat]
        reach = float(_convert.exactly(range, "range"))
        scene = self._snapshot(query, with_hierarchy=True)
        options = native_query(query, cameras.shape)
        hits = np.empty(cameras.shape, _records.ENTITY_HIT)
        wanted, through = _convert.tag_list(tags), _convert.flag(look_through, "look_through")
        _native.pick_entity_ahead(scene, views, reach, wanted, through, options, hits)
        return EntityHits(scene.for_results(), _blanked(hits, "point"))

    def raycast_all_entities(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        tags: str | Iterable[str] = (),
        **query: Unpack[Query],
    ) -> AllEntityHits:
        """Finds every entity with all of `tags` along each ray, once, at its nearest hit."""
        batch, wanted = RayBatch(origins, directions, t_min, t_max), _convert.tag_list(tags)
        scene = self._snapshot(query, with_hierarchy=True)
        parts = []
        for _, rays, options in _windows(batch, query):
            lists = _native.raycast_all_entities(scene, rays, wanted, options)
            parts.append(_columns_of(lists, _records.ENTITY_HIT, rays))
        return AllEntityHits(scene.for_results(), _joined(parts, batch.shape))

    def pick_all_entities(
        self,
        camera: Camera,
        pixels: ArrayLike,
        *,
        tags: str | Iterable[str] = (),
        **query: Unpack[Query],
    ) -> AllEntityHits:
        """Finds every entity under each pixel, as `raycast_all_entities` does."""
        view, scene = native_camera(camera), self._snapshot(query, with_hierarchy=True)
        clicks, options = _pixels(pixels, query)
        lists = _native.pick_all_entities(scene, view, clicks, _convert.tag_list(tags), options)
        return AllEntityHits(scene.for_results(), _columns_of(lists, _records.ENTITY_HIT, clicks))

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


def _windows(batch: RayBatch, query: Query) -> Iterator[tuple[Index, Records, _native.Query]]:
    for index in batch.windows():
        options = native_query(query, batch.shape, index)
        yield index, batch.pack(threads_of(query), index), options


def _pixels(pixels: ArrayLike, query: Query) -> tuple[Records, _native.Query]:
    records = _convert.pixel_records(pixels)
    return records, native_query(query, records.shape)


def _points(points: ArrayLike, query: Query) -> tuple[Doubles, _native.Query]:
    places = _convert.packed_rows(points, "points", np.float64, 3)
    return places, native_query(query, places.shape[:-1])


def _crease_radians(degrees: float) -> float:
    if not 0 <= (angle := _convert.real(degrees, "crease_angle")) <= 180:
        raise Error(f"crease_angle must be from 0 to 180 degrees, not {angle}", "out_of_range")
    return math.radians(angle)


def _most_hits(max_hits: int | None) -> int:
    return (
        sys.maxsize if max_hits is None else _convert.integer(max_hits, "max_hits", 0, sys.maxsize)
    )


def _blanked(records: Records, *places: str) -> dict[str, NDArray[Any]]:
    """A miss has no place, and zero would pass for one."""
    for index in _blocks.indices(records.shape):
        block = records[index]
        missed = block["object"] < 0
        for name in places:
            block[name][missed] = np.nan
    return {"records": records}


def _columns_of(
    lists: tuple[bytes, bytes], dtype: np.dtype[np.void], inputs: Records
) -> dict[str, NDArray[Any]]:
    records, offsets = np.frombuffer(lists[0], dtype), np.frombuffer(lists[1], np.intp)
    counts = np.empty(inputs.size, np.intp)
    for index in _blocks.indices(counts.shape):
        np.subtract(offsets[1:][index], offsets[:-1][index], out=counts[index])
    columns = {"records": records, "offsets": offsets, "counts": counts.reshape(inputs.shape)}
    if dtype == HIT:
        columns["inputs"] = repeated(inputs.ravel().take, offsets, inputs.dtype)
    return columns


def _joined(parts: list[dict[str, NDArray[Any]]], shape: Shape) -> dict[str, NDArray[Any]]:
    """The columns of lists, from those of each window."""
    if len(parts) == 1:
        return parts[0]
    names = parts[0].keys() - {"offsets"}
    columns = {name: _blocks.joined([part.pop(name).ravel() for part in parts]) for name in names}
    return columns | {"counts": columns["counts"].reshape(shape)}
