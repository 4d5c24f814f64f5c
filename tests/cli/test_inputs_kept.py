"""An output that would replace an input is refused."""

import json
import os
import struct
import subprocess
from pathlib import Path

import pytest

RAY = "3,1,5,0,0,-1\n"
CAST = "cast floor.obj --rays"


def run_in_shell(raypick, line):
    """The exit status, and whether the program refused to replace an input."""
    command = ["sh", "-c", f'"$0" {line}', raypick.path]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    return done.returncode, "would replace" in done.stderr


def test_an_input_is_never_replaced(raypick):
    Path("rays.csv").write_text(RAY)
    assert "would replace" in raypick.error(f"{CAST} rays.csv -o ./rays.csv", status=2)
    assert "would replace" in raypick.error("pack floor.obj -o floor.obj", status=2)


@pytest.mark.parametrize(
    "line",
    [
        "pick floor.obj --pixels in.png --overlay",
        "pick floor.obj --pixel 1,1 --camera in.png -o",
        "render floor.obj --camera in.png -o",
        "select floor.obj --lasso in.png -o",
        "nearest floor.obj --points in.png -o",
        "exposure floor.obj --points in.png --directions - -o",
        "exposure floor.obj --points - --directions in.png -o",
        "verify floor.obj --rays in.png -o",
        "bench floor.obj --camera in.png -o",
        "info in.png -o",
    ],
)
def test_every_command_keeps_its_inputs(raypick, line):
    Path("in.png").write_text("old")
    assert "would replace" in raypick.error(line, "./in.png", status=2)


@pytest.mark.parametrize("name", ["cameras.txt", "images.txt"])
def test_a_colmap_model_is_kept(raypick, name):
    Path("cameras.txt").write_text("1 SIMPLE_PINHOLE 200 100 100 100 50\n")
    Path("images.txt").write_text("1 1 0 0 0 0 0 0 1 a.jpg\n\n")
    line = f"pick floor.obj --pixel 1,1 --colmap . --image a.jpg -o {name}"
    assert "would replace" in raypick.error(line, status=2)


@pytest.mark.parametrize(
    ("line", "buffer"),
    [
        ("cast m.gltf --rays rays.csv -o", "m.bin"),
        ("pick m.gltf --pixel 1,1 -o", "m.bin"),
        ("pick m.gltf --pixel 1,1 --overlay", "m.png"),
        ("render m.gltf -o", "m.npy"),
        ("select m.gltf --rect 0,0,9,9 -o", "m.bin"),
        ("nearest m.gltf --points points.csv -o", "m.bin"),
        ("verify m.gltf -o", "m.bin"),
        ("bench m.gltf -o", "m.bin"),
        ("pack m.gltf -o", "m.raypick"),
        ("info floor.obj m.gltf -o", "m.bin"),
        ("info m.gltf >>", "m.bin"),
    ],
)
def test_every_command_keeps_a_models_side_files(raypick, line, buffer):
    corners = struct.pack("<9f", 0, 0, 0, 8, 0, 0, 0, 8, 0)
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": buffer}],
    }
    Path("m.gltf").write_text(json.dumps(gltf))
    Path(buffer).write_bytes(corners)
    Path("rays.csv").write_text(RAY)
    Path("points.csv").write_text("1,1,1\n")
    before = sorted(os.listdir())
    assert run_in_shell(raypick, f"{line} {buffer}") == (2, True)
    assert (Path(buffer).read_bytes(), sorted(os.listdir())) == (corners, before)


@pytest.mark.parametrize(
    "line",
    [
        f"{CAST} - -o in.csv < in.csv",
        f"{CAST} /dev/stdin -o in.csv < in.csv",
        f"{CAST} in.csv >> in.csv",
        f"{CAST} - -o - < in.csv >> in.csv",
        f"{CAST} in.csv -o /dev/fd/3 3>> in.csv",
        "pick floor.obj --pixel 1,1 --camera - -o in.csv < in.csv",
        "info /dev/stdin -o in.csv < in.csv",
    ],
)
def test_a_redirected_input_is_kept(raypick, line):
    Path("in.csv").write_text(RAY)
    assert run_in_shell(raypick, line) == (2, True)
    assert Path("in.csv").read_text() == RAY


@pytest.mark.parametrize(
    "line",
    [
        f"{CAST} - -o out.csv < in.csv",
        f"{CAST} in.csv -o out.csv < out.csv",
        f"{CAST} - < /dev/null > /dev/null",
        f"{CAST} in.csv -o out.csv >> in.csv",
    ],
)
def test_other_redirections_are_allowed(raypick, line):
    Path("in.csv").write_text(RAY)
    Path("out.csv").write_text("old")
    assert run_in_shell(raypick, line) == (0, False)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_to_an_input_is_that_input(raypick, link):
    for command, output in ("info", "link.csv"), ("render", "link.png"), ("pack", "link.raypick"):
        link("floor.obj", output)
        assert "would replace" in raypick.error(f"{command} floor.obj -o {output}", status=2)


def test_a_pack_may_be_packed_again_in_place(raypick):
    raypick.run("pack floor.obj -o all.raypick")
    raypick.run("pack all.raypick cube.off -o all.raypick")
    assert raypick.json("info all.raypick")["objects"] == 3


def test_an_overlay_never_replaces_the_table(raypick):
    line = "pick floor.obj --pixel 1,1 --format csv --overlay a.png"
    assert "same file" in raypick.error(f"{line} -o", Path("a.png").resolve(), status=2)
    assert run_in_shell(raypick, f"{line} > a.png")[0] == 2
