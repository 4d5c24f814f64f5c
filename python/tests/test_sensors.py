"""Scans, visibility, and results that cost what is asked for."""

import gc
import pickle
import tracemalloc

import numpy as np
import pytest
from helpers import assert_same, lidar, moved, random_rays, scene_of, sensors_on, wall

import raypick


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_scan_is_the_raycast_of_its_rays(harbour):
    scanner, poses = lidar()
    hits = harbour.scan(scanner, poses, t_min=1, t_max=30, cull="back")
    rays = scanner.rays(poses)
    expected = harbour.raycast(rays.origins, rays.directions, 1, 30, cull="back")
    assert hits.shape == (2, 3, 16, 90) and 0.1 < hits.hit.mean() < 1
    assert_same(hits, expected)
    assert_same(pickle.loads(pickle.dumps(hits)), expected)
    fresh = harbour.scan(
        pickle.loads(pickle.dumps(scanner)), poses[..., :3, :], t_min=1, t_max=30, cull="back"
    )
    assert_same(fresh[fresh.hit][::7], expected[expected.hit][::7])


def test_a_pose_takes_the_sensors_frame_to_the_world():
    pose = moved(1, 2, 3) @ np.array([[0, 0, 1, 0], [0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 0, 1]])
    hits = scene_of(wall(-4)).scan(raypick.Scanner([(1, 0, 0), (-1, 0, 0), (0, 0, 0)]), pose)
    assert hits.t.tolist() == [7, np.inf, np.inf] and hits.point[0].tolist() == [1, 2, -4]


def test_a_pose_by_columns_is_refused(harbour):
    with pytest.raises(raypick.Error, match="pose 1"):
        harbour.scan(lidar()[0], [np.eye(4), moved(1, 2, 3).T])


def test_a_closed_room_is_dark_but_for_points_where_its_walls_meet():
    corners = np.array([(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 0, 4)])
    room = raypick.Mesh(corners, [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)])
    scene, sun, up = scene_of(room), [(-1, 1, -1), (1, 2, 1)], (0, 1, 0)
    floor = room.vertices[room.triangles[1]]
    assert scene.exposure(floor.mean(axis=0), sun, up) == 0
    assert scene.exposure([floor[0], floor[:2].mean(axis=0)], sun, up).tolist() == [1, 1]


def test_visibility_and_exposure_are_those_of_the_rays(harbour):
    points, normals = sensors_on(harbour)
    normals = normals + np.float32(0.5)
    directions = random_rays(harbour, 5, 30)[1].astype("f4").astype("f8")
    free = ~harbour.occluded(points[:, None, None], directions, from_surface=True)
    assert np.array_equal(harbour.visibility(points, directions), free)

    units = [v / np.linalg.norm(v, axis=-1, keepdims=True) for v in (normals, directions)]
    cosines = np.einsum("pk,ijk->pij", *units)
    seen, weights = free & (cosines > 0), np.linspace(1, 2, 30)
    assert 0.1 < seen.mean() < free.mean()
    assert np.array_equal(harbour.visibility(points, directions, normals), seen)
    assert np.array_equal(harbour.exposure(points, directions, normals), seen.sum((1, 2)))
    sums = harbour.exposure(points, directions, normals, weights, cosine=True)
    assert np.allclose(sums, (seen * weights * cosines).sum((1, 2)))


def test_max_distance_is_a_length_and_a_row_is_a_point():
    scene, points, down = scene_of(wall(-4)), [(0, 0, 0), (0, 0, 2)], [(0, 0, -10)]
    assert scene.exposure(points, down, max_distance=5).tolist() == [0, 1]
    assert scene.exposure(points, down, skips=([0, -1], [0, -1])).tolist() == [1, 0]
    assert scene.exposure(points[0], down[0]) == 0


def test_lines_of_sight_broadcast(harbour):
    points = sensors_on(harbour)[0]
    a, b = points[:20, None], points[20:]
    blocked = harbour.occluded(a, b - a, 0, 1, from_surface=True, to_surface=True)
    assert 0.02 < blocked.mean() < 0.98
    assert np.array_equal(harbour.line_of_sight(a, b), ~blocked)
    assert np.array_equal(harbour.line_of_sight(a[3, 0], b), ~blocked[3])


def test_a_camera_sees_what_it_picks_and_nothing_behind(harbour, camera):
    hits = harbour.pick_image(camera)
    points = hits.point[hits.hit]
    assert harbour.visible_points(camera, points).all()
    assert not harbour.visible_points(camera, points + (points - camera.eye) / 100).any()
    assert not harbour.visible_points(camera, camera.eye - camera.forward)


def test_subpixel_selection_finds_what_no_pixel_does():
    speck = raypick.Mesh([[0, 0, -3], [0.001, 0, -3], [0, 0.001, -3]])
    scene = scene_of(wall(-4), speck)
    scene.add(speck, moved(z=-2))
    camera = raypick.Camera(fov=90, width=100, height=100)
    region = raypick.Region.rectangle((40, 40), (60, 60))
    assert scene.select_objects(camera, region).tolist() == [0]
    assert scene.select_objects(camera, region, subpixel=True).tolist() == [0, 1]


def test_broadcast_rays_are_never_expanded(harbour):
    points, directions = random_rays(harbour, 2000)
    of_half = peak_bytes(lambda: harbour.occluded(points[:1000, None], directions))
    of_all = peak_bytes(lambda: harbour.occluded(points[:, None], directions))
    assert of_all - of_half < 1000 * 2000 * 1.1  # Each answer is a byte.
    assert peak_bytes(lambda: harbour.exposure(points, directions)) < 1 << 20


def test_rows_keep_their_numbers_in_a_large_broadcast():
    scene, origins = scene_of(wall(-4), wall(-6)), np.zeros((1100, 1, 3))
    directions = np.tile((0, 0, -1), (1000, 1))
    ids = np.full((1100, 1), -1)
    ids[1090] = 0
    hits = scene.raycast(origins, directions, skips=(ids, ids))
    assert np.flatnonzero((hits.t == 6).any(1)).tolist() == [1090] and (hits.t[1090] == 6).all()
    assert hits.point[1090, 5].tolist() == [0, 0, -6]


@pytest.mark.parametrize("name", ["t", "object", "depth", "point", "normal"])
def test_an_attribute_keeps_only_its_own_memory(harbour, name):
    camera = raypick.Camera((36, 30, 56), (2, -1, 0), width=256, height=128)
    harbour.commit()
    tracemalloc.start()
    try:
        kept = getattr(harbour.pick_image(camera), name)
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < kept.nbytes + (32 << 10)
    finally:
        tracemalloc.stop()
