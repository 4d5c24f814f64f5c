#!/usr/bin/env python3
"""Writes harbour.glb, the bundled scene: named nodes that share a few low-polygon meshes.

Units are metres, Y is up and the sea is at Y = 0. Every run writes the same bytes.
Usage: make_harbour.py [OUT.glb]
"""

import json
import math
import random
import struct
import sys
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

Point = tuple[float, float, float]
Ring = list[Point]
Shape = list[tuple[Point, Point, Point]]

QUAY_TOP = 1.4
POINTS, LINES, TRIANGLES = 0, 1, 4  # These are glTF's modes.

COLOURS = {
    "sea": (0.07, 0.33, 0.48),
    "stone": (0.52, 0.50, 0.46),
    "rock": (0.26, 0.26, 0.28),
    "grass": (0.24, 0.42, 0.14),
    "pine": (0.05, 0.22, 0.10),
    "wood": (0.40, 0.23, 0.10),
    "white": (0.90, 0.88, 0.82),
    "red": (0.62, 0.08, 0.05),
    "ochre": (0.85, 0.55, 0.12),
    "slate": (0.07, 0.09, 0.13),
    "glass": (0.07, 0.09, 0.13),
    "cable": (0.02, 0.02, 0.02),
    "lamp": (1.00, 0.85, 0.40),
    "netting": (0.10, 0.30, 0.22),
}


# Shapes. Each is closed, and wound so that its outside is its front.


def loft(rings: Sequence[Ring]) -> Shape:
    """Skins convex rings, each anticlockwise as seen from the next, and caps both ends."""
    shape: Shape = []
    for low, high in pairwise(rings):
        for i in range(len(low)):
            shape += [(low[i - 1], low[i], high[i]), (low[i - 1], high[i], high[i - 1])]
    for cap in (rings[0][::-1], rings[-1]):
        shape += [(cap[0], a, b) for a, b in pairwise(cap[1:])]
    return shape


def circle(radius: float, y: float, sides: int) -> Ring:
    angles = (2 * math.pi * (i + 0.5) / sides for i in range(sides))
    return [(radius * math.sin(a), y, radius * math.cos(a)) for a in angles]


def lathe(profile: Sequence[tuple[float, float]], sides: int = 12) -> Shape:
    """Turns (radius, height) pairs about the Y axis."""
    return loft([circle(radius, y, sides) for radius, y in profile])


def box(low: Point, high: Point) -> Shape:
    (x0, y0, z0), (x1, y1, z1) = low, high
    return loft([[(x0, y, z0), (x0, y, z1), (x1, y, z1), (x1, y, z0)] for y in (y0, y1)])


def prism(outline: Sequence[tuple[float, float]], z0: float, z1: float) -> Shape:
    """Extrudes a convex, anticlockwise outline in the XY plane."""
    return loft([[(x, y, z) for x, y in outline] for z in (z0, z1)])


def beam(start: tuple[float, float], end: tuple[float, float], width: float, depth: float) -> Shape:
    """A bar between two points of the XY plane."""
    (x0, y0), (x1, y1) = start, end
    scale = width / 2 / math.dist(start, end)
    dx, dy = (y1 - y0) * scale, (x0 - x1) * scale
    outline = [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]
    return prism(outline, -depth / 2, depth / 2)


def rounded_slab(half_x: float, half_z: float, radius: float, y0: float, y1: float) -> Shape:
    def ring(y: float) -> Ring:
        return [
            (x + math.copysign(half_x - radius, x), y, z + math.copysign(half_z - radius, z))
            for x, _, z in circle(radius, y, 32)
        ]

    return loft([ring(y0), ring(y1)])


def moved(shape: Shape, by: Point) -> Shape:
    def move(p: Point) -> Point:
        return (p[0] + by[0], p[1] + by[1], p[2] + by[2])

    return [(move(a), move(b), move(c)) for a, b, c in shape]


def mound(profile: Sequence[tuple[float, float]], sides: int, seed: int) -> Shape:
    """A lathed shape with rough flanks and a flat top."""
    rng = random.Random(seed)

    def roughen(p: Point) -> Point:
        swell = 0.86 + 0.24 * rng.random()
        return (p[0] * swell, p[1], p[2] * swell)

    return loft([[roughen(p) for p in circle(radius, y, sides)] for radius, y in profile])


