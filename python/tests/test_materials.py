"""Materials, finding objects by them, and cut-outs."""

import base64
import json
import pickle
import struct
import zlib

import numpy as np
import pytest
from helpers import DOWN, ROOT, scene_of, triangle

import raypick
from raypick import AlphaMask, Cutout, Mesh

# One object: a pane of glass above the origin, a slate beside it, and a face with no material.
ROOF = b"""o roof
v 0 0 3\nv 4 0 3\nv 0 4 3\nv 4 4 3\nv 8 0 3
f 2 5 4
usemtl Window Glass
f 1 2 3
usemtl =slate
f 2 4 3
"""
OVER_EACH = [(5, 1, 9), (1, 1, 9), (3, 3, 9), (9, 9, 9)]
CARD = np.float32([[0, 0, 1], [4, 0, 1], [0, 4, 1]])
RIGHT_HALF = [[0, 255]]


def test_a_hit_has_the_material_of_its_face():
    scene = raypick.load_bytes(ROOF, "roof.obj")
    hits, expected = scene.raycast(OVER_EACH, DOWN), ["", "Window Glass", "=slate", ""]
    assert scene.materials(0) == ["Window Glass", "=slate"]
    assert scene.nearest_point((1, 1, 0)).material == hits[1].material == "Window Glass"
    stored_scene, stored_hits = pickle.loads(pickle.dumps((scene, hits)))
    many = scene.raycast(np.tile(OVER_EACH, (40_000, 1, 1)), DOWN).material
    assert (many == expected).all() and scene.raycast([], DOWN).material.shape == (0,)

    scene.set_mesh(0, scene.mesh(0).deformed(scene.mesh(0).vertices - (0, 0, 1)))
    for found in (stored_hits, *(each.raycast(OVER_EACH, DOWN) for each in (scene, stored_scene))):
        assert found.material.tolist() == expected
    scene.set_mesh(0, triangle())
    assert scene.materials(0) == [] and hits.material.tolist() == expected


def test_results_that_the_release_pickled_have_no_materials_caps_or_sections():
    stored = pickle.loads((ROOT / "tests/io/fixtures/version1.pickle").read_bytes())["results"]
    snaps = stored["snaps"]
    assert (snaps.material == "").all() and not (snaps.is_section | snaps.is_cap).any()
    assert snaps.material.shape == snaps.is_section.shape == snaps.shape


def test_glass_is_left_out_of_a_sun_study():
    scene = raypick.load_bytes(ROOF, "roof.obj", split="material")
    scene.set_visible(scene.find_all(material="*glass*"), False)
    assert scene.exposure([(1, 1, 0), (3, 3, 0), (5, 1, 0)], [(0, 0, 1)]).tolist() == [1, 0, 0]
    slate = scene.find_all(material="=SLATE").item()
    scene.set_mesh(slate, triangle())
    assert scene.raycast((1, 1, 9), DOWN).material == "=slate"
    with pytest.raises(raypick.Error, match="split must be one of"):
        raypick.load_bytes(ROOF, "roof.obj", split=True)


def test_find_all_follows_the_edits():
    scene = raypick.load_bytes(ROOF, "roof.obj")
    ids = [scene.add(triangle(), name=name) for name in ("Tree 1", "tree 22", "tree 3", "")]
    scene.remove(ids[2])
    scene.set_name(ids[3], "TREE 4")
    scene.set_visible(ids[0], False)
    assert scene.find_all("tree ?").tolist() == [1, 4]
    assert scene.find_all(name="tree*").tolist() == [1, 2, 4]
    assert scene.find_all().tolist() == scene.objects.tolist()
    assert scene.find_all(name="r*", material="*").tolist() == [0]
    assert scene.find_all(name="tree*", material="*glass").tolist() == []
    with pytest.raises(TypeError, match="material must be a str"):
        scene.find_all(material=["glass"])


def is_solid(mesh):
    """Whether the card stops a ray through its left half, and one through its right half."""
    return scene_of(mesh).occluded([(1, 0.5, 5), (3, 0.5, 5)], DOWN).tolist()


