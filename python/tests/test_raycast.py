"""Rays in, arrays out."""

import gc

import numpy as np
import pytest
from helpers import (
    DOWN,
    assert_same,
    cube,
    moved,
    pixels_of,
    random_rays,
    scene_of,
    square_camera,
    triangle,
    wall,
)
from numpy.testing import assert_allclose, assert_array_equal

import raypick


def test_a_miss_keeps_its_row():
    hits = scene_of(triangle()).raycast([[1, 1, 5], [9, 9, 5], [2, 1, 5]], (0, 0, -2))
    assert hits.hit.tolist() == [True, False, True]
    assert hits.t.tolist() == [2.5, np.inf, 2.5]
    assert hits.distance.tolist() == hits.depth.tolist() == [5, np.inf, 5]
    assert hits.object.tolist() == hits.triangle.tolist() == hits.face.tolist() == [0, -1, 0]
    assert_array_equal(hits.point, [[1, 1, 0], [np.nan] * 3, [2, 1, 0]])
    assert hits.normal.tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 1]]
    assert (hits.u[2], hits.v[2], hits.weights[2].tolist()) == (0.5, 0.25, [0.25, 0.5, 0.25])
    assert hits.front.tolist() == [True, False, True]


def test_hits_agree_with_brute_force():
    random = np.random.default_rng(1)
    a, b, c = corners = random.uniform(-1, 1, (3, 60, 3)).astype("f4").astype("f8")
    scene = scene_of(raypick.Mesh(corners.swapaxes(0, 1).reshape(-1, 3)))
    origins, directions = (x.astype("f4") for x in random_rays(scene, 500, 1))
    systems = np.stack(np.broadcast_arrays(-directions, b - a, c - a), -1)
    t, u, v = np.moveaxis(np.linalg.solve(systems, (origins - a)[..., None])[..., 0], -1, 0)
    t = np.where((t >= 0) & (u >= 0) & (v >= 0) & (u + v <= 1), t, np.inf)
    counts = np.isfinite(t).sum(1)

    hits = scene.raycast(origins[:, 0], directions[:, 0])
    assert 100 < hits.hit.sum() < 500
    assert_array_equal(hits.triangle, np.where(counts > 0, t.argmin(1), -1))
    assert_allclose(hits.t, t.min(1), rtol=2**-16)
    assert_array_equal(scene.occluded(origins, directions)[:, 0], counts > 0)
    assert_array_equal(scene.raycast_all(origins, directions).counts[:, 0], counts)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "g", ">f4", ">f8", "i1", "i4", "i8", ">i2"])
@pytest.mark.parametrize(
    "layout",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        np.ndarray.tolist,
        lambda a: np.repeat(a, 2, -1)[..., ::2],
        lambda a: a[::-1].copy()[::-1],
        lambda a: np.frombuffer(b"x" + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
    ],
)
def test_any_number_type_and_layout_gives_the_same_hits(dtype, layout):
    def given(values):
        return layout(np.array(values, dtype))

    mesh = raypick.Mesh(given([[0, 0, 0], [4, 0, 0], [0, 4, 0]]), given([[0, 1, 2]]))
    scene = raypick.Scene()
    scene.add(mesh, given(moved(z=-2)))
    hits = scene.raycast(given([[1, 1, 5], [9, 9, 5], [2, 1, 5]]), given([DOWN] * 3))
    assert hits.t.tolist() == [7, np.inf, 7]
    assert scene.raycast(given([2, 1, 5]), given(DOWN)).point.tolist() == [2, 1, -2]
    assert scene.pick(square_camera(), given([[60, 40], [40, 60]])).hit.tolist() == [True, False]
    assert scene.pick(square_camera(), given([60, 40]))
    assert scene.nearest_point(given([[1, 1, 5]])).distance.tolist() == [7]


def test_results_have_the_shape_that_the_rays_broadcast_to(harbour):
    origins, directions = random_rays(harbour, 4, 5)
    hits = harbour.raycast(origins[:, :1], directions[0], t_max=np.full((2, 1, 1), 9))
    assert hits.shape == hits.t.shape == (2, 4, 5)
    assert hits.point.shape == (2, 4, 5, 3)
    assert hits.hit.any()
    for i, j in np.ndindex(4, 5):
        assert_same(hits[1, i, j], harbour.raycast(origins[i, 0], directions[0, j], t_max=9))