def hull() -> Shape:
    """6 m long, with its bow towards +X."""
    stations = [(-2.8, 0.7, 0.62), (-1.5, 1.0, 0.55), (0, 1.05, 0.55), (1.5, 0.8, 0.65)]
    stations += [(2.6, 0.35, 0.8), (3.2, 0.03, 0.92)]
    rings = []
    for x, half_beam, deck in stations:
        section = [(-1.0, deck), (1.0, deck), (0.8, 0.0), (0.0, -0.4), (-0.8, 0.0)]
        rings.append([(x - 0.5 * (deck - y) * x / 3, y, half_beam * z) for z, y in section])
    return loft(rings)


def sail(luff_foot: float, luff_head: float, clew: float, height: float) -> Shape:
    """A thin, bellied triangle. The first three are places along the boat."""
    rings = []
    for step in range(7):
        t = step / 6.1
        front, back = (foot + (luff_head - foot) * t for foot in (luff_foot, clew))
        chord = [(back + (front - back) * s / 4, math.sin(math.pi * s / 4)) for s in range(5)]
        y, belly = 1.3 + height * t, 0.17 * (front - back)
        near = [(x, y, belly * bulge + 0.02) for x, bulge in chord]
        rings.append([*near, (front, y, -0.02), (back, y, -0.02)])
    return loft(rings)


