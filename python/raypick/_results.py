"""What queries return: read-only arrays in the shape of the input."""

from __future__ import annotations

import builtins
import itertools
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _blocks, _convert, _memory, _native
from ._convert import Bools, Doubles, Floats, Index, Ints, Shape
from ._rays import kept_rays
from ._records import CAP_TRIANGLE, HIT, PIXEL, SECTION_EDGE, SURFACE_FIELDS, Records
from ._scanner import Sweeps

if TYPE_CHECKING:
    from typing_extensions import Self

T = TypeVar("T")

_LEAST_THREADED = 1 << 15
_SURFACE_NAMES = tuple(SURFACE_FIELDS)


def are_ids(objects: Ints) -> Bools:
    """`objects >= 0`."""
    if objects.size <= _blocks.SIZE:
        return objects >= 0
    return _blocks.apply(lambda block: block >= 0, objects, np.bool_)


def repeated(
    values_of: Callable[[NDArray[np.intp]], NDArray[Any]],
    offsets: NDArray[np.intp],
    dtype: DTypeLike,
) -> NDArray[Any]:
    """For each answer of lists that lie end to end, the value of its row."""
    if max(offsets[-1], len(offsets)) <= _blocks.SIZE:
        return values_of(np.arange(len(offsets) - 1).repeat(offsets[1:] - offsets[:-1]))
    result = np.empty(offsets[-1], dtype)
    for start in range(0, len(result), _blocks.SIZE):
        end = min(len(result), start + _blocks.SIZE)
        first, last = np.searchsorted(offsets, [start, end - 1], "right") - 1
        edges = offsets[first : last + 2].clip(start, end)
        result[start:end] = values_of(np.arange(first, last + 1).repeat(edges[1:] - edges[:-1]))
    return result


def _copy_of_field(records: Records, name: str, threads: int) -> NDArray[Any]:
    view = records[name]
    if records.size < _LEAST_THREADED or not records.flags.c_contiguous:
        field = _blocks.copy(view, view.dtype)
    else:
        field = _memory.empty(view.shape, view.dtype)
        offset = view.ctypes.data - records.ctypes.data
        _native.copy_field(records, records.size, offset, threads, field)
    field.flags.writeable = False
    return field


class Field(Generic[T]):
    """An attribute that is one field of the results' records, or of a column made on demand."""

    def __init__(self, doc: str, column: str | None = "records") -> None:
        """With None, the field has a column of its own name."""
        self.__doc__ = doc
        self._column = column

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, results: None, owner: type) -> Self: ...
    @overload
    def __get__(self, results: Results, owner: type) -> T: ...
    def __get__(self, results: Results | None, owner: type) -> Any:
        if results is None:
            return self
        if self._column == "records":
            return results._record_field(self._name)[()]
        return results._column(self._column or self._name)[self._name][()]

    def __set__(self, results: Results, value: object) -> None:
        raise AttributeError(f"{self._name} is read-only")


