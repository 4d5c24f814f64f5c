"""Points and lines: making them, their objects, and each kind of result on them."""

import copy
import pickle

import numpy as np
import pytest
import trimesh
from helpers import DOWN, assert_same, moved, plan_camera, scene_of, triangle

import raypick
from raypick import Lines, Points

WALL, WIRE, DOTS = range(3)
THREE_POINTS = (
    b"ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    b"property float z\nend_header\n1 1 0\n3 1 0\n1 3 0\n"
)
FACE_AND_WIRE = b"v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 1 1\nv 2 1 1\nv 2 3 1\nf 1 2 3\nl 4 5 6\n"


@pytest.fixture
def drawing():
    """A triangle at z = 0, two segments at z = 1 and two points at z = 2."""
    scene = scene_of(triangle())
    scene.add(Lines([[0, 1, 1], [2, 1, 1], [2, 0, 1]], [[2, 1], [0, 1]]), name="wire")
    scene.add(Points([[4, 4, 2], [1, 2, 2]]), name="dots")
    return scene


@pytest.mark.parametrize(("given", "kept"), [("f4", "f4"), (">f8", "f8"), ("i2", "f8")])
def test_the_arrays_are_copied_and_keep_their_precision(given, kept):
    positions = np.asfortranarray([[0, 1, 2], [3, 4, 5]], given)
    points, lines = Points(positions, 5), Lines(positions, np.array([[1.0, 0.0]]), 2.5)
    positions[:] = 0
    for found in (points.positions, lines.vertices, points.bounds, lines.bounds):
        assert found.tolist() == [[0, 1, 2], [3, 4, 5]]
    assert points.positions.dtype == lines.vertices.dtype == kept
    assert lines.segments.tolist() == [[1, 0]] and not points.positions.flags.writeable
    assert points.source_bytes == lines.source_bytes - 8 == 6 * np.dtype(kept).itemsize
    assert repr(points) == "<Points: 2 points, 5 px>"
    assert repr(lines) == "<Lines: 2 vertices, 1 segments, 2.5 px>"
    assert (Points([]).size_px, Lines([], []).width_px) == (3, 1)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Points([[1, 2]]), r"positions must have shape \(n, 3\)"),
        (lambda: Points([[0, 0, 0]], 0), "size"),
        (lambda: Points([[0, 0, 0]]).with_size(np.nan), "size"),
        (lambda: Points(np.broadcast_to(0.0, (2**28 + 1, 3))), "over the limit"),
        (lambda: Lines(np.eye(3), [[0, 1, 2]]), r"segments must have shape \(n, 2\)"),
        (lambda: Lines(np.eye(3), [[0, 3]]), "3"),
        (lambda: Lines(np.eye(3), [[0, -1]]), "segments must be from 0"),
        (lambda: Lines(np.eye(3), [[0, 1]], 2000), "width"),
        (lambda: Lines(np.eye(3), np.broadcast_to(0, (2**28 + 1, 2))), "over the limit"),
    ],
)
def test_bad_points_and_lines_are_refused(make, words):
    with pytest.raises(raypick.Error, match=words):
        make()


def test_a_scene_gives_back_what_it_was_given(drawing):
    assert [drawing.kind(i) for i in drawing.objects] == ["triangles", "lines", "points"]
    dots = drawing.points(DOTS)
    copies = drawing.add_instances(dots, [moved(1), moved(2)])
    assert {drawing.points(i) for i in copies} == {dots, copy.deepcopy(dots)}
    assert dots not in (Points(dots.positions), dots.with_size(4), drawing.lines(WIRE), triangle())
    assert drawing.world_bounds(copies[1]).tolist() == [[3, 2, 2], [6, 4, 2]]
    assert repr(drawing) == "<Scene: 5 objects, 1 triangles, 2 segments, 6 points>"
    assert (drawing.segment_count, drawing.point_count) == (2, 6)
    assert drawing.mesh(DOTS).triangle_count == 0
    for wrong in (
        lambda: drawing.points(WIRE),
        lambda: drawing.lines(WALL),
        lambda: drawing.set_mesh(WALL, dots),
        lambda: drawing.set_mesh(DOTS, triangle()),
    ):
        with pytest.raises(raypick.Error, match="object"):
            wrong()


def test_a_size_is_changed_in_place(drawing):
    beside = [(13, 30), (5, 43)]
    assert drawing.pick(plan_camera(), beside).object.tolist() == [WALL, WALL]
    drawing.set_mesh(DOTS, drawing.points(DOTS).with_size(7))
    drawing.set_mesh(WIRE, drawing.lines(WIRE).with_width(7))
    assert drawing.pick(plan_camera(), beside).name.tolist() == ["dots", "wire"]


def test_picks_see_them_and_rays_do_not(drawing):
    pixels = [(11, 30), (5, 40), (5, 45)]
    image = drawing.pick_image(plan_camera())
    for hits in (drawing.pick(plan_camera(), pixels), image[[30, 40, 45], [11, 5, 5]]):
        assert hits.object.tolist() == [DOTS, WIRE, WALL]
        assert hits.triangle.tolist() == hits.face.tolist() == [1, 1, 0]
        assert hits.point == pytest.approx(np.array([[1, 2, 2], [0.5, 1, 1], [0.5, 0.5, 0]]))
        assert hits.depth == pytest.approx([3, 4, 5]) and hits.u[1] == pytest.approx(0.25)
        assert hits.normal.tolist() == [[0, 0, 1]] * 3 and not hits.is_cap.any()
    assert (drawing.raycast(*plan_camera().ray(pixels)).object == WALL).all()
    assert not drawing.occluded((4, 4, 5), DOWN)
    assert drawing.pick_all(plan_camera(), (10, 30)).object.tolist() == [DOTS, WALL]


