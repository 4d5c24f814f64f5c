"""Points and lines, which have a size on screen and none in the world."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _native
from ._convert import Doubles, Ints
from ._geometry import MAX_VERTICES, Geometry, count_rows, open_pack, position_table


class Points(Geometry[_native.Points]):
    """Points and their tree, for `Scene.add`. Immutable, and shared as a `Mesh` is.

    Each is drawn as a disc that faces the camera. Picks, snaps, selection and `nearest_point` see
    them, and rays and the solid queries do not.

    Args:
        positions: Shape (n, 3). Row `i` is `triangle` `i` in every result. float32 stays float32,
            and anything else is kept as float64.
        size_px: The diameter of each disc, above 0 and at most 1024.
        threads: The most threads for the build. 0 is all.

    The array is copied. A point that is not finite is never picked.
    """

    __slots__ = ()

    def __init__(self, positions: ArrayLike, size_px: float = 3, *, threads: int = 0) -> None:
        _convert.check_limit(count_rows(positions), _native.max_points(), "a cloud", "points")
        table = position_table(positions, "positions")
        self._native = _native.Points.build(
            table,
            table.dtype == np.float64,
            _convert.real(size_px, "size_px"),
            _convert.integer(threads, "threads"),
        )

    def with_size(self, size_px: float) -> Points:
        """The same points at another size, for `Scene.set_mesh`. It takes constant time."""
        return Points._wrap(self._native.with_size(_convert.real(size_px, "size_px")))

    @property
    def positions(self) -> NDArray[np.floating[Any]]:
        """The positions as they were given. Read-only."""
        return self._positions()

    @property
    def point_count(self) -> int:
        return self._native.point_count()

    @property
    def size_px(self) -> float:
        return self._native.size_px()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled(_points_from_pack)

    def __repr__(self) -> str:
        return f"<Points: {self.point_count} points, {self.size_px:g} px>"

    def _add_to(self, model: _native.Model, transforms: Doubles) -> int:
        return model.add_points(self._native, transforms)

    def _give_to(self, model: _native.Model, object: int) -> None:
        model.set_points(object, self._native)


class Lines(Geometry[_native.Lines]):
    """Straight segments and their tree, for `Scene.add`. The queries that see `Points` see them.

    Args:
        vertices: Shape (n, 3). float32 stays float32, and anything else is kept as float64.
        segments: Shape (m, 2): two vertex numbers for each segment. Row `i` is `triangle` `i` in
            every result, and `u` is the weight of its second vertex.
        width_px: The width of each stroke, above 0 and at most 1024. Strokes have round ends.
        threads: The most threads for the build. 0 is all.

    The arrays are copied. A segment with a vertex that is not finite is never picked.
    """

    __slots__ = ()

    def __init__(
        self, vertices: ArrayLike, segments: ArrayLike, width_px: float = 1, *, threads: int = 0
    ) -> None:
        _convert.check_limit(count_rows(segments), _native.max_points(), "a set", "segments")
        _convert.check_limit(count_rows(vertices), MAX_VERTICES, "a set", "vertices")
        table = position_table(vertices, "vertices")
        self._native = _native.Lines.build(
            table,
            table.dtype == np.float64,
            _convert.integers(_convert.table(segments, "segments", 2), "segments"),
            _convert.real(width_px, "width_px"),
            _convert.integer(threads, "threads"),
        )

    def with_width(self, width_px: float) -> Lines:
        """The same lines at another width, for `Scene.set_mesh`. It takes constant time."""
        return Lines._wrap(self._native.with_width(_convert.real(width_px, "width_px")))

    @property
    def vertices(self) -> NDArray[np.floating[Any]]:
        """The vertices as they were given. Read-only, as `segments` is."""
        return self._positions()

    @property
    def segments(self) -> Ints:
        """Two vertex numbers for each segment. `Hits.triangle` indexes it."""
        return self._source("segments", np.int32, 2)

    @property
    def vertex_count(self) -> int:
        return self._native.vertex_count()

    @property
    def segment_count(self) -> int:
        return self._native.segment_count()

    @property
    def width_px(self) -> float:
        return self._native.width_px()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled(_lines_from_pack)

    def __repr__(self) -> str:
        counts = f"{self.vertex_count} vertices, {self.segment_count} segments"
        return f"<Lines: {counts}, {self.width_px:g} px>"

    def _add_to(self, model: _native.Model, transforms: Doubles) -> int:
        return model.add_lines(self._native, transforms)

    def _give_to(self, model: _native.Model, object: int) -> None:
        model.set_lines(object, self._native)


def _points_from_pack(pack: bytes) -> Points:
    """Pickles name this function, so it keeps its name and its place."""
    return Points._wrap(open_pack(pack).points(0))


def _lines_from_pack(pack: bytes) -> Lines:
    """Pickles name this function, so it keeps its name and its place."""
    return Lines._wrap(open_pack(pack).lines(0))