class Results:
    """The answers to a batch, one for each row of its input.

    Attributes are read-only arrays in the input's shape, or scalars for a single input. Those that
    are computed on first use come from the scene and the input as they were at the query. Each is
    computed alone, and an array that outlives the results keeps only its own memory.

    Index results as an array, `hits[hits.hit]`, to get results again. A pickle holds every
    attribute, and not the scene.
    """

    __slots__ = ("_cap_planes", "_columns", "_fields", "_scene", "_sensor", "_threads")

    _shown: ClassVar[tuple[str, ...]]
    _computed: ClassVar[tuple[str, ...]] = ("name",)

    def __init__(
        self,
        scene: _native.Snapshot,
        columns: dict[str, NDArray[Any]],
        sensor: _native.Camera | Sweeps | None = None,
        threads: int = 0,
        cap_planes: bytes = b"",
    ) -> None:
        self._scene = scene
        self._columns = columns  # Each has exactly the batch's shape, so one index suits them all.
        self._fields: dict[str, NDArray[Any]] = {}
        self._sensor = sensor
        self._threads = threads
        self._cap_planes = cap_planes  # They are empty unless the query could hit caps.

    object = Field[Ints]("The object's id, or -1 for a miss.")

    @property
    def hit(self) -> Bools:
        """True where there is an answer."""
        return are_ids(self.object)

    @property
    def name(self) -> NDArray[np.object_]:
        """The object's name, or "" for a miss."""
        return self._column("name")[()]

    @property
    def shape(self) -> Shape:
        """The shape of the batch: () for a single input."""
        return self._columns["records"].shape

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a single result has no len()")
        return self.shape[0]

    def __iter__(self) -> Iterator[Self]:
        return (self[i] for i in range(len(self)))

    def __bool__(self) -> bool:
        if self.shape:
            raise ValueError("the truth of a batch is ambiguous: use .hit.any() or .hit.all()")
        return bool(self.hit)

    def __getitem__(self, index: Any) -> Self:
        # With an ellipsis, one row stays an array and does not become a scalar.
        parts = index if isinstance(index, tuple) else (index,)
        if not any(part is Ellipsis for part in parts):
            parts = (*parts, ...)
        columns = self._take(parts)
        return self._row_type()(self._scene, columns, self._sensor, self._threads, self._cap_planes)

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        columns = {name: self._column(name) for name in ("records", *self._computed)}
        return type(self), (None, columns, None, 0, self._cap_planes)

    def __repr__(self) -> str:
        kind = type(self).__name__
        if self.shape:
            hits = np.count_nonzero(self.hit)
            return f"<{kind} of shape {self.shape}: {hits} hit, {self.hit.size - hits} missed>"
        if not self.hit:
            return f"<{kind}: a miss>"
        fields = ", ".join(f"{name}={getattr(self, name)!s}" for name in self._shown)
        return f"<{kind}: {fields}{f', name={self.name!r}' if self.name else ''}>"

    def _row_type(self) -> type[Self]:
        return type(self)

    def _take(self, index: tuple[Any, ...]) -> dict[str, NDArray[Any]]:
        return {name: _blocks.take(column, index) for name, column in self._columns.copy().items()}

    def _column(self, name: str) -> NDArray[Any]:
        column = self._columns.get(name)
        if column is None:
            column = self._columns[name] = self._make(name)
        if column.flags.writeable:
            column.flags.writeable = False
        return column

    def _make(self, name: str) -> NDArray[Any]:
        column: NDArray[Any] = getattr(self, "_make_" + name)()
        return column

    def _record_field(self, name: str) -> NDArray[Any]:
        records = self._column("records")
        if not records.shape:
            return records[name]
        if (field := self._fields.get(name)) is None:
            field = self._fields[name] = _copy_of_field(records, name, self._threads)
        return field

    def _from_field(
        self, name: str, function: Callable[[NDArray[Any]], Any], dtype: DTypeLike
    ) -> NDArray[Any]:
        return _blocks.apply(function, self._columns["records"][name], dtype)

    def _make_name(self) -> NDArray[np.object_]:
        def names_at(index: Index) -> tuple[list[str], NDArray[Any]]:
            objects, places = np.unique(self.object[index].ravel(), return_inverse=True)
            return [self._scene.name(i) if i >= 0 else "" for i in objects.tolist()], places

        return self._texts(names_at)

    def _texts(
        self, texts_at: Callable[[Index], tuple[list[str], NDArray[Any]]]
    ) -> NDArray[np.object_]:
        """`texts_at` gives a block's distinct texts, and for each of its rows, the index of one."""
        found = map(texts_at, _blocks.indices(self.shape))
        blocks = (np.array(texts, builtins.object)[places] for texts, places in found)
        if (size := math.prod(self.shape)) <= _blocks.SIZE:
            only: NDArray[np.object_] = next(blocks)
            return only.reshape(self.shape)
        # `np.empty` would first fill the whole array with None, in one call.
        cells = itertools.chain.from_iterable(block.tolist() for block in blocks)
        return np.fromiter(cells, builtins.object, size).reshape(self.shape)

    def _parts(self, numbers: Ints, index: Index) -> Ints:
        """Pairs each number with its object."""
        return _convert.packed(np.stack([self.object[index], numbers[index]], -1), np.int32)

    def _numbers_in_file(self, numbers: Ints, *, are_vertices: bool) -> Ints:
        found = np.empty(self.shape, np.int32)
        for index in _blocks.indices(self.shape):
            self._scene.number_in_file(are_vertices, self._parts(numbers, index), found[index])
        return found


