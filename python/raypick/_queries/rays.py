"""The nearest hit, any hit and all hits, of rays and of pixels."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import _convert, _memory, _native
from .._camera import Camera, native_camera
from .._convert import Bools
from .._query import Query, kept_options, native_query
from .._rays import RayBatch
from .._records import HIT, PIXEL, RAY
from .._results import AllHits, Hits
from .base import Queries, columns_of, joined, pixel_rows, ray_windows

if TYPE_CHECKING:
    from typing_extensions import Unpack

_PLAIN = (float, int)


class RayQueries(Queries):
    """The queries of `Scene` along a ray or under a pixel."""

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
        for index, rays, options in ray_windows(batch, query):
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
        for index, rays, options in ray_windows(batch, query):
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
            columns_of(_native.raycast_all(scene, rays, _most_hits(max_hits), options), HIT, rays)
            for _, rays, options in ray_windows(batch, query)
        ]
        return AllHits(scene, joined(parts, batch.shape), None, *kept_options(query))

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
        clicks, options = pixel_rows(pixels, query)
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
        clicks, options = pixel_rows(pixels, query)
        lists = _native.pick_all(scene, view, clicks, _most_hits(max_hits), options)
        return AllHits(scene, columns_of(lists, HIT, clicks), view, *kept_options(query))


def _most_hits(max_hits: int | None) -> int:
    return (
        sys.maxsize if max_hits is None else _convert.integer(max_hits, "max_hits", 0, sys.maxsize)
    )
