"""Finds the fenced blocks of the manual. As a program, it writes the C++ ones as one file."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
MAIN = re.compile(r"^int main\(\)", re.MULTILINE)


class Block(NamedTuple):
    page: str
    line: int
    text: str

    @property
    def name(self) -> str:
        return f"{self.page}:{self.line}"


def blocks(language: str) -> list[Block]:
    fence = re.compile(rf"^( *)```{language}\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
    found = []
    for path in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]):
        text = path.read_text(encoding="utf-8")
        for match in fence.finditer(text):
            line = text.count("\n", 0, match.start(2)) + 1
            found.append(Block(path.relative_to(ROOT).as_posix(), line, match[2]))
    return found


def as_function(block: Block) -> str:
    """Defines `int run(scene, camera)`. The compiler's messages point into the page."""
    head = "int run(const raypick::Scene& scene, const raypick::Camera& camera)"
    body = f'#line {block.line} "{block.page}"\n' + INCLUDE.sub("", block.text)
    if not MAIN.search(body):
        return f"{head} {{\n{body}return 0;\n}}\n"
    # Only main may leave out its return. It is the last function of an example.
    program = MAIN.sub("int run_main()", body).rstrip().removesuffix("}")
    return f"{program}return 0;\n}}\n{head} {{ return run_main(); }}\n"


def cpp_source() -> str:
    examples = blocks("cpp")
    includes = {line for block in examples for line in INCLUDE.findall(block.text)}
    parts = ['#include "docs/examples.hpp"', *sorted(includes)]
    for number, block in enumerate(examples):
        parts.append(f"namespace example_{number} {{\n{as_function(block)}}}")
    rows = (f'{{"{block.name}", example_{number}::run}},' for number, block in enumerate(examples))
    parts += ["const std::vector<Example> examples{", *rows, "};\n"]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(cpp_source(), encoding="utf-8")