def netting_png() -> bytes:
    """One square of a net: white, and clear but for two of its sides."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(
        b"\0" + b"".join(b"\xff\xff" if min(x, y) < 2 else b"\xff\0" for x in range(8))
        for y in range(8)
    )
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 8, 8, 8, 4, 0, 0, 0))
    # Stored data is the same from every version of zlib.
    pixels = chunk(b"IDAT", zlib.compress(rows, level=0))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


# The glTF.


class Gltf:
    def __init__(self) -> None:
        self.binary = bytearray()
        self.lists: dict[str, list[dict[str, Any]]] = {
            name: []
            for name in (
                *("nodes", "meshes", "materials", "textures", "images"),
                *("accessors", "bufferViews"),
            )
        }
        for name, colour in COLOURS.items():
            finish = {"baseColorFactor": [*colour, 1], "metallicFactor": 0}
            self.add("materials", name=name, pbrMetallicRoughness=finish)
        image = self.add("images", bufferView=self.view(netting_png()), mimeType="image/png")
        netting = self.lists["materials"][list(COLOURS).index("netting")]
        netting.update(alphaMode="MASK", doubleSided=True)
        texture = self.add("textures", source=image)
        netting["pbrMetallicRoughness"]["baseColorTexture"] = {"index": texture}

    def add(self, kind: str, **item: Any) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, **fields: Any) -> int:
        offset = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **fields)

    def vectors(self, values: Sequence[tuple[float, ...]]) -> int:
        axes = list(zip(*values, strict=True))
        data = b"".join(struct.pack(f"<{len(axes)}f", *value) for value in values)
        return self.add(
            "accessors",
            bufferView=self.view(data, target=34962),
            componentType=5126,
            type=f"VEC{len(axes)}",
            count=len(values),
            min=[min(axis) for axis in axes],
            max=[max(axis) for axis in axes],
        )

    def primitive(
        self, colour: str, elements: Sequence[Sequence[Point]], mode: int = TRIANGLES
    ) -> dict[str, Any]:
        numbers: dict[tuple[float, ...], int] = {}
        indices = [
            numbers.setdefault(tuple(snap(x) for x in corner), len(numbers))
            for element in elements
            for corner in element
        ]
        attributes = {"POSITION": self.vectors(list(numbers))}
        if colour == "netting":  # Its squares are 25 cm wide, in the XY plane.
            attributes["TEXCOORD_0"] = self.vectors([(4 * x, -4 * y) for x, y, _ in numbers])
        corners = self.add(
            "accessors",
            bufferView=self.view(struct.pack(f"<{len(indices)}H", *indices), target=34963),
            componentType=5123,
            type="SCALAR",
            count=len(indices),
        )
        material = list(COLOURS).index(colour)
        return {"attributes": attributes, "indices": corners, "material": material, "mode": mode}

    def mesh(self, name: str, colour: str, shape: Shape, *more: dict[str, Any]) -> int:
        return self.add("meshes", name=name, primitives=[self.primitive(colour, shape), *more])

    def node(
        self,
        name: str,
        content: int | list[int],
        at: Point = (0, 0, 0),
        turn_degrees: float = 0,
        scale: float = 1,
    ) -> int:
        """`content` is a mesh, or a list of child nodes."""
        node: dict[str, Any] = {"mesh" if isinstance(content, int) else "children": content}
        if any(at):
            node["translation"] = [snap(x) for x in at]
        if turn_degrees:
            half = math.radians(turn_degrees) / 2
            node["rotation"] = [0, round(math.sin(half), 8), 0, round(math.cos(half), 8)]
        if scale != 1:
            node["scale"] = [snap(scale)] * 3
        return self.add("nodes", name=name, **node)

    def part(self, name: str, colour: str, shape: Shape) -> int:
        """A node with a mesh of its own."""
        return self.node(name, self.mesh(name, colour, shape))

    def group(
        self, name: str, meshes: Sequence[int], at: Point, turn_degrees: float = 0, scale: float = 1
    ) -> int:
        """A node whose children show shared meshes."""
        parts = [self.node(f"{name} {self.lists['meshes'][m]['name']}", m) for m in meshes]
        return self.node(name, parts, at, turn_degrees, scale)

    def glb(self, root: int) -> bytes:
        document = {
            "asset": {"version": "2.0", "generator": "raypick's make_harbour.py"},
            "scene": 0,
            "scenes": [{"nodes": [root]}],
            **self.lists,
            "buffers": [{"byteLength": len(self.binary)}],
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def snap(x: float) -> float:
    """Onto a grid that floats hold exactly, which also hides how sines differ between machines."""
    return round(x * 1024) / 1024


# The harbour.


def town(gltf: Gltf) -> int:
    def house(storeys: int, colour: str) -> list[int]:
        eaves = 0.6 + 1.8 * storeys
        gable = [(-2, 0), (2, 0), (2, eaves), (0, eaves + 2.2), (-2, eaves)]
        roof = box((0.7, eaves + 0.8, -1.4), (1.3, eaves + 2.6, -0.8))
        for side in (-1, 1):
            roof += beam((2.3 * side, eaves - 0.2), (-0.08 * side, eaves + 2.42), 0.24, 5.7)
        glass = box((-0.4, 0, 2.45), (0.4, 1.6, 2.58))
        glass += box((-0.3, eaves + 0.3, 2.45), (0.3, eaves + 1, 2.58))
        for floor in range(storeys):
            y = 0.75 + 1.8 * floor
            for x in (-1.25, 0, 1.25) if floor else (-1.25, 1.25):
                glass += box((x - 0.3, y, 2.45), (x + 0.3, y + 0.9, 2.58))
                glass += box((1.95, y, 1.2 * x - 0.3), (2.08, y + 0.9, 1.2 * x + 0.3))
        return [
            gltf.mesh("walls", colour, prism(gable, -2.5, 2.5)),
            gltf.mesh("roof", "red" if colour == "white" else "slate", roof),
            gltf.mesh("windows", "glass", glass),
        ]

    kinds = [house(1, "red"), house(2, "white"), house(3, "ochre")]
    houses = [
        gltf.group(f"house {i + 1}", kinds[kind], (-12 + 4.9 * i, QUAY_TOP, -13.5 + 0.5 * (i % 2)))
        for i, kind in enumerate([1, 2, 1, 2, 1, 0])
    ]
    return gltf.node("town", houses)


def headland(gltf: Gltf) -> int:
    hill = mound([(8, -0.5), (7.2, 1.8), (5.6, 3.2), (4.6, 3.8)], 14, seed=4)
    tiers = [(1.3, 0.7), (0.55, 2.0), (1.0, 2.0), (0.35, 3.2), (0.7, 3.2), (0.02, 4.6)]
    pine = gltf.mesh("pine", "pine", lathe([(0.18, -1), (0.18, 0.7), *tiers], 7))
    parts = [gltf.part("hill", "grass", hill)]
    trees = [(-2, 3.8, -2, 1.5), (1.4, 3.8, -2.2, 1.25), (-2.6, 3.8, 1.6, 1.15), (0.6, 3.8, 1.2, 1)]
    trees += [(3.6, 3.3, 3, 0.75), (-0.6, 3.1, 5, 0.8), (-4.6, 2.9, 3.2, 0.7)]
    for i, (x, y, z, size) in enumerate(trees):
        parts.append(gltf.node(f"pine {i + 1}", pine, (x, y, z), 40 * i, size))
    return gltf.node("headland", parts, (-21, 0, -9))


def lighthouse(gltf: Gltf) -> int:
    parts = [gltf.part("islet", "rock", mound([(5.2, -0.5), (4.6, 1), (3.2, 2)], 11, seed=2))]
    for i in range(5):
        band = lathe([(2 - 0.16 * k, 2 + 1.9 * k) for k in (i, i + 1)], 20)
        parts.append(gltf.part(f"lighthouse band {i + 1}", "red" if i % 2 else "white", band))
    gallery = lathe([(1.2, 11.2), (1.9, 11.7), (1.9, 11.9)], 20)
    for x, _, z in circle(1.78, 0, 20):
        gallery += moved(lathe([(0.05, 11.9), (0.05, 12.6)], 4), (x, 0, z))
    rail = [circle(r, y, 20) for r, y in [(1.7, 12.6), (1.86, 12.6), (1.86, 12.72), (1.7, 12.72)]]
    gallery += loft([*rail, rail[0]])[: 2 * 20 * len(rail)]  # A ring needs no caps.
    dome = [(1.25, 13.6), (1.25, 13.75), (0.7, 14.4), (0.12, 14.8), (0.04, 15.8)]
    parts += [
        gltf.part("lighthouse gallery", "slate", gallery),
        gltf.part("lighthouse lantern", "ochre", lathe([(0.9, 11.9), (0.9, 13.6)], 10)),
        gltf.part("lighthouse dome", "red", lathe(dome, 10)),
        gltf.part("lighthouse door", "slate", box((-0.4, 2, 1.6), (0.4, 3.6, 2.04))),
    ]
    return gltf.node("lighthouse", parts, (23.5, 0, -9), 30)


def rocks(gltf: Gltf) -> int:
    rock = gltf.mesh("rock", "rock", mound([(1, -0.3), (1.05, 0.35), (0.5, 0.9)], 6, seed=1))
    places = [(27, -3.6, 1.3), (24.4, -2.8, 0.9), (27.6, -1, 0.6), (19.6, -4.6, 0.8)]
    places += [(-26.4, 0.6, 1.5), (-23.6, 0.4, 0.9), (-26.6, 3.4, 0.7), (-15.6, -2.4, 1)]
    nodes = [
        gltf.node(f"rock {i + 1}", rock, (x, 0, z), 75 * i, size)
        for i, (x, z, size) in enumerate(places)
    ]
    return gltf.node("rocks", nodes)


def waterfront(gltf: Gltf) -> int:
    quay = box((-16, -0.5, -17), (16, QUAY_TOP, -6))
    for step in range(3):
        quay += box((3 + 0.7 * step, -0.5, -6), (3.7 + 0.7 * step, 1.05 - 0.35 * step, -4.9))
    deck: Shape = []
    for plank in range(18):
        z = -6 + 0.75 * plank
        deck += box((-7.5, QUAY_TOP - 0.2, z), (-4.5, QUAY_TOP, z + 0.64))
    crane = lathe([(0.9, 0), (0.9, 0.4), (0.3, 0.7), (0.22, 5.6)], 8)
    crane += beam((0, 1.4), (5, 6), 0.34, 0.34) + beam((0, 5.5), (5, 6), 0.1, 0.1)
    crane += beam((4.9, 6), (4.9, 3.2), 0.06, 0.06)
    parts = [
        gltf.part("quay", "stone", quay),
        gltf.part("pier", "wood", deck),
        gltf.node("crane", gltf.mesh("crane", "ochre", crane), (11, QUAY_TOP, -7.4), -75),
    ]

    post = gltf.mesh("post", "wood", lathe([(0.2, -0.5), (0.2, 2), (0.1, 2.12)], 8))
    for i in range(8):
        parts.append(
            gltf.node(f"post {i + 1}", post, (-7.6 + 3.2 * (i % 2), 0, 3.4 * (i // 2) - 3))
        )
    crate = gltf.mesh("crate", "wood", box((-0.55, 0, -0.55), (0.55, 1.1, 0.55)))
    crates = [
        (13.6, 0, -7.6),
        (14.9, 0, -7.9),
        (14.2, 1.1, -7.8),
        (8.4, 0, -8),
        (12.27, 2.1, -2.67),
    ]
    for i, (x, y, z) in enumerate(crates):
        parts.append(gltf.node(f"crate {i + 1}", crate, (x, QUAY_TOP + y, z), 17 * i))
    barrel = gltf.mesh("barrel", "red", lathe([(0.34, 0), (0.44, 0.35), (0.44, 0.7), (0.34, 1.05)]))
    for i, (x, z) in enumerate([(-1.8, -7.2), (-0.8, -7.5), (-1.4, -8.3), (-11, -7), (-6.6, 6.3)]):
        parts.append(gltf.node(f"barrel {i + 1}", barrel, (x, QUAY_TOP, z)))
    return gltf.node("waterfront", parts)


def fleet(gltf: Gltf) -> int:
    body = gltf.mesh("hull", "red", hull())
    spars = moved(lathe([(0.09, 0.4), (0.05, 7.6)], 6), (0.5, 0, 0))
    spars += beam((0.5, 1.2), (-2.7, 1.2), 0.12, 0.12)
    yacht = [
        body,
        gltf.mesh("mast", "wood", spars),
        gltf.mesh("mainsail", "white", sail(0.4, 0.4, -2.6, 6.1)),
        gltf.mesh("jib", "white", sail(3.1, 0.6, 0.7, 5.2)),
    ]
    cabin = box((-1.9, 0.5, -0.6), (-0.1, 1.8, 0.6)) + box((-2.05, 1.8, -0.72), (0.15, 1.92, 0.72))
    trawler = [
        body,
        gltf.mesh("cabin", "white", cabin),
        gltf.mesh("funnel", "slate", moved(lathe([(0.2, 1.9), (0.2, 2.7)], 8), (-1.3, 0, 0))),
    ]
    profile = [(0.45, -0.2), (0.6, 0.2), (0.2, 0.45), (0.07, 1.3), (0.2, 1.45), (0.05, 1.7)]
    buoy = gltf.mesh("buoy", "ochre", lathe(profile, 10))
    boats = [
        gltf.group("yacht 1", yacht, (20, 0, 7), 20, 1.25),
        gltf.group("yacht 2", yacht, (5, 0, 12), 35),
        gltf.group("yacht 3", yacht, (-19, 0, 10.5), 10, 1.1),
        gltf.group("trawler 1", trawler, (10.5, 0, -2.6), 0, 1.3),
        gltf.group("trawler 2", trawler, (-2.4, 0, 2), -90, 1.1),
        gltf.node("dinghy", body, (-9.4, 0, 3), -80, 0.55),
    ]
    for i, (x, z) in enumerate([(26, 13.5), (14, 15), (-8, 14.5)]):
        boats.append(gltf.node(f"buoy {i + 1}", buoy, (x, 0, z)))
    return gltf.node("fleet", boats)


def fittings(gltf: Gltf) -> int:
    """Poles on the quay that hold a cut-out, lines and points."""

    def poles(places: Sequence[float], height: float) -> Shape:
        pole = lathe([(0.07, 0), (0.05, height)], 6)
        return [triangle for x in places for triangle in moved(pole, (x, 0, 0))]

    netting = gltf.primitive("netting", box((0, 0.5, -0.002), (3, 2.5, 0.002)))
    pylons = [0, 9.5, 19]
    cables = [
        [(x0 + (x1 - x0) * i / 8, top - i * (8 - i) / 32, 0) for i in range(9)]
        for top in (4.4, 3.9)
        for x0, x1 in pairwise(pylons)
    ]
    spans = gltf.primitive("cable", [span for cable in cables for span in pairwise(cable)], LINES)
    stands = [0, 5.5, 11, 16.5]
    lamps = gltf.primitive("lamp", [[(x, 3.1, 0)] for x in stands], POINTS)
    parts = [
        ("net", poles([-0.06, 3.06], 2.6), netting, (-15, QUAY_TOP, -8.5)),
        ("power line", poles(pylons, 4.5), spans, (-14, QUAY_TOP, -9.75)),
        ("lamps", poles(stands, 3), lamps, (-9.5, QUAY_TOP, -6.5)),
    ]
    nodes = [
        gltf.node(name, gltf.mesh(name, "wood", shape, held), at) for name, shape, held, at in parts
    ]
    return gltf.node("fittings", nodes)


def main() -> None:
    gltf = Gltf()
    sea = gltf.part("sea", "sea", rounded_slab(30, 18, 5, -1.6, 0))
    makers = (waterfront, town, headland, lighthouse, rocks, fleet, fittings)
    places = [sea, *(make(gltf) for make in makers)]
    out = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("harbour.glb")
    out.write_bytes(gltf.glb(gltf.node("harbour", places)))


if __name__ == "__main__":
    main()
