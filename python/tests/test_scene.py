"""Meshes, edits, files and pickles."""

import copy
import ctypes
import gc
import os
import pickle

import numpy as np
import pytest
import trimesh
from helpers import DOWN, HARBOUR, assert_same, cube, moved, pixels_of, scene_of, triangle
from numpy.testing import assert_allclose, assert_array_equal

import raypick

OBJ = b"v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 8 0 0\no quad\nf 1 2 3 4\no tri\nf 2 5 3\n"


def test_a_mesh_keeps_its_own_arrays():
    given = np.array([[0, 0, 0], [4, 0, 0], [0, 4, 0]], "f4")
    mesh = raypick.Mesh(given, [[0, 1, 2], [0, 0, 1]])
    given[:] = 7
    assert repr(mesh) == "<Mesh: 3 vertices, 2 triangles>"
    assert mesh.count_bad_triangles() == 1 and mesh.normals is None
    assert mesh.bounds.tolist() == [[0, 0, 0], [4, 4, 0]]
    vertices, faces = mesh.vertices, mesh.triangles
    del mesh
    gc.collect()
    assert vertices.dtype == "f4" and vertices[1].tolist() == [4, 0, 0]
    assert faces.tolist() == [[0, 1, 2], [0, 0, 1]] and not faces.flags.writeable
    assert raypick.Mesh([], []).vertices.shape == (0, 3)


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        ([[0, 1, 3]], "3"),
        ([[0, 1, -1]], "faces must be from 0 .*, not -1"),
        ([[0, 1, 2**32 + 2]], "faces must be from 0"),
        ([[0, 1, np.nan]], "not nan"),
        ([[0, 1, 1.5]], "whole numbers, not 1.5"),
        ([[0, 1, 2, 0]], r"faces must have shape \(n, 3\), not \(1, 4\)"),
    ],
)
def test_bad_faces_are_refused(faces, message):
    with pytest.raises(raypick.Error, match=message):
        raypick.Mesh(np.eye(3), faces)


def test_edits_commit_themselves():
    scene, mesh = raypick.Scene(), triangle()
    assert scene.add(mesh, moved(z=1), name="top") == 0
    assert scene.add_instances(mesh, [moved(z=0), moved(z=-1)]).tolist() == [1, 2]

    def seen():
        return scene.raycast_all((1, 1, 5), DOWN).object.tolist()

    assert seen() == [0, 1, 2]
    scene.set_transform([1, 2], [moved(z=2), moved(z=3)])
    assert seen() == [2, 1, 0]
    scene.set_visible(1, False)
    assert seen() == [2, 0] and not scene.is_visible(1)
    scene.remove(2)
    assert seen() == [0] and 2 not in scene and 1 in scene and -1 not in scene
    scene.set_mesh(0, mesh.deformed(mesh.vertices + np.array([10, 0, 0])))
    assert seen() == [] and scene.raycast((11, 1, 5), DOWN).name == "top"

    assert repr(scene) == "<Scene: 2 objects, 2 triangles>"
    assert (scene.objects.tolist(), scene.id_count, scene.find("top")) == ([0, 1], 3, 0)
    assert {scene.mesh(1)} == {mesh} and scene.mesh(0) != mesh
    assert_array_equal(scene.transform(1), moved(z=2))
    assert scene.bounds.tolist() == scene.world_bounds(0).tolist() == [[10, 0, 1], [14, 4, 1]]


def test_a_failed_edit_changes_nothing():
    scene = scene_of(triangle(), triangle(-1))
    before = scene.save_bytes()
    for edit, message in [
        (lambda: scene.add(cube(), moved(x=1).T), "affine"),
        (lambda: scene.add(cube(), np.eye(3)), r"transform must have shape \(4, 4\)"),
        (lambda: scene.set_transform([0, 7], moved(x=9)), "7"),
        (lambda: scene.remove([0, -1]), "-1"),
        (lambda: scene.set_name(7, "x"), "7"),
        (lambda: scene.add(cube(), name="\ud800"), "surrogate"),
    ]:
        with pytest.raises(ValueError, match=message):
            edit()
    assert scene.save_bytes() == before


