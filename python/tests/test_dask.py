"""A cluster of worker processes on the loopback interface."""

import os
import runpy
import signal

import cloudpickle
import dask
import dask.array as da
import distributed
import numpy as np
import pytest
from helpers import ROOT, cube, lidar, pixels_of, plan_camera, random_rays, scene_of, sensors_on

import raypick
from raypick.dask import SharedScene

FIELDS = ["hit", "t", "u", "v", "object", "triangle", "face", "point", "normal", "distance"]


@pytest.fixture(scope="module")
def client():
    where = {"host": "127.0.0.1", "dashboard_address": None}
    with distributed.Client(n_workers=2, threads_per_worker=1, processes=True, **where) as client:
        yield client


@pytest.fixture
def shared(harbour, client):
    with SharedScene(harbour, client) as shared:
        yield shared


def assert_same_bits(records, hits):
    assert records.shape == hits.shape and hits.hit.any()
    for field in records.dtype.names:
        assert records[field].tobytes() == getattr(hits, field).tobytes(), field


def test_contacts_reach_the_workers(harbour, shared):
    hits = harbour.raycast(*random_rays(harbour, 400))
    points, up = hits.point[hits.hit], (0.1, 1, 0.2)
    blocked = shared.occluded(points, up, from_surface=True).compute()
    assert (blocked == harbour.occluded(points, up, from_surface=True)).all()
    assert (blocked != harbour.occluded(points, up)).any()


def test_points_and_caps_reach_the_workers(client):
    scene = scene_of(cube(), raypick.Points([(3, 3, 0)], 5))
    caps = {"section_planes": [(0, 0, -1, 1)], "cap_sections": True}
    expected = scene.pick_image(plan_camera(), **caps)
    assert expected.is_cap.any() and (expected.object == 1).any()
    with SharedScene(scene, client) as shared:
        images = shared.pick_images([plan_camera()], fields=[*FIELDS, "is_cap"], **caps).compute()
    assert_same_bits(images[0], expected)


def test_rays_in_any_chunks_give_the_bits_of_one_machine(harbour, shared):
    origins, directions = random_rays(harbour, 30, 40)
    lazy = da.from_array(origins, (16, 25, 2)), da.from_array(directions, (20, 40, 3))
    hits = shared.raycast(*lazy, fields=FIELDS, cull="back")
    assert hits["point"].shape == (30, 40, 3)
    assert_same_bits(hits.compute(), harbour.raycast(origins, directions, cull="back"))
    blocked = shared.occluded(*lazy, t_max=3).compute()
    assert np.array_equal(blocked, harbour.occluded(origins, directions, t_max=3))


def test_a_scan_gives_the_bits_of_one_machine(harbour, shared):
    scanner, poses = lidar()
    expected = harbour.scan(scanner, poses, t_max=30)
    for given in (poses, da.from_array(poses, (1, 2, 2, 4))):
        assert_same_bits(shared.scan(scanner, given, t_max=30, fields=FIELDS).compute(), expected)


def test_exposure_gives_the_bits_of_one_machine(harbour, shared):
    (points, normals), directions = sensors_on(harbour), random_rays(harbour, 70)[1]
    rest = directions, normals, np.linspace(1, 2, 70), True
    expected = harbour.exposure(points, *rest)
    for given in (points, da.from_array(points, (37, 2))):
        assert shared.exposure(given, *rest).compute().tobytes() == expected.tobytes()
    with pytest.raises(raypick.Error, match="normals"):
        shared.exposure(points, directions, cosine=True)


def test_rays_broadcast_as_on_one_machine(harbour, shared):
    directions, reach = random_rays(harbour, 50)[1], np.array([[5], [50]])
    hits = shared.raycast((0, 9, 0), da.from_array(directions, (20, 3)), t_max=reach)
    assert_same_bits(hits.compute(), harbour.raycast((0, 9, 0), directions, t_max=reach))


def test_arrays_of_unknown_length_work_together(harbour, shared):
    origins, directions = random_rays(harbour, 600)
    lazy = da.from_array(directions, (100, 2))
    first = shared.raycast(origins, lazy, fields=["hit", "point", "normal"])
    hit, seen = first["hit"], harbour.raycast(origins, directions)
    points, normals, seen = first["point"][hit], first["normal"][hit], seen[seen.hit]
    for ours, theirs in [
        ((points, normals, 0.01), (seen.point, seen.normal, 0.01)),
        (
            (points, [[0, 1, 0]], points[:, 0] ** 2),
            (seen.point, [[0, 1, 0]], seen.point[:, 0] ** 2),
        ),
        ((points[:, None], directions[:5]), (seen.point[:, None], directions[:5])),
    ]:
        assert_same_bits(shared.raycast(*ours).compute(), harbour.raycast(*theirs))


