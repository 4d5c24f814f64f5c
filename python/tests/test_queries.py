"""The queries beyond the nearest hit."""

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


def test_all_hits_lie_end_to_end():
    scene = scene_of(cube())
    hits = scene.raycast_all([[1, 1, 5], [9, 9, 5], [0.5, 1, 1]], DOWN)
    assert hits.t.tolist() == [3, 5, 1]
    assert hits.counts.tolist() == [2, 0, 1]
    assert hits.offsets.tolist() == [0, 2, 2, 3]
    assert hits.row.tolist() == [0, 0, 2]
    assert hits.point.tolist() == [[1, 1, 2], [1, 1, 0], [0.5, 1, 0]]
    assert type(hits[1:]) is raypick.Hits and hits[1:].t.tolist() == [5, 1]
    assert [hit.t for hit in scene.raycast_all((1, 1, 5), DOWN)] == [3, 5]
    assert scene.raycast_all((1, 1, 5), DOWN, max_hits=1).t.tolist() == [3]
    assert not scene.raycast_all((9, 9, 5), DOWN)


def test_the_first_of_all_hits_is_the_pick(harbour, camera):
    hits, image = harbour.pick_all(camera, pixels_of(camera)), harbour.pick_image(camera)
    assert hits.counts.max() > 2
    assert_same(hits[hits.offsets[:-1][image.hit.ravel()]], image[image.hit])


def test_pick_near_and_snap_find_what_is_beside_the_cursor():
    # Its corners are at pixels (49.5, 49.5), (99.5, 49.5) and (49.5, -0.5).
    scene, camera = scene_of(triangle(-4)), square_camera()
    near = scene.pick_near(camera, [(62, 52.5), (62, 70)])
    assert near.hit.tolist() == [True, False]
    assert_allclose(near.pixel, [(62, 49.5), (np.nan, np.nan)], atol=1e-4)
    assert_allclose(near.distance_px, [3, np.inf], atol=1e-4)
    assert_allclose(near.point[0], [1, 0, -4], atol=1e-5)
    assert near.normal.tolist() == [[0, 0, 1], [0, 0, 0]]
    assert not scene.pick_near(camera, (62, 52.5), radius_px=2)

    corner = scene.snap(camera, (47, 47))
    assert corner.is_vertex and corner.point.tolist() == [0, 0, -4] and corner.depth == 4
    edge = scene.snap(camera, [(62, 52.5), (62, 90)], to="edge")
    assert edge.vertices.tolist() == edge.file_vertices.tolist() == [[0, 1], [-1, -1]]
    assert_allclose(edge.along[0], 0.25)
    assert not edge.is_vertex.any()


def test_selection_is_what_the_image_shows(harbour, camera):
    image = harbour.pick_image(camera)
    box = raypick.Region.rectangle((30, 10), (60, 40))
    lasso = raypick.Region.lasso([(10, 5), (80, 20), (30, 50)])
    assert box.contains(pixels_of(camera)).sum() == 31 * 31
    lists = harbour.select_objects(camera, [box, lasso])
    for region, objects in zip((box, lasso), lists, strict=True):
        seen = image[region.contains(pixels_of(camera)) & image.hit]
        assert_array_equal(objects, np.unique(seen.object))
        pairs = np.unique(np.stack([seen.object, seen.triangle], -1), axis=0)
        assert_array_equal(harbour.select_triangles(camera, region), pairs)
    through = set(harbour.select_objects(camera, box, through=True))
    assert set(harbour.select_objects(camera, box, wholly_inside=True)) < set(lists[0]) < through
    assert harbour.select_objects(camera, []) == []
    assert raypick.Scene().select_triangles(camera, box).shape == (0, 2)


def test_visible_objects_are_those_in_the_frustum():
    scene, camera = scene_of(triangle(-9), triangle(5), triangle(-4)), square_camera()
    assert scene.visible_objects(camera).tolist() == [0, 2]
    assert scene.visible_objects(camera, nearest_first=True).tolist() == [2, 0]
    assert scene.visible_objects(camera, draw_distance=5).tolist() == [2]
    assert scene.visible_objects(camera, mask=0).tolist() == []


def test_nearest_point_and_inside():
    scene, points = scene_of(cube()), [[-1, -1, 1], [1, 1, 0.5], [9, 9, 9]]
    nearest = scene.nearest_point(points, max_distance=5)
    assert_allclose(nearest.distance, [2**0.5, 0.5, np.inf])
    assert_array_equal(nearest.point, [[0, 0, 1], [1, 1, 0], [np.nan] * 3])
    assert scene.enclosing_object(points).tolist() == [-1, 0, -1]
    assert scene.inside(points).tolist() == [False, True, False]
    assert scene.inside((1, 1, 1)) and not scene.nearest_point((9, 9, 9), max_distance=1)


