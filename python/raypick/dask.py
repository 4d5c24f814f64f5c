"""Casting on a `dask.distributed` cluster. Needs `pip install raypick[dask]`.

    with raypick.dask.SharedScene(scene) as shared:
        t = shared.raycast(origins, directions)["t"].compute()

The answers have the bits that one machine gives, however the work is cut up.
"""

from __future__ import annotations

import math
import uuid
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

try:
    import dask.array as da
    import distributed
    from dask.delayed import Delayed, delayed
except ImportError as error:
    raise ImportError("raypick.dask needs Dask: pip install 'raypick[dask]'") from error

from . import _convert
from ._camera import Camera, native_camera
from ._errors import Error
from ._query import Query, native_query
from ._records import HIT, SURFACE
from ._results import Hits
from ._scene import Scene, load_bytes

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

__all__ = ["SharedScene"]

_FIELDS: dict[str, np.dtype[Any]] = {
    "hit": np.dtype(np.bool_),
    "face": np.dtype(np.int32),
    **{name: record[name] for record in (HIT, SURFACE) for name in record.names or ()},
}
_DEFAULT_FIELDS = ("t", "object", "triangle")


class SharedScene:
    """A snapshot of a scene that every worker of a cluster holds, until `close`.

    It is sent to each worker once, also to one that joins or restarts later, and tasks only name
    it. So compute the results before closing it. As a context manager, it closes itself.

    The queries return lazy Dask arrays of records, with the attributes of `Hits` that `fields`
    names: `hits["t"]`. Each task runs on one thread unless `threads` says otherwise, as the cluster
    runs many at once. `skips` and `filter` number rows, so they need `map` or `Scene` itself.

    Args:
        scene: Later edits to it are not seen.
        client: By default, the current one.
    """

    def __init__(self, scene: Scene, client: distributed.Client | None = None) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"scene must be a raypick.Scene, not {type(scene).__name__}")
        self._client: Any = client or distributed.get_client()
        self._name = f"raypick-scene-{uuid.uuid4().hex}"
        self._client.register_plugin(_HoldScene(scene.save_bytes()), name=self._name)
        self._is_open = True

    def close(self) -> None:
        """Frees the scene on the workers."""
        if self._is_open and self._client.status == "running":
            self._client.unregister_worker_plugin(self._name)
        self._is_open = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<SharedScene {self._name}: {'open' if self._is_open else 'closed'}>"

    def raycast(
        self,
        origins: Any,
        directions: Any,
        t_min: Any = 0.0,
        t_max: Any = math.inf,
        *,
        fields: Iterable[str] = _DEFAULT_FIELDS,
        **query: Unpack[Query],
    ) -> da.Array:
        """`Scene.raycast` of Dask or NumPy arrays, which broadcast. Each chunk is a task."""
        dtype = _record_type(fields)
        task = partial(_raycast, self._name, dtype, _checked(query))
        return _over_rays(task, dtype, origins, directions, t_min, t_max)

    def occluded(
        self,
        origins: Any,
        directions: Any,
        t_min: Any = 0.0,
        t_max: Any = math.inf,
        **query: Unpack[Query],
    ) -> da.Array:
        """`Scene.occluded` of Dask or NumPy arrays, as an array of booleans."""
        task = partial(_occluded, self._name, _checked(query))
        return _over_rays(task, np.dtype(np.bool_), origins, directions, t_min, t_max)

    def pick_images(
        self,
        cameras: Sequence[Camera],
        *,
        fields: Iterable[str] = _DEFAULT_FIELDS,
        **query: Unpack[Query],
    ) -> da.Array:
        """`Scene.pick_image` of cameras of one size: shape (cameras, height, width).

        Each camera is a task. Use `map` to reduce each image where it is made, or for mixed sizes.
        """
        sizes = {(view.height(), view.width()) for view in map(native_camera, cameras)}
        if len(sizes) != 1:
            message = f"pick_images needs cameras of one (height, width), not {sorted(sizes)}"
            raise Error(message, "size_mismatch")
        dtype, size = _record_type(fields), sizes.pop()
        images = self.map(partial(_pick_image, dtype, _checked(query)), cameras)
        meta = np.empty((0, 0), dtype)
        stack: da.Array = da.stack([da.from_delayed(image, size, meta=meta) for image in images])
        return stack

    def map(self, function: Callable[..., Any], *iterables: Iterable[Any]) -> list[Delayed]:
        """A lazy task `function(scene, *items)` for each set of items, as the built-in `map` has.

        Items may be lazy too. Each call gets its own copy of the scene, in constant time.
        """
        task = delayed(partial(_call, self._name, function), name=f"raypick-{uuid.uuid4().hex}")
        return [task(*items) for items in zip(*iterables, strict=True)]


