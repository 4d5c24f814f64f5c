"""Lenses and COLMAP models, against OpenCV and COLMAP themselves."""

import pickle

import cv2
import numpy as np
import pycolmap
import pytest
from helpers import assert_same, pixels_of

import raypick

WIDTH, HEIGHT = 640, 480
INTRINSICS = np.array([[520, 0, 322.5], [0, 505, 236.25], [0, 0, 1]])
TURN, SHIFT = np.array([2.7, 0.1, -0.6]), np.array([1.0, -2.0, 60.0])
EXTRINSICS = np.column_stack([cv2.Rodrigues(TURN)[0], SHIFT])

DISTORTIONS = [
    (-0.28, 0.09, 0.001, -0.0007),
    (-0.42, 0.22, 0.004, -0.003, -0.03),
    (0.6, 0.4, -0.02, 0.015, 0.2),
    (2.3, 0.9, 0.0004, -0.0002, 0.03, 2.7, 1.7, 0.2),
]
FISHEYES = [(0, 0, 0, 0), (0.05, -0.01, 0.003, -0.0005), (-0.12, 0.04, -0.006, 0.0004)]
COLMAP_MODELS = {
    "SIMPLE_PINHOLE": [500, 321, 243],
    "PINHOLE": [500, 510, 321, 243],
    "SIMPLE_RADIAL": [500, 321, 243, -0.15],
    "RADIAL": [500, 321, 243, -0.3, 0.1],
    "OPENCV": [500, 510, 321, 243, -0.3, 0.1, 0.002, -0.001],
    "FULL_OPENCV": [500, 510, 321, 243, *DISTORTIONS[3]],
    "OPENCV_FISHEYE": [330, 335, 321, 243, *FISHEYES[1]],
    "SIMPLE_RADIAL_FISHEYE": [330, 321, 243, 0.04],
    "RADIAL_FISHEYE": [330, 321, 243, 0.04, -0.01],
    "SIMPLE_FISHEYE": [330, 321, 243],
    "FISHEYE": [330, 335, 321, 243],
}


def photo(distortion, model="pinhole", intrinsics=INTRINSICS):
    return raypick.Camera.from_opencv(
        intrinsics, EXTRINSICS, width=WIDTH, height=HEIGHT, distortion=distortion, model=model
    )


def assert_agrees(camera, project):
    """`project` is the other library's, and must undo the ray of every pixel."""
    pixels = pixels_of(camera).reshape(-1, 2)
    rays = camera.ray(pixels)
    points = rays.origins + 7.0 * rays.directions.astype(float)
    theirs = project(points).reshape(-1, 2)
    assert np.linalg.norm(theirs - pixels, axis=1).max() < 0.01
    assert np.linalg.norm(theirs - camera.project(points).pixel, axis=1).max() < 0.01


@pytest.mark.parametrize("distortion", DISTORTIONS)
def test_a_lens_is_opencvs(distortion):
    lens = TURN, SHIFT, INTRINSICS, np.array(distortion)
    assert_agrees(photo(distortion), lambda points: cv2.projectPoints(points, *lens)[0])


@pytest.mark.parametrize("distortion", FISHEYES)
def test_a_fisheye_is_opencvs(distortion):
    intrinsics = INTRINSICS * [[0.65, 1, 1], [1, 0.65, 1], [1, 1, 1]]
    lens = TURN, SHIFT, intrinsics, np.array(distortion, float)
    camera = photo(distortion, "fisheye", intrinsics)
    assert_agrees(camera, lambda points: cv2.fisheye.projectPoints(points[None], *lens)[0])


def test_a_lens_that_ends_inside_the_image_warns():
    with pytest.warns(UserWarning, match="folds back"):
        camera = photo((-0.4, 0, 0, 0))
    assert camera.lens_ends_in_image and np.isnan(camera.ray((0, 0)).directions).all()
    assert not any(each.lens_ends_in_image for each in CAMERAS)


def test_coefficients_may_have_the_shape_that_calibration_gives():
    assert photo([DISTORTIONS[1]]) == photo(DISTORTIONS[1])
    assert photo(np.array(FISHEYES[1])[:, None], "fisheye") == photo(FISHEYES[1], "fisheye")
    assert not photo(np.zeros((1, 5))).has_lens
    assert photo((0.1, -0.0, *[0] * 12)) == photo((0.1, 0, 0, 0))


