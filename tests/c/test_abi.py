"""The library, the header and the records of the released ABI agree."""

import os
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
HEADER = re.sub(r"//.*", "", (ROOT / "include/raypick/raypick.h").read_text())
RELEASED = set((HERE / "exports.txt").read_text().split())
LAYOUTS = (HERE / "layouts.c").read_text()


def test_the_header_declares_the_released_functions():
    assert set(re.findall(r"RAYPICK_C_API[^;#(]*?(raypick_\w+)\(", HEADER)) == RELEASED


def test_the_library_exports_those_and_no_others():
    library = os.environ["RAYPICK_C_LIBRARY"]
    is_archive = library.endswith(".a")
    command = [os.environ.get("NM", "nm"), "--defined-only", "--extern-only", library]
    command += [] if is_archive else ["--dynamic"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    names = set(re.findall(r"^[0-9a-f]+ \w (\S+)$", listing, re.M))
    if is_archive:  # An archive hides nothing, so C++'s and the compiler's own names show too.
        names = {name for name in names if not name.startswith(("_", "DW.", "asan."))}
    assert names == RELEASED


def test_every_field_and_constant_is_recorded():
    structs = re.findall(r"typedef struct (\w+) \{(.*?)\}", HEADER, re.S)
    fields = {
        (name, field) for name, body in structs for field in re.findall(r"(\w+)[\[\]\d]*;", body)
    }
    assert set(re.findall(r"^SIZE\((\w+),", LAYOUTS, re.M)) == {name for name, _ in structs}
    assert set(re.findall(r"^FIELD\((\w+), (\w+),", LAYOUTS, re.M)) == fields
    constants = set(re.findall(r"(RAYPICK_\w+)(?: = \d| 0x)", HEADER))
    assert set(re.findall(r"^VALUE\((\w+),", LAYOUTS, re.M)) == constants


def test_the_manual_shows_the_example_that_runs():
    example = (ROOT / "examples/pick_in_c.c").read_text()
    assert f"```c\n{example}```" in (ROOT / "docs/c.md").read_text()