def test_what_would_be_misread_is_refused_by_type():
    scene = scene_of(triangle(), triangle(-1))
    node = scene.hierarchy.add_node()
    with open(HARBOUR, "rb") as file:
        for call, message in [
            (lambda: scene.set_visible([0, 1], [False, False]), "visible must be True or False"),
            (lambda: scene.hierarchy.set_enabled(node, "no"), "enabled must be True or False"),
            (lambda: scene.raycast((1, 1, 5), DOWN, bounds_only="no"), "bounds_only must be"),
            (lambda: raypick.load(HARBOUR, allow_outside_files="no"), "allow_outside_files must"),
            (lambda: raypick.load(file), "use load_bytes"),
            (lambda: scene.find(0), "name must be a str"),
            (lambda: "top" in scene, "integer"),
            (lambda: raypick.Camera(fov="45"), "fov must hold real numbers"),
            (raypick.Region, "Region.rectangle or Region.lasso"),
        ]:
            with pytest.raises(TypeError, match=message):
                call()
    scene.set_visible(0, np.False_)
    assert not scene.is_visible(0)


@pytest.mark.parametrize("duplicate", [raypick.Scene.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_a_snapshot(duplicate):
    scene = scene_of(triangle())
    other = duplicate(scene)
    scene.set_transform(0, moved(z=1))
    scene.set_name(0, "moved")
    scene.hierarchy.add_node()
    assert (other.raycast((1, 1, 5), DOWN).t, other.name(0)) == (5, "")
    assert (other.hierarchy.nodes.tolist(), scene.hierarchy.nodes.tolist()) == ([], [0])


def test_names_follow_any_edits_and_each_snapshot_keeps_its_own():
    random, scene, mesh = np.random.default_rng(3), raypick.Scene(), triangle()
    choices, names, snapshots = ["", "a", "b", "c"], {}, []
    for step in range(3000):
        name, action = choices[random.integers(4)], random.integers(3) if names else 0
        if action == 0:
            names[scene.add(mesh, name=name)] = name
        elif action == 1:
            scene.set_name(object := list(names)[random.integers(len(names))], name)
            names[object] = name
        else:
            scene.remove(object := list(names)[random.integers(len(names))])
            del names[object]
        for name in choices:
            assert scene.find(name) == next((i for i in names if names[i] == name), None)
        if step % 50 == 0:
            snapshots.append((scene.copy(), scene.raycast_all((1, 1, 5), DOWN), dict(names)))
    for snapshot, hits, old in snapshots:
        assert hits.name.tolist() == list(old.values())
        for each in snapshot, pickle.loads(pickle.dumps(snapshot)):
            assert {i: each.name(i) for i in each.objects} == old


def heap_bytes():
    """What the C library has handed out, which unlike the resident size does not keep its peak."""

    class Totals(ctypes.Structure):
        _fields_ = (("sizes", ctypes.c_size_t * 10),)

    totals = getattr(ctypes.CDLL(None), "mallinfo2", None) or pytest.skip("this needs glibc")
    totals.restype = Totals
    sizes = totals().sizes
    return sizes[4] + sizes[7]  # These are hblkhd and uordblks.


def test_a_name_costs_a_snapshot_no_copy_of_the_other_names():
    def bytes_for_each(count):
        scene, mesh = raypick.Scene(), triangle()
        for object in scene.add_instances(mesh, np.tile(np.eye(4), (count, 1, 1))):
            scene.set_name(object, "tree")
        scene.commit()
        before, snapshots = heap_bytes(), []
        for object in range(100):
            snapshots.append(scene.raycast((9, 9, 5), DOWN))
            scene.set_name(object, "stump")
        return (heap_bytes() - before) / len(snapshots)

    assert bytes_for_each(10_000) < 10_000


def test_a_removed_object_leaves_only_a_few_bytes():
    scene, mesh, count = raypick.Scene(), triangle(), 20_000
    scene.add(mesh, name="floor")
    before = heap_bytes()
    for i in range(count):
        object = scene.add(mesh, name=f"the part with the number {i}")
        assert scene.find(scene.name(object)) == object
        scene.remove(object)
    assert heap_bytes() - before < 16 * count


def test_moving_a_node_takes_removed_objects_out_of_theirs():
    scene = scene_of(triangle(), triangle())
    nodes, node = scene.hierarchy, scene.hierarchy.add_node()
    nodes.attach(0, node)
    nodes.attach(1, node)
    scene.remove(0)
    assert nodes.node_of_object(0) == node
    nodes.set_local_transform(node, moved(z=1))
    assert nodes.objects(node).tolist() == [1] and scene.raycast((1, 1, 5), DOWN).t == 4


def test_a_file_gives_names_faces_and_vertices(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.obj")
    path.write_bytes(OBJ)
    for scene in raypick.load(path), raypick.load_bytes(bytearray(OBJ), "a.obj"):
        hits = scene.raycast([[1, 3, 5], [3, 1, 5], [5, 1, 5], [9, 9, 5]], DOWN)
        assert hits.name.tolist() == ["quad", "quad", "tri", ""]
        assert hits.face.tolist() == [0, 0, 1, -1]
    camera = raypick.Camera((8, 0, 5), (8, 0, 0))
    assert scene.snap(camera, (960, 540)).file_vertices.tolist() == [4, 4]
    assert raypick.load([path, HARBOUR]).object_count == 2 + raypick.load(HARBOUR).object_count

    scene.set_mesh(0, cube())
    assert scene.raycast((1, 0.5, 5), DOWN).face == 2


def test_a_bad_file_raises_with_its_cause(tmp_path, harbour):
    with pytest.raises(FileNotFoundError):
        raypick.load(tmp_path / "absent.obj")
    with pytest.raises(OSError, match="absent"):
        harbour.save(tmp_path / "absent" / "a.raypick")
    with pytest.raises(raypick.Error, match=r"a\.obj.*1") as raised:
        raypick.load_bytes(b"f 1 2 3\n", "a.obj")
    assert pickle.loads(pickle.dumps(raised.value)).code == "bad_file"


def test_saving_never_replaces_a_model_with_a_pack(tmp_path):
    path = tmp_path / "a.obj"
    path.write_bytes(OBJ)
    with pytest.raises(raypick.Error, match="saves only packs"):
        raypick.load(path).save(path)
    assert path.read_bytes() == OBJ


def test_packs_and_pickles_keep_everything(tmp_path, harbour, camera):
    harbour.hierarchy.add_entity(harbour.hierarchy.find("lighthouse"), "lit")
    harbour.remove(3)
    harbour.set_mask(1, 6)
    before_any_query = pickle.dumps(harbour)
    expected = harbour.pick_image(camera)
    harbour.save(tmp_path / "a.raypick")
    for scene in (
        pickle.loads(before_any_query),
        pickle.loads(pickle.dumps(harbour)),
        raypick.load(tmp_path / "a.raypick"),
    ):
        assert_same(scene.pick_image(camera), expected)
        assert scene.mask(1) == 6 and scene.hierarchy.tags(0) == ["lit"]
    assert_array_equal(pickle.loads(pickle.dumps(cube())).triangles, cube().triangles)
    region = pickle.loads(pickle.dumps(raypick.Region.rectangle((0, 0), (2, 2))))
    assert region.contains([(2, 2), (3, 3)]).tolist() == [True, False]
    lasso = pickle.loads(pickle.dumps(raypick.Region.lasso(np.array([(0, 9, 9), (0, 0, 9)]).T)))
    assert lasso.contains([(8, 1), (1, 8)]).tolist() == [True, False]


def test_pickled_results_are_whole_without_the_scene(harbour, camera):
    pixels = pixels_of(camera)[::9, ::9]
    for results in (
        harbour.pick_image(camera),
        harbour.pick(camera, (40, 30)),
        harbour.pick_all(camera, pixels),
        harbour.snap(camera, pixels),
    ):
        again = pickle.loads(pickle.dumps(results))
        assert_same(again, results)
        assert_same(again[None], results[None])
        assert repr(again) == repr(results)
    assert len(pickle.dumps(harbour.pick(camera, (40, 30)))) < 2000


def test_a_trimesh_goes_in_with_one_call():
    sphere = trimesh.creation.icosphere(2)
    sphere.visual = trimesh.visual.TextureVisuals(uv=sphere.vertices[:, :2])
    for scene in raypick.from_trimesh(sphere), scene_of(sphere):
        hits = scene.raycast((0, 0, 0), sphere.triangles_center)
        assert_array_equal(hits.triangle, np.arange(len(sphere.faces)))
        assert_allclose(hits.normal, sphere.face_normals, atol=1e-6)
        assert_allclose(hits.texcoord, hits.point[:, :2], atol=1e-6)


def test_a_trimesh_keeps_the_normals_that_it_has_and_gets_no_others():
    corners, tilted = triangle().vertices, [(0.6, 0, 0.8)] * 3
    source = trimesh.Trimesh(corners, [[0, 1, 2]], vertex_normals=tilted)
    for scene in *map(raypick.from_trimesh, (source, source.scene())), scene_of(source):
        assert_allclose(scene.raycast((1, 1, 5), DOWN).shading_normal, tilted[0], atol=1e-6)
    source.vertices = corners[:, ::-1]
    assert raypick.from_trimesh(source).mesh(0).normals is None
    assert raypick.from_trimesh(trimesh.creation.box()).mesh(0).normals is None


def test_trimesh_and_load_give_opposite_v_only_for_gltf():
    uv = np.array([[0, 0.25], [1, 0.25], [0, 1]])
    visual = trimesh.visual.TextureVisuals(uv=uv)
    source = trimesh.Trimesh(triangle().vertices, [[0, 1, 2]], visual=visual)
    assert_array_equal(raypick.from_trimesh(source).mesh(0).texcoords, uv)
    as_obj = raypick.load_bytes(source.export(file_type="obj").encode(), "a.obj")
    as_glb = raypick.load_bytes(source.export(file_type="glb"), "a.glb")
    assert_array_equal(as_obj.mesh(0).texcoords[:, 1], uv[:, 1])
    assert_array_equal(as_glb.mesh(0).texcoords[:, 1], 1 - uv[:, 1])


def test_a_deep_trimesh_scene_is_read_without_its_paths(monkeypatch):
    source = trimesh.Scene()
    source.add_geometry(trimesh.creation.box(), node_name="0", geom_name="box")
    for i in range(1, 50):
        source.graph.update(str(i), str(i - 1), matrix=moved(x=1), geometry="box")
    monkeypatch.delattr(type(source.graph.transforms), "shortest_path")
    assert_array_equal(raypick.from_trimesh(source).transform(49), moved(x=49))


def test_a_trimesh_scene_keeps_its_names_nodes_and_instances(harbour, camera):
    source = trimesh.load_scene(HARBOUR, process=False)
    source.add_geometry(trimesh.PointCloud(np.eye(3)), node_name="cloud")
    scene = raypick.from_trimesh(source)
    found, expected = scene.pick_image(camera), harbour.pick_image(camera)
    assert_allclose(found.t, expected.t, rtol=1e-4)
    # trimesh makes a numbered node of each primitive, where a glTF node has several.
    assert_array_equal(
        np.frompyfunc(lambda name: name.split("_")[0], 1, 1)(found.name), expected.name
    )
    assert scene.mesh(scene.find("post 1")) == scene.mesh(scene.find("post 2"))
    nodes = scene.hierarchy
    assert nodes.name(nodes.parent(nodes.find("yacht 1 mast"))) == "yacht 1"
    assert sorted(scene.notes) == [
        "'cloud' is a PointCloud, and was left out",
        "'lamps_2' is a PointCloud, and was left out",
        "'power line_2' is a Path3D, and was left out",
    ]