def test_a_batch_that_watches_for_signals_gives_the_bits_of_single_calls(harbour, camera):
    points, pixels = random_rays(harbour, 40)[0], pixels_of(camera)[::7, ::7].reshape(-1, 2)
    fields = ["object", "triangle", "u", "v", "point"]
    for query, inputs in [
        (harbour.nearest_point, points),
        (lambda pixels: harbour.pick_near(camera, pixels), pixels),
        (lambda pixels: harbour.snap(camera, pixels, to="vertex_or_edge"), pixels),
    ]:
        for row, one in zip(query(inputs), inputs, strict=True):
            assert_same(row, query(one), fields)


@pytest.fixture
def room():
    """A pane of glass at z = -2 before a door at z = -4, whose object is in a child node."""
    scene = scene_of(wall(0), wall(0))
    nodes = scene.hierarchy
    glass = nodes.add_node("glass", transform=moved(z=-2))
    door = nodes.add_node("door", transform=moved(z=-3))
    nodes.attach(0, glass)
    nodes.attach(1, nodes.add_node("panel", door, moved(z=-1)))
    nodes.add_entity(glass)
    nodes.add_entity(door, ["usable", "wood"])
    return scene


def test_entities_block_unless_the_pick_looks_through(room):
    camera, centre = square_camera(), (49.5, 49.5)
    assert room.pick_entity(camera, centre).entity == 0
    assert not room.pick_entity(camera, centre, tags="usable")
    door = room.pick_entity(camera, centre, tags="usable", look_through=True)
    assert (door.entity, door.object, door.distance, door.point.tolist()) == (1, 1, 4, [0, 0, -4])
    assert door.normal.tolist() == [0, 0, 1]
    assert room.raycast_entity((0, 0, 0), [DOWN, (0, 0, 1)]).entity.tolist() == [0, -1]
    assert not room.pick_entity_ahead(camera, 1.5)
    assert room.pick_entity_ahead(
        [camera, raypick.Camera((0, 0, -3), (0, 0, -9))], 3
    ).entity.tolist() == [0, 1]
    assert room.pick_all_entities(camera, centre).entity.tolist() == [0, 1]
    assert room.raycast_all_entities((0, 0, 0), DOWN, tags=["wood"]).distance.tolist() == [4]


def test_edits_of_the_hierarchy_reach_the_next_query(room):
    nodes, before = room.hierarchy, room.copy()
    glass, door, panel = map(nodes.find, ("glass", "door", "panel"))
    nodes.set_enabled(glass, False)
    nodes.set_local_transform(door, moved(z=-6))
    assert room.raycast((0, 0, 0), DOWN).t == 7
    assert_array_equal(nodes.world_transform(panel), moved(z=-7))
    nodes.set_parent(door, glass)
    assert not room.raycast((0, 0, 0), DOWN)
    assert nodes.is_enabled(panel) and not nodes.is_active(panel)
    assert before.raycast((0, 0, 0), DOWN).t == 2 and before.hierarchy.parent(door) is None


def test_the_hierarchy_answers_for_its_nodes_and_entities(room):
    nodes = room.hierarchy
    assert repr(nodes) == "<Hierarchy: 3 nodes, 2 entities>"
    assert nodes.children(None).tolist() == [0, 1] and nodes.objects(2).tolist() == [1]
    assert (nodes.node_of_object(1), nodes.owner(1), nodes.node_of_entity(1)) == (2, 1, 1)
    assert (nodes.entity_of(1), nodes.entity_of(2), nodes.find("roof")) == (1, None, None)
    nodes.set_name(2, "leaf")
    nodes.set_tags(1, "locked")
    nodes.move_entity(1, 2)
    nodes.remove_entity(0)
    assert (nodes.name(2), nodes.tags(1), nodes.entity_of(2)) == ("leaf", ["locked"], 1)
    assert nodes.entities.tolist() == [1]
    assert nodes.remove_node(1).tolist() == [1] and nodes.nodes.tolist() == [0]
    with pytest.raises(raypick.Error, match="node"):
        nodes.name(1)


def test_a_node_that_the_scene_refuses_to_move_stays(room):
    with pytest.raises(raypick.Error):
        room.hierarchy.set_local_transform(0, np.diag([1e17, 1, 1, 1]))
    assert_array_equal(room.hierarchy.local_transform(0), moved(z=-2))
    assert room.raycast((0, 0, 0), DOWN).t == 2


def test_rays_broadcast_against_shapes():
    origins = [[1, 1, 5], [9, 9, 5]]
    entry, exit = raypick.intersect_box(origins, DOWN, cube().bounds)
    assert (entry.tolist(), exit.tolist()) == ([3, np.inf], [5, np.inf])
    spheres = raypick.intersect_sphere((0, 0, 5), DOWN, [(0, 0, 0, 1), (0, 0, 0, 2)])
    assert spheres.entry.tolist() == [4, 3]
    assert raypick.intersect_plane((0, 0, 5), DOWN, (0, 0, 1, -1)) == 4
    assert raypick.intersect_triangle((2, 1, 5), DOWN, triangle().vertices) == (5, 0.5, 0.25)
    assert (
        raypick.intersect_triangle((2, 1, 5), DOWN, triangle().vertices, cull="front").t == np.inf
    )
