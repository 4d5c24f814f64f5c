"""Threads, processes and Ctrl-C."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import DOWN, HARBOUR, assert_same, moved, random_rays, scene_of, triangle

import raypick


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_a_worker_process_gives_the_same_bits(method, harbour, camera):
    small, rays = scene_of(triangle()), random_rays(harbour, 20_000)
    expected = harbour.raycast(*rays)  # This starts the threads that a fork loses.
    with multiprocessing.get_context(method).Pool(1) as pool:

        def there(function, *arguments):
            return pool.apply_async(function, arguments).get(timeout=120)

        hit = there(small.raycast, (1, 1, 5), DOWN)
        assert (hit.triangle, hit.t) == (0, 5)
        assert_same(hit, small.raycast((1, 1, 5), DOWN))
        assert_same(there(harbour.raycast, *rays), expected)
        assert_same(there(harbour.pick_image, camera), harbour.pick_image(camera))
        assert there(raypick.load, HARBOUR).triangle_count == harbour.triangle_count


@pytest.mark.parametrize("count", [2, 5000])
def test_a_query_sees_whole_edits_of_another_thread(count):
    """5000 objects are committed without the GIL."""
    scene = raypick.Scene()
    row = np.array([moved(x=5 * i) for i in range(count)])
    objects = scene.add_instances(triangle(), row)
    origins = row[:, :3, 3] + (1, 1, 5)
    done = threading.Event()

    def edit():
        z = 0
        while not done.wait(0.001):
            z -= 1
            scene.set_transform(objects, moved(z=z) @ row)
        return z

    def query():
        heights = set()
        while len(heights) < 10:
            hits = scene.raycast(origins, DOWN)
            assert np.ptp(hits.t) == 0 and (hits.point[:, 2] == 5 - hits.t).all()
            heights.add(hits.t[0])

    with ThreadPoolExecutor(3) as pool:
        editor = pool.submit(edit)
        try:
            for reader in [pool.submit(query), pool.submit(query)]:
                reader.result()
        finally:
            done.set()
    assert (scene.raycast(origins, DOWN).t == 5 - editor.result()).all()


def test_other_threads_run_during_a_batch(harbour):
    """With the GIL never taken by force, the thread can only run if the query lets go of it."""
    camera = raypick.Camera((36, 30, 56), (2, -1, 0))
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(100):
            if not ran:
                harbour.pick_image(camera)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


@pytest.fixture
def ctrl_c():
    """Ctrl-C's handler, run by a timer after so many seconds of CPU time."""
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    yield lambda seconds: signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, previous)


def test_ctrl_c_leaves_the_rest_of_a_batch_of_rays_undone(ctrl_c):
    """Each ray tests a pile of triangles in one plane, so the whole batch would take seconds."""
    corners = np.concatenate([triangle().vertices * (1 + i / 200) for i in range(200)])
    scene = scene_of(raypick.Mesh(corners, np.arange(600).reshape(-1, 3)))
    rays = raypick._rays.RayBatch((1, 1, 5), DOWN, 0, np.full(2**22, 9, "f4")).pack(0)
    hits = np.zeros(rays.shape, raypick._records.HIT)
    arguments = scene._model.snapshot(False), rays, raypick._query.native_query({}, ()), hits
    with pytest.raises(KeyboardInterrupt):
        ctrl_c(0.001)
        raypick._native.raycast(*arguments)
    assert hits["t"][0] == scene.raycast((1, 1, 5), DOWN).t and hits["t"][-1] == 0


def test_ctrl_c_stops_a_slow_query(ctrl_c):
    """Every point is equally near to each of the triangles, so this would take many minutes."""
    scene = scene_of(raypick.Mesh(triangle().vertices, [[0, 1, 2]] * 50_000))
    points = np.tile([1.0, 1, 5], (200_000, 1))
    with pytest.raises(KeyboardInterrupt):
        ctrl_c(0.05)
        scene.nearest_point(points)
    assert scene.nearest_point((1, 1, 5)).distance == 5


@pytest.mark.parametrize("kind", ["Points", "Lines"])
def test_ctrl_c_stops_a_build_of_points_or_lines(ctrl_c, kind):
    positions = np.random.default_rng(1).random((4_000_000, 3), "f4")
    segments = [np.arange(len(positions), dtype="i4")] if kind == "Lines" else []
    built = []
    with pytest.raises(KeyboardInterrupt):
        ctrl_c(0.001)
        # `extend` runs no signal handler itself, so it would keep a build that had gone on.
        arguments = ([each] for each in (positions, False, *segments, 1, 1))
        built.extend(map(getattr(raypick._native, kind).build, *arguments))
    assert not built


