"""The Windows program, named by RAYPICK_PROGRAM, under Wine. scripts/check-windows runs these."""

import io
import os
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ["RAYPICK_PROGRAM"])
# No code page has all of these, and the last takes two units of UTF-16.
NAME = "Häfen 港 🚢"
TRIANGLE = "v 0 0 0\r\nv 4 0 0\r\nv 0 4 0\r\nf 1 2 3\r\n"
RAY = b"1,1,2,0,0,-1\r\n"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    (tmp_path / NAME).mkdir()
    monkeypatch.chdir(tmp_path / NAME)
    Path(f"{NAME}.obj").write_text(TRIANGLE)


def run(*words, status=0, **streams):
    if "stdin" not in streams:
        streams.setdefault("input", b"")
    streams.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run(
        ["wine", PROGRAM, *words], stderr=subprocess.PIPE, timeout=120, check=False, **streams
    )
    assert done.returncode == status, done.stderr
    return done


def cast(*words, **streams):
    return run("cast", f"{NAME}.obj", "--rays", *words, **streams)


def run_batch_file(text):
    Path("raypick.exe").symlink_to(PROGRAM)
    Path("lines.bat").write_text(text, newline="\r\n")
    command = ["wine", "cmd", "/c", "lines.bat"]
    return subprocess.run(command, input=b"", capture_output=True, timeout=120, check=False)


def names():
    return sorted(path.name for path in Path().iterdir())


def test_it_takes_the_avx2_kernels_if_the_cpu_has_them():
    has_avx2 = " avx2 " in Path("/proc/cpuinfo").read_text()
    assert (b"avx2" in run("info", f"{NAME}.obj").stdout) == has_avx2


def test_names_in_any_script_are_read_written_and_printed_as_utf8():
    Path(f"{NAME}.csv").write_bytes(RAY)
    Path(NAME).mkdir()
    cast(f"{NAME}.csv", "-o", f"{NAME}\\{NAME}.csv")
    written = Path(NAME, f"{NAME}.csv").read_bytes()
    assert f",{NAME},".encode() in written
    assert b"\r" not in written
    with Path(f"{NAME}.csv").open("rb") as rays:
        assert cast("-", stdin=rays).stdout == written
    assert run("info", f"no {NAME}.obj", status=1).stderr.decode() == (
        f"raypick: error: no {NAME}.obj: cannot open: No such file or directory\n"
    )


def test_binary_rays_come_through_standard_input():
    # In text mode, CR LF would lose a byte and Ctrl-Z would end the input.
    (height,) = struct.unpack("<d", b"\0\0\0\0\r\n\x1a\x40")
    rays = io.BytesIO()
    np.save(rays, np.tile([1, 1, height, 0, 0, -1], (3000, 1)))
    cast("-", "-o", "hits.npy", input=rays.getvalue())
    assert np.load("hits.npy")["t"].tolist() == [np.float32(height)] * 3000


def test_a_picture_goes_through_standard_output():
    words = ["render", f"{NAME}.obj", "--size", "64x48", "-o"]
    picture = run(*words, "-").stdout
    run(*words, "view.png")
    assert picture.startswith(b"\x89PNG\r\n\x1a\n")
    assert picture == Path("view.png").read_bytes()


def test_a_pack_goes_through_standard_output():
    pack = run("pack", f"{NAME}.obj", "-o", "-").stdout
    Path("model.raypick").write_bytes(pack)
    assert run("cast", "model.raypick", "--rays", "-", input=RAY).stdout == (
        cast("-", input=RAY).stdout
    )


def test_a_failed_write_leaves_the_old_file():
    Path("hits.csv").write_text("old")
    before = names()
    cast("-", "-o", "hits.csv", input=RAY * 300_000 + b"not a ray\n", status=1)
    assert Path("hits.csv").read_text() == "old"
    assert names() == before


def test_an_input_is_not_replaced_under_another_name():
    Path("rays.csv").write_bytes(RAY)
    assert b"would replace" in cast("rays.csv", "-o", ".\\RAYS.csv", status=2).stderr
    Path("a.obj").write_text(TRIANGLE)
    done = run_batch_file("raypick cast a.obj --rays - -o rays.csv < rays.csv\n")
    assert b"would replace" in done.stderr
    assert Path("rays.csv").read_bytes() == RAY


def test_a_reader_that_leaves_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    assert cast("-", input=RAY, stdout=writer).stderr == b""
    os.close(writer)


def test_the_null_device_takes_output():
    before = names()
    run("render", f"{NAME}.obj", "--size", "8x8", "-o", "NUL")
    assert names() == before


def test_the_manuals_example_runs():
    page = (ROOT / "docs/windows.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"^```bat\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    Path("data").symlink_to(ROOT / "data")
    done = run_batch_file(example)
    assert b"error" not in done.stderr
    assert done.stdout.count(b"query,") == 2
    assert Path("view.png").read_bytes().startswith(b"\x89PNG")
