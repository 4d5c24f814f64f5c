"""Meshes, point clouds and paths of other libraries, which raypick does not need to import."""

from typing import Any, Protocol

import numpy as np

from . import _convert
from ._mesh import Mesh
from ._points_and_lines import Lines, Points


class OtherGeometry(Protocol):
    """Another library's mesh, which also has `faces`, or a point cloud or a path of trimesh."""

    @property
    def vertices(self) -> Any: ...


def is_mesh(other: object) -> bool:
    return hasattr(other, "faces") and hasattr(other, "vertices")


def is_cloud_or_path(other: object) -> bool:
    """This goes by class, since a mesh whose faces have another name must not pass for a cloud."""
    names = {kind.__name__ for kind in type(other).__mro__ if kind.__module__.startswith("trimesh")}
    return not names.isdisjoint({"PointCloud", "Path"})


def geometry_from(other: Any, threads: int) -> Mesh | Points | Lines:
    if isinstance(other, Mesh | Points | Lines):
        return other
    if is_mesh(other):
        return _mesh_from(other, threads)
    if not is_cloud_or_path(other):
        wanted = "a raypick.Mesh, Points or Lines, or a trimesh"
        raise TypeError(f"mesh must be {wanted}, not {type(other).__name__}")
    if hasattr(other, "entities"):
        return _lines_from(other, threads)
    return Points(other.vertices, threads=threads)


def _mesh_from(mesh: Any, threads: int) -> Mesh:
    def if_per_vertex(values: Any, columns: int) -> Any:
        return values if _convert.shape_of(values) == (len(mesh.vertices), columns) else None

    normals = if_per_vertex(_stored_normals(mesh), 3)
    texcoords = if_per_vertex(getattr(getattr(mesh, "visual", None), "uv", None), 2)
    return Mesh(mesh.vertices, mesh.faces, normals=normals, texcoords=texcoords, threads=threads)


def _stored_normals(mesh: Any) -> Any:
    """Asking a trimesh for normals that it lacks would make it smooth every crease.

    Only its cache tells whether it has any, which is where its own exporters look.
    """
    if not hasattr(mesh, "_cache"):
        return getattr(mesh, "vertex_normals", None)
    return mesh._cache["vertex_normals"] if "vertex_normals" in mesh._cache else None  # noqa: SIM401


def _lines_from(path: Any, threads: int) -> Lines:
    """The path's vertices keep their numbers, and those that stand in for its curves follow."""
    given = np.asarray(path.vertices)
    vertices, segments, count = [given], [np.empty((0, 2), np.int64)], len(given)
    for entity in path.entities:
        if type(entity).__name__ == "Line":
            chain = np.asarray(entity.points)
        else:
            curve = np.reshape(entity.discrete(given, scale=path.scale), (-1, given.shape[1]))
            vertices.append(curve)
            chain, count = np.arange(count, count + len(curve)), count + len(curve)
        segments.append(np.stack([chain[:-1], chain[1:]], -1))
    positions = np.concatenate(vertices)
    if positions.shape[1:] == (2,):
        positions = np.pad(positions, [(0, 0), (0, 1)])
    return Lines(positions, np.concatenate(segments), threads=threads)
