"""The examples in the documentation run, and the stub matches the extension module."""

import ast
import re

import pytest
from helpers import ROOT

from raypick import _native

BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [p for p in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if BLOCK.search(p.read_text())]


def test_there_are_examples():
    assert ROOT / "docs" / "python.md" in PAGES


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        lines_before = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(lines_before + block[1], page, "exec"), names)


def test_the_stub_lists_what_the_module_defines():
    def check(definition, thing):
        members = [n for n in definition.body if isinstance(n, ast.ClassDef | ast.FunctionDef)]
        public = {name for name in vars(thing) if not name.startswith("_")}
        assert {member.name for member in members} - {"__init__"} == public
        for member in members:
            defined = getattr(thing, member.name)
            if isinstance(member, ast.ClassDef):
                check(member, defined)
            else:
                count = len(re.findall(r"\b(?:self\b|arg\d*:)", defined.__doc__))
                assert len(member.args.posonlyargs + member.args.args) == count, member.name

    check(ast.parse((ROOT / "python/raypick/_native.pyi").read_text()), _native)
