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
from numpy.typing import ArrayLike, NDArray

try:
    import dask.array as da
    import distributed
    from dask.array.core import common_blockdim
    from dask.delayed import Delayed, delayed
except ImportError as error:
    raise ImportError("raypick.dask needs Dask: pip install 'raypick[dask]'") from error

from . import _convert
from ._camera import Camera, native_camera
from ._errors import Error
from ._query import Query, native_query
from ._rays import warn_of_negative
from ._records import HIT, SURFACE_FIELDS
from ._results import Hits
from ._scanner import Scanner, Sweeps
from ._scene import Scene, load_bytes

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

__all__ = ["SharedScene"]

_FIELDS: dict[str, np.dtype[Any]] = {
    "hit": np.dtype(np.bool_),
    "is_cap": np.dtype(np.bool_),
    "face": np.dtype(np.int32),
    **{
        name: record[name]
        for record in (HIT, *SURFACE_FIELDS.values())
        for name in record.names or ()
    },
}
_DEFAULT_FIELDS = ("t", "object", "triangle")

_RAYS_PER_SCAN = 1 << 21
_RAYS_PER_SUM = 1 << 25

_Places = list[tuple[int, int]]  # Each is the number of an array, and of one of its axes.
_UNKNOWN_LENGTHS = (
    "arrays of unknown length must match chunk for chunk, as those that one mask selects do: "
    "otherwise, call compute_chunk_sizes() on them first"
)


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

    def scan(
        self,
        scanner: Scanner,
        poses: Any,
        *,
        t_min: float = 0.0,
        t_max: float = math.inf,
        fields: Iterable[str] = _DEFAULT_FIELDS,
        **query: Unpack[Query],
    ) -> da.Array:
        """`Scene.scan` of a Dask or NumPy array of poses.

        Each chunk of a Dask array is a task. A NumPy array is cut into tasks of about 2M rays.
        """
        pattern = Sweeps.of(scanner, np.eye(4)).shape
        lazy = _in_rows(poses, "poses", 2, _RAYS_PER_SCAN // max(1, math.prod(pattern)))
        if lazy.shape[-2:] not in ((4, 4), (3, 4)):
            raise _convert.wrong_shape("poses", lazy.shape, "...", 4, 4)
        limits = {"t_min": _convert.real(t_min, "t_min"), "t_max": _convert.real(t_max, "t_max")}
        warn_of_negative(np.array(limits["t_min"]))
        dtype, rank = _record_type(fields), lazy.ndim - 2
        pattern_axes = dict(enumerate(pattern, lazy.ndim))
        hits: da.Array = da.blockwise(
            partial(_scan, self._name, dtype, {**limits, **_checked(query)}),
            (*range(rank), *pattern_axes),
            lazy,
            tuple(range(lazy.ndim)),
            _once(scanner),
            None,
            new_axes=pattern_axes,
            concatenate=True,
            meta=np.empty((0,) * (rank + len(pattern)), dtype),
            token="raypick",
        )
        return hits

    def exposure(
        self,
        points: Any,
        directions: ArrayLike,
        normals: Any = None,
        weights: ArrayLike | None = None,
        cosine: bool = False,
        *,
        max_distance: float = math.inf,
        **query: Unpack[Query],
    ) -> da.Array:
        """`Scene.exposure` of Dask or NumPy arrays of points and normals.

        Each chunk of a Dask array is a task. A NumPy array is cut into tasks of about 30M rays.
        """
        ways = _convert.rows(directions, "directions", 3)
        each = None if weights is None else _convert.numbers(weights, "weights")
        rest: dict[str, Any] = {
            "directions": ways,
            "weights": each,
            "cosine": cosine,
            "max_distance": max_distance,
        }
        rest |= _checked(query)
        # A bad argument is refused now, and not by each task.
        Scene().exposure((0, 0, 0), normals=None if normals is None else (0, 0, 1), **rest)
        vectors = {"points": _in_rows(points, "points", 1, _RAYS_PER_SUM // max(1, ways.size // 3))}
        if normals is not None:
            vectors["normals"] = normals
        return _over_rows(partial(_exposure, self._name, rest), np.dtype(np.float64), vectors, {})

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
        self.scene = load_bytes(self.pack, threads=1)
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
    vectors = {"origins": rays[0], "directions": rays[1]}
    return _over_rows(task, dtype, vectors, {"t_min": rays[2], "t_max": rays[3]})


def _over_rows(
    task: Callable[..., Any], dtype: np.dtype[Any], vectors: dict[str, Any], scalars: dict[str, Any]
) -> da.Array:
    """Gives `task` the chunks of all the arrays, which broadcast, in order."""
    arrays = {name: _lazy(value, name) for name, value in (vectors | scalars).items()}
    names = tuple(arrays)
    shapes = {name: array.shape for name, array in arrays.items()}
    for name in vectors:
        if shapes[name][-1:] != (3,):
            raise _convert.wrong_shape(name, shapes[name], "...", 3)
        arrays[name] = arrays[name].rechunk({arrays[name].ndim - 1: -1})
        shapes[name] = shapes[name][:-1]
    known = {name: tuple(1 if math.isnan(n) else n for n in shapes[name]) for name in names}
    rank = len(_convert.common_shape(**known))
    # The axes line up from the right, as NumPy's do. `rank` names the axis of x, y and z.
    axes = {name: range(rank - len(shapes[name]), rank + 1)[: arrays[name].ndim] for name in names}
    chunks, unknown = _aligned_chunks(arrays, axes, rank)

    arguments = []
    for name, array in arrays.items():
        wanted = {i: chunks[axis] for i, axis in enumerate(axes[name]) if array.shape[i] > 1}
        wanted |= {i: (1,) for i, length in enumerate(array.shape) if length == 1}
        arguments += [array.rechunk(wanted), tuple(axes[name])]
    answers: da.Array = da.blockwise(
        partial(_with_same_lengths, task, unknown),
        tuple(range(rank)),
        *arguments,
        adjust_chunks={axis: chunks[axis] for axis in range(rank)},
        align_arrays=False,
        concatenate=True,
        meta=np.empty((0,) * rank, dtype),
        token="raypick",
    )
    return answers


def _lazy(value: Any, name: str) -> da.Array:
    if isinstance(value, np.ndarray | np.number | list | tuple | float | int):
        value = _convert.numbers(value, name)  # Dask would drop a mask.
        if name == "t_min":
            warn_of_negative(value)
    array: da.Array = da.asanyarray(value)
    return array


def _in_rows(value: Any, name: str, inner_axes: int, rows_per_chunk: int) -> da.Array:
    """A row, which has `inner_axes`, is whole in one chunk. A Dask array keeps its other cuts."""
    array = _lazy(value, name)
    rank = max(0, array.ndim - inner_axes)
    chunks = dict.fromkeys(range(rank, array.ndim), -1)
    if not isinstance(value, da.Array):
        for axis in reversed(range(rank)):
            chunks[axis] = max(1, min(rows_per_chunk, array.shape[axis]))
            rows_per_chunk //= chunks[axis]
    rechunked: da.Array = array.rechunk(chunks)
    return rechunked


def _once(value: object) -> Delayed:
    """A task of its own, so that a worker gets it once for all the tasks that name it."""
    lazy: Delayed = delayed(value, name=f"raypick-{uuid.uuid4().hex}", traverse=False)
    return lazy


def _aligned_chunks(
    arrays: dict[str, da.Array], axes: dict[str, range], rank: int
) -> tuple[list[tuple[Any, ...]], list[_Places]]:
    """The chunks of each axis, and where each axis of unknown length is among the arrays.

    Dask aligns arrays itself, but cannot line up unknown lengths beside one that broadcasts.
    """
    chunks, unknown = [], []
    for axis in range(rank + 1):
        places, found = [], []
        for number, (name, array) in enumerate(arrays.items()):
            if axis in axes[name] and array.shape[at := axes[name].index(axis)] != 1:
                places.append((number, at))
                found.append(array.chunks[at])
        if not any(math.isnan(sum(each)) for each in found):
            chunks.append(common_blockdim(found) if found else (1,))
            continue
        if len(set(map(len, found))) > 1 or not all(math.isnan(sum(each)) for each in found):
            raise Error(_UNKNOWN_LENGTHS, "size_mismatch")
        chunks.append(found[0])
        unknown.append(places)
    return chunks, unknown


def _with_same_lengths(task: Callable[..., Any], unknown: list[_Places], *blocks: Any) -> Any:
    """A chunk that happens to have one row would otherwise broadcast against any other."""
    for places in unknown:
        if len({blocks[i].shape[at] for i, at in places}) > 1:
            raise Error(_UNKNOWN_LENGTHS, "size_mismatch")
    return task(*blocks)


def _records(hits: Hits, dtype: np.dtype[np.void]) -> NDArray[np.void]:
    records = np.empty(hits.shape, dtype)
    for name in dtype.names or ():
        records[name] = getattr(hits, name)
    return records


def _raycast(name: str, dtype: np.dtype[np.void], query: Query, *rays: Any) -> NDArray[np.void]:
    return _records(_scene(name).raycast(*rays, **query), dtype)


def _occluded(name: str, query: Query, *rays: Any) -> NDArray[np.bool_]:
    return _scene(name).occluded(*rays, **query)


def _scan(
    name: str, dtype: np.dtype[np.void], options: dict[str, Any], poses: Any, scanner: Scanner
) -> NDArray[np.void]:
    return _records(_scene(name).scan(scanner, poses, **options), dtype)


def _exposure(name: str, rest: dict[str, Any], points: Any, normals: Any = None) -> NDArray[Any]:
    return np.asarray(_scene(name).exposure(points, normals=normals, **rest))


def _pick_image(
    dtype: np.dtype[np.void], query: Query, scene: Scene, camera: Camera
) -> NDArray[np.void]:
    return _records(scene.pick_image(camera, **query), dtype)


def _call(name: str, function: Callable[..., Any], *items: Any) -> Any:
    return function(_scene(name).copy(), *items)
