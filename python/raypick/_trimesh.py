"""Scenes from trimesh, which raypick does not need to import."""

from typing import Any

from . import _convert
from ._other_geometry import geometry_from, is_cloud_or_path, is_mesh
from ._scene import Scene


def from_trimesh(source: Any, *, points_and_lines: bool = False, threads: int = 0) -> Scene:
    """A scene of a trimesh mesh, point cloud, path or scene. Triangles keep their numbers.

    A `trimesh.Scene` gives an object for each node with a mesh, named after it, in the order of
    `graph.nodes_geometry`, and its node tree as the `hierarchy`. Nodes that share a mesh still do.
    Point clouds and paths follow the meshes if `points_and_lines` is set, or if no mesh has a face.
    Otherwise they are left out, and `notes` says so. Curves become short segments.

    Vertex normals are kept where a mesh has them. Texture coordinates stay as trimesh has them,
    with v growing up the image. `load` keeps a file's own, and in glTF v grows down, so there the
    two give `v` and `1 - v`.
    """
    scene, is_asked = Scene(), _convert.flag(points_and_lines, "points_and_lines")
    if is_mesh(source) or is_cloud_or_path(source):
        scene.hierarchy.attach(scene.add(source, threads=threads), scene.hierarchy.add_node())
        return scene
    if not hasattr(source, "graph"):
        raise TypeError(f"expected a trimesh.Trimesh or trimesh.Scene, not {type(source).__name__}")

    nodes = _copy_nodes(source.graph, scene)
    # `graph[frame]` has the key too, but multiplies all the transforms above the node.
    data = source.graph.transforms.node_data
    keys = {frame: data[frame]["geometry"] for frame in source.graph.nodes_geometry}
    used = {key: source.geometry[key] for key in keys.values()}
    built = {key: geometry_from(each, threads) for key, each in used.items() if is_mesh(each)}
    takes_all = is_asked or not any(len(used[key].faces) for key in built)
    for frame, key in sorted(keys.items(), key=lambda item: item[1] not in built):
        if key not in built and takes_all and is_cloud_or_path(used[key]):
            built[key] = geometry_from(used[key], threads)
        if key in built:
            scene.hierarchy.attach(scene.add(built[key], name=str(frame)), nodes[frame])
        else:
            scene._model.add_note(f"{frame!r} is a {type(used[key]).__name__}, and was left out")
    return scene


def _copy_nodes(graph: Any, scene: Scene) -> dict[Any, int]:
    """Each node's id, by trimesh's name for it."""
    hierarchy, children = scene.hierarchy, graph.transforms.children
    base = graph.base_frame
    nodes = {base: hierarchy.add_node(str(base))}
    parents = [base]
    for parent in parents:
        for child in children.get(parent, ()):
            nodes[child] = hierarchy.add_node(
                str(child), nodes[parent], graph.get(child, parent)[0]
            )
            parents.append(child)
    # The base frame need not be the root.
    for frame in graph.nodes_geometry:
        if frame not in nodes:
            nodes[frame] = hierarchy.add_node(str(frame), nodes[base], graph[frame][0])
    return nodes
