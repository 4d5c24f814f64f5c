"""Triangle meshes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _native
from ._convert import Doubles, Floats, Ints
from ._cutout import Cutout, Cutouts, cutouts_of, native_cutouts
from ._errors import Error
from ._geometry import MAX_VERTICES, Geometry, count_rows, open_pack, position_table


class Mesh(Geometry[_native.Mesh]):
    """Triangles and their tree. Immutable, and shared by any number of objects and scenes.

    Args:
        vertices: Shape (n, 3). float32 stays float32, and anything else is kept as float64, so
            that survey coordinates keep their detail.
        faces: Shape (m, 3): three vertex numbers for each triangle. Row `i` is triangle `i` in
            every result. Without it, every three vertices are a triangle.
        normals: Shape (n, 3), for `Hits.shading_normal`.
        texcoords: Shape (n, 2), for `Hits.texcoord`.
        cutouts: An `AlphaMask` for the whole mesh, or a list of `Cutout`s for runs of triangles, in
            order. Rays and picks pass where a mask is clear. It goes by `texcoords`.
        cutout_texcoords: Shape (n, 2), if the masks go by other coordinates than `texcoords`.
        threads: The most threads for the build. 0 is all.

    The arrays are copied. A triangle with no area or a non-finite vertex is never hit.
    """

    __slots__ = ()

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        texcoords: ArrayLike | None = None,
        cutouts: Cutouts | None = None,
        cutout_texcoords: ArrayLike | None = None,
        threads: int = 0,
    ) -> None:
        vertex_count = count_rows(vertices)
        triangle_count = vertex_count // 3 if faces is None else count_rows(faces)
        _convert.check_limit(triangle_count, _native.max_triangles(), "a mesh", "triangles")
        _convert.check_limit(vertex_count, MAX_VERTICES, "a mesh", "vertices")
        positions = position_table(vertices, "vertices")
        if faces is None and len(positions) % 3:
            message = f"without faces, vertices must come in threes, not {len(positions)}"
            raise Error(message, "size_mismatch")
        _check_not_more(
            len(positions), normals=normals, texcoords=texcoords, cutout_texcoords=cutout_texcoords
        )
        self._native = _native.Mesh.build(
            positions,
            positions.dtype == np.float64,
            faces is not None,
            _convert.integers(_convert.table([] if faces is None else faces, "faces", 3), "faces"),
            _attribute(normals, "normals", 3),
            _attribute(texcoords, "texcoords", 2),
            _convert.integer(threads, "threads"),
            native_cutouts(cutouts),
            _attribute(cutout_texcoords, "cutout_texcoords", 2),
        )

    def deformed(
        self, vertices: ArrayLike, *, normals: ArrayLike | None = None, threads: int = 0
    ) -> Mesh:
        """The same triangles at new positions, for `Scene.set_mesh`.

        The tree is refitted, which is far quicker than a build and gives the same answers. The
        normals are kept unless new ones are given.
        """
        _check_not_more(self.vertex_count, vertices=vertices, normals=normals)
        positions = position_table(vertices, "vertices")
        return Mesh._wrap(
            self._native.deformed(
                positions,
                positions.dtype == np.float64,
                _attribute(normals, "normals", 3),
                _convert.integer(threads, "threads"),
            )
        )

    @property
    def vertices(self) -> NDArray[np.floating[Any]]:
        """The vertices as they were given. Read-only, as are the mesh's other arrays."""
        return self._positions()

    @property
    def triangles(self) -> Ints:
        """Three vertex numbers for each triangle. `Hits.triangle` indexes it."""
        return self._source("triangles", np.int32, 3)

    @property
    def normals(self) -> Floats | None:
        """One for each vertex, or None."""
        normals = self._source("normals", np.float32, 3)
        return normals if len(normals) else None

    @property
    def texcoords(self) -> Floats | None:
        """One for each vertex, or None."""
        texcoords = self._source("texcoords", np.float32, 2)
        return texcoords if len(texcoords) else None

    @property
    def cutouts(self) -> list[Cutout]:
        """The masks, each with its run of triangles."""
        return cutouts_of(self._native)

    @property
    def cutout_texcoords(self) -> Floats | None:
        """One for each vertex, or None if the masks go by `texcoords`."""
        texcoords = self._source("cutout_texcoords", np.float32, 2)
        return texcoords if len(texcoords) else None

    @property
    def vertex_count(self) -> int:
        return self._native.vertex_count()

    @property
    def triangle_count(self) -> int:
        return self._native.triangle_count()

    def count_bad_triangles(self) -> int:
        """Counts those that can never be hit: with no area or a non-finite vertex."""
        return self._native.count_bad_triangles()

    def count_open_edges(self) -> int:
        """Counts the edges that an odd number of triangles have. Equal positions are one vertex."""
        return self._native.count_open_edges()

    @property
    def is_closed(self) -> bool:
        """True if there are no open edges, so that the default rule of `inside` can be trusted."""
        return self.count_open_edges() == 0

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled(_from_pack)

    def __repr__(self) -> str:
        return f"<Mesh: {self.vertex_count} vertices, {self.triangle_count} triangles>"

    def _add_to(self, model: _native.Model, transforms: Doubles) -> int:
        return model.add_mesh(self._native, transforms)

    def _give_to(self, model: _native.Model, object: int) -> None:
        model.set_mesh(object, self._native)


def _from_pack(pack: bytes) -> Mesh:
    """Pickles name this function, so it keeps its name and its place."""
    return Mesh._wrap(open_pack(pack).mesh(0))


def _check_not_more(vertex_count: int, **arrays: ArrayLike | None) -> None:
    """The library checks the lengths too, but only after a broadcast array has been copied."""
    for name, values in arrays.items():
        if (count := count_rows(values)) > vertex_count:
            raise Error(f"there are {count} {name} for {vertex_count} vertices", "size_mismatch")


def _attribute(values: ArrayLike | None, name: str, columns: int) -> Floats:
    array = _convert.table([] if values is None else values, name, columns)
    return _convert.packed(array, np.float32)
