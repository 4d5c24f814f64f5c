"""Dependencies point down the layers, and no folder grows too large to take in."""

import os
import subprocess
from collections import Counter
from pathlib import Path

from layers import sources, upward_calls, upward_includes
from specifics import stray_specifics

ROOT = Path(__file__).parents[2]


def test_no_include_points_up():
    assert upward_includes(ROOT) == []


def test_no_call_points_up():
    objects = Path(os.environ["RAYPICK_OBJECTS"]).read_text().split("\n")
    assert upward_calls(objects, os.environ["NM"]) == []


def test_no_folder_has_more_than_twenty_sources():
    counts = Counter(source.parent for source in sources(ROOT) if ROOT / "src" in source.parents)
    assert {folder: count for folder, count in counts.items() if count > 20} == {}


def test_only_base_and_simd_know_the_compiler_and_the_system():
    assert stray_specifics(ROOT) == []


def test_the_core_does_not_call_the_c_librarys_fma():
    objects = Path(os.environ["RAYPICK_OBJECTS"]).read_text().split("\n")
    command = [os.environ["NM"], "--undefined-only", *objects]
    needed = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert any("memcpy" in name for name in needed)
    assert {"fma", "fmaf", "fmal"} & set(needed) == set()


def test_planted_specifics_are_found(tmp_path):
    planted = ["#include <unistd.h>", "#pragma GCC", "gnu::noinline", "__builtin_ctz", "_WIN32"]
    for folder in ("base", "scene"):
        (tmp_path / "src" / folder).mkdir(parents=True)
        (tmp_path / "src" / folder / "a.hpp").write_text(
            "\n".join(["#pragma once", '// asm\n"__text"', *planted])
        )
    assert stray_specifics(tmp_path) == [f"src/scene/a.hpp has {each}" for each in planted]


def test_a_planted_include_is_found(tmp_path):
    (tmp_path / "src/scene").mkdir(parents=True)
    (tmp_path / "src/scene/a.cpp").write_text(
        '#include "bvh/layout.hpp"\n#include "batch/call.hpp"\n#include "raypick/camera.hpp"\n'
    )
    assert upward_includes(tmp_path) == [
        "src/scene/a.cpp includes batch/call.hpp",
        "src/scene/a.cpp includes raypick/camera.hpp",
    ]


def test_a_planted_call_is_found(tmp_path):
    objects = []
    for folder, own, other in [("scene", "low", "high"), ("pick", "high", "low")]:
        objects.append(tmp_path / "src" / folder / "a.o")
        objects[-1].parent.mkdir(parents=True)
        code = f"namespace raypick {{ void {other}(); void {own}() {{ {other}(); }} }}"
        command = [os.environ["CXX"], "-x", "c++", "-c", "-", "-o", objects[-1]]
        subprocess.run(command, input=code, text=True, check=True)
    assert upward_calls(objects, os.environ["NM"]) == [
        "src/scene calls raypick::high() in src/pick"
    ]
