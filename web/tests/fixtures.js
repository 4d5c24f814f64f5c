// The module that RAYPICK_MODULE names, and a small scene.
import assert from "node:assert/strict";
import init from "../../build-web/package/index.js";

export const raypick = await init({ module: process.env.RAYPICK_MODULE });

export const corners = new Float32Array([
    -1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1,
]);
export const faces = new Uint32Array([
    0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3,
    5, 3, 7, 5,
]);
export const down = [0, 0, -1];

export const moved = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

// Object 0 is a cube about the origin, and 1 is another, 4 lower. The camera looks down on them,
// with 10 pixels to a unit and the z axis at pixel (50, 50).
export function twoCubes() {
    const mesh = new raypick.Mesh(corners, faces);
    const scene = new raypick.Scene();
    scene.add(mesh);
    scene.add(mesh, moved(0, 0, -4));
    const view = { eye: [0, 0, 10], target: [0, 0, 0], viewHeight: 10.1, width: 101, height: 101 };
    return { mesh, scene, camera: raypick.Camera.orthographic(view) };
}

export const equal = (found, expected) => assert.deepEqual(Array.from(found), expected);

export function near(found, expected, tolerance = 1e-5) {
    assert.equal(found.length, expected.length);
    expected.forEach((x, i) =>
        assert.ok(Math.abs(found[i] - x) <= tolerance, `${found} is not ${expected}`),
    );
}
