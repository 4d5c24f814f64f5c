"""Points, lines, targets, model edges, sections, materials and names with wildcards."""

from pathlib import Path

import numpy as np
import pytest

CLOUD = """\
ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
end_header
1 1 0
3 1 0
1 3 0
"""

# Above floor.obj, two segments at z = 2 and a point at z = 3.
DRAWING = "v 1 3 2\nv 3 3 2\nv 3 1 2\nv 5 1 3\no wire\nl 1 2 3\no pin\np 4\n"
DRAWN = "floor.obj drawing.obj --points-and-lines"

# Above floor.obj, one object of three materials, and one that is all glass.
ROOF = """\
v 0 0 3\nv 4 0 3\nv 0 4 3\nv 4 4 3\nv 8 0 3\nv 8 4 3
o roof
usemtl Glass
f 1 2 3
usemtl =slate,"old"
f 2 4 3
usemtl frosted glass
f 2 5 4
o skylight
usemtl Glass
f 5 6 4
"""
SLATE = '=slate,"old"'
OVER_EACH = "1,0.5,9,0,0,-1\n3,3,9,0,0,-1\n5,1,9,0,0,-1\n7,3,9,0,0,-1\n"
CUT = "cube.off --section 0,0,-1,1.5"


@pytest.fixture(autouse=True)
def files(raypick):
    for name, text in (("cloud.ply", CLOUD), ("drawing.obj", DRAWING), ("roof.obj", ROOF)):
        Path(name).write_text(text)


def cells(rows, *titles):
    return [tuple(row[title] for title in titles) if titles[1:] else row[titles[0]] for row in rows]


def render(raypick, line):
    raypick.run(f"render {line} -o out.npy")
    return np.load("out.npy")


def test_a_cloud_is_snapped_to(raypick):
    rows = raypick.json(f"pick cloud.ply {raypick.plan} --pixel 12,40 --snap vertex")
    assert cells(rows, "vertex0", "vertex1", "x", "y") == [(0, 0, 1, 1)]


def test_points_and_lines_come_if_asked_and_have_a_size(raypick):
    pixels = f"{raypick.plan} --pixel 30,30 --pixel 50,40 --pixel 32,30 --pixel 53,40"
    assert cells(raypick.json(f"pick floor.obj drawing.obj {pixels}"), "name") == ["floor"] * 4
    rows = raypick.json(f"pick {DRAWN} {pixels}")
    assert cells(rows, "name", "z") == [("wire", 2), ("pin", 3), ("floor", 0), ("floor", 0)]
    assert cells(rows[:1], "triangle", "face") == [(1, 0)]
    raypick.run(f"pack {DRAWN} --point-size 7 --line-width 5 -o big.raypick")
    assert cells(raypick.json(f"pick big.raypick {pixels}"), "name") == ["wire", "pin"] * 2
    assert "--points-and-lines" in raypick.run("info cube.off --point-size 7").err


@pytest.mark.parametrize("model", ["cloud.ply", "drawing.obj"])
def test_the_camera_frames_points_and_lines_alone(raypick, model):
    view = f"{model} --size 120x90 --line-width 2"
    is_drawn = render(raypick, f"{view} --channel object") >= 0
    rows, columns = np.nonzero(is_drawn)
    assert min(rows.min(), columns.min()) > 0 and rows.max() < 89 and columns.max() < 119
    assert np.ptp(rows) > 75 or np.ptp(columns) > 100
    shaded = render(raypick, f"{view} --samples 1")
    assert ((shaded != shaded[:, :1]).any(-1) == is_drawn).all()


def test_a_step_in_a_cloud_shows_in_the_shaded_view(raypick):
    x, y = (each.ravel() / 10 for each in np.mgrid[:100, -10:50])
    np.savetxt("step.xyz", np.stack([x, y, x < 5], -1), "%g")
    light = render(raypick, f"step.xyz {raypick.plan}")[30].sum(-1)
    assert light[20] == light[80] > 1.2 * light[52]


