"""From what users pass to what the extension module takes, with errors that name the argument."""

import itertools
import math
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _blocks
from ._errors import Error
from ._records import PIXEL, Records

FilePath = str | bytes | os.PathLike[str]
Shape = tuple[int, ...]
Index = tuple[Any, ...]
Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Bools = NDArray[np.bool_]

ALL_LAYERS = 0xFFFFFFFF
_INT_MAX = 0x7FFFFFFF
_MAX_AXES = 64
_FEW_ITEMS = 4

# None of these can have a mask.
_SCALAR_TYPES = frozenset({float, int, *np.sctypeDict.values()})
_PLAIN_TYPES = _SCALAR_TYPES | {np.ndarray}


def numbers(value: ArrayLike, name: str, kinds: str = "fiu") -> NDArray[Any]:
    """`value` as an array of floats or integers, of any shape. A masked value becomes NaN."""
    try:
        array = _as_array(value)
    except ValueError as error:
        raise Error(f"{name} is not a regular array: {error}") from None
    if array.dtype.kind not in kinds:
        found = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"{name} must hold real numbers, not {found}")
    return array


def _as_array(value: Any) -> NDArray[Any]:
    """`np.asarray` would drop the mask of an array, of one in a list, or of Dask's chunks."""
    if type(value) in _PLAIN_TYPES:
        return np.asarray(value)
    if isinstance(value, list | tuple):
        return _from_sequence(value)
    if hasattr(value, "__dask_graph__"):
        value = value.compute()
    array = np.asanyarray(value)
    if np.ma.getmask(array) is np.ma.nomask or array.dtype.kind not in "fiu":
        return np.asarray(array)
    dtype = array.dtype if array.dtype.kind == "f" else np.dtype(np.float64)
    return _blocks.apply(lambda block: np.ma.filled(block.astype(dtype), np.nan), array, dtype)