def test_unknown_lengths_that_differ_are_refused(shared):
    rays = da.ones((8, 3), chunks=(4, 3))
    one, two = (rays[da.arange(8, chunks=4) % 4 < count] for count in (1, 2))
    with pytest.raises(raypick.Error, match="compute_chunk_sizes"):
        shared.raycast(one, two).compute()
    with pytest.raises(raypick.Error, match="compute_chunk_sizes"):
        shared.raycast(one, rays)


def test_a_masked_ray_misses(shared):
    origins = np.ma.array([(0, 50, 0)] * 4, mask=np.arange(12).reshape(4, 3) == 7)
    for each in origins, list(origins), da.from_array(origins, (3, 2), asarray=False):
        assert shared.occluded(each, (0, -1, 0)).compute().tolist() == [True, True, False, True]


def test_a_negative_t_min_warns_before_any_task_runs(shared):
    with pytest.warns(UserWarning, match="negative t_min"):
        shared.raycast((0, 50, 0), (0, -1, 0), t_min=-1e-9)


def test_each_camera_gives_its_image(harbour, shared, camera):
    cameras = [camera, raypick.Camera((0, 50, 0), (0, 0, 0), width=96, height=54)]
    images = shared.pick_images(cameras, fields=["object", "depth"]).compute()
    for image, each in zip(images, cameras, strict=True):
        assert_same_bits(image, harbour.pick_image(each))


def test_the_scene_reaches_each_worker_once_and_leaves_on_closing(harbour, client, camera):
    def held(dask_worker):
        return [id(p.scene) for name, p in dask_worker.plugins.items() if "raypick" in name]

    with SharedScene(harbour) as shared:
        before = client.run(held)
        hits = shared.raycast(camera.eye, da.ones((4000, 3), chunks=(200, 3)))
        assert len(cloudpickle.dumps(hits)) < len(harbour.save_bytes()) / 10
        hits.compute()
        dask.compute(shared.map(lambda scene, i: scene.remove(i), range(4)))
        assert dask.compute(*shared.map(lambda scene, i: i in scene, range(4))) == (True,) * 4
        assert client.run(held) == before and [len(ids) for ids in before.values()] == [1, 1]
    assert not any(client.run(held).values())
    with pytest.raises(RuntimeError, match="before it is closed"):
        hits.compute()


def test_bad_arguments_are_refused_before_any_task_runs(shared, camera):
    with pytest.raises(ValueError, match=r"directions .*\(5, 2\)"):
        shared.raycast((0, 0, 0), da.ones((5, 2)))
    with pytest.raises(ValueError, match="colour"):
        shared.pick_images([camera], fields=["colour"])
    with pytest.raises(ValueError, match=r"one \(height, width\)"):
        shared.pick_images([camera, raypick.Camera()])
    with pytest.raises(TypeError, match="skips"):
        shared.raycast((0, 0, 0), (0, 0, 1), skips=(0, 0))


def test_the_example_recovers_the_classes_from_noisy_masks(harbour, client):
    example = runpy.run_path(str(ROOT / "python/examples/label_faces.py"))
    cameras = example["orbit"](harbour, 4)
    labels = example["label"](harbour, cameras, client)
    hits = harbour.pick(cameras[0], pixels_of(cameras[0])[::4, ::4])
    hits = hits[hits.hit]
    found = labels[example["first_triangles"](harbour)[hits.object] + hits.triangle]
    assert np.mean(found == example["class_of"](hits.normal)) > 0.98  # The masks have 0.8.


def test_a_worker_killed_midway_changes_no_bit(harbour, shared, client):
    origins, directions = random_rays(harbour, 8000)
    waiting, go = distributed.Queue(), distributed.Event()

    def hold_back_one(block, block_id=None):
        if block_id[0] == 4 and not go.is_set():
            waiting.put(os.getpid())
            go.wait(timeout=120)
        return block

    lazy = da.from_array(directions, (1000, 3)).map_blocks(hold_back_one, meta=directions[:0])
    result = client.compute(shared.raycast(origins, lazy, fields=FIELDS))
    victim = waiting.get(timeout=120)
    assert victim in client.run(os.getpid).values() and victim != os.getpid()
    assert not result.done()
    os.kill(victim, signal.SIGKILL)
    go.set()
    assert_same_bits(result.result(timeout=120), harbour.raycast(origins, directions))

    # Its nanny starts another, which is sent the scene too.
    client.wait_for_workers(2, timeout=120)
    for worker in client.nthreads():
        (task,) = shared.map(lambda scene, _: scene.object_count, [0])
        assert client.compute(task, workers=worker).result(timeout=120) == harbour.object_count
