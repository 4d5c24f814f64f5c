"""Runs the program named by RAYPICK_PROGRAM, or else the one on the PATH, in a fresh folder."""

import csv
import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

PROGRAM = os.path.abspath(shutil.which(os.environ.get("RAYPICK_PROGRAM", "raypick")) or "raypick")

# A quad and a triangle at z = 0, and above the quad a smaller triangle at z = 1.
FLOOR_AND_LID = """\
o floor
v 0 0 0
v 4 0 0
v 4 4 0
v 0 4 0
v 8 0 0
f 1 2 3 4
f 2 5 3
o lid
v 0 0 1
v 2 0 1
v 0 2 1
f 6 7 8
"""

# [0, 2] on each axis, facing out.
CUBE = """\
OFF
8 6 0
0 0 0\n2 0 0\n2 2 0\n0 2 0\n0 0 2\n2 0 2\n2 2 2\n0 2 2
4 0 3 2 1\n4 4 5 6 7\n4 0 1 5 4\n4 2 3 7 6\n4 1 2 6 5\n4 0 4 7 3
"""

WALL = "v -64 -64 -4\nv 192 -64 -4\nv -64 192 -4\nf 1 2 3\n"


class Program:
    path = PROGRAM
    # Looks down on floor.obj. Pixel (x, y) sees the point (x / 10, 5 - y / 10).
    plan = "--eye 4.95,2.05,5 --target 4.95,2.05,0 --ortho 6 --size 100x60"
    # At the origin, facing wall.obj. Its axis is at pixel (49.5, 49.5).
    square = "--eye 0,0,0 --target 0,0,-1 --fov 90 --size 100x100"

    def run(self, line, *more, stdin="", status=0):
        done = subprocess.run(
            [PROGRAM, *line.split(), *map(str, more)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            timeout=120,
            check=False,
        )
        done.out = done.stdout.decode(errors="replace")
        done.err = done.stderr.decode()
        assert done.returncode == status, done.err
        return done

    def rows(self, line, *more, stdin=""):
        return list(csv.DictReader(io.StringIO(self.run(line, *more, stdin=stdin).out, newline="")))

    def json(self, line, *more, stdin=""):
        return json.loads(self.run(line, *more, "--format", "json", stdin=stdin).out)

    def error(self, line, *more, stdin="", status=1):
        done = self.run(line, *more, stdin=stdin, status=status)
        assert done.out == ""
        assert done.err.startswith("raypick: error: ")
        assert done.err.count("\n") == 1
        return done.err

    def has_embree(self):
        return self.json("info cube.off")["embree"] is not None


@pytest.fixture
def raypick(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("floor.obj").write_text(FLOOR_AND_LID)
    Path("cube.off").write_text(CUBE)
    Path("wall.obj").write_text(WALL)
    return Program()


@pytest.fixture
def harbour():
    return Path(__file__).resolve().parents[2] / "data" / "harbour.glb"