def _from_sequence(items: Sequence[Any]) -> NDArray[Any]:
    if len(items) <= _FEW_ITEMS and _SCALAR_TYPES.issuperset(map(type, items)):
        return np.asarray(items)
    shape = shape_of(items)
    if math.prod(shape) <= _blocks.SIZE:
        is_plain = _is_plain(items, len(shape))
        return np.asarray(items if is_plain else [_as_array(item) for item in items])
    if len(items) == 1:
        return _as_array(items[0])[None]

    step = max(1, _blocks.SIZE // math.prod(shape[1:]))
    parts = {i: _from_sequence(items[i : i + step]) for i in range(0, len(items), step)}
    if len(shapes := {part.shape[1:] for part in parts.values()}) > 1:
        raise ValueError(f"it has items of shapes {min(shapes)} and {max(shapes)}")
    dtype = np.result_type(*{part.dtype for part in parts.values()})
    array = np.empty((len(items), *shapes.pop()), dtype)
    for start, part in parts.items():
        _blocks.assign(array[start : start + step], part)
    return array


def _is_plain(items: Sequence[Any], depth: int) -> bool:
    """Whether nested lists hold nothing that could have a mask."""
    for _ in range(depth):
        kinds = set(map(type, items))
        if kinds <= _PLAIN_TYPES:
            return True
        if not kinds <= {list, tuple}:
            return False
        items = list(itertools.chain.from_iterable(items))
    return True  # The lists are ragged, which NumPy reports.


def shape_of(value: Any) -> Shape:
    """The shape of `value` as a regular array, with no copy, or () if it does not say."""
    lengths: list[int] = []
    while isinstance(value, list | tuple):
        if len(lengths) == _MAX_AXES:
            raise Error(f"an array cannot have over {_MAX_AXES} axes")
        lengths.append(len(value))
        value = value[0] if value else None
    return (*lengths, *getattr(value, "shape", ()))


def check_limit(count: int, limit: int, whole: str, parts: str) -> None:
    """A broadcast array may be far larger than memory, so call this before making any copy."""
    if count > limit:
        raise Error(f"{whole} of {count} {parts} is over the limit of {limit}", "limit_exceeded")


def rows(value: ArrayLike, name: str, *tail: int) -> NDArray[Any]:
    """An array of shape (..., *tail). An empty list has no rows."""
    array = numbers(value, name)
    if array.shape == (0,):
        return array.reshape(0, *tail)
    if array.shape[-len(tail) :] != tail:
        raise wrong_shape(name, array.shape, "...", *tail)
    return array


def table(value: ArrayLike, name: str, columns: int) -> NDArray[Any]:
    """An array of shape (n, columns)."""
    array = numbers(value, name)
    if array.shape == (0,):
        return array.reshape(0, columns)
    if array.shape[1:] != (columns,):
        raise wrong_shape(name, array.shape, "n", columns)
    return array


def exactly(value: ArrayLike, name: str, *shape: int) -> Doubles:
    array = numbers(value, name)
    if array.shape != shape:
        raise wrong_shape(name, array.shape, *shape)
    return packed(array, np.float64)


def wrong_shape(name: str, found: Shape, *wanted: object) -> Error:
    text = ", ".join(map(str, wanted)) + ("," if len(wanted) == 1 else "")
    return Error(f"{name} must have shape ({text}), not {found}", "size_mismatch")


def packed(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """Contiguous and aligned, and a copy only if it has to be."""
    is_packed = array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned
    return array if is_packed else _blocks.copy(array, dtype)


def packed_rows(value: ArrayLike, name: str, dtype: DTypeLike, *tail: int) -> NDArray[Any]:
    """`rows`, `packed`."""
    return packed(rows(value, name, *tail), dtype)


def common_shape(**shapes: Shape) -> Shape:
    """The shape that batches of these shapes broadcast to."""
    distinct = set(shapes.values()) - {()}
    if len(distinct) <= 1:
        return distinct.pop() if distinct else ()
    try:
        return np.broadcast_shapes(*distinct)
    except ValueError:
        found = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise Error(f"these numbers of rows do not broadcast: {found}", "size_mismatch") from None


def spread(array: NDArray[Any], name: str, shape: Shape) -> NDArray[Any]:
    """`array`, broadcast to `shape`."""
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        message = f"{name} has shape {array.shape}, which does not broadcast to {shape}"
        raise Error(message, "size_mismatch") from None


def pixel_records(value: ArrayLike, name: str = "pixels") -> Records:
    """Always a copy, which the results may keep."""
    array = _blocks.copy(rows(value, name, 2), np.float32)
    return array.view(PIXEL)[..., 0]


def matrix(value: ArrayLike, name: str, size: int = 4) -> Doubles:
    """From rows, as NumPy writes a matrix, to glm's columns."""
    return exactly(value, name, size, size).T.copy()


def matrices(value: ArrayLike, name: str) -> Doubles:
    return packed(rows(value, name, 4, 4).swapaxes(-1, -2), np.float64)


def doubles_from(data: bytes, *shape: int) -> Doubles:
    return np.frombuffer(data, np.float64).reshape(shape).copy()


def matrix_from(data: bytes, size: int = 4) -> Doubles:
    return doubles_from(data, size, size).T.copy()


def ints_from(data: bytes) -> Ints:
    return _blocks.copy(np.frombuffer(data, np.int32), np.int32)


def real(value: float, name: str) -> float:
    return float(exactly(value, name))


def flag(value: bool, name: str) -> bool:
    """Not `bool(value)`, by which `[False, False]` and "no" are true."""
    if not isinstance(value, int | np.bool_ | np.integer):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def integer(value: SupportsIndex, name: str, least: int = 0, most: int = _INT_MAX) -> int:
    if type(value) is not int and np.ma.is_masked(value):
        raise Error(f"{name} must be an integer, but is masked")
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not least <= number <= most:
        raise Error(f"{name} must be from {least} to {most}, not {number}", "out_of_range")
    return number


def integers(value: ArrayLike, name: str, least: int = 0) -> Ints:
    """A contiguous copy. Floats pass if they are whole."""
    array = numbers(value, name)
    if array.size <= _blocks.SIZE:
        return _whole(array, name, least)
    return _blocks.apply(lambda block: _whole(block, name, least), array, np.int32)


def _whole(array: NDArray[Any], name: str, least: int) -> Ints:
    if array.size and not least <= array.min().item() <= array.max().item() <= _INT_MAX:
        wide = array.astype(np.float64)
        bad = array[~((wide >= least) & (wide <= _INT_MAX))].flat[0]
        found = "nan or a masked value" if np.isnan(bad) else bad
        raise Error(f"{name} must be from {least} to {_INT_MAX}, not {found}", "out_of_range")
    whole = array.astype(np.int32, order="C")
    if array.dtype.kind == "f" and (whole != array).any():
        raise Error(f"{name} must be whole numbers, not {array[whole != array].flat[0]}")
    return whole


def layers(mask: SupportsIndex, name: str = "mask") -> int:
    """A 32-bit mask. A negative one, such as `~2`, is in two's complement."""
    return integer(mask, name, -(1 << 31), ALL_LAYERS) & ALL_LAYERS


def choice(value: str, name: str, choices: tuple[str, ...]) -> int:
    if value not in choices:
        raise Error(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def text(value: str, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    value.encode()  # Raises for a lone surrogate, which has no UTF-8.
    return value


def file_path(path: FilePath) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"the path {path!r} has a null byte")
    return encoded


def tag_list(tags: str | Iterable[str]) -> list[str]:
    """One string is one tag, not a tag for each letter."""
    return [text(tag, "a tag") for tag in ([tags] if isinstance(tags, str) else tags)]
