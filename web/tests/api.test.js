// What the package answers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { structs } from "../../build-web/package/structs.js";
import { corners, down, equal, faces, moved, near, raypick, twoCubes } from "./fixtures.js";

test("the structs lie as C's do", () => {
    const layouts = readFileSync(new URL("../../tests/c/layouts.c", import.meta.url), "utf8");
    const rows = layouts.matchAll(/^(?:SIZE|FIELD)\(raypick_(.+), \d+, (\d+)\)/gm);
    const recorded = new Map(Array.from(rows, ([, name, bytes]) => [name, Number(bytes)]));
    for (const { name, size, fields } of Object.values(structs)) {
        assert.equal(size, recorded.get(name), name);
        for (const [key, { offset }] of fields) {
            const field = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
            const inHit = recorded.get(`${name}, hit`) + recorded.get(`hit, ${field}`);
            const own = recorded.get(`${name}, ${field}`);
            assert.equal(offset, own === undefined ? inHit : own, `${name}.${field}`);
        }
    }
});

test("rays give typed arrays, with -1 for a miss", () => {
    const { scene } = twoCubes();
    const origins = new Float64Array([-0.5, -0.75, 3, 9, 9, 9, 0.5, 0.75, -2]);
    const hits = scene.raycast(origins, new Float32Array([...down, ...down, 0, 0, -2]));
    assert.deepEqual(hits, {
        t: new Float32Array([2, Infinity, 0.5]),
        u: new Float32Array([0.25, 0, 0.625]),
        v: new Float32Array([0.125, 0, 0.25]),
        triangle: new Int32Array([2, -1, 3]),
        object: new Int32Array([0, -1, 1]),
    });
    equal(scene.raycast(origins, down, { tMin: [3, 0, 0], tMax: 4 }).t, [4, Infinity, 1]);
    equal(scene.raycast([0, 0, 3], [...down, 0, 0, 1]).t, [2, Infinity]);
    equal(scene.occluded(origins, down, { tMax: [1, 9, 9] }), [0, 0, 1]);
    equal(scene.raycast([], down).t, []);
    assert.equal(scene.raycast(origins, down, { into: hits }), hits);
    assert.equal(hits.t[2], 1);

    const all = scene.raycastAll(origins, down, { maxHits: 3 });
    equal(all.offsets, [0, 3, 3, 5]);
    equal(all.t, [2, 4, 6, 1, 3]);
    assert.equal(scene.raycastAll(origins, down, { maxHits: Infinity }).t.length, 6);
});

test("each option of a query has its effect", () => {
    const { scene } = twoCubes();
    const origin = [-0.5, -0.75, 3];
    const t = (options, from = origin) => scene.raycast(from, down, options).t[0];
    scene.setMask(0, 1 << 31);
    assert.equal(t({ mask: ~(1 << 31) }), 6);
    assert.equal(t({ cull: "front" }), 4);
    assert.equal(t({ skips: { object: [0], triangle: [2] } }), 4);
    assert.equal(t({ filter: (row, hit) => row === 0 && hit.object === 1 && hit.t > 7 }), 8);
    assert.equal(t({ fromSurface: true }, [-0.5, -0.75, 1]), 2);
    assert.equal(t({ toSurface: true, tMax: 2 }), Infinity);
    assert.equal(t({ sectionPlanes: [0, 0, -1, 0] }), 4);
    equal(scene.raycast(origin, down, { boundsOnly: true }).triangle, [-1]);

    const capped = { sectionPlanes: [0, 0, -1, 0], capSections: true };
    const cap = scene.raycast(origin, down, capped);
    equal(cap.triangle, [-2]);
    near(scene.surface(origin, down, cap, capped).normal, [0, 0, 1]);
});

test("picks, images and surfaces agree", () => {
    const { scene, camera } = twoCubes();
    const pixels = [45, 57, 0, 0];
    const hits = scene.pick(camera, pixels);
    const { origin, direction, tMin, tMax } = camera.ray(pixels);
    assert.deepEqual(scene.raycast(origin, direction, { tMin, tMax }), hits);
    const surfaces = scene.surfacePixels(camera, pixels, hits);
    near(surfaces.point.subarray(0, 3), [-0.5, -0.7, 1]);
    near(surfaces.weights.subarray(0, 3), [0.6, 0.25, 0.15]);
    equal(surfaces.front, [1, 0]);
    equal(surfaces.depth, [9, Infinity]);

    const image = scene.pickImage(camera);
    assert.equal(image.t.length, 101 * 101);
    assert.equal(image.u[57 * 101 + 45], hits.u[0]);
    assert.equal(scene.surfaceImage(camera, image).point[3 * (57 * 101 + 45)], surfaces.point[0]);
    equal(scene.pickAll(camera, pixels).object, [0, 0, 1, 1]);
});