def test_one_ray_gives_scalars():
    scene = scene_of(triangle())
    for hit in scene.raycast((1, 1, 5), DOWN), scene.raycast((1, 1, 5), DOWN, threads=1):
        assert hit and hit.shape == ()
        assert type(hit.t) is np.float32 and type(hit.object) is np.int32 and hit.name == ""
        assert repr(hit) == "<Hits: t=5.0, object=0, triangle=0>"
    assert not scene.raycast((9, 9, 5), DOWN)
    assert scene.raycast([(1, 1, 5)], DOWN).shape == (1,)
    assert scene.raycast([np.ones(3)] * 3, DOWN).shape == (3,)
    assert scene.occluded((1, 1, 5), DOWN) is np.True_


def test_no_rays_and_no_objects_are_fine(harbour, camera):
    for hits in harbour.raycast([], DOWN), harbour.pick(camera, []), harbour.pick_all(camera, []):
        assert hits.point.shape == (0, 3) and hits.name.shape == hits.face.shape == (0,)
    assert harbour.nearest_point([]).shape == harbour.snap(camera, []).shape == (0,)
    assert not raypick.Scene().pick_image(camera).hit.any()


def test_a_bad_ray_misses_alone():
    origins = [[1, 1, 5], [np.nan, 1, 5], [1, 1, 5], [1, 1, 5]]
    hits = scene_of(triangle()).raycast(origins, [DOWN, DOWN, (0, 0, 0), (0, 0, -np.inf)])
    assert hits.hit.tolist() == [True, False, False, False]


def test_survey_coordinates_keep_their_detail():
    corner = np.array([500_000, 5_000_000, 0])
    scene = scene_of(raypick.Mesh(corner + np.array([[0, 0, 0], [0.125, 0, 0], [0, 0.125, 0]])))
    for shape in (3,), (1, 3):
        hit = scene.raycast(np.reshape(corner + np.array([0.03125, 0.03125, 5]), shape), DOWN)
        assert (hit.t, hit.u, hit.v) == (5, 0.25, 0.25)


def test_lazy_attributes_come_from_the_scene_and_the_input_at_the_query():
    scene = raypick.Scene()
    scene.add(wall(-4), name="wall")
    origins, pixels = np.array([[1.0, 1, 5]]), np.array([[87, 49.5]], "f4")
    cast, picked = scene.raycast(origins, DOWN), scene.pick(square_camera(), pixels)
    origins[:], pixels[:] = 0, 0
    scene.set_name(0, "gone")
    scene.set_transform(0, moved(z=-3))
    scene.commit()
    del scene
    gc.collect()
    assert cast.point.tolist() == [[1, 1, -4]] and cast.name.tolist() == ["wall"]
    assert_allclose(picked.point, [[3, 0, -4]], atol=1e-6)
    assert_allclose([picked.depth, picked.distance], [[4], [5]], rtol=1e-6)


def test_results_cannot_be_changed(harbour, camera):
    hits = harbour.pick_image(camera)
    for array in hits.t, hits.point, hits.face, hits[hits.hit].t:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(AttributeError):
        hits.t = 0


def test_a_kept_view_is_never_overwritten_by_later_results(harbour):
    camera = raypick.Camera((36, 30, 56), (2, -1, 0), width=320, height=240)
    kept = harbour.pick_image(camera).t[100:]
    expected = kept.copy()
    for _ in range(4):
        assert not raypick.Scene().pick_image(camera).hit.any()
    assert np.isfinite(kept).any()
    assert_array_equal(kept, expected)


def test_results_index_as_arrays_do(harbour, camera):
    whole = harbour.pick_image(camera)
    for index in whole.hit, 7, (30, 40), np.s_[::2, 5:], np.s_[..., 3], ([1, 30], [2, 40]), None:
        for hits in harbour.pick_image(camera), whole:
            assert_array_equal(hits[index].depth, whole.depth[index])
    assert [len(row) for row in whole] == [96] * 54
    with pytest.raises(ValueError, match="ambiguous"):
        bool(whole)


def test_an_image_is_its_pixels_and_their_rays(harbour, camera):
    image, pixels = harbour.pick_image(camera), pixels_of(camera)
    assert image.shape == (54, 96) and len(set(image.name.flat)) > 20
    assert_same(image, harbour.pick(camera, pixels, threads=1))
    assert_same(image[30, 40], harbour.pick(camera, (40, 30)))
    assert_same(image, harbour.raycast(*camera.ray(pixels)), ["t", "object", "triangle", "point"])


