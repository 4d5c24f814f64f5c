"""What meshes, points and lines have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _native
from ._convert import Doubles
from ._load_options import load_options
from ._native import Model

if TYPE_CHECKING:
    from typing_extensions import Self

MAX_VERTICES = 0xFFFFFFFF

Native = TypeVar("Native", _native.Mesh, _native.Points, _native.Lines)


class Geometry(Generic[Native]):
    """Arrays and their tree. Immutable, and shared by any number of objects and scenes."""

    __slots__ = ("_native",)
    _native: Native

    @property
    def bounds(self) -> Doubles:
        """The lowest and highest corner of the box around all that is finite: shape (2, 3)."""
        return _convert.doubles_from(self._native.bounds(), 2, 3)

    @property
    def tree_bytes(self) -> int:
        """The memory that the tree holds."""
        return self._native.tree_bytes()

    @property
    def source_bytes(self) -> int:
        """The memory that the copies of the arrays hold."""
        return self._native.source_bytes()

    def __eq__(self, other: object) -> bool:
        """True for one and the same, and false for two built apart, even from the same arrays."""
        if not isinstance(other, Geometry) or type(other._native) is not type(self._native):
            return NotImplemented
        return self._native.is_same(other._native)

    def __hash__(self) -> int:
        return self._native.hash()

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @classmethod
    def _wrap(cls, native: Native) -> Self:
        geometry = cls.__new__(cls)
        geometry._native = native
        return geometry

    def _add_to(self, model: Model, transforms: Doubles) -> int:
        """Adds an object for each transform, and returns the first id."""
        raise NotImplementedError

    def _give_to(self, model: Model, object: int) -> None:
        """Replaces an object's geometry with this."""
        raise NotImplementedError

    def _pickled(self, unpack: Callable[[bytes], Any]) -> tuple[Any, ...]:
        model = Model()
        self._add_to(model, np.eye(4))
        return unpack, (model.save_bytes(),)

    def _source(self, name: str, dtype: type, columns: int) -> NDArray[Any]:
        return self._native.source(name).view(dtype).reshape(-1, columns)

    def _positions(self) -> NDArray[np.floating[Any]]:
        floats = self._source("float_positions", np.float32, 3)
        return floats if len(floats) else self._source("double_positions", np.float64, 3)


def open_pack(pack: bytes) -> Model:
    """It uses one thread, as the unpickling of a scene does."""
    return Model.load_bytes(pack, "", load_options(threads=1))


def count_rows(values: ArrayLike | None) -> int:
    shape = _convert.shape_of(values)
    return shape[0] if len(shape) == 2 else 0


def position_table(values: ArrayLike, name: str) -> NDArray[Any]:
    """float32 stays float32, and anything else becomes float64."""
    array = _convert.table(values, name, 3)
    is_single = array.dtype.kind == "f" and array.itemsize == 4
    return _convert.packed(array, np.float32 if is_single else np.float64)