def test_near_picks_and_snaps_name_the_point_or_the_segment(drawing):
    near = drawing.pick_near(plan_camera(), [(14, 30), (5, 43)])
    assert near.name.tolist() == ["dots", "wire"] and near.distance_px == pytest.approx([4, 3])
    snaps = drawing.snap(
        plan_camera(), [(14, 30), (21, 41), (8, 42)], to="vertex_or_edge", radius_px=4.5
    )
    assert snaps.vertices.tolist() == snaps.file_vertices.tolist() == [[1, 1], [1, 1], [0, 1]]
    assert snaps.is_vertex.tolist() == [True, True, False] and snaps.along[2] == pytest.approx(0.4)
    assert snaps.point[:2].tolist() == [[1, 2, 2], [2, 1, 1]]
    assert drawing.snap(plan_camera(), (8, 42), to="midpoint").point.tolist() == [1, 1, 1]


def test_selection_entities_and_nearest_points_see_them(drawing):
    region = raypick.Region.rectangle((35, 5), (45, 15))
    assert drawing.select_triangles(plan_camera(), region).tolist() == [[DOTS, 0]]
    nearest = drawing.nearest_point([(4, 4, 3), (2.5, 0.5, 1)])
    assert nearest.name.tolist() == ["dots", "wire"] and nearest.face.tolist() == [0, 0]
    assert nearest.point.tolist() == [[4, 4, 2], [2, 0.5, 1]]
    nodes = drawing.hierarchy
    nodes.attach(DOTS, node := nodes.add_node())
    entity = nodes.add_entity(node)
    found = drawing.pick_entity(plan_camera(), (11, 30))
    assert (found.entity, found.point.tolist()) == (entity, [1, 2, 2])
    assert drawing.pick_all_entities(plan_camera(), (11, 30)).entity.tolist() == [entity]


def test_survey_coordinates_keep_every_digit():
    place = [500000.123456, 5400000.654321, 100.5]
    camera = raypick.Camera((500000, 5400000, 110), (500000, 5400000, 0), width=64, height=64)
    assert (
        scene_of(Points([place])).pick_near(camera, (32, 32), radius_px=20).point.tolist() == place
    )


def test_they_pickle_alone_and_in_scenes_and_results(drawing):
    drawing.set_mesh(DOTS, Points(np.float32([[4, 4, 2], [1, 2, 2]]), 9))
    image = drawing.pick_image(plan_camera())
    scene, dots, wire, stored = pickle.loads(
        pickle.dumps((drawing, drawing.points(DOTS), drawing.lines(WIRE).with_width(2), image))
    )
    assert_same(scene.pick_image(plan_camera()), image)
    assert_same(stored, image)
    assert (dots.size_px, dots.positions.dtype, dots.positions[1].tolist()) == (9, "f4", [1, 2, 2])
    assert (wire.width_px, wire.segments.tolist()) == (2, [[2, 1], [0, 1]])


def test_a_file_of_points_alone_is_read_unasked():
    snap = raypick.load_bytes(THREE_POINTS, "scan.ply").snap(plan_camera(), (12, 40))
    assert snap.file_vertices.tolist() == [0, 0] and snap.distance_px == pytest.approx(2)


def test_lines_beside_faces_are_read_if_asked_and_keep_the_numbers_of_the_file():
    assert raypick.load_bytes(FACE_AND_WIRE, "a.obj").object_count == 1
    scene = raypick.load_bytes(FACE_AND_WIRE, "a.obj", points_and_lines=True)
    for _ in range(2):
        snap = scene.snap(plan_camera(), (21, 25), to="edge")
        assert (snap.object, snap.triangle, snap.face) == (1, 1, 0)
        assert snap.file_vertices.tolist() == [4, 5]
        scene.set_mesh(1, scene.lines(1).with_width(3))
    scene.set_mesh(1, Lines([[2, 1, 1], [2, 3, 1]], [[0, 1]] * 3))
    assert scene.snap(plan_camera(), (21, 25), to="edge").file_vertices.tolist() == [0, 1]


def test_the_clouds_and_paths_of_trimesh_follow_its_meshes():
    cloud = trimesh.PointCloud([[1, 2, 3], [4, 5, 6]])
    entities = trimesh.path.entities
    outline = [entities.Line([2, 3, 0]), entities.Arc([0, 1, 2])]
    path = trimesh.path.Path2D(outline, [[1, 0], [0, 1], [-1, 0], [0, -1]], process=False)
    assert raypick.from_trimesh(cloud).points(0).positions.tolist() == [[1, 2, 3], [4, 5, 6]]
    lines = raypick.from_trimesh(path).lines(0)
    assert lines.segments[:2].tolist() == [[2, 3], [3, 0]] and lines.segment_count > 6
    assert np.linalg.norm(lines.vertices, axis=1) == pytest.approx(1)

    source = trimesh.Scene({"cloud": cloud, "path": path})
    assert raypick.from_trimesh(source).object_count == 2
    source.add_geometry(trimesh.creation.box(), "box")
    assert raypick.from_trimesh(source).object_count == 1
    scene = raypick.from_trimesh(source, points_and_lines=True)
    assert [scene.kind(i) for i in scene.objects] == ["triangles", "points", "lines"]


def test_the_entity_ahead_may_be_a_point():
    scene = raypick.Scene()
    node = scene.hierarchy.add_node("lamp")
    scene.hierarchy.attach(scene.add(raypick.Points([(0, 0, 0)])), node)
    lamp = scene.hierarchy.add_entity(node)
    camera = raypick.Camera(eye=(0, 0, 5), target=(0, 0, 0))
    assert scene.pick_entity_ahead([camera], 6).entity.tolist() == [lamp]
    assert scene.pick_entity_ahead(camera, 4).entity == -1
