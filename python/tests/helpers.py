"""Small scenes whose answers can be worked out by hand."""

from pathlib import Path

import numpy as np

import raypick

ROOT = Path(__file__).resolve().parents[2]
HARBOUR = ROOT / "data" / "harbour.glb"
DOWN = (0, 0, -1)
HIT_FIELDS = ["t", "u", "v", "object", "triangle", "face", "name", "depth", "point", "normal"]


def triangle(z=0):
    return raypick.Mesh([[0, 0, z], [4, 0, z], [0, 4, z]], [[0, 1, 2]])


def wall(z):
    return raypick.Mesh([[-64, -64, z], [192, -64, z], [-64, 192, z]])


def cube():
    """[0, 2]^3, facing outwards."""
    corners = [[x, y, z] for z in (0, 2) for y in (0, 2) for x in (0, 2)]
    quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
    return raypick.Mesh(corners, [t for a, b, c, d in quads for t in ([a, b, c], [a, c, d])])


def scene_of(*meshes):
    scene = raypick.Scene()
    for mesh in meshes:
        scene.add(mesh)
    return scene


def moved(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def square_camera():
    """At the origin, looking along -z. On a wall at z = -4, pixel (87, 49.5) is (3, 0, -4)."""
    return raypick.Camera(fov=90, width=100, height=100, near_plane=1)


def plan_camera():
    """At z = 5, looking along -z. Pixel (x, y) sees the point (x / 10, 5 - y / 10)."""
    eye, target = (2.45, 2.05, 5), (2.45, 2.05, 0)
    return raypick.Camera.orthographic(eye, target, (0, 1, 0), view_height=6, width=50, height=60)


def pixels_of(camera):
    return np.stack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)), -1)


def random_rays(scene, *shape):
    random = np.random.default_rng(7)
    return random.uniform(*scene.bounds, (*shape, 3)), random.normal(size=(*shape, 3))


def assert_same(found, expected, fields=HIT_FIELDS):
    for field in fields:
        a, b = np.asarray(getattr(found, field)), np.asarray(getattr(expected, field))
        assert a.shape == b.shape and a.dtype == b.dtype, field
        assert a.tolist() == b.tolist() if field == "name" else a.tobytes() == b.tobytes(), field


def lidar():
    """A scanner of 16 beams by 90 firings, and 2 by 3 poses over the harbour."""
    up, round = np.meshgrid(np.linspace(-0.9, 0.2, 16), np.linspace(0, 6.2, 90), indexing="ij")
    directions = np.stack([np.cos(up) * np.cos(round), np.sin(up), np.cos(up) * np.sin(round)], -1)
    poses = np.array([[moved(x, 6, z) for x in (-5, 0, 5)] for z in (-3, 3)])
    poses[1, :, :3, :3] = [[0.6, 0, 0.8], [0, 1, 0], [-0.8, 0, 0.6]]
    return raypick.Scanner(directions), poses


def sensors_on(scene):
    """Points on the scene's surfaces, and their normals."""
    hits = scene.raycast(*random_rays(scene, 600))
    return hits.point[hits.hit], hits.normal[hits.hit]