def test_a_batch_of_several_pieces_keeps_its_rows():
    count = 2 * 2**21 + 5
    scene = scene_of(triangle(1), triangle(0))
    skipped = np.where(np.arange(count) % 3 == 0, 0, -1)
    hits = scene.raycast((1, 1, 5), DOWN, t_min=np.zeros(count, "f4"), skips=(skipped, 0))
    assert_array_equal(hits.object, skipped + 1)


def test_shading_normals_and_texture_coordinates_are_interpolated():
    normals, texcoords = [[1, 0, 0]] * 3, [[0, 0], [1, 0], [0, 1]]
    mesh = raypick.Mesh(triangle().vertices, normals=normals, texcoords=texcoords)
    hit = scene_of(mesh).raycast((2, 1, 5), DOWN)
    assert hit.shading_normal.tolist() == [1, 0, 0] and hit.texcoord.tolist() == [0.5, 0.25]


def test_each_option_reaches_the_query():
    scene = scene_of(cube(), triangle(-1))
    scene.set_mask(0, 1)
    ray = (0.5, 1, 5), DOWN
    first = scene.raycast(*ray)
    assert first.t == 3
    assert scene.raycast(*ray, t_min=4).t == 5
    assert not scene.raycast(*ray, t_max=2)
    assert scene.raycast(*ray, mask=~1).t == 6
    assert scene.raycast(*ray, cull="front").t == 5
    assert scene.raycast(*ray, t_min=4, cull="back").t == 6
    assert scene.raycast(*ray, section_planes=[(0, 0, -1, 1)]).t == 5
    assert scene.raycast(*ray, skips=first).t == 5
    assert scene.raycast(*ray, filter=lambda row, hit: hit.object == 1).t == 6
    box = scene.raycast((3.5, 3.5, 5), DOWN, bounds_only=True)
    assert (box.t, box.object, box.triangle, box.face) == (6, 1, -1, -1)


def test_a_filter_sees_rows_and_its_exception_comes_through():
    scene = scene_of(triangle())
    origins = np.tile([1, 1, 5], (3000, 1))
    hits = scene.raycast(origins, DOWN, filter=lambda row, hit: row % 2)
    assert_array_equal(hits.hit, np.arange(3000) % 2 == 1)
    with pytest.raises(ZeroDivisionError):
        scene.raycast(origins, DOWN, filter=lambda row, hit: 1 / 0)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda s: s.raycast(np.ones((5, 2)), DOWN), ValueError, r"origins .*3\), not \(5, 2\)"),
        (lambda s: s.raycast(DOWN, 1), ValueError, r"directions .*, not \(\)"),
        (lambda s: s.raycast([DOWN] * 2, [DOWN] * 3), ValueError, r"origins \(2,\), directions"),
        (lambda s: s.raycast([DOWN, (1, 2)], DOWN), ValueError, "origins is not a regular"),
        (lambda s: s.raycast(("1", "2", "3"), DOWN), TypeError, "origins must hold real"),
        (lambda s: s.raycast((1j, 0, 0), DOWN), TypeError, "origins must hold real"),
        (lambda s: s.raycast((np.complex64(1), 0, 0), DOWN), TypeError, "origins must hold real"),
        (lambda s: s.raycast(None, DOWN), TypeError, "not NoneType"),
        (lambda s: s.raycast(DOWN, DOWN, tmax=1), TypeError, "unknown option 'tmax'"),
        (lambda s: s.raycast(DOWN, DOWN, cull="rear"), ValueError, "cull must be one of"),
        (lambda s: s.raycast(DOWN, DOWN, threads=-1), ValueError, "threads must be from 0"),
        (lambda s: s.raycast(DOWN, DOWN, skips=([0, 0], 0)), ValueError, "skips has shape"),
        (lambda s: s.pick(square_camera(), DOWN), ValueError, r"pixels .*, not \(3,\)"),
        (lambda s: s.pick(square_camera(), None), TypeError, "pixels must hold real"),
        (lambda s: s.pick((1, 2), square_camera()), TypeError, "camera must be"),
        (lambda s: s.pick_near(square_camera(), (1, 2), radius_px=-1), ValueError, "radius"),
        (
            lambda s: s.pick_near(square_camera(), (1, 2), radius_px="1"),
            TypeError,
            "radius_px must",
        ),
        (lambda s: s.select_objects(square_camera(), (0, 0, 9, 9)), TypeError, "Region.rectangle"),
    ],
)
def test_a_bad_argument_is_named(call, kind, message):
    with pytest.raises(kind, match=message):
        call(scene_of(triangle()))
