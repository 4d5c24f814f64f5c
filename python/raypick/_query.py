"""The options that every query takes."""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypedDict, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _blocks, _convert, _native
from ._convert import Index, Shape
from ._records import CAP_TRIANGLE
from ._results import TriangleResults

Cull = Literal["none", "back", "front"]
CULLS = get_args(Cull)


class Hit(NamedTuple):
    """A candidate hit, as a filter sees it."""

    t: float
    u: float
    v: float
    triangle: int
    object: int

    @property
    def is_cap(self) -> bool:
        """True on a cut face, with `cap_sections`. Its `triangle` is -1."""
        return isinstance(self, _CapHit)


class _CapHit(Hit):
    """A sixth field would break the filters that unpack a `Hit`."""

    __slots__ = ()


class Query(TypedDict, total=False):
    """The keyword options of every query."""

    threads: int
    """The most threads to use. The default, 0, is all."""
    mask: int
    """Only objects whose mask shares a bit with this one can be hit."""
    cull: Cull
    """Which faces to pass through. The front is where the vertices run anticlockwise."""
    section_planes: ArrayLike | None
    """Rows (a, b, c, d). Only points with ax + by + cz + d >= 0 for all of them can be hit."""
    skips: TriangleResults | tuple[ArrayLike, ArrayLike] | None
    """A triangle for each row to pass through: earlier results, or (objects, triangles).

    If the ray starts on that triangle, `from_surface` applies to its object.
    """
    filter: Callable[[int, Hit], object] | None
    """`filter(row, hit)` is false to pass through a hit; `row` indexes the flattened batch.

    It is called in any order, also for hits that lose, and makes the query run on one thread.
    """
    bounds_only: bool
    """Hit objects' world boxes instead of their triangles. Such a hit has triangle -1."""
    from_surface: bool
    """Pass through every triangle that the ray's origin lies on, to within rounding."""
    to_surface: bool
    """The same for the ray's point at `t_max`."""
    cap_sections: bool
    """A ray that enters a closed object through a section plane hits it there, as if the cut had a
    face. Such a hit has triangle -1 and `is_cap`.
    """


def threads_of(query: Query) -> int:
    return _convert.integer(query.get("threads", 0), "threads")


def kept_options(query: Query) -> tuple[int, bytes]:
    """What `Results` need of a query: its threads, and the planes that any caps lie in."""
    has_caps = _has_caps(query)
    return threads_of(query), bytes(_planes(query.get("section_planes"))) if has_caps else b""


def native_query(query: Query, shape: Shape, window: Index = (...,)) -> _native.Query:
    """`query`, checked, for a batch of this shape, or for a run of its rows."""
    if not query:
        return _DEFAULT
    if unknown := query.keys() - Query.__optional_keys__:
        known = ", ".join(Query.__annotations__)
        raise TypeError(f"unknown option {min(unknown)!r}; every query takes {known}")
    return _native.Query.make(
        threads_of(query),
        _convert.layers(query.get("mask", _convert.ALL_LAYERS)),
        _convert.choice(query.get("cull", "none"), "cull", CULLS),
        _planes(query.get("section_planes")),
        _skips(query.get("skips"), shape, window, _has_caps(query)),
        _filter(query.get("filter"), _first_row(shape, window)),
        _convert.flag(query.get("bounds_only", False), "bounds_only"),
        _convert.flag(query.get("from_surface", False), "from_surface"),
        _convert.flag(query.get("to_surface", False), "to_surface"),
        _convert.flag(query.get("cap_sections", False), "cap_sections"),
    )


def _has_caps(query: Query) -> bool:
    return _convert.flag(query.get("cap_sections", False), "cap_sections") and not _convert.flag(
        query.get("bounds_only", False), "bounds_only"
    )


def _planes(planes: ArrayLike | None) -> Any:
    if planes is None:
        return b""
    return _convert.packed_rows(planes, "section_planes", np.float64, 4)


def _skips(
    skips: TriangleResults | tuple[ArrayLike, ArrayLike] | None,
    shape: Shape,
    window: Index,
    has_caps: bool,
) -> Any:
    if skips is None:
        return b""
    if isinstance(skips, TriangleResults):
        skips = (skips.object, skips.triangle)
    if not isinstance(skips, tuple) or len(skips) != 2:
        raise TypeError("skips must be the results of a query, or a tuple (objects, triangles)")
    parts = [
        _convert.spread(_convert.numbers(ids, "skips"), "skips", shape)[window] for ids in skips
    ]
    pairs = np.empty((*parts[0].shape, 2), np.int32)
    for column, ids in enumerate(parts):
        _blocks.assign(pairs[..., column], _convert.integers(ids, "skips", -1))
    if has_caps:
        # Boxes and caps both have the triangle -1, but no query has both.
        for index in _blocks.indices(pairs.shape[:-1]):
            triangles = pairs[..., 1][index]
            triangles[triangles == -1] = CAP_TRIANGLE
    return pairs


def _first_row(shape: Shape, window: Index) -> int:
    if window == (...,):
        return 0
    starts = (*window[:-1], window[-1].start)
    return sum(start * math.prod(shape[axis + 1 :]) for axis, start in enumerate(starts))


def _filter(
    accept: Callable[[int, Hit], object] | None, first_row: int
) -> Callable[..., object] | None:
    if accept is None:
        return None
    if not callable(accept):
        raise TypeError(f"filter must be callable, not {type(accept).__name__}")

    def ask(row: int, t: float, u: float, v: float, triangle: int, id: int) -> object:
        hit = _CapHit(t, u, v, -1, id) if triangle == CAP_TRIANGLE else Hit(t, u, v, triangle, id)
        return accept(first_row + row, hit)

    return ask


_DEFAULT = native_query({"threads": 0}, ())
