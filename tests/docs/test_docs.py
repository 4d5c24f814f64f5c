"""The manual's examples run, each in a fresh folder that has data/."""

import os
import re
import subprocess

import pytest
from blocks import ROOT, blocks

CALLS_PROGRAM = re.compile(r"(^|\| *)raypick ", re.MULTILINE)
# Installing and building are checked by scripts/check-packages.
SETS_UP = re.compile(r"^(scripts/|cmake |cpack|ctest |git |pip |sudo |apt).*$", re.MULTILINE)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    return tmp_path


def each(examples):
    assert examples
    return pytest.mark.parametrize("block", examples, ids=lambda block: block.name)


@each(blocks("cpp"))
def test_cpp_example_runs(block, folder):
    subprocess.run([os.environ["RAYPICK_DOC_EXAMPLES"], block.name], cwd=folder, check=True)


@each([block for block in blocks("sh") if CALLS_PROGRAM.search(block.text)])
def test_shell_example_runs(block, folder):
    script = 'raypick() { "$RAYPICK_PROGRAM" "$@"; }\n' + SETS_UP.sub("", block.text)
    command = ["bash", "-euo", "pipefail", "-c", script]
    subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, check=True)