def test_the_other_commands_take_points_and_lines(raypick):
    facts = raypick.json(f"info {DRAWN}")
    assert [facts[key] for key in ("triangles", "segments", "points")] == [4, 2, 1]
    assert facts["meshes"] == raypick.json("info floor.obj drawing.obj")["meshes"]
    assert facts["source_bytes"] > raypick.json("info floor.obj")["source_bytes"]
    assert "points" not in raypick.json("info floor.obj")
    assert "(2 objects from 0, 3 points)" in raypick.run("info cloud.ply").out
    rows = raypick.rows("info cloud.ply --format csv")  # Its empty mesh keeps the first id.
    assert cells(rows, "points", "max_x") == [("0", ""), ("3", "3")]
    assert raypick.json("pack cloud.ply -o cloud.raypick")[0]["points"] == 3
    rows = raypick.json(f"select cloud.raypick {raypick.plan} --rect 0,35,40,45 --triangles")
    assert cells(rows, "triangle") == [0, 1]
    rows = raypick.json("nearest cloud.ply --points -", stdin="3,1,2")
    assert cells(rows, "triangle", "distance", "inside") == [(1, 2, False)]
    assert "never meet points" in raypick.run("cast cloud.ply --rays -", stdin="1,1,1,0,0,-1").err
    Path("sun.csv").write_text("0,0,1")
    done = raypick.run("exposure cloud.ply --points - --directions sun.csv", stdin="1,1,-1")
    assert done.out.split() == ["query,exposure", "0,1"] and "cast no shadows" in done.err


@pytest.mark.parametrize("model", [DRAWN, "cloud.ply"])
@pytest.mark.parametrize("command", ["verify", "bench --rounds 1 --work image"])
def test_checks_leave_points_and_lines_out(raypick, command, model):
    assert "left out" in raypick.run(f"{command} {model} --size 64x48 --count 100").err


def test_a_target_wins_within_the_radius_but_not_through_a_face(raypick):
    strip = "o {}\nv {x} 0 {z}\nv {x}.01 0 {z}\nv {x} 4 {z}\nf -3 -2 -1\n"
    Path("wires.obj").write_text(
        strip.format("wire 1", x=2, z=1) + strip.format("wire 2", x=3, z=-1)
    )
    line = f"pick floor.obj wires.obj {raypick.plan} --pixel 18,30 --pixel 28,30 --radius 6"
    assert cells(raypick.json(line), "name") == ["floor", "floor"]
    assert cells(raypick.json(f"{line} --targets WIRE*"), "name") == ["wire 1", "floor"]
    assert cells(raypick.json(f"{line} --targets-mask 4 --hide floor"), "object") == [2, 3]
    assert cells(raypick.json(f"{line} --targets wire* --mask 0"), "hit") == [False, False]
    line = f"pick floor.obj wires.obj {raypick.plan} --pixel 18,32 --snap edge"
    assert cells(raypick.json(line), "name") == ["floor"]
    assert cells(raypick.json(f"{line} --targets wire*"), "name") == ["wire 1"]


def test_snaps_to_model_edges_midpoints_and_sections(raypick):
    def snap(options):
        return raypick.json(f"pick cube.off {raypick.plan} --radius 4 {options}")

    line = "--snap edge --pixel 10,40 --pixel 18,40"
    for angle, hits in (("", [1, 1]), ("89", [0, 1]), ("91", [0, 0])):
        assert cells(snap(line + (angle and f" --crease-angle {angle}")), "hit") == hits
    assert cells(snap("--snap midpoint --pixel 18,42"), "x", "y", "z") == [(2, 1, 2)]
    line = "--snap vertex-or-edge --crease-angle 30 --section=-1,0,0,1.5 --section-edges"
    rows = snap(f"{line} --pixel 14,42 --pixel 14,31 --pixel 1,31")
    assert cells(rows, "vertex0", "is_section", "is_vertex") == [
        (None, True, False),
        (None, True, True),
        (7, False, True),
    ]
    assert cells(rows, "x") == pytest.approx([1.5, 1.5, 0])


def test_a_cap_has_a_normal_and_no_triangle(raypick):
    titles = "is_cap", "triangle", "face", "z", "nz"
    cap, floor = (True, None, None, 1.5, 1), (False, 1, 0, 0, -1)
    line = f"cast {CUT} --cap-sections --rays -"
    assert cells(raypick.json(f"{line} --all", stdin="1,0.5,5,0,0,-1"), *titles) == [cap, floor]
    assert raypick.run(f"{line} --any", stdin="1,0.5,5,0,0,-1,0,4").out == "query,hit\n0,1\n"
    view = f"{CUT} {raypick.plan}"
    for how in ("", "--radius 3"):
        assert cells(raypick.json(f"pick {view} --cap-sections --pixel 10,45 {how}"), *titles) == [
            cap
        ]
    assert "is_cap" not in raypick.json(f"pick {view} --pixel 10,45")[0]
    assert render(raypick, f"{view} --cap-sections --channel triangle")[45, 10] == -1
    assert render(raypick, f"{view} --cap-sections --channel normal")[45, 10].tolist() == [0, 0, 1]
    # A cap does not shadow itself, so it is of one colour.
    assert np.ptp(render(raypick, f"{view} --cap-sections")[34:47, 4:17], axis=(0, 1)).max() == 0


