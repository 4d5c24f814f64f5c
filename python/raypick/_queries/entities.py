"""The entities that own what rays and pixels hit."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import _convert, _native, _records
from .._camera import Camera, native_camera
from .._query import Query, native_query
from .._rays import RayBatch
from .._results import AllEntityHits, EntityHits
from .base import Queries, blanked, columns_of, joined, pixel_rows, ray_windows

if TYPE_CHECKING:
    from typing_extensions import Unpack


class EntityQueries(Queries):
    """The queries of `Scene` that go by its `hierarchy`."""

    __slots__ = ()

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
        for index, rays, options in ray_windows(batch, query):
            _native.raycast_entity(scene, rays, wanted, through, options, hits[index])
        return EntityHits(scene.for_results(), blanked(hits, "point"))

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
        clicks, options = pixel_rows(pixels, query)
        hits = np.empty(clicks.shape, _records.ENTITY_HIT)
        wanted, through = _convert.tag_list(tags), _convert.flag(look_through, "look_through")
        _native.pick_entity(scene, view, clicks, wanted, through, options, hits)
        return EntityHits(scene.for_results(), blanked(hits, "point"))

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
        return EntityHits(scene.for_results(), blanked(hits, "point"))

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
        for _, rays, options in ray_windows(batch, query):
            lists = _native.raycast_all_entities(scene, rays, wanted, options)
            parts.append(columns_of(lists, _records.ENTITY_HIT, rays))
        return AllEntityHits(scene.for_results(), joined(parts, batch.shape))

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
        clicks, options = pixel_rows(pixels, query)
        lists = _native.pick_all_entities(scene, view, clicks, _convert.tag_list(tags), options)
        return AllEntityHits(scene.for_results(), columns_of(lists, _records.ENTITY_HIT, clicks))