@pytest.mark.parametrize(
    ("distortion", "model"),
    [
        ((0.1,), "pinhole"),
        ((0.1,) * 5, "fisheye"),
        ((np.nan,) * 4, "pinhole"),
        ((0.1,) * 12, "pinhole"),
    ],
)
def test_bad_coefficients_are_refused(distortion, model):
    with pytest.raises(raypick.Error, match="distortion"):
        photo(distortion, model)


def reconstruction(models):
    whole = pycolmap.Reconstruction()
    for number, (model, params) in enumerate(models.items(), 1):
        whole.add_camera_with_trivial_rig(
            pycolmap.Camera(
                camera_id=number, model=model, width=WIDTH, height=HEIGHT, params=params
            )
        )
        image = pycolmap.Image(name=f"day/{model}.jpg", camera_id=number, image_id=number)
        pose = pycolmap.Rigid3d(pycolmap.Rotation3d(TURN / number), SHIFT * number)
        whole.add_image_with_trivial_frame(image, pose)
    return whole


@pytest.mark.parametrize("write", ["write_text", "write_binary"])
def test_each_camera_model_is_colmaps(write, tmp_path):
    whole = reconstruction(COLMAP_MODELS)
    getattr(whole, write)(tmp_path)
    cameras = raypick.load_colmap(tmp_path)
    assert set(cameras) == {f"day/{model}.jpg" for model in COLMAP_MODELS}
    for image in whole.images.values():
        assert_agrees(
            cameras[image.name],
            lambda points, of=image: of.camera.img_from_cam(of.cam_from_world() * points) - 0.5,
        )


@pytest.mark.parametrize("write", ["write_text", "write_binary"])
def test_the_images_of_a_rig_have_their_own_poses(write, tmp_path):
    pycolmap.set_random_seed(1)
    options = pycolmap.SyntheticDatasetOptions(
        num_rigs=2, num_cameras_per_rig=3, num_frames_per_rig=2
    )
    whole = pycolmap.synthesize_dataset(options)
    getattr(whole, write)(tmp_path)
    cameras = raypick.load_colmap(tmp_path)
    assert len(cameras) == 12
    for image in whole.images.values():
        seen = image.get_observation_points2D()
        points = [whole.points3D[each.point3D_id].xyz for each in seen]
        keypoints = np.array([each.xy for each in seen])
        assert np.abs(cameras[image.name].project(points).pixel + 0.5 - keypoints).max() < 0.01


@pytest.mark.parametrize("write", ["write_text", "write_binary"])
def test_any_other_camera_model_is_refused_by_name(write, tmp_path):
    getattr(reconstruction({"FOV": [500, 510, 321, 243, 0.9]}), write)(tmp_path)
    with pytest.raises(raypick.Error, match="FOV"):
        raypick.load_colmap(tmp_path)


CAMERAS = [
    photo(DISTORTIONS[1]),
    photo(FISHEYES[1], "fisheye"),
    raypick.Camera.panorama((0, 9, 0), (1, 9, 0), width=256, height=128),
]


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_pick_is_the_raycast_of_its_pixels_ray(harbour, camera):
    image, pixels = harbour.pick_image(camera), pixels_of(camera)
    assert 0.1 < image.hit.mean() < 1
    assert_same(image, harbour.pick(camera, pixels))
    assert_same(image, harbour.raycast(*camera.ray(pixels)), ["t", "object", "triangle", "point"])
    seen = camera.project(image.point[image.hit])
    assert np.abs(seen.pixel - pixels[image.hit]).max() < 0.01
    assert np.allclose(seen.depth, image.depth[image.hit])


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_lens_survives_a_pickle_and_says_what_it_cannot_do(harbour, camera):
    assert pickle.loads(pickle.dumps(camera)) == camera
    for call in (camera.view_projection, lambda: camera.framed(harbour.bounds)):
        with pytest.raises(raypick.Error, match="lens") as caught:
            call()
        assert caught.value.code == "unsupported"
