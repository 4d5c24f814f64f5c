"""Scenes: meshes, points and lines placed in the world, and the files that they come from."""

from __future__ import annotations

import functools
import math
import operator
import os
from collections.abc import Callable, Iterable
from typing import Any, Literal, SupportsIndex, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _blocks, _convert, _native
from ._convert import Doubles, FilePath, Ints
from ._hierarchy import Hierarchy
from ._load_options import Split, load_options
from ._mesh import Mesh
from ._other_geometry import OtherGeometry, geometry_from
from ._points_and_lines import Lines, Points
from ._queries import SceneQueries

Kind = Literal["triangles", "lines", "points"]
_KINDS: tuple[Kind, ...] = get_args(Kind)
_Geometry = Mesh | Points | Lines | OtherGeometry


class Scene(SceneQueries):
    """A set of objects, each a `Mesh`, `Points` or `Lines` with a transform, and their queries.

    Object ids count from 0 in the order of `add`, and are never reused. Transforms are affine 4x4
    matrices, written by rows, so the translation is the last column. They may mirror, shear or
    flatten. Edits commit themselves before the next query, and one that fails changes nothing.

    Any threads may edit and query a scene at once: a query sees the scene as it was at its start.
    """

    __slots__ = ()

    def __init__(self) -> None:
        self._model = _native.Model()

    def add(
        self,
        mesh: _Geometry,
        transform: ArrayLike | None = None,
        *,
        name: str = "",
        threads: int = 0,
    ) -> int:
        """Adds a visible object on all layers, and returns its id.

        Anything with `vertices` and `faces`, such as a trimesh, is built into a `Mesh` first, on at
        most `threads` threads. So are trimesh's point clouds and paths, into `Points` and `Lines`.
        """
        matrix = _convert.matrix(np.eye(4) if transform is None else transform, "transform")
        _convert.text(name, "name")
        object = geometry_from(mesh, threads)._add_to(self._model, matrix)
        if name:
            self._model.set_name(object, name)
        return object

    def add_instances(self, mesh: _Geometry, transforms: ArrayLike, *, threads: int = 0) -> Ints:
        """Adds an object for each transform of shape (..., 4, 4), and returns their ids."""
        if (shape := _convert.shape_of(transforms))[-2:] == (4, 4):
            count = self.id_count + math.prod(shape[:-2])
            _convert.check_limit(count, _native.max_objects(), "a scene", "objects")
        matrices = _convert.matrices(transforms, "transforms")
        first = geometry_from(mesh, threads)._add_to(self._model, matrices)
        ids = np.arange(first, first + matrices.size // 16, dtype=np.int32)
        return ids.reshape(matrices.shape[:-2])

    def remove(self, objects: ArrayLike) -> None:
        """Removes one object or an array of them. The others keep their ids."""
        self._model.remove(_ids(objects))

    def set_transform(self, objects: ArrayLike, transforms: ArrayLike) -> None:
        """Moves one object or an array of them, to one transform or one for each."""
        ids = _ids(objects)
        matrices = _convert.rows(transforms, "transforms", 4, 4)
        if matrices.shape[:-2] != ids.shape:
            matrices = _convert.spread(matrices, "transforms", (*ids.shape, 4, 4))
        self._model.set_transform(ids, _convert.matrices(matrices, "transforms"))

    def set_visible(self, objects: ArrayLike, visible: bool) -> None:
        """Shows or hides one object or an array of them. No query sees a hidden object."""
        self._model.set_visible(_ids(objects), _convert.flag(visible, "visible"))

    def set_mask(self, objects: ArrayLike, mask: SupportsIndex) -> None:
        """Sets objects' 32 layers. A query sees an object if its `mask` shares a bit with this."""
        self._model.set_mask(_ids(objects), _convert.layers(mask))

    def set_mesh(self, object: SupportsIndex, mesh: _Geometry, *, threads: int = 0) -> None:
        """Gives an object another mesh, such as `Mesh.deformed` returns.

        An object of points takes other `Points`, and one of lines other `Lines`.
        """
        geometry_from(mesh, threads)._give_to(self._model, _id(object))

    def set_name(self, object: SupportsIndex, name: str) -> None:
        self._model.set_name(_id(object), _convert.text(name, "name"))

    def commit(self, *, threads: int = 0) -> None:
        """Does now the work that the next query would do to take in the edits. Never needed."""
        self._model.snapshot(False, _convert.integer(threads, "threads"))

    def copy(self) -> Scene:
        """A snapshot, made in constant time. Later edits to either never show in the other.

        It commits first, on one thread. The next edit of either's hierarchy copies that.
        """
        return _wrap_scene(self._model.copy())

    def save(self, path: FilePath) -> None:
        """Writes a pack, which `load` opens with no build, in this and every later release.

        The name may not be that of another format, such as "part.obj". If it fails, any old file
        stays as it was.
        """
        self._model.save(_convert.file_path(path))

    def save_bytes(self) -> bytes:
        """The bytes that `save` writes, for `load_bytes`."""
        return self._model.save_bytes()

    @property
    def hierarchy(self) -> Hierarchy:
        """The nodes and entities. A loaded scene has its file's node tree."""
        return Hierarchy(self._model)

    @property
    def notes(self) -> list[str]:
        """One line for each kind of thing that the source held and the scene does not."""
        return self._model.notes()

    @property
    def objects(self) -> Ints:
        """The ids of the objects, hidden ones included, in order."""
        return _convert.ints_from(self._model.objects())

    @property
    def object_count(self) -> int:
        return self._model.object_count()

    @property
    def id_count(self) -> int:
        """Every id, of removed objects too, is below this: the length for a table by id."""
        return self._model.id_count()

    @property
    def triangle_count(self) -> int:
        """Of all objects, so a mesh counts once for each that uses it."""
        return self._model.count_parts()[0]

    @property
    def segment_count(self) -> int:
        """Of all objects of lines, counted as `triangle_count` is."""
        return self._model.count_parts()[1]

    @property
    def point_count(self) -> int:
        """Of all objects of points, counted as `triangle_count` is."""
        return self._model.count_parts()[2]

    @property
    def bounds(self) -> Doubles:
        """The lowest and highest corner of the box around the visible objects: shape (2, 3)."""
        return _convert.doubles_from(self._model.bounds(), 2, 3)

    def world_bounds(self, object: SupportsIndex) -> Doubles:
        """The box around the object's own `bounds`, transformed: shape (2, 3)."""
        return _convert.doubles_from(self._model.world_bounds(_id(object)), 2, 3)

    def kind(self, object: SupportsIndex) -> Kind:
        """What the object is made of: "triangles", "lines" or "points". It never changes."""
        return _KINDS[self._model.kind(_id(object))]

    def mesh(self, object: SupportsIndex) -> Mesh:
        """The object's mesh. For points and lines, it is one with no triangles."""
        return Mesh._wrap(self._model.mesh(_id(object)))

    def points(self, object: SupportsIndex) -> Points:
        """The points of an object of that `kind`."""
        return Points._wrap(self._model.points(_id(object)))

    def lines(self, object: SupportsIndex) -> Lines:
        """The lines of an object of that `kind`."""
        return Lines._wrap(self._model.lines(_id(object)))

    def transform(self, object: SupportsIndex) -> Doubles:
        return _convert.matrix_from(self._model.transform(_id(object)))

    def is_visible(self, object: SupportsIndex) -> bool:
        return self._model.is_visible(_id(object))

    def mask(self, object: SupportsIndex) -> int:
        return self._model.mask(_id(object))

    def name(self, object: SupportsIndex) -> str:
        """The object's name, or "" if it has none."""
        self._model.mask(_id(object))  # Raises if there is no such object.
        return self._model.name(_id(object))

    def find(self, name: str) -> int | None:
        """The first object with this name. Only the first call visits every object."""
        object = self._model.find(_convert.text(name, "name"))
        return None if object < 0 else object

    def find_all(self, name: str | None = None, *, material: str | None = None) -> Ints:
        """The objects whose name matches `name`, and one of whose materials matches `material`.

        In each, `*` stands for any characters and `?` for one, and case is ignored. Hidden objects
        are found too. To find only the parts with a material, `load` with `split="material"`.
        """
        found = self._model.find_all(
            None if name is None else _convert.text(name, "name"),
            None if material is None else _convert.text(material, "material"),
        )
        return _convert.ints_from(found)

    def materials(self, object: SupportsIndex) -> list[str]:
        """The names in the file of the object's materials, in the order of their first use."""
        self._model.mask(_id(object))  # Raises if there is no such object.
        return self._model.materials(_id(object))

    def __contains__(self, object: SupportsIndex) -> bool:
        number = operator.index(object)
        return 0 <= number < self.id_count and self._model.contains(number)

    def __copy__(self) -> Scene:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Scene:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[[bytes], Scene], tuple[bytes]]:
        # Unpickling has no `threads` to give, and often runs in one of many worker processes.
        return functools.partial(load_bytes, threads=1), (self.save_bytes(),)

    def __repr__(self) -> str:
        triangles, segments, points = self._model.count_parts()
        rest = (f", {segments} segments" if segments else "") + (
            f", {points} points" if points else ""
        )
        return f"<Scene: {self.object_count} objects, {triangles} triangles{rest}>"


