"""Uses an installed raypick, module and program, for scripts/check-packages."""

import csv
import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import raypick

MODEL = Path(__file__).resolve().parents[2] / "data" / "harbour.glb"
RUNTIMES = re.compile(r"/(ld-|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so)")

package = Path(raypick.__file__).resolve().parent
assert package.is_relative_to(Path(sys.prefix).resolve()), package
assert raypick.__version__ == importlib.metadata.version("raypick")
assert (package / "py.typed").exists() and (package / "_native.pyi").exists()

scene = raypick.load(MODEL)
image = scene.pick_image(raypick.Camera((36, 30, 56), (2, -1, 0), width=640, height=360))
assert image.hit.mean() > 0.1

view = ["--eye", "36,30,56", "--target", "2,-1,0", "--size", "640x360", "--pixel", "320,180"]
command = [Path(sys.prefix, "bin", "raypick"), "pick", MODEL, *view]
(row,) = csv.DictReader(subprocess.check_output(command, text=True).splitlines())
hit = image[180, 320]
assert hit and (row["name"], int(row["triangle"])) == (hit.name, hit.triangle)
assert [float(row[axis]) for axis in "xyz"] == hit.point.tolist()

for binary in [*package.glob("_native*.so"), package / "bin" / "raypick"]:
    needs = subprocess.check_output(["ldd", binary], text=True)
    assert "libtbb" in needs and "not found" not in needs, needs
    for library in re.findall(r"=> (.+) \(0x", needs):
        assert RUNTIMES.search(library) or Path(library).resolve().is_relative_to(package), library
