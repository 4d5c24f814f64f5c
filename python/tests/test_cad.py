"""Targets, model edges, midpoints, and the edges and caps of sections."""

import pickle

import numpy as np
import pytest
from helpers import DOWN, HIT_FIELDS, assert_same, cube, moved, plan_camera, scene_of, wall

import raypick

CUT = {"section_planes": [(0, 0, -2, 3)]}  # It keeps z <= 1.5.
CAPS = {**CUT, "cap_sections": True}


def wire(x, z):
    return raypick.Mesh([[x, 0, z], [x + 0.01, 0, z], [x, 4, z]])


def test_a_target_wins_within_the_radius_but_not_through_a_wall():
    scene = scene_of(wall(0), wire(1, 1), wire(3, -1))
    scene.set_mask(0, 1)
    cursors = [(8, 30), (28, 30)]
    assert scene.pick_near(plan_camera(), cursors, radius_px=6).object.tolist() == [0, 0]
    near = scene.pick_near(plan_camera(), cursors, radius_px=6, targets=2)
    assert near.object.tolist() == [1, 0] and near.distance_px == pytest.approx([2, 0], abs=1e-4)
    scene.set_mask(scene.add(wire(0.9, 1)), 1)
    assert scene.snap(plan_camera(), (8, 30), to="edge").object == 3
    assert scene.snap(plan_camera(), (8, 30), to="edge", targets=~1).object == 1
    with pytest.raises(TypeError, match=r"targets must be an integer.*set_mask"):
        scene.pick_near(plan_camera(), cursors, targets=[1])


def test_the_crease_angle_is_in_degrees_and_leaves_out_a_diagonal():
    def snap(pixel, **options):
        return scene_of(cube()).snap(plan_camera(), pixel, to="edge", radius_px=4, **options)

    assert snap((10, 40)) and not snap((10, 40), crease_angle=0)
    assert snap((18, 40), crease_angle=89) and not snap((18, 40), crease_angle=91)
    assert not snap((18, 40), crease_angle=180)
    for angle in (-1, 181, np.nan):
        with pytest.raises(raypick.Error, match="from 0 to 180 degrees"):
            snap((0, 0), crease_angle=angle)


def test_a_midpoint_is_half_way_along_its_edge():
    snap = scene_of(cube()).snap(plan_camera(), (18, 42), to="midpoint", crease_angle=30)
    assert (snap.point.tolist(), snap.vertices.tolist(), snap.along) == ([2, 1, 2], [5, 7], 0.5)
    assert not snap.is_vertex and not snap.is_section


def test_a_section_offers_its_edges_and_corners():
    scene, cut = scene_of(cube()), {"section_planes": [(-1, 0, 0, 1.5)], "crease_angle": 30}
    cursors = [(14, 42), (14, 31), (1, 31), (40, 5)]
    options = {"to": "vertex_or_edge", "radius_px": 3, **cut}
    assert not scene.snap(plan_camera(), cursors[0], **options)
    found = scene.snap(plan_camera(), cursors, section_edges=True, **options)
    for snaps in (found, pickle.loads(pickle.dumps(found))):
        assert snaps.is_section.tolist() == [True, True, False, False]
        assert snaps.is_vertex.tolist() == [False, True, True, False]
        assert snaps.vertices[:2].tolist() == snaps.file_vertices[:2].tolist() == [[-1, -1]] * 2
        assert snaps.point[:2] == pytest.approx(np.array([[1.5, 0.8, 2], [1.5, 2, 2]]))
        assert snaps[1].is_section and snaps[1].is_vertex


def test_every_kind_of_hit_describes_a_cap():
    scene, camera, origins = scene_of(cube()), plan_camera(), np.array([(1, 0.5, 5)] * 2)
    planes = np.array(CUT["section_planes"], float)
    options = {"section_planes": planes, "cap_sections": True}
    scan = scene.scan(raypick.Scanner([DOWN] * 2), moved(1, 0.5, 5), **options)
    found = [
        scene.raycast(origins, DOWN, **options),
        scene.raycast_all(origins, DOWN, max_hits=1, **options),
        scene.pick(camera, [(10, 45)] * 2, **options),
        scene.pick_all(camera, [(10, 45)] * 2, **options)[::2],
        scene.pick_near(camera, [(10, 45)] * 2, **options),
        scene.pick_image(camera, **options)[[45, 45], [10, 10]],
        scan,
        scan[::-1],
    ]
    planes[:] = 0  # The lazy fields must come from the planes as they were.
    for hits in (*found, *pickle.loads(pickle.dumps(found))):
        assert hits.is_cap.tolist() == hits.hit.tolist() == hits.front.tolist() == [True, True]
        assert hits.triangle.tolist() == hits.face.tolist() == [-1, -1]
        assert hits.normal.tolist() == hits.shading_normal.tolist() == [[0, 0, 1]] * 2
        assert hits.point[0] == pytest.approx([1, 0.5, 1.5]) and hits.depth[0] == 3.5
        assert "triangle=-1" in repr(hits[0]) and hits[0].is_cap


def test_only_caps_are_caps():
    scene = scene_of(cube())
    layers = scene.raycast_all((1, 0.5, 5), DOWN, **CAPS)
    assert layers.is_cap.tolist() == [True, False] and layers.triangle.tolist() == [-1, 1]
    image = scene.pick_image(plan_camera(), **CAPS)
    assert (image.is_cap == image.hit).all() and (image.normal[image.hit] == (0, 0, 1)).all()
    assert not scene.raycast((1, 0.5, 5), DOWN, **CUT).is_cap
    assert not scene.raycast((1, 0.5, 5), DOWN, bounds_only=True, **CAPS).is_cap
    assert scene.occluded((1, 0.5, 5), DOWN, t_max=4, **CAPS)
    assert not scene.line_of_sight((1, 1, 5), (1, 1, 1), **CAPS)
    scene.hierarchy.attach(0, node := scene.hierarchy.add_node())
    scene.hierarchy.add_entity(node)
    entity = scene.pick_entity(plan_camera(), (10, 45), **CAPS)
    assert entity.normal.tolist() == [0, 0, 1] and entity.point[2] == pytest.approx(1.5)


def test_a_cap_is_skipped_and_filtered_as_a_triangle_is():
    scene, ray = scene_of(cube()), ((1, 0.5, 5), DOWN)
    cap, floor = scene.raycast(*ray, **CAPS), scene.raycast(*ray, **CUT)
    for skips in (cap, (cap.object, cap.triangle)):
        assert_same(scene.raycast(*ray, skips=skips, **CAPS), floor)
    assert scene.raycast(cap.point, DOWN, skips=cap, **CAPS).t == 1.5
    seen = set()

    def no_caps(row, hit):
        _, _, _, triangle, _ = hit
        seen.add((triangle, hit.is_cap))
        return not hit.is_cap

    assert_same(scene.raycast(*ray, filter=no_caps, **CAPS), floor, [*HIT_FIELDS, "is_cap"])
    assert seen == {(-1, True), (1, False)}
