"""Fast, exact ray casting and picking for NumPy.

    scene = raypick.load("model.glb")
    camera = raypick.Camera(eye=(4, 3, 5), target=(0, 0, 0))
    hits = scene.pick_image(camera)  # hits.object, hits.depth, hits.normal, ...

Start from `Scene`, `Mesh` and `Camera`. `raypick.dask` spreads the work over a cluster.
"""

from . import _native
from ._camera import Camera, ImagePoints, angles_from_direction, direction_from_angles, load_colmap
from ._cutout import AlphaMask, Cutout
from ._errors import Error
from ._hierarchy import Hierarchy
from ._mesh import Mesh
from ._points_and_lines import Lines, Points
from ._query import Hit, Query
from ._rays import Rays
from ._region import Region
from ._results import (
    AllEntityHits,
    AllHits,
    EntityHits,
    Hits,
    NearestPoints,
    NearHits,
    Results,
    Snaps,
)
from ._scanner import Scanner
from ._scene import Scene, load, load_bytes
from ._shapes import (
    Intervals,
    TriangleHits,
    intersect_box,
    intersect_plane,
    intersect_sphere,
    intersect_triangle,
)
from ._trimesh import from_trimesh

__version__ = _native.version()

__all__ = [
    "AllEntityHits",
    "AllHits",
    "AlphaMask",
    "Camera",
    "Cutout",
    "EntityHits",
    "Error",
    "Hierarchy",
    "Hit",
    "Hits",
    "ImagePoints",
    "Intervals",
    "Lines",
    "Mesh",
    "NearHits",
    "NearestPoints",
    "Points",
    "Query",
    "Rays",
    "Region",
    "Results",
    "Scanner",
    "Scene",
    "Snaps",
    "TriangleHits",
    "angles_from_direction",
    "direction_from_angles",
    "from_trimesh",
    "has_assimp",
    "has_draco",
    "instruction_set",
    "intersect_box",
    "intersect_plane",
    "intersect_sphere",
    "intersect_triangle",
    "load",
    "load_bytes",
    "load_colmap",
]


def instruction_set() -> str:
    """The kernels in use: "avx2", "neon" or "portable". All give the same bits."""
    return _native.instruction_set()


def has_assimp() -> bool:
    """Whether this build reads FBX, COLLADA, IFC and the other formats of Assimp."""
    return _native.has_assimp()


def has_draco() -> bool:
    """Whether this build reads Draco-compressed glTF."""
    return _native.has_draco()


# Pickles and help() name a class by its module, and only this one is public.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name
