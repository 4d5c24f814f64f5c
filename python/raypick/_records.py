"""NumPy record types with the layouts of the C++ structs, whose sizes src/module.cpp asserts.

Ids are signed here, so that C++'s "none" reads as -1.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[np.void]

CAP_TRIANGLE = -2  # Records hold this, and users see -1.
SECTION_EDGE = 1  # This is C++'s `SectionPart::edge`, and 0 is `none`.


def _struct(*fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


_HIT = (("t", "f4"), ("u", "f4"), ("v", "f4"), ("triangle", "i4"), ("object", "i4"))
_NEAR_HIT = (*_HIT, ("pixel", "f4", 2), ("distance_px", "f4"), ("point", "f8", 3))

RAY = _struct(("origin", "f8", 3), ("direction", "f4", 3), ("t_min", "f4"), ("t_max", "f4"))
PIXEL = _struct(("xy", "f4", 2))
HIT = _struct(*_HIT)
NEAR_HIT = _struct(*_NEAR_HIT)
SNAP = _struct(*_NEAR_HIT, ("vertices", "i4", 2), ("along", "f8"), ("section", "i4"))
# Each field of C++'s SurfaceFields, in order, as a record of its own.
SURFACE_FIELDS = {
    field[0]: _struct(field)
    for field in (
        ("point", "f8", 3),
        ("normal", "f4", 3),
        ("shading_normal", "f4", 3),
        ("weights", "f4", 3),
        ("texcoord", "f4", 2),
        ("distance", "f8"),
        ("depth", "f8"),
        ("front", "?"),
    )
}
NEAREST_POINT = _struct(("point", "f8", 3), ("distance", "f8"), *_HIT[1:])
ENTITY_HIT = _struct(
    ("entity", "i4"), ("object", "i4"), ("point", "f8", 3), ("distance", "f8"), ("normal", "f4", 3)
)
IMAGE_POINT = _struct(("pixel", "f8", 2), ("depth", "f8"), ("in_view", "?"))
