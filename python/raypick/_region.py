"""Parts of the screen, for selection."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _native
from ._convert import Bools, Floats


class Region:
    """A part of the screen, in pixels. Make one with `rectangle` or `lasso`."""

    __slots__ = ("_corners", "_is_rectangle", "_native")
    _corners: Floats
    _is_rectangle: bool
    _native: _native.Region

    def __init__(self) -> None:
        raise TypeError("make a Region with Region.rectangle or Region.lasso")

    @staticmethod
    def rectangle(corner: ArrayLike, opposite: ArrayLike) -> Region:
        """The whole pixels from one corner (x, y) to the other, both included."""
        corners = _convert.exactly(corner, "corner", 2), _convert.exactly(opposite, "opposite", 2)
        return _from_corners(corners, is_rectangle=True)

    @staticmethod
    def lasso(corners: ArrayLike) -> Region:
        """The closed polygon through corners of shape (n, 2), filled by the even-odd rule."""
        return _from_corners(_convert.table(corners, "corners", 2), is_rectangle=False)

    def contains(self, pixels: ArrayLike) -> Bools:
        """Whether pixels of shape (..., 2) are in the region or on its outline."""
        records = _convert.pixel_records(pixels)
        found = np.empty(records.shape, np.bool_)
        self._native.contains(records, found)
        return found[()]

    def __reduce__(self) -> tuple[Callable[..., Region], tuple[Floats, bool]]:
        return _from_corners, (self._corners, self._is_rectangle)

    def __repr__(self) -> str:
        if self._is_rectangle:
            return "Region.rectangle({}, {})".format(*self._corners.tolist())
        return f"<Region: a lasso of {len(self._corners)} corners>"


def _from_corners(corners: ArrayLike, is_rectangle: bool) -> Region:
    """Pickles name this function, so it keeps its name and its place."""
    region = Region.__new__(Region)
    region._corners, region._is_rectangle = np.array(corners, np.float32, order="C"), is_rectangle
    make = _native.Region.rectangle if is_rectangle else _native.Region.lasso
    region._native = make(region._corners)
    return region
