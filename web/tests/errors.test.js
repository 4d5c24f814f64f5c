// Bad input is an error that names it, and leaves the package working.
import assert from "node:assert/strict";
import test from "node:test";
import init from "../../build-web/package/index.js";
import { corners, down, equal, faces, raypick, twoCubes } from "./fixtures.js";

const { Camera, Mesh, RaypickError } = raypick;
const { mesh, scene, camera } = twoCubes();
const origin = [0, 0, 3];
const cast = (options) => scene.raycast(origin, down, options);

function fails(action, code, words) {
    assert.throws(action, (error) => {
        assert.ok(error instanceof RaypickError, error);
        assert.ok(error.message.includes(words), error.message);
        assert.equal(error.code, code, error.message);
        return true;
    });
    equal(cast().t, [2]);
}
const isInvalid = (action, words) => fails(action, "invalid_argument", words);

test("the library's errors are thrown with their messages", () => {
    fails(() => new Mesh(corners, [0, 1, 8]), "out_of_range", "8");
    fails(() => scene.remove(7), "out_of_range", "7");
    fails(() => new Mesh(corners, faces, { normals: [0, 0, 1] }), "size_mismatch", "normals");
    isInvalid(() => scene.add(mesh, new Array(16).fill(0.5)), "0.5");
    isInvalid(() => new Camera({ eye: [0, 0, -1] }), "target");
    isInvalid(() => scene.snap(camera, [0, 0], { radiusPx: NaN }), "radius");
});

test("nothing is converted without a word", () => {
    isInvalid(() => scene.raycast([origin], down), "an element of origins");
    isInvalid(() => scene.raycast(new ArrayBuffer(24), down), "origins");
    isInvalid(() => scene.raycast(origin), "directions is undefined");
    isInvalid(() => scene.raycast(new BigInt64Array(3), down), "origins");
    isInvalid(() => new Mesh(corners, new Float32Array([0, 1, 2.5])), "2.5");
    isInvalid(() => new Mesh(corners, new Int32Array([0, 1, -1])), "-1");
    isInvalid(() => scene.remove("0"), '"0"');
    isInvalid(() => scene.remove(2 ** 32), "4294967296");
    isInvalid(() => scene.setVisible(0, "false"), "true or false");
    fails(() => scene.raycast([0, 0], down), "size_mismatch", "multiple of 3");
    fails(
        () => scene.raycast(new Float32Array(6), new Float32Array(9)),
        "size_mismatch",
        "directions has 3",
    );
    fails(() => scene.add(mesh, [1, 2, 3]), "size_mismatch", "16");
    fails(() => scene.surfacePixels(camera, [0, 0, 1, 1], cast()), "size_mismatch", "1 hits for 2");
});

test("options are checked", () => {
    isInvalid(() => cast({ t_max: 1 }), 'no option "t_max"');
    isInvalid(() => cast({ filterData: 1 }), 'no option "filterData"');
    isInvalid(() => cast({ cull: "both" }), "one of none, back, front");
    isInvalid(() => cast({ filter: 1 }), "a function");
    isInvalid(() => cast(null), "options is null");
    isInvalid(() => cast({ into: scene.raycast([], down) }), "into.t");
    isInvalid(() => scene.snap(camera, [0, 0], { radius: 1 }), 'no option "radius"');
    isInvalid(() => new Mesh(corners, faces, { uvs: [] }), 'no option "uvs"');
    isInvalid(() => Camera.fromMatrices({ width: 1, height: 1 }), "needs its view");
});

test("a handle must be alive, and of the right kind", () => {
    const freed = new Mesh(corners, faces);
    freed.free();
    freed.free();
    isInvalid(() => scene.add(freed), "has been freed");
    isInvalid(() => scene.add(camera), "mesh");
    isInvalid(() => scene.pick({}, [0, 0]), "camera");
});

test("a filter's exception comes through, and a filter cannot call back", () => {
    const thrown = new SyntaxError("from the filter");
    const filter = () => {
        throw thrown;
    };
    assert.throws(
        () => cast({ filter }),
        (error) => error === thrown,
    );
    isInvalid(() => cast({ filter: () => scene.free() }), "must not call");
    isInvalid(() => cast({ filter: () => scene.remove(0) }), "must not call");
});

test("running out of memory is an error", () => {
    fails(
        () => scene.pickImage(new Camera({ width: 30000, height: 30000 })),
        "out_of_memory",
        "memory",
    );
    // These indices fit, and the tree of their triangles does not.
    const many = new Uint32Array(3 * 40_000_000);
    for (let i = 0; i < many.length; i += 3) {
        many[i + 1] = 1;
        many[i + 2] = 2;
    }
    fails(() => new Mesh(corners, many), "out_of_memory", "out of memory");
});

test("there is one module, however often it is asked for", async () => {
    assert.equal(await init(), raypick);
    const other = raypick.instructionSet === "wasm_fused" ? "emulated" : "fused";
    await assert.rejects(init({ module: other }), /already loaded/);
    await assert.rejects(init({ module: "quick" }), /"quick"/);
});

test("a lens has one of OpenCV's lists of coefficients", () => {
    const intrinsics = [100, 0, 0, 0, 100, 0, 50, 50, 1];
    const extrinsics = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    const photo = (distortion, model) =>
        Camera.fromOpencv({ intrinsics, extrinsics, width: 100, height: 100, distortion, model });
    fails(() => photo([0.1, 0.1, 0.1]), "size_mismatch", "not 3 numbers");
    fails(() => photo([0.1, 0, 0, 0, 0], "fisheye"), "size_mismatch", "fisheye");
    fails(() => photo(new Array(12).fill(0.1)), "unsupported", "thin prism");
    const { pixel } = photo([0.25, ...new Array(13).fill(0)]).project([0.5, 0, 1]);
    equal(pixel, [103.125, 50]);
});