class _HoldScene(distributed.WorkerPlugin):
    """The scheduler keeps a plugin, and sets it up on each worker before that takes a task."""

    def __init__(self, pack: bytes) -> None:
        self.pack = pack

    def setup(self, worker: distributed.Worker) -> None:
        self.scene = load_bytes(self.pack)
        del self.pack


def _scene(name: str) -> Scene:
    try:
        holder: Any = distributed.get_worker().plugins[name]
    except (KeyError, ValueError):
        message = "compute a SharedScene's results on its own cluster, and before it is closed"
        raise RuntimeError(message) from None
    scene: Scene = holder.scene
    return scene


def _checked(query: Query) -> Query:
    for name in ("skips", "filter"):
        if query.get(name) is not None:
            raise TypeError(f"{name} numbers the rows of one call: use it inside SharedScene.map")
    native_query(query, ())
    return {"threads": 1, **query}


def _record_type(fields: Iterable[str]) -> np.dtype[np.void]:
    names = [fields] if isinstance(fields, str) else list(fields)
    for name in names:
        _convert.choice(name, "each of fields", tuple(_FIELDS))
    return np.dtype([(name, _FIELDS[name]) for name in names])


def _over_rays(task: Callable[..., Any], dtype: np.dtype[Any], *rays: Any) -> da.Array:
    arrays = dict(
        zip(("origins", "directions", "t_min", "t_max"), map(da.asarray, rays), strict=True)
    )
    shapes = {name: array.shape for name, array in arrays.items()}
    for name in ("origins", "directions"):
        if shapes[name][-1:] != (3,):
            raise _convert.wrong_shape(name, shapes[name], "...", 3)
        arrays[name] = arrays[name].rechunk({arrays[name].ndim - 1: -1})
        shapes[name] = shapes[name][:-1]
    # The axes line up from the right, as NumPy's do. `rank` names the axis of x, y and z.
    rank = len(_convert.common_shape(**shapes))
    arguments = []
    for name, array in arrays.items():
        first = rank - len(shapes[name])
        arguments += [array, tuple(range(first, first + array.ndim))]
    meta = np.empty((0,) * rank, dtype)
    answers: da.Array = da.blockwise(
        task, tuple(range(rank)), *arguments, concatenate=True, meta=meta, token="raypick"
    )
    return answers


def _records(hits: Hits, dtype: np.dtype[np.void]) -> NDArray[np.void]:
    records = np.empty(hits.shape, dtype)
    for name in dtype.names or ():
        records[name] = getattr(hits, name)
    return records


def _raycast(name: str, dtype: np.dtype[np.void], query: Query, *rays: Any) -> NDArray[np.void]:
    return _records(_scene(name).raycast(*rays, **query), dtype)


def _occluded(name: str, query: Query, *rays: Any) -> NDArray[np.bool_]:
    return _scene(name).occluded(*rays, **query)


def _pick_image(
    dtype: np.dtype[np.void], query: Query, scene: Scene, camera: Camera
) -> NDArray[np.void]:
    return _records(scene.pick_image(camera, **query), dtype)


def _call(name: str, function: Callable[..., Any], *items: Any) -> Any:
    return function(_scene(name).copy(), *items)