@pytest.mark.parametrize(
    ("alpha", "cutoff"),
    [
        ([[127, 128]], 0.5),
        ([[False, True]], 0.5),
        (np.float32([[0.3, 0.3001]]), 0.30005),
        (np.uint8([[[255, 255, 255, 0], [0, 0, 0, 255]]]), 0.5),
    ],
)
def test_a_mask_cuts_a_mesh_out(alpha, cutoff):
    mask = AlphaMask(alpha, cutoff)
    assert mask.is_opaque.tolist() == [[False, True]] and repr(mask) == "<AlphaMask: 2x1>"
    card = Mesh(CARD, texcoords=CARD[:, :2] / 4, cutouts=mask)
    assert card.cutouts == [Cutout(mask, 0, 1)] and card.cutout_texcoords is None
    assert is_solid(card) == is_solid(card.deformed(CARD - (0, 0, 1))) == [False, True]


def test_runs_wraps_and_coordinates_of_their_own_survive_a_pickle():
    mask = pickle.loads(pickle.dumps(AlphaMask(RIGHT_HALF, wrap_u="mirror", wrap_v="clamp")))
    cards = np.concatenate([CARD - (0, 9, 0), CARD])
    mesh = Mesh(cards, cutouts=[Cutout(mask, 1)], cutout_texcoords=cards[:, :2] / 4 + 1)
    for each in (mesh, pickle.loads(pickle.dumps(mesh))):
        assert is_solid(each) == [True, False] and scene_of(each).occluded((3, -8.5, 5), DOWN)
        ((kept, first, count),) = each.cutouts
        assert (kept.wrap_u, kept.wrap_v, first, count) == ("mirror", "clamp", 1, 1)
        assert each.texcoords is None and each.cutout_texcoords.shape == (6, 2)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: AlphaMask([0, 255]), "shape"),
        (lambda: AlphaMask(np.zeros((2, 2, 3))), "shape"),
        (lambda: AlphaMask(np.zeros((0, 2))), "0"),
        (lambda: AlphaMask(np.broadcast_to(0, (40_000, 40_000))), "over the limit"),
        (lambda: AlphaMask([[0, 255.0]]), "float64 must be from 0 to 1, not 255"),
        (lambda: AlphaMask([[np.nan]]), "not nan"),
        (lambda: AlphaMask([[256]]), "from 0 to 255"),
        (lambda: AlphaMask([[0.5]], np.nan), "cutoff"),
        (lambda: AlphaMask(RIGHT_HALF, wrap_v="tile"), "wrap_v must be one of"),
        (lambda: Mesh(CARD, cutouts=AlphaMask(RIGHT_HALF)), "texture coordinates"),
    ],
)
def test_bad_masks_are_refused(make, words):
    with pytest.raises(raypick.Error, match=words):
        make()


def test_likely_mistakes_with_masks_are_named():
    with pytest.warns(UserWarning, match="wholly clear"):
        AlphaMask([[0, 1]])
    with pytest.raises(TypeError, match="must be an AlphaMask"):
        Mesh(CARD, texcoords=CARD[:, :2], cutouts=np.ones((2, 2)))


def card_gltf():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    def uri(kind, data):
        return f"data:{kind};base64,{base64.b64encode(data).decode()}"

    png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 1, 8, 4, 0, 0, 0))
    png += chunk(b"IDAT", zlib.compress(bytes([0, 9, 0, 9, 255]))) + chunk(b"IEND", b"")
    data = CARD.tobytes() + (CARD[:, :2] / 4).tobytes()
    floats = {"bufferView": 0, "componentType": 5126, "count": 3}
    colour = {"baseColorTexture": {"index": 0}}
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}
        ],
        "materials": [{"name": "leaf", "alphaMode": "MASK", "pbrMetallicRoughness": colour}],
        "textures": [{"source": 0}],
        "images": [{"uri": uri("image/png", png)}],
        "accessors": [{**floats, "type": "VEC3"}, {**floats, "type": "VEC2", "byteOffset": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri("application/octet-stream", data)}],
    }


def test_the_cut_outs_of_a_file_are_read_if_asked():
    data = json.dumps(card_gltf()).encode()
    solid, cut = (raypick.load_bytes(data, "card.gltf", cutouts=each) for each in (False, True))
    assert solid.raycast((1, 0.5, 5), DOWN).material == "leaf" and solid.notes and not cut.notes
    cut.add(triangle())
    for scene in (cut, pickle.loads(pickle.dumps(cut))):
        assert scene.raycast([(1, 0.5, 5), (3, 0.5, 5)], DOWN).t.tolist() == [5, 4]
