"""The options of `load`, checked."""

from typing import Literal, get_args

from . import _convert, _native

Split = Literal["none", "material"]
_SPLITS = get_args(Split)


def load_options(
    threads: int,
    attributes: bool = True,
    allow_outside_files: bool = False,
    keep_units_and_axes: bool = False,
    memory_limit_mib: int = 0,
    points_and_lines: bool = False,
    cutouts: bool = False,
    split: Split | None = None,
) -> _native.LoadOptions:
    return _native.LoadOptions.make(
        _convert.integer(threads, "threads"),
        _convert.flag(attributes, "attributes"),
        _convert.flag(allow_outside_files, "allow_outside_files"),
        _convert.flag(keep_units_and_axes, "keep_units_and_axes"),
        _convert.integer(memory_limit_mib, "memory_limit_mib"),
        _convert.flag(points_and_lines, "points_and_lines"),
        _convert.flag(cutouts, "cutouts"),
        _convert.choice("none" if split is None else split, "split", _SPLITS),
    )