test("near picks, snaps, selection and the nearest point", () => {
    const { scene, camera } = twoCubes();
    const hit = scene.pickNear(camera, [63, 50]);
    near([...hit.pixel, ...hit.distancePx, ...hit.point], [60, 50, 3, 1, 0, 1], 1e-3);
    equal(scene.pickNear(camera, [63, 50], { radiusPx: 2 }).object, [-1]);
    equal(scene.snap(camera, [62, 41]).point, [1, 1, 1]);
    equal(scene.snap(camera, [51, 50], { to: "edge", radiusPx: 3 }).vertices, [5, 6]);
    equal(scene.snap(camera, [51, 50], { to: "edge", radiusPx: 3, creaseAngle: 0 }).object, [-1]);
    equal(
        scene.snap(camera, [51, 50], {
            to: "edge",
            radiusPx: 3,
            sectionEdges: true,
            creaseAngle: 0.5,
            sectionPlanes: [-1, 0, 0, 0],
        }).section,
        [1],
    );

    const box = raypick.Region.rectangle([30, 30], [70, 70]);
    equal(scene.selectObjects(camera, box), [0]);
    equal(scene.selectObjects(camera, box, { through: true }), [0, 1]);
    const lasso = raypick.Region.lasso([55, 42, 58, 42, 58, 45]);
    equal(scene.selectTriangles(camera, lasso).triangle, [3]);
    equal(scene.selectTriangles(camera, lasso, { whollyInside: true }).triangle, []);

    const nearest = scene.nearestPoint([3, 0, -4, 30, 0, 0], { maxDistance: 5 });
    equal(nearest.distance, [2, Infinity]);
    equal(nearest.object, [1, -1]);
});

test("points and lines are picked, and rays pass them", () => {
    const { scene, camera } = twoCubes();
    const points = new raypick.Points([9, 9, 9, 3, 0, 0], { sizePx: 5 });
    const lines = new raypick.Lines([-3, -2, 0, -3, 2, 0], [0, 1], { widthPx: 3 });
    equal([scene.add(points), scene.add(lines)], [2, 3]);
    equal(
        [0, 2, 3].map((id) => scene.kind(id)),
        ["triangles", "points", "lines"],
    );
    const pixels = [82, 50, 84, 50, 21, 50, 23, 50];
    equal(scene.pick(camera, pixels).triangle, [1, -1, 0, -1]);
    scene.setMesh(2, points.withSize(10));
    scene.setMesh(3, lines.withWidth(8));
    equal(scene.pick(camera, pixels).object, [2, 2, 3, 3]);
    equal(scene.occluded([3, 0, 5], down), [0]);
});

test("a mesh has doubles, attributes and cut-outs", () => {
    const far = 1e9;
    const mesh = new raypick.Mesh(new Float64Array([far, 0, 0, far + 1, 0, 0, far, 1, 0]), null, {
        normals: [0, 1, 0, 0, 1, 0, 0, 1, 0],
        texcoords: [0, 0, 1, 0, 0, 1],
        cutouts: [{ mask: new raypick.AlphaMask([20, 100], 2, 1, { cutoff: 0.25 }) }],
    });
    equal([mesh.vertexCount, mesh.triangleCount, mesh.isClosed], [3, 1, false]);
    const scene = new raypick.Scene();
    scene.add(mesh);
    const origins = [far + 0.75, 0.125, 1, far + 0.25, 0.125, 1];
    const hits = scene.raycast(origins, down);
    equal(hits.object, [0, -1]);
    const { shadingNormal, texcoord } = scene.surface(origins, down, hits);
    near([...shadingNormal.subarray(0, 3), ...texcoord.subarray(0, 2)], [0, 1, 0, 0.75, 0.125]);
});

