"""The order of the layers, and finding what breaks it."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

# From the bottom up. A folder may use only those of lower lines, and none of its own line.
# A path belongs to the longest entry that it starts with.
LAYERS = [
    ["src/base"],
    ["src/simd"],
    ["src/bvh"],
    ["src/bvh/build", "src/bvh/marks", "src/bvh/rays"],
    ["src/bvh/intersect"],
    ["src/bvh/trace"],
    ["src/bvh/trace/fan", "src/bvh/trace/interleaved", "src/bvh/solid"],
    ["src/bvh/trace/dome", "src/bvh/trace/tile"],
    ["src/bvh/kernel_table"],
    ["src/bvh/dispatch", "src/bvh/trees"],
    ["src/scene/mesh"],
    ["src/scene/marks"],
    ["src/scene/kernel_types", "src/scene/rounding_bounds"],
    ["src/scene/placement"],
    ["src/scene/object_table"],
    ["src/scene/sites"],
    ["src/scene"],
    ["src/scene/enclosure", "src/scene/hierarchy", "src/scene/surface"],
    ["src/batch/order"],
    ["src/batch"],
    ["src/pick/camera"],
    ["src/pick"],
    ["src/pick/marks"],
    ["src/pick/pick", "src/pick/visibility"],
    ["src/pick/all_hits", "src/pick/screen", "src/pick/solid"],
    ["src/pick/entity"],
    ["src/oracle"],
    ["src/oracle/reference", "src/oracle/embree"],
    ["src/oracle/benchmark"],
    ["src/io"],
    ["src/io/camera", "src/io/model", "src/io/table"],
    ["src/io/model/archive"],
    ["src/io/model/3mf", "src/io/model/gltf", "src/io/model/pack", "src/io/model/polygon"],
    ["src/io/model/assembly", "src/io/model/assimp"],
    ["src/io/table/csv", "src/io/table/npy"],
    ["src/io/model/cloud"],
    ["src/io/model/load", "src/io/table/load"],
    ["src/cli", "src/c", "python/src"],
    ["src/cli/output", "src/cli/render"],
    ["src/cli/commands"],
    ["src/cli/main"],
]

# Each public header counts as part of the folder that implements it.
HEADERS = {
    "src/base": "aabb cancel config error lists query ray system",
    "src/scene/mesh": "cutout mesh",
    "src/scene/marks": "points_and_lines",
    "src/scene": "scene",
    "src/scene/surface": "surface",
    "src/scene/hierarchy": "hierarchy",
    "src/batch": "raycast",
    "src/pick/camera": "angles camera frustum viewport",
    "src/pick": "intersect scanner",
    "src/pick/pick": "pick",
    "src/pick/visibility": "visibility",
    "src/pick/all_hits": "all_hits",
    "src/pick/screen": "pick_near select",
    "src/pick/solid": "inside nearest winding",
    "src/pick/entity": "entity",
    "src/oracle/reference": "oracle/compare oracle/reference",
    "src/oracle/embree": "oracle/embree",
    "src/io": "raypick io/model io/tables",
    "src/io/camera": "io/camera_file io/colmap",
}

RANKS = {folder: rank for rank, line in enumerate(LAYERS) for folder in line}
HOMES = {
    f"include/raypick/{name}.hpp": folder
    for folder, names in HEADERS.items()
    for name in names.split()
} | {"include/raypick/raypick.h": "src/c"}


def layer_of(path):
    if path.startswith("include/"):
        return HOMES[path]
    return max((folder for folder in RANKS if re.match(f"{folder}[/.]", path)), key=len)


def may_use(user, used):
    # The files may be built without the oracle.
    if user.startswith("src/io") and used.startswith("src/oracle"):
        return False
    return user == used or RANKS[used] < RANKS[user]


def sources(root):
    for folder in ("include", "src", "python/src"):
        yield from sorted((root / folder).rglob("*.[ch]pp"))


def path_of_include(name):
    if name.startswith("raypick/"):
        return f"include/{name}"
    return f"python/src/{name}" if name.startswith("model/") else f"src/{name}"


def upward_includes(root):
    found = []
    for source in sources(root):
        path = source.relative_to(root).as_posix()
        for name in re.findall(r'^#include "(.+/.+)"', source.read_text(encoding="utf-8"), re.M):
            if not may_use(layer_of(path), layer_of(path_of_include(name))):
                found.append(f"{path} includes {name}")
    return found


def top_folder_of(object_file):
    """A unity build has one object for each folder under src, and any other build one a source."""
    unity = re.search(r"/Unity/unity_([a-z]+)_cxx", object_file)
    return f"src/{unity[1]}" if unity else re.findall(r"src/[a-z]+", object_file)[-1]


def upward_calls(object_files, nm="nm"):
    """A function may be declared low down, or in a public header, and defined higher up."""
    defined, needed = {}, defaultdict(set)
    for file in object_files:
        folder = top_folder_of(Path(file).as_posix())
        command = [nm, "--demangle", "--extern-only", file]
        listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        for kind, name in re.findall(r"^[0-9a-f ]+ ([TUDBR]) (raypick::.+)$", listing, re.M):
            if kind == "U":
                needed[folder].add(name)
            else:
                defined[name] = folder
    assert any(name in defined for names in needed.values() for name in names)
    return [
        f"{folder} calls {name} in {defined[name]}"
        for folder, names in needed.items()
        for name in sorted(names & defined.keys())
        if not may_use(folder, defined[name])
    ]
