import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


def point_of(row):
    return pytest.approx([row["x"], row["y"], row["z"]], abs=1e-5)


def test_a_pick_has_both_distance_and_depth(raypick):
    (row,) = raypick.json(f"pick wall.obj {raypick.square} --pixel 87,49.5")
    assert (
        ",".join(row) == "query,hit,object,name,triangle,face,t,distance,x,y,z,nx,ny,nz,u,v,depth"
    )
    assert point_of(row) == [3, 0, -4]
    assert (row["distance"], row["depth"]) == pytest.approx((5, 4))


def test_y_grows_down_and_pixels_come_from_options_or_a_file(raypick):
    line = f"pick floor.obj {raypick.plan}"
    rows = raypick.json(f"{line} --pixel 5,40 --pixel 30,15")
    assert [point_of(row) for row in rows] == [[0.5, 1, 1], [3, 3.5, 0]]
    assert raypick.json(f"{line} --pixels -", stdin="Y;X\n40;5,0\n15;30\n") == rows


def test_negative_values_and_a_model_after_the_options_parse(raypick):
    (row,) = raypick.json("pick --eye -1,-.5,3 --target -1,-.5,0 --size 3x3 --pixel 1,1 wall.obj")
    assert point_of(row) == [-1, -0.5, -4]


def test_looking_straight_down_needs_no_up(raypick):
    line = "pick cube.off --eye 1,9,1 --target 1,0,1 --ortho 3 --size 5x5 --pixel 3,1"
    assert point_of(raypick.json(line)[0]) == [1.6, 2, 0.4]
    assert "up" in raypick.error(f"{line} --up 0,1,0", status=2)


def test_an_eye_alone_looks_at_the_centre(raypick):
    assert point_of(raypick.json("pick cube.off --eye 1,1,9 --size 3x3 --pixel 1,1")[0]) == [
        1,
        1,
        2,
    ]


@pytest.mark.parametrize(("clip", "name"), [("--near 4.5", "floor"), ("--far 3", None)])
def test_what_is_clipped_is_not_picked(raypick, clip, name):
    assert raypick.json(f"pick floor.obj {raypick.plan} --pixel 5,40 {clip}")[0]["name"] == name


def test_all_gives_each_hit_under_the_pixel(raypick):
    rows = raypick.json(f"pick floor.obj {raypick.plan} --pixel 5,40 --all")
    assert [(row["name"], row["depth"]) for row in rows] == [("lid", 4), ("floor", 5)]


def test_a_radius_finds_what_is_near_the_cursor(raypick):
    line = f"pick floor.obj {raypick.plan} --pixel 30,7"
    assert not raypick.json(f"{line} --radius 2")[0]["hit"]
    (row,) = raypick.json(f"{line} --radius 4")
    assert point_of(row) == [3, 4, 0]
    assert (row["pixel_y"], row["distance_px"]) == pytest.approx((10, 3), abs=1e-3)


def test_a_snap_names_the_vertices_of_the_file(raypick):
    line = f"pick floor.obj {raypick.plan} --snap"
    (vertex,) = raypick.json(f"{line} vertex --pixel 21,48")
    assert [vertex[key] for key in ("x", "y", "z", "vertex0", "vertex1")] == [2, 0, 1, 6, 6]
    (edge,) = raypick.json(f"{line} edge --pixel 42,30")
    assert point_of(edge) == [4, 2, 0]
    assert (edge["vertex0"], edge["vertex1"]) == (1, 2)


def test_a_camera_file_is_used_as_given_with_a_warning_for_its_aspect(raypick):
    camera = {
        "width": 100,
        "height": 100,
        "view": np.eye(4).tolist(),
        "projection": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]],
    }
    line = "pick wall.obj --camera camera.json --format json --pixel"
    for width, x, warns in ((100, 87, False), (200, 174.5, True)):
        Path("camera.json").write_text(json.dumps(camera | {"width": width}), encoding="utf-16")
        done = raypick.run(line, f"{x},49.5")
        assert point_of(json.loads(done.out)[0]) == [3, 0, -4]
        assert ("aspect ratio" in done.err) == warns
    Path("camera.json").write_text("{}")
    assert "camera.json: a camera needs" in raypick.error(line, "0,0")


def test_misses_are_explained(raypick):
    done = raypick.run("pick cube.off --eye 1,1,9 --target 1,1,20 --pixel 9,9 --pixel 2000,0")
    assert "behind the camera" in done.err
    assert "1 pixel outside the 1920x1080 image" in done.err


def test_an_overlay_marks_hits_green_and_misses_red(raypick):
    line = f"pick floor.obj {raypick.plan} --pixel 30,30 --pixel 70,10 --pixel 500,50"
    assert raypick.rows(f"{line} --overlay marks.png") == raypick.rows(line)
    raypick.run(f"render floor.obj {raypick.plan} -o plain.png")
    marks = np.asarray(Image.open("marks.png")).astype(int)
    assert marks[30, 30, 1] > marks[30, 30, 0] + 100
    assert marks[10, 70, 0] > marks[10, 70, 1] + 100
    assert marks[50, 99, 0] > marks[50, 99, 1] + 100
    assert (marks[:, :20] == np.asarray(Image.open("plain.png"))[:, :20]).all()


def test_select_lists_what_is_seen_or_all_that_is_there(raypick):
    line = f"select floor.obj {raypick.plan} --rect"
    assert raypick.run(f"{line} 2,42,6,46").out == "object,name\n1,lid\n"
    assert raypick.run(f"{line} 6,46,2,42 --through").out == "object,name\n0,floor\n1,lid\n"
    assert raypick.run(f"{line} -5,25,25,55 --wholly-inside").out == "object,name\n1,lid\n"
    assert raypick.run(f"{line} 50,40,50,40 --triangles").out == "object,name,triangle\n0,floor,2\n"
    assert "nothing is selected" in raypick.run(f"{line} 90,0,99,5").err


def test_a_lasso_needs_three_corners(raypick):
    line = f"select floor.obj {raypick.plan} --lasso -"
    assert raypick.json(line, stdin="45,45\n55,45\n50,35\n") == [{"object": 0, "name": "floor"}]
    assert "needs 3 corners" in raypick.error(line, stdin="45,45\n55,45\n")