def test_ctrl_c_leaves_a_large_edit_undone(ctrl_c):
    scene, matrices = scene_of(triangle()), np.tile(np.eye(4), (1_000_000, 1, 1))
    mesh = triangle()._native
    with pytest.raises(KeyboardInterrupt):
        ctrl_c(0.001)
        scene._model.add_mesh(mesh, matrices)
    assert scene.id_count == 1


def test_an_edit_by_a_signal_handler_is_not_lost_in_a_large_edit(ctrl_c):
    scene, matrices = raypick.Scene(), np.tile(np.eye(4), (200_000, 1, 1))
    mesh = triangle()._native
    signal.signal(signal.SIGVTALRM, lambda *_: scene.add(triangle(), name="late"))
    ctrl_c(0.001)
    first = scene._model.add_mesh(mesh, matrices)
    assert (first, scene.find("late"), scene.object_count) == (1, 0, 200_001)


def run_python(program):
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, capture_output=True, check=False, timeout=120)
    assert (done.returncode, done.stderr.decode()) == (0, "")


@pytest.mark.parametrize(
    "call",
    [
        "scene.pick_image(camera)",
        "scene.pick_image(camera, filter=lambda row, hit: sum(range(99)) > 0)",
        "scene.pick_image(camera, filter=lambda row, hit: 1 / 0)",
        "scene.pick_image(camera, filter=lambda row, hit: scene.occluded((0, 9, 0), (0, -1, 0)))",
        "scene.mesh(9999)",
        "raypick.load_bytes(scene.save_bytes())",
    ],
)
def test_python_exits_cleanly_while_daemon_threads_work(call):
    run_python(f"""
import contextlib, threading, raypick
scene, camera = raypick.load({str(HARBOUR)!r}), raypick.Camera((36, 30, 56), width=40, height=40)
started = threading.Semaphore(0)
def work():
    while True:
        with contextlib.suppress(ZeroDivisionError, raypick.Error):
            {call}
        started.release()
for _ in range(4):
    threading.Thread(target=work, daemon=True).start()
    started.acquire()
""")


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_no_call_starts_a_thread_when_each_is_given_one():
    run_python(f"""
import os, pickle, numpy as np, raypick, trimesh
ball = trimesh.creation.icosphere(6)
count = len(os.listdir("/proc/self/task"))
one, camera = {{"threads": 1}}, raypick.Camera((0, 0, 900), width=400, height=400)
points = np.random.default_rng(1).uniform(-99, 99, (50_000, 3))
matrices = np.tile(np.eye(4), (len(points), 1, 1))
matrices[:, :3, 3] = points
scene, region = raypick.Scene(), raypick.Region.rectangle((0, 0), (399, 399))
objects = scene.add_instances(trimesh.creation.box(), matrices, **one)
mesh = raypick.Mesh(ball.vertices, ball.faces, **one)
for number, call in enumerate([
    lambda: scene.raycast(points, (0, 0, 1), **one).point,
    lambda: scene.occluded(points, (0, 0, 1), **one),
    lambda: scene.raycast_all(points, (0, 0, 1), **one).point,
    lambda: scene.raycast_entity(points, (0, 0, 1), **one),
    lambda: scene.pick(camera, (9, 9), **one),
    lambda: scene.pick_image(camera, **one)[::2].point,
    lambda: scene.snap(camera, (9, 9), **one),
    lambda: scene.select_objects(camera, region, **one),
    lambda: scene.nearest_point(points, **one),
    lambda: scene.inside(points, **one),
    lambda: scene.visible_objects(camera),
    lambda: scene.commit(**one),
    lambda: scene.copy(),
    lambda: pickle.loads(pickle.dumps([scene, mesh])),
    lambda: scene.add(ball, np.diag([1, 1, 0, 1]), **one),
    lambda: scene.commit(**one),
    lambda: mesh.deformed(mesh.vertices * 2, **one),
    lambda: raypick.from_trimesh(ball, **one),
    lambda: raypick.load({str(HARBOUR)!r}, **one),
]):
    scene.set_transform(objects, matrices)
    call()
    assert len(os.listdir("/proc/self/task")) == count, number
""")