class TriangleResults(Results):
    """Results that lie on triangles, points or segments."""

    __slots__ = ()
    _computed: ClassVar[tuple[str, ...]] = ("name", "material", "face")

    u = Field[Floats]("The point is `(1 - u - v) * v0 + u * v1 + v * v2`.")
    v = Field[Floats]("See `u`.")

    @property
    def triangle(self) -> Ints:
        """The row of the object's `triangles`, `positions` or `segments`.

        It is -1 for a miss, a box and a section's cap.
        """
        if self._cap_planes:
            return self._column("triangle")[()]
        return self._record_field("triangle")[()]

    @property
    def face(self) -> Ints:
        """The polygon that the triangle was cut from, as the file numbers it from 0, or -1."""
        return self._column("face")[()]

    @property
    def material(self) -> NDArray[np.object_]:
        """The material's name in the file, or "". A box or a cap has its object's only one."""
        return self._column("material")[()]

    def _make_material(self) -> NDArray[np.object_]:
        if self._scene is None:  # An old pickle has no materials.
            return np.full(self.shape, "", builtins.object)

        def materials_at(index: Index) -> tuple[list[str], NDArray[Any]]:
            parts = self._parts(self.triangle, index)
            places = np.empty(parts.size // 2, np.uint32)
            return self._scene.materials_of(parts, places), places

        return self._texts(materials_at)

    def _make_triangle(self) -> Ints:
        return self._from_field("triangle", lambda block: np.maximum(block, -1), np.int32)

    def _make_face(self) -> Ints:
        return self._numbers_in_file(self.triangle, are_vertices=False)


class Hits(TriangleResults):
    """Where rays or pixels met the scene. See `Results` for shapes, indexing and pickling."""

    __slots__ = ()
    _shown: ClassVar[tuple[str, ...]] = ("t", "object", "triangle")
    _computed: ClassVar[tuple[str, ...]] = ("name", "material", "face", *_SURFACE_NAMES)

    t = Field[Floats]("The hit is at `origin + t * direction`. A miss is inf.")
    distance = Field[Doubles]("`t` times the direction's length, or inf.", None)
    depth = Field[Doubles]("For a pick, `Camera.depth` of the point; for a ray, `distance`.", None)
    point = Field[Doubles]("In world space, and always in the triangle. NaN for a miss.", None)
    normal = Field[Floats]("The unit face normal in world space. Zero for a miss.", None)
    shading_normal = Field[Floats]("The mesh's normals interpolated, or `normal`.", None)
    weights = Field[Floats]("Of the triangle's three vertices. None is negative.", None)
    texcoord = Field[Floats]("Zero if the mesh has no texture coordinates.", None)
    front = Field[Bools]("True if the ray came from the side that `normal` points to.", None)

    @property
    def is_cap(self) -> Bools:
        """True on a cut face, with `cap_sections`. Its `normal` points out of the cut."""
        return self._column("is_cap")[()]

    def _make_is_cap(self) -> Bools:
        return self._from_field("triangle", lambda block: block == CAP_TRIANGLE, np.bool_)

    def _take(self, index: tuple[Any, ...]) -> dict[str, NDArray[Any]]:
        # A whole image or scan says by their places which ray each row has, and a part cannot.
        if isinstance(self._sensor, _native.Camera):
            self._column("inputs")
        elif self._sensor is not None and "pose" not in self._columns:
            self._columns.update(self._sensor.numbers())
        return super()._take(index)

    def _make_inputs(self) -> Records:
        """The pixels of a whole image, which only it is made without."""
        height, width = self.shape
        pixels = np.empty(self.shape, PIXEL)
        _blocks.assign(pixels["xy"][..., 0], np.arange(width))
        _blocks.assign(pixels["xy"][..., 1], np.arange(height)[:, None])
        return pixels

    def _hit_records(self) -> Records:
        return _convert.packed(self._columns["records"], HIT)

    def _make(self, name: str) -> NDArray[Any]:
        if name not in SURFACE_FIELDS:
            return super()._make(name)
        if "surface" in self._columns:  # A pickle may hold all the fields in one column.
            return _blocks.copy(self._columns["surface"][[name]], SURFACE_FIELDS[name])
        found = _memory.empty(self.shape, SURFACE_FIELDS[name])
        self._describe(self._hit_records(), _SURFACE_NAMES.index(name), found)
        return found

    def _describe(self, hits: Records, field: int, out: Records) -> None:
        scene, sensor, how = self._scene, self._sensor, (field, self._threads, self._cap_planes)
        if isinstance(sensor, _native.Camera):
            if self._is_whole_image():
                _native.image_field(scene, sensor, hits, *how, out)
            else:
                pixels = _convert.packed(self._column("inputs"), PIXEL)
                _native.pick_field(scene, sensor, pixels, hits, *how, out)
        elif sensor is not None and "pose" not in self._columns:
            _native.scan_field(scene, sensor.scanner._native, sensor.poses, hits, *how, out)
        else:
            for index in _blocks.indices(self.shape):
                _native.ray_field(scene, self._rays(index), hits[index], *how, out[index])

    def _is_whole_image(self) -> bool:
        return "inputs" not in self._columns

    def _rays(self, index: Index) -> Records:
        columns = self._columns
        if isinstance(self._sensor, Sweeps):
            return self._sensor.rays(columns["pose"][index], columns["direction"][index])
        if "inputs" in columns:
            return _convert.packed(columns["inputs"][index], columns["inputs"].dtype)
        return kept_rays(columns, index, self._threads)


class NearHits(Hits):
    """Visible points near cursors. Each is a hit of the ray through its `pixel`."""

    __slots__ = ()
    _shown: ClassVar[tuple[str, ...]] = ("distance_px", "object", "triangle")

    pixel = Field[Floats]("Where the point is on screen. NaN for a miss.")
    distance_px = Field[Floats]("From the cursor to `pixel`, or inf.")
    point = Field[Doubles]("In world space. NaN for a miss.")

    def _is_whole_image(self) -> bool:
        return False

    def _make_inputs(self) -> Records:
        return _convert.pixel_records(self.pixel)

    def _hit_records(self) -> Records:
        return _blocks.copy(self._columns["records"][["t", "u", "v", "triangle", "object"]], HIT)


class Snaps(NearHits):
    """Visible vertices, or visible points of edges, near cursors."""

    __slots__ = ()
    _shown = ("distance_px", "object", "vertices")
    _computed = ("name", "material", "face", *_SURFACE_NAMES, "file")

    vertices = Field[Ints]("The mesh's numbers of the edge's ends, or the vertex twice, or -1.")
    file_vertices = Field[Ints]("`vertices`, as the file numbers them from 0.", "file")
    along = Field[Doubles]("Where `point` is on the edge: 0 at its first vertex, 1 at its second.")

    @property
    def is_vertex(self) -> Bools:
        """True where the cursor snapped to a vertex, or to a corner that a section makes."""
        same: Bools = self.vertices[..., 0] == self.vertices[..., 1]
        is_vertex: Bools = same & self.hit & (self._section() != SECTION_EDGE)
        return is_vertex

    @property
    def is_section(self) -> Bools:
        """True on an edge or a corner that a section makes. Its `vertices` are -1."""
        is_section: Bools = self._section() != 0
        return is_section

    def _section(self) -> Ints:
        if "section" not in (self._columns["records"].dtype.names or ()):  # An old pickle has none.
            return np.zeros(self.shape, np.int32)[()]
        return self._record_field("section")[()]

    def _make_file(self) -> Records:
        found = np.empty(self.shape, [("file_vertices", "i4", 2)])
        for end in (0, 1):
            numbers = self._numbers_in_file(self.vertices[..., end], are_vertices=True)
            _blocks.assign(found["file_vertices"][..., end], numbers)
        return found


class NearestPoints(TriangleResults):
    """The points of the scene that are nearest to given ones."""

    __slots__ = ()
    _shown = ("distance", "object", "triangle")

    point = Field[Doubles]("In world space. NaN for a miss.")
    distance = Field[Doubles]("From the given point, or inf.")


class EntityHits(Results):
    """The entities along rays or at pixels."""

    __slots__ = ()
    _shown = ("entity", "distance", "object")

    entity = Field[Ints]("The first owner found going up from the object, or -1.")
    point = Field[Doubles]("In world space. NaN for a miss.")
    distance = Field[Doubles]("From the ray's origin, or inf.")
    normal = Field[Floats]("The unit face normal in world space. Zero for a miss.")


class Lists(Results):
    """Any number of answers for each row of a batch, end to end in one dimension.

    They are in order of row, and within a row the nearest is first.
    """

    __slots__ = ()

    @property
    def counts(self) -> NDArray[np.intp]:
        """How many answers each row has, in the shape of the input."""
        return self._column("counts")[()]

    @property
    def offsets(self) -> NDArray[np.intp]:
        """Row `i` of the flattened input has the answers `offsets[i]:offsets[i + 1]`."""
        return self._column("offsets")

    @property
    def row(self) -> NDArray[np.intp]:
        """For each answer, the row of the flattened input that it belongs to."""
        return self._column("row")

    def __bool__(self) -> bool:
        return len(self) > 0

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        kind, (scene, columns, *rest) = super().__reduce__()
        return kind, (scene, {**columns, "counts": self._column("counts")}, *rest)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} hits in rows of shape {self.counts.shape}>"

    def _take(self, index: tuple[Any, ...]) -> dict[str, NDArray[Any]]:
        columns = self._columns.copy()
        return {
            name: _blocks.take(columns[name], index)
            for name in columns.keys() - {"counts", "offsets", "row"}
        }

    def _make_offsets(self) -> NDArray[np.intp]:
        return np.concatenate([[0], np.cumsum(self.counts)])

    def _make_row(self) -> NDArray[np.intp]:
        return repeated(lambda rows: rows, self.offsets, np.intp)


class AllHits(Lists, Hits):
    """Every hit of each ray or pixel. Indexing gives `Hits`."""

    __slots__ = ()

    def _row_type(self) -> Any:
        return Hits


class AllEntityHits(Lists, EntityHits):
    """Every entity along each ray or under each pixel. Indexing gives `EntityHits`."""

    __slots__ = ()

    def _row_type(self) -> Any:
        return EntityHits
