"""Checks that the shared libraries export all that the public headers declare, and nothing else.

Usage: check_exports.py STATIC_PREFIX SHARED_PREFIX
"""

import re
import subprocess
import sys
from pathlib import Path

LIBRARIES = {"raypick": "raypick", "raypick_io": "raypick/io", "raypick_oracle": "raypick/oracle"}
TYPE_DATA = re.compile(r"^(typeinfo|typeinfo name|vtable) for ")


def symbols(library: Path, *options: str) -> dict[str, str]:
    """Each defined global symbol's qualified name and parameters, and nm's letter for its kind."""
    command = ["nm", "--demangle", "--defined-only", "--extern-only", *options, str(library)]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {name: kind for kind, name in re.findall(r"^[0-9a-f]+ (\w) (.+)$", listing, re.M)}


def is_declared(symbol: str, namespace: str, code: str) -> bool:
    name = re.sub(r"\[abi:\w+\]|\(.*", "", TYPE_DATA.sub("", symbol))
    if name == "raypick::Error":
        return True  # Whichever library throws it has its type data.
    if not name.startswith(f"{namespace}::"):
        return False
    outer, *inner = name.removeprefix(f"{namespace}::").split("::")
    if TYPE_DATA.match(symbol):
        return not inner and defines_class(outer, code)
    if inner:
        return len(inner) == 1 and defines_class(outer, code)
    return re.search(rf"^\w[^(\n]*\b{re.escape(outer)}\(", code, re.M) is not None


def defines_class(name: str, code: str) -> bool:
    return re.search(rf"^(class|struct) (RAYPICK_API )?{name}\b[^;]*{{", code, re.M) is not None


def problems(static: Path, shared: Path, library: str, folder: str) -> list[str]:
    code = "\n".join(path.read_text() for path in (shared / "include" / folder).glob("*.hpp"))
    namespace = folder.replace("/", "::")
    exported = symbols(next(shared.glob(f"lib*/lib{library}.so")), "--dynamic")
    defined = symbols(next(static.glob(f"lib*/lib{library}.a")))
    print(f"lib{library}.so exports {len(exported)} symbols")

    found = [f"exports {name}" for name in exported if not is_declared(name, namespace, code)]
    for name, kind in defined.items():
        if kind == "T" and name not in exported and is_declared(name, namespace, code):
            found.append(f"does not export {name}")
    return [f"lib{library}.so {problem}" for problem in found]


if __name__ == "__main__":
    prefixes = Path(sys.argv[1]), Path(sys.argv[2])
    lines = [line for item in LIBRARIES.items() for line in problems(*prefixes, *item)]
    sys.exit("\n".join(lines) or None)
