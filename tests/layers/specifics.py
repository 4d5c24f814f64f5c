"""Finding what is specific to a compiler, a CPU or an operating system, outside its folders."""

import re

from layers import sources

# The public headers have only the macro that exports their names.
HOMES = ("src/base/", "src/simd/", "include/raypick/config.hpp")

SYSTEM_HEADERS = (
    r"(sys|linux|mach)/.*|unistd\.h|fcntl\.h|poll\.h|pthread\.h|dlfcn\.h|termios\.h|dirent\.h"
    r"|signal\.h|csignal|fenv\.h|cfenv|windows\.h|io\.h|cpuid\.h|\w*intrin\.h|arm_neon\.h|wasm_.*"
)
SPECIFIC = [
    rf"#\s*include <({SYSTEM_HEADERS})>",
    r"#\s*pragma (?!once)\w+",
    r"\b(gnu|clang|msvc)::\w+",
    # The names that are reserved for the compiler, but for those that the standard defines.
    r"\b__(?!VA_ARGS__|VA_OPT__|cplusplus|FILE__|LINE__|func__)\w+|\b_[A-Z]\w+",
    r"\b(asm|fileno|fseeko|ftello|isatty|ssize_t|off_t|locale_t|setenv|strcasecmp|M_PI)\b",
    # The C library's is wrong on some systems: base/exact/fma.hpp has the project's.
    r"\bstd::fma[fl]?\b|\bfma[fl]\b",
    # On Windows these are UTF-16, or go by the code page: `base::text_of` is right everywhere.
    r"\.(native|generic_string)\(\)",
]
COMMENT_OR_STRING = re.compile(r"""//.*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'""")


def stray_specifics(root):
    found = []
    for source in sources(root):
        path = source.relative_to(root).as_posix()
        if path.startswith((*HOMES, "python/")):
            continue
        code = COMMENT_OR_STRING.sub("", source.read_text(encoding="utf-8"))
        found += [f"{path} has {match[0]}" for match in re.finditer("|".join(SPECIFIC), code)]
    return found
