"""Parts of the screen, for selection."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native
from ._convert import Bools, Floats


class Region:
    """A part of the screen, in pixels. Make one with `rectangle` or `lasso`."""

    __slots__ = ("_corners", "_kind", "_native")

    def __init__(self, kind: str, corners: Floats) -> None:
        self._kind = kind
        self._corners = corners
        make = _native.Region.rectangle if kind == "rectangle" else _native.Region.lasso
        self._native = make(corners)

    @staticmethod
    def rectangle(corner: ArrayLike, opposite: ArrayLike) -> Region:
        """The whole pixels from one corner (x, y) to the other, both included."""
        corners = _convert.exactly(corner, "corner", 2), _convert.exactly(opposite, "opposite", 2)
        return Region("rectangle", np.array(corners, np.float32))

    @staticmethod
    def lasso(corners: ArrayLike) -> Region:
        """The closed polygon through corners of shape (n, 2), filled by the even-odd rule."""
        return Region("lasso", _convert.table(corners, "corners", 2).astype(np.float32, order="C"))

    def contains(self, pixels: ArrayLike) -> Bools:
        """Whether pixels of shape (..., 2) are in the region or on its outline."""
        records = _convert.pixel_records(pixels)
        found = np.empty(records.shape, np.bool_)
        self._native.contains(records, found)
        return found[()]

    def __reduce__(self) -> tuple[Callable[[str, Floats], Region], tuple[str, Floats]]:
        return Region, (self._kind, self._corners)

    def __repr__(self) -> str:
        if self._kind == "rectangle":
            return "Region.rectangle({}, {})".format(*self._corners.tolist())
        return f"<Region: a lasso of {len(self._corners)} corners>"
