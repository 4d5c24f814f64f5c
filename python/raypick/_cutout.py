"""Cut-outs: holes that a texture makes in a mesh, as in leaves and fences."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _blocks, _convert, _errors, _native
from ._convert import Bools
from ._errors import Error

Wrap = Literal["repeat", "clamp", "mirror"]
_WRAPS: tuple[Wrap, ...] = get_args(Wrap)
_TO_THE_END = 0xFFFFFFFF


class AlphaMask:
    """An image whose texels are each opaque or clear, for a `Mesh`'s `cutouts`. Immutable.

    As in glTF, the texture coordinates (0, 0) are the image's top-left corner, and the nearest
    texel decides. Where v grows up the image, as in OBJ and trimesh, give `alpha[::-1]`.

    Args:
        alpha: Shape (height, width), or an RGBA image of shape (height, width, 4). It holds
            integers from 0 to 255, floats from 0 to 1, or booleans that are true where opaque.
        cutoff: A texel is clear if its alpha, on the scale from 0 to 1, is below this.
        wrap_u: What a u outside 0 to 1 means: "repeat", "clamp" or "mirror".
        wrap_v: The same for v.
    """

    __slots__ = ("_native",)

    def __init__(
        self,
        alpha: ArrayLike,
        cutoff: float = 0.5,
        wrap_u: Wrap = "repeat",
        wrap_v: Wrap = "repeat",
    ) -> None:
        wraps = _convert.choice(wrap_u, "wrap_u", _WRAPS), _convert.choice(wrap_v, "wrap_v", _WRAPS)
        if math.isnan(cutoff := _convert.real(cutoff, "cutoff")):
            raise Error("cutoff must be a number, not nan")
        texels, cutoff = _texels(_alpha_channel(alpha), cutoff)
        height, width = texels.shape
        self._native = _native.AlphaMask.make(texels, width, height, cutoff, *wraps)

    @property
    def width(self) -> int:
        return self._native.width()

    @property
    def height(self) -> int:
        return self._native.height()

    @property
    def wrap_u(self) -> Wrap:
        return _WRAPS[self._native.wrap_u()]

    @property
    def wrap_v(self) -> Wrap:
        return _WRAPS[self._native.wrap_v()]

    @property
    def is_opaque(self) -> Bools:
        """A new array of shape (height, width)."""
        opaque = np.empty((self.height, self.width), np.bool_)
        self._native.opaque(opaque)
        return opaque

    def __eq__(self, other: object) -> bool:
        """True for one mask, and false for masks made apart, even from the same image."""
        if not isinstance(other, AlphaMask):
            return NotImplemented
        return self._native.is_same(other._native)

    def __hash__(self) -> int:
        return self._native.hash()

    def __copy__(self) -> AlphaMask:
        return self

    def __deepcopy__(self, memo: object) -> AlphaMask:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return AlphaMask, (self.is_opaque, 0.5, self.wrap_u, self.wrap_v)

    def __repr__(self) -> str:
        return f"<AlphaMask: {self.width}x{self.height}>"


class Cutout(NamedTuple):
    """A mask on a run of a mesh's triangles. With no count, the run ends with the mesh."""

    mask: AlphaMask
    first_triangle: int = 0
    triangle_count: int | None = None


Cutouts = AlphaMask | Cutout | Iterable[AlphaMask | Cutout]


def native_cutouts(cutouts: Cutouts | None) -> list[_native.Cutout]:
    if cutouts is None:
        return []
    is_many = isinstance(cutouts, Iterable) and not isinstance(cutouts, Cutout)
    given: Any = cutouts if is_many else [cutouts]
    return [_native_cutout(each if isinstance(each, Cutout) else Cutout(each)) for each in given]


def cutouts_of(mesh: _native.Mesh) -> list[Cutout]:
    cutouts = []
    for native, first, count in mesh.cutouts():
        mask = AlphaMask.__new__(AlphaMask)
        mask._native = native
        cutouts.append(Cutout(mask, first, count))
    return cutouts


def _native_cutout(cutout: Cutout) -> _native.Cutout:
    mask, first, count = cutout
    if not isinstance(mask, AlphaMask):
        raise TypeError(f"a cut-out must be an AlphaMask or a Cutout, not {type(mask).__name__}")
    return _native.Cutout(
        mask._native,
        _convert.integer(first, "first_triangle"),
        _TO_THE_END if count is None else _convert.integer(count, "triangle_count"),
    )


def _alpha_channel(alpha: ArrayLike) -> NDArray[Any]:
    image = _convert.numbers(alpha, "alpha", kinds="bfiu")
    if image.shape[2:] == (4,):
        image = image[..., 3]
    if image.ndim != 2:
        shapes = "(height, width) or (height, width, 4)"
        raise Error(f"alpha must have shape {shapes}, not {image.shape}", "size_mismatch")
    _convert.check_limit(max(image.shape), _native.max_mask_side(), "a mask's side", "texels")
    return image


def _texels(image: NDArray[Any], cutoff: float) -> tuple[NDArray[np.uint8], float]:
    """Gives bytes, and the cutoff for them."""
    is_whole = image.dtype.kind in "iu"
    top, greatest = 255 if is_whole else 1, 0
    for index in _blocks.indices(image.shape):
        block = image[index]
        if (bad := block[~((block >= 0) & (block <= top))]).size:
            raise Error(
                f"alpha of {image.dtype} must be from 0 to {top}, not {bad[0]}", "out_of_range"
            )
        greatest = max(greatest, block.max(initial=0))
    if not is_whole:
        # Rounding to bytes first would move the texels that are near the cutoff across it.
        return _blocks.apply(lambda block: 255 * (block >= cutoff), image, np.uint8), 0.5
    if greatest == 1 and cutoff > 1 / 255:
        _errors.warn("this mask is wholly clear, as integers run to 255: give booleans or floats")
    return _convert.packed(image, np.uint8), cutoff