def test_the_material_is_a_last_column_of_text(raypick):
    line = "cast floor.obj roof.obj --rays -"
    plain, rows = (raypick.json(each, stdin=OVER_EACH) for each in (line, f"{line} --material"))
    assert cells(rows, "material") == ["Glass", SLATE, "frosted glass", "Glass"]
    assert list(rows[0]) == [*plain[0], "material"]
    assert raypick.rows(f"{line} --material", stdin=OVER_EACH)[1]["material"] == "'" + SLATE
    rows = raypick.json(f"pick roof.obj {raypick.plan} --pixel 30,20 --pixel 99,0 --material")
    assert cells(rows, "material") == [SLATE, None]
    rows = raypick.json("nearest floor.obj roof.obj --points - --material", stdin="3,3,4\n3,3,0")
    assert cells(rows, "material") == [SLATE, ""]
    line = f"select roof.obj {raypick.plan} --rect 0,0,99,59 --material"
    assert cells(raypick.json(line), "material") == ["", "Glass"]
    each = [(0, "Glass"), (0, SLATE), (0, "frosted glass"), (1, "Glass")]
    for listing in (f"{line} --triangles", "info roof.obj --material"):
        assert cells(raypick.json(listing), "object", "material") == each
    assert raypick.json("info roof.obj --split material")["names"] == [*["roof"] * 3, "skylight"]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("--hide-material Glass", ["lid", "roof", "roof", None]),
        ("--hide-material *GLASS", ["lid", "roof", "floor", None]),
        (
            "--hide-material =slate* --hide-material frosted*",
            ["roof", "floor", "floor", "skylight"],
        ),
        ("--hide *o?f --hide SKYLIGHT", ["lid", "floor", "floor", None]),
    ],
)
def test_hiding_changes_no_id_or_number(raypick, options, names):
    line = "cast floor.obj roof.obj --rays -"
    plain, rows = (raypick.json(each, stdin=OVER_EACH) for each in (line, f"{line} {options}"))
    assert cells(rows, "name") == names
    for row, before in zip(rows, plain, strict=True):
        assert row == before or row["name"] != before["name"]


def test_some_materials_of_points_and_lines_are_hidden(raypick):
    parts = "usemtl a\nl 1 2\np 3\nusemtl b\nl 2 4\np 5\n"
    Path("two.obj").write_text("v 1 1 0\nv 2 1 0\nv 1 3 0\nv 3 1 0\nv 3 3 0\n" + parts)
    line = f"select two.obj {raypick.plan} --rect 0,0,99,59 --triangles --through --material"
    assert (
        cells(raypick.json(f"{line} --hide-material a"), "triangle", "material") == [(1, "b")] * 2
    )


def test_an_exact_name_wins_over_a_pattern(raypick):
    Path("stars.obj").write_text(Path("floor.obj").read_text().replace("o lid", "o *"))
    rows = raypick.json("cast stars.obj --rays - --hide *", stdin=OVER_EACH)
    assert rows[0]["name"] == "floor"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("info cloud.ply --point-size 0", "--point-size: '0' is not above 0"),
        ("info cloud.ply --line-width 1025", "at most 1024"),
        ("info roof.obj --split node", "one of none, material"),
        ("cast cube.off --rays - --cap-sections", "requires --section"),
        (f"cast {CUT} --rays - --cap-sections --backend embree", "--cap-sections"),
        (f"verify {CUT} --cap-sections", "not an option"),
        ("cast cube.off --rays - --material -o hits.npy", "holds no names"),
        ("cast cube.off --rays - --material --any", "excludes"),
        ("pick cube.off --pixel 1,1 --crease-angle 30", "requires --snap"),
        ("pick cube.off --pixel 1,1 --snap edge --crease-angle 181", "0 to 180 degrees"),
        ("pick cube.off --pixel 1,1 --snap edge --section-edges", "requires --section"),
        ("pick cube.off --pixel 1,1 --targets cube", "require --radius or --snap"),
        ("pick cube.off --pixel 1,1 --radius 2 --targets x*", "--targets: no object or node"),
        ("pick roof.obj --pixel 1,1 --hide-material tin", "no material is named 'tin'"),
    ],
)
def test_bad_usage_names_the_cause(raypick, line, words):
    assert words in raypick.error(line, status=2)


def test_objects_that_can_have_no_cap_get_a_hint(raypick):
    options = "--cap-sections --pixel 10,45"
    assert "no cap" not in raypick.run(f"pick {CUT} {options}").err
    assert "open edges: 1 of 2 here" in raypick.run(f"pick wall.obj {CUT} {options}").err