def load(
    path: FilePath | Iterable[FilePath],
    *,
    attributes: bool = True,
    allow_outside_files: bool = False,
    keep_units_and_axes: bool = False,
    memory_limit_mib: int = 0,
    points_and_lines: bool = False,
    cutouts: bool = False,
    split: Split | None = None,
    threads: int = 0,
) -> Scene:
    """Reads an OBJ, PLY, STL, OFF, glTF, GLB, 3MF, XYZ, LAS or pack file, or several, as a scene.

    FBX, COLLADA, IFC and more are read too if `has_assimp()`.

    Args:
        path: A file, or several. Each file's ids follow those of the file before.
        attributes: Whether to keep normals and texture coordinates. Only `Hits.shading_normal` and
            `Hits.texcoord` use them.
        allow_outside_files: Lets a glTF read buffers outside its own folder.
        keep_units_and_axes: Leaves a model in its file's own units and axes. Otherwise Assimp
            scales some formats to metres and turns them to Y up, and a note says how.
        memory_limit_mib: The most memory that one compressed or instanced file may expand to.
            With 0 the limit follows from the file's size.
        points_and_lines: Adds the files' points and lines as further objects, after those of every
            file's meshes. They come unasked if no file has a face.
        cutouts: Lets rays and picks pass where a glTF `MASK` material's alpha is below its cutoff.
        split: With "material", each material of a node is an object, which can be hidden or masked.
        threads: The most threads to use. 0 is all.

    Raises:
        OSError: If a file cannot be read.
        Error: If one is damaged, with the line or offset and the cause.
    """
    if hasattr(path, "read"):
        raise TypeError("load takes a path: for an open file, use load_bytes(file.read(), name)")
    paths = [path] if isinstance(path, str | bytes | os.PathLike) else list(path)
    files = [_convert.file_path(each) for each in paths]
    for each in paths:
        os.stat(each)  # For FileNotFoundError and its kin.
    options = load_options(
        threads,
        attributes,
        allow_outside_files,
        keep_units_and_axes,
        memory_limit_mib,
        points_and_lines,
        cutouts,
        split,
    )
    return _wrap_scene(_native.Model.load(files, options))


