"""Meshes, edits, files and pickles."""

import copy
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


def test_a_trimesh_scene_keeps_its_names_nodes_and_instances(harbour, camera):
    source = trimesh.load_scene(HARBOUR, process=False)
    source.add_geometry(trimesh.PointCloud(np.eye(3)), node_name="cloud")
    scene = raypick.from_trimesh(source)
    found, expected = scene.pick_image(camera), harbour.pick_image(camera)
    assert_allclose(found.t, expected.t, rtol=1e-4)
    assert_array_equal(found.name, expected.name)
    assert scene.mesh(scene.find("post 1")) == scene.mesh(scene.find("post 2"))
    nodes = scene.hierarchy
    assert nodes.name(nodes.parent(nodes.find("yacht 1 mast"))) == "yacht 1"
    assert scene.notes == ["'cloud' is a PointCloud, and was left out"]
