"""What the queries share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _blocks, _convert, _native
from .._convert import Index, Shape
from .._query import Query, native_query, threads_of
from .._rays import RayBatch
from .._records import HIT, Records
from .._results import repeated


class Queries:
    """A scene, as its queries see it. Each works on a snapshot, taken as it starts."""

    __slots__ = ("__weakref__", "_model")
    _model: _native.Model

    def _snapshot(self, query: Query, *, with_hierarchy: bool = False) -> _native.Snapshot:
        return self._model.snapshot(with_hierarchy, threads_of(query))


def ray_windows(batch: RayBatch, query: Query) -> Iterator[tuple[Index, Records, _native.Query]]:
    for index in batch.windows():
        options = native_query(query, batch.shape, index)
        yield index, batch.pack(threads_of(query), index), options


def pixel_rows(pixels: ArrayLike, query: Query) -> tuple[Records, _native.Query]:
    records = _convert.pixel_records(pixels)
    return records, native_query(query, records.shape)


def blanked(records: Records, *places: str) -> dict[str, NDArray[Any]]:
    """A miss has no place, and zero would pass for one."""
    for index in _blocks.indices(records.shape):
        block = records[index]
        missed = block["object"] < 0
        for name in places:
            block[name][missed] = np.nan
    return {"records": records}


def columns_of(
    lists: tuple[bytes, bytes], dtype: np.dtype[np.void], inputs: Records
) -> dict[str, NDArray[Any]]:
    records, offsets = np.frombuffer(lists[0], dtype), np.frombuffer(lists[1], np.intp)
    counts = np.empty(inputs.size, np.intp)
    for index in _blocks.indices(counts.shape):
        np.subtract(offsets[1:][index], offsets[:-1][index], out=counts[index])
    columns = {"records": records, "offsets": offsets, "counts": counts.reshape(inputs.shape)}
    if dtype == HIT:
        columns["inputs"] = repeated(inputs.ravel().take, offsets, inputs.dtype)
    return columns


def joined(parts: list[dict[str, NDArray[Any]]], shape: Shape) -> dict[str, NDArray[Any]]:
    """The columns of lists, from those of each window."""
    if len(parts) == 1:
        return parts[0]
    names = parts[0].keys() - {"offsets"}
    columns = {name: _blocks.joined([part.pop(name).ravel() for part in parts]) for name in names}
    return columns | {"counts": columns["counts"].reshape(shape)}