def load_bytes(
    data: bytes | bytearray | memoryview,
    name: str = "",
    *,
    attributes: bool = True,
    keep_units_and_axes: bool = False,
    memory_limit_mib: int = 0,
    points_and_lines: bool = False,
    cutouts: bool = False,
    split: Split | None = None,
    threads: int = 0,
) -> Scene:
    """Reads a file that is already in memory, as `load` does.

    `name`, such as "part.stl", gives the format; a pack needs none. No other file is opened.
    """
    options = load_options(
        threads,
        attributes,
        False,
        keep_units_and_axes,
        memory_limit_mib,
        points_and_lines,
        cutouts,
        split,
    )
    return _wrap_scene(
        _native.Model.load_bytes(_frozen(data), _convert.text(name, "name"), options)
    )


def _frozen(data: bytes | bytearray | memoryview) -> bytes | NDArray[np.uint8]:
    """The bytes, where no other thread can change them once they are checked."""
    if isinstance(data, bytes):
        return data
    view = memoryview(data)
    if not view.c_contiguous:
        return bytes(view)
    return _blocks.copy(np.frombuffer(view, np.uint8), np.uint8)


def _wrap_scene(model: _native.Model) -> Scene:
    scene = Scene.__new__(Scene)
    scene._model = model
    return scene


def _id(object: SupportsIndex) -> int:
    return _convert.integer(object, "object")


def _ids(objects: ArrayLike) -> Ints:
    return _convert.integers(objects, "objects")