test("edits show in the next query, and not in an earlier copy", () => {
    const { scene, mesh } = twoCubes();
    const before = scene.copy();
    equal(scene.addInstances(mesh, [...moved(9, 0, 0), ...moved(9, 9, 0)]), [2, 3]);
    scene.setTransform([2, 3], [...moved(10, 0, 0), ...moved(20, 0, 0)]);
    scene.setTransform(3, moved(20, 0, 1));
    scene.setMesh(2, mesh.deformed(corners.map((x) => 3 * x)));
    scene.remove(0);
    scene.setVisible(1, false);
    mesh.free();
    const origins = [0, 0, 5, 10, 0, 5, 20, 0, 5];
    equal(scene.raycast(origins, down).t, [Infinity, 2, 3]);
    equal(before.raycast(origins, down).t, [4, Infinity, Infinity]);
    equal([scene.objectCount, scene.idCount, scene.mask(1)], [3, 4, 0xffffffff]);
    equal(
        [scene.contains(0), scene.contains(-1), scene.contains(1), scene.isVisible(1)],
        [false, false, true, false],
    );
    equal(scene.transform(3), moved(20, 0, 1));
    equal([...scene.worldBounds(3).min, ...scene.bounds.max], [19, -1, 0, 21, 3, 3]);
});

test("each kind of camera projects a point to its pixel, and back", () => {
    const { Camera } = raypick;
    const size = { width: 201, height: 201 };
    const projection = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0];
    const flipped = [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1];
    const opencv = {
        ...size,
        intrinsics: [100, 0, 0, 0, 100, 0, 100, 100, 1],
        extrinsics: flipped,
    };
    const depthRange = "zero_to_one";
    for (const [camera, pixel] of [
        [new Camera({ ...size, fovY: Math.PI / 2 }), [150.25, 100]],
        [Camera.orthographic({ ...size, viewHeight: 6 }), [167, 100]],
        [Camera.panorama(size), [100 + (201 * Math.atan(0.5)) / (2 * Math.PI), 100]],
        [
            Camera.fromMatrices({ ...size, view: moved(0, 1, 0), projection, depthRange }),
            [150.25, 74.875],
        ],
        [
            Camera.fromViewProjection({ ...size, viewProjection: projection, depthRange }),
            [150.25, 100],
        ],
        [Camera.fromOpencv({ ...opencv, distortion: [0.1, 0, 0, 0] }), [151.25, 100]],
        [Camera.fromOpencv({ ...opencv, model: "fisheye" }), [100 + 100 * Math.atan(0.5), 100]],
    ]) {
        const seen = camera.project([2, 0, -4]);
        near([...seen.pixel, ...seen.inView, camera.width], [...pixel, 1, 201]);
        near(camera.unproject(seen.pixel, seen.depth), [2, 0, -4]);
    }
});

test("answers outlive the growth of the memory", () => {
    const { scene } = twoCubes();
    const first = scene.raycast([0, 0, 3], down);
    const many = scene.raycast(
        new Float32Array(3_000_000).map((_, i) => (i % 3 === 2 ? 3 : 0.25)),
        down,
    );
    assert.ok(many.t.every((t) => t === 2));
    equal(first.t, [2]);
});

test("memory comes back, from free or from the garbage collector", async () => {
    setFlagsFromString("--expose-gc");
    const collect = runInNewContext("gc");
    async function settledBytes() {
        for (let i = 0; i < 5; ++i) {
            collect();
            await setTimeout(0);
        }
        return raypick.bytesInUse();
    }
    function work() {
        const { mesh, scene, camera } = twoCubes();
        const region = raypick.Region.rectangle([0, 0], [99, 99]);
        scene.pickAll(camera, [50, 50]);
        scene.selectObjects(camera, region);
        scene.selectTriangles(camera, region);
        assert.throws(() => new raypick.Mesh(corners.subarray(3), faces));
        assert.throws(() => scene.raycastAll([0, 0, 3], down, { filter: () => assert.fail() }));
        return [mesh, scene, camera, region];
    }
    work();
    const before = await settledBytes();
    for (let i = 0; i < 20; ++i) work().forEach((handle) => handle.free());
    assert.equal(raypick.bytesInUse(), before);
    work();
    assert.ok(raypick.bytesInUse() > before);
    assert.equal(await settledBytes(), before);
});
