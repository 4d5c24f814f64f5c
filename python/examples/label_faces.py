"""Labels a model's triangles from the masks of many cameras, on a Dask cluster.

    python python/examples/label_faces.py data/harbour.glb -o labels.npz

A mask gives each pixel of a photograph a class, as a segmentation network does. Each pixel votes
for its class on the triangle that it sees, and each triangle takes the class with the most votes.
There are no photographs here, so `make_mask` draws masks, with a fifth of their pixels wrong: put
your own reader in its place.
"""

import argparse

import numpy as np
from dask.delayed import delayed
from distributed import Client, as_completed
from numpy.typing import NDArray

import raypick
from raypick.dask import SharedScene

CLASSES = ("floor", "slope", "wall")
UNSEEN = -1

Counts = NDArray[np.intp]


def orbit(scene: raypick.Scene, count: int) -> list[raypick.Camera]:
    """Cameras in a ring above the model."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    eyes = [(np.cos(angle), 0.6, np.sin(angle)) for angle in angles]
    return [raypick.Camera(e, (0, 0, 0), width=640, height=360).framed(scene.bounds) for e in eyes]


def class_of(normals: NDArray[np.float32]) -> Counts:
    return np.digitize(np.abs(normals[..., 1]), [0.95, 0.3])


def make_mask(scene: raypick.Scene, camera: raypick.Camera, seed: int) -> Counts:
    mask = class_of(scene.pick_image(camera, threads=1).normal)
    random = np.random.default_rng(seed)
    wrong = random.random(mask.shape) < 0.2
    return np.where(wrong, (mask + random.integers(1, 3, mask.shape)) % len(CLASSES), mask)


def first_triangles(scene: raypick.Scene) -> Counts:
    """Numbers all triangles in one run: object `i` has `first[i]` up to `first[i + 1]`."""
    counts = [scene.mesh(i).triangle_count if i in scene else 0 for i in range(scene.id_count)]
    return np.cumsum([0, *counts])


def vote(
    scene: raypick.Scene, camera: raypick.Camera, mask: Counts, first: Counts
) -> tuple[Counts, Counts]:
    """Runs on a worker, which sends back only its counts for each (triangle, class)."""
    hits = scene.pick_image(camera, threads=1)
    seen = hits.hit
    triangles = first[hits.object[seen]] + hits.triangle[seen]
    return np.unique(triangles * len(CLASSES) + mask[seen], return_counts=True)


def label(scene: raypick.Scene, cameras: list[raypick.Camera], client: Client) -> Counts:
    """The class of each triangle, numbered as `first_triangles` says."""
    first = first_triangles(scene)
    votes = np.zeros((first[-1], len(CLASSES)), np.intp)
    with SharedScene(scene, client) as shared:
        masks = shared.map(make_mask, cameras, range(len(cameras)))
        tasks = shared.map(vote, cameras, masks, [delayed(first)] * len(cameras))
        for _, (cells, counts) in as_completed(client.compute(tasks), with_results=True):
            votes.flat[cells] += counts
    return np.where(votes.any(axis=1), votes.argmax(axis=1), UNSEEN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("-o", "--output", help="a .npz file for the labels")
    parser.add_argument("--cameras", type=int, default=24)
    parser.add_argument("--scheduler", help="a cluster's address; by default, local processes")
    arguments = parser.parse_args()

    scene = raypick.load(arguments.model)
    address = arguments.scheduler
    with Client(address) if address else Client(dashboard_address=None) as client:
        labels = label(scene, orbit(scene, arguments.cameras), client)
    for number, name in [*enumerate(CLASSES), (UNSEEN, "unseen")]:
        print(f"{name}: {np.count_nonzero(labels == number)} triangles")
    if arguments.output:
        np.savez(arguments.output, labels=labels, first=first_triangles(scene), classes=CLASSES)


if __name__ == "__main__":
    main()
