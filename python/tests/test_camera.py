import json
import pickle

import numpy as np
import pytest
from helpers import assert_same, moved, scene_of, square_camera, wall
from numpy.testing import assert_allclose

import raypick
from raypick import Camera

SIZE = {"width": 100, "height": 100}
PROJECTION = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]])
REVERSED_Z = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0.125, 1.125], [0, 0, -1, 0]]
VIEW = moved(x=-1)
INTRINSICS = [[50, 0, 49.5], [0, 50, 49.5], [0, 0, 1]]
EXTRINSICS = np.diag([1, -1, -1, 1]) @ VIEW

# Each is at (1, 0, 0), and sees (4, 1, -4) at pixel (87, 37).
CAMERAS = [
    Camera((1, 0, 0), (1, 0, -1), fov=90, **SIZE),
    Camera.first_person((1, 0, 0), fov_y=np.pi / 2, **SIZE),
    Camera.orthographic((1, 0, 0), (1, 0, -1), view_height=8, **SIZE),
    Camera.from_matrices(VIEW, PROJECTION, **SIZE),
    Camera.from_matrices(VIEW, REVERSED_Z, depth_range="one_to_zero", **SIZE),
    Camera.from_view_projection(np.diag([1, -1, 1, 1]) @ PROJECTION @ VIEW, y_down=True, **SIZE),
    Camera.from_opencv(INTRINSICS, EXTRINSICS, **SIZE),
    Camera.from_opencv(INTRINSICS, EXTRINSICS[:3], **SIZE),
]


@pytest.mark.parametrize("camera", CAMERAS, ids=lambda camera: camera.kind)
def test_every_kind_sees_the_same_point_and_survives_pickle_and_repr(camera):
    scene = scene_of(wall(-4))
    hit = scene.pick(camera, (87, 37))
    assert_allclose(hit.point, (4, 1, -4), atol=1e-6)
    pixel, depth, in_view = camera.project((4, 1, -4))
    assert_allclose([*pixel, depth], [87, 37, 4])
    assert in_view and camera.depth((4, 1, -4)) == depth
    assert_allclose(camera.unproject([pixel], depth), [(4, 1, -4)])
    assert_allclose([camera.eye, camera.forward], [(1, 0, 0), (0, 0, -1)], atol=1e-12)
    assert (camera.width, camera.height, camera.has_aspect_mismatch) == (100, 100, False)
    assert camera.is_orthographic == (camera.kind == "orthographic")
    for again in (
        pickle.loads(pickle.dumps(camera)),
        eval(repr(camera), {"Camera": Camera, "inf": np.inf}),
    ):
        assert again == camera != Camera() and hash(again) == hash(camera)
        assert_same(scene.pick(again, (87, 37)), hit)


def test_pixels_ndc_and_cursors_convert():
    camera = Camera(fov=90, near_plane=1, far_plane=9, **SIZE)
    assert camera.ndc_from_pixel((87, 49.5)).tolist() == [0.75, 0]
    assert camera.pixel_from_ndc([(0.75, 0)]).tolist() == [[87, 49.5]]
    assert camera.pixel_from_cursor((143.75, 75), offset=(200, 100), scale=2).tolist() == [87, 49.5]
    assert_allclose(camera.ray_from_ndc((0.75, 0)).directions, (0.6, 0, -0.8), atol=1e-7)
    assert_allclose(camera.near_plane_ray((87, 49.5)).origins, (0.75, 0, -1), atol=1e-7)
    assert_allclose(camera.point_on_pick_line((87, 49.5), [0, 1])[:, 2], (-1, -9))
    assert_allclose(camera.point_from_ndc((0.75, 0, -1)), (0.75, 0, -1), atol=1e-12)
    assert_allclose(camera.view_projection("one_to_zero"), REVERSED_Z, atol=1e-12)
    assert camera.forward_ray(3).t_max == 3


def test_the_frustum_classifies_boxes():
    camera = square_camera()
    boxes = [[(0, 0, z), (1, 1, z + 2)] for z in (-9, -2, 3)]
    assert camera.classify(boxes).tolist() == ["inside", "crossing", "outside"]
    assert (camera.frustum_planes @ (0, 0, -4, 1) > 0).all()


def test_a_framed_camera_sees_the_whole_model(harbour):
    for camera in Camera((0, 1, 0), (0, 0, 0)), Camera.orthographic((1, 1, 1), (0, 0, 0)):
        assert camera.framed(harbour.bounds).classify(harbour.bounds) == "inside"


def test_angles_and_directions_convert():
    assert_allclose(raypick.direction_from_angles(0, np.pi / 2), (-1, 0, 0), atol=1e-12)
    assert_allclose(raypick.angles_from_direction((-1, 1, 0)), (np.pi / 4, np.pi / 2))
    camera = Camera.first_person(pitch=0.3, yaw=2, roll=1)
    assert_allclose(camera.forward, raypick.direction_from_angles(0.3, 2))


def test_a_camera_file_loads_and_warns_of_unused_keys(tmp_path):
    fields = {"view": VIEW.tolist(), "projection": PROJECTION.tolist(), "colour": 1, **SIZE}
    (tmp_path / "camera.json").write_text(json.dumps(fields))
    with pytest.warns(UserWarning, match="colour"):
        assert Camera.load(tmp_path / "camera.json") == CAMERAS[3]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Camera((1, 2)), r"eye must have shape \(3,\), not \(2,\)"),
        (lambda: Camera((1, 2, 3), (1, 2, 3)), "target"),
        (lambda: Camera(fov_y=45), "45 radians"),
        (lambda: Camera(fov=180), "fov must"),
        (lambda: Camera(width=0), "width"),
        (lambda: Camera.from_matrices(VIEW.T, PROJECTION, **SIZE), "affine"),
        (lambda: Camera.from_opencv(np.eye(4), VIEW, **SIZE), r"intrinsics .*\(3, 3\)"),
        (lambda: CAMERAS[3].framed(np.ones((2, 3))), "can be framed"),
    ],
)
def test_a_bad_camera_is_refused(make, message):
    with pytest.raises(raypick.Error, match=message):
        make()
