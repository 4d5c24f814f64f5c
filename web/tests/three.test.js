// The adapter, against three's own Raycaster.
import assert from "node:assert/strict";
import test from "node:test";
import { ThreePicker } from "../../build-web/package/three.js";
import { equal, near, raypick } from "./fixtures.js";
import { THREE, cursors, lookingCamera, scatter } from "./three_scenes.js";

const material = (side = THREE.FrontSide) => new THREE.MeshBasicMaterial({ side });
const knot = () => new THREE.TorusKnotBufferGeometry(1, 0.35, 30, 6);
const attribute = (numbers) => new THREE.BufferAttribute(new Float32Array(numbers), 3);

function placed(count, make) {
    return scatter(count).map((matrix, i) => {
        const object = make(i);
        matrix.decompose(object.position, object.quaternion, object.scale);
        return object;
    });
}

// This release reports only one hit of each instance, so each is tried as a mesh of its own.
THREE.InstancedMesh.prototype.raycast = function (raycaster, intersections) {
    const mesh = new THREE.Mesh(this.geometry, this.material);
    for (let instanceId = 0; instanceId < this.count; ++instanceId) {
        this.getMatrixAt(instanceId, mesh.matrixWorld);
        mesh.matrixWorld.premultiply(this.matrixWorld);
        for (const hit of raycaster.intersectObject(mesh))
            intersections.push({ ...hit, object: this, instanceId });
    }
};

function agrees(picker) {
    const raycaster = new THREE.Raycaster();
    let count = 0;
    for (const ndc of cursors(150)) {
        const all = picker.pickAll(ndc);
        raycaster.setFromCamera(ndc, picker.camera);
        const expected = raycaster.intersectObject(picker.root, true);
        assert.deepEqual(picker.pick(ndc), all[0] || null);
        assert.equal(all.length, expected.length);
        for (const [i, theirs] of expected.entries()) {
            const ours = all[i];
            const names = ({ object, instanceId, faceIndex, face }) => [
                object.id,
                instanceId,
                faceIndex,
                face.a,
                face.b,
                face.c,
                face.materialIndex,
            ];
            const numbers = ({ distance, point, face, uv }) => [
                distance,
                ...point.toArray(),
                ...face.normal.toArray(),
                ...(uv ? [uv.x, uv.y] : []),
            ];
            assert.deepEqual(names(ours), names(theirs));
            near(numbers(ours), numbers(theirs), 1e-3);
            assert.ok(ours.point instanceof THREE.Vector3);
            ++count;
        }
    }
    assert.ok(count > 10, `only ${count} hits`);
}

for (const sides of [[0], [1], [2], [0, 1, 2, 0]]) {
    test(`meshes whose materials have the sides ${sides}`, () => {
        const geometries = [knot(), knot().toNonIndexed()];
        const meshes = placed(
            30,
            (i) => new THREE.Mesh(geometries[i % 2], material(sides[i % sides.length])),
        );
        const group = new THREE.Group().add(...meshes);
        group.rotation.y = 0.5;
        const scene = new THREE.Scene().add(group);
        agrees(new ThreePicker(raypick, scene, lookingCamera()));
        const flat = lookingCamera(new THREE.OrthographicCamera(-16, 16, 9, -9, 1, 50));
        agrees(new ThreePicker(raypick, scene, flat, { width: 640, height: 360 }));
    });
}

test("groups, draw ranges and interleaved vertices", () => {
    const box = new THREE.BoxBufferGeometry(2, 2, 2);
    box.groups.splice(3, 1);
    const materials = [
        material(0),
        material(1),
        material(2),
        material(1),
        material(0),
        material(2),
    ];
    const part = knot();
    part.setDrawRange(90, 600);
    const woven = knot();
    const { array, count } = woven.attributes.position;
    const padded = new Float32Array(4 * count).map((_, i) =>
        i % 4 === 0 ? 99 : array[i - 1 - (i >> 2)],
    );
    woven.setAttribute(
        "position",
        new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(padded, 4), 3, 1),
    );
    const kinds = [
        [box, materials],
        [part, material()],
        [woven, material()],
    ];
    const scene = new THREE.Scene().add(
        ...placed(30, (i) => new THREE.Mesh(...kinds[(i >> 1) % 3])),
    );
    const picker = new ThreePicker(raypick, scene, lookingCamera(), { Vector2: THREE.Vector2 });
    agrees(picker);
    assert.ok(
        cursors(99)
            .map((ndc) => picker.pick(ndc))
            .find(Boolean).uv instanceof THREE.Vector2,
    );
});

test("it follows moves, edits, instances and the camera", () => {
    const geometry = knot();
    const meshes = placed(12, () => new THREE.Mesh(geometry, material()));
    const instanced = new THREE.InstancedMesh(knot(), material(THREE.BackSide), 20);
    scatter(32)
        .slice(12)
        .forEach((matrix, i) => instanced.setMatrixAt(i, matrix));
    const scene = new THREE.Scene().add(...meshes, instanced);
    const picker = new ThreePicker(raypick, scene, lookingCamera());
    for (const change of [
        () => {},
        () => meshes.forEach((mesh) => (mesh.position.x *= -1)),
        () => instanced.position.set(1, -1, 2),
        () => {
            instanced.setMatrixAt(0, new THREE.Matrix4().makeScale(3, 3, 3));
            instanced.instanceMatrix.needsUpdate = true;
        },
        () => (instanced.count = 9),
        () => geometry.scale(1.5, 0.8, 1.2),
        () => geometry.setIndex(Array.from(geometry.index.array).reverse()),
        () =>
            meshes.forEach(
                (mesh, i) => i % 2 === 0 && (mesh.geometry = new THREE.BoxBufferGeometry(2, 3, 1)),
            ),
        () => meshes.slice(4).forEach((mesh) => (mesh.visible = false)),
        () => scene.remove(instanced).add(new THREE.Mesh(knot().scale(3, 3, 3), material())),
        () => meshes.forEach((mesh) => (mesh.visible = true)),
        () => picker.camera.position.set(0, 1, 15),
    ]) {
        change();
        agrees(picker);
    }
});

test("it frees what has gone, and at last everything", () => {
    function bytesAtEachStage() {
        const mesh = new THREE.Mesh(new THREE.TorusKnotBufferGeometry(1, 0.3, 200, 20), material());
        const picker = new ThreePicker(raypick, new THREE.Scene().add(mesh), lookingCamera());
        const bytes = () => (picker.pickAll({ x: 0, y: 0 }), raypick.bytesInUse());
        const full = bytes();
        mesh.geometry.scale(2, 2, 2);
        const deformed = bytes();
        picker.root.remove(mesh);
        const empty = bytes();
        picker.free();
        return { full, deformed, empty, freed: raypick.bytesInUse() };
    }
    const before = bytesAtEachStage().freed;
    const { full, deformed, empty, freed } = bytesAtEachStage();
    assert.ok(deformed - before < 1.5 * (full - before));
    assert.ok(empty - before < 0.5 * (full - before));
    assert.equal(freed, before);
});

// The camera has 10 pixels to a unit, and NDC is a tenth of the world's x and y.
function flatPicker(...objects) {
    const camera = new THREE.OrthographicCamera(-10, 10, 10, -10, 1, 50);
    camera.position.z = 10;
    return new ThreePicker(raypick, new THREE.Scene().add(...objects), camera, {
        width: 200,
        height: 200,
    });
}

test("lines and points have three's index", () => {
    const square = new THREE.BufferGeometry().setAttribute(
        "position",
        attribute([0, 0, 0, 4, 0, 0, 4, 4, 0, 0, 4, 0]),
    );
    const sides = [
        { x: 0.2, y: 0 },
        { x: 0.4, y: 0.2 },
        { x: 0.2, y: 0.4 },
        { x: 0, y: 0.2 },
    ];
    for (const [Type, indices] of [
        [THREE.Line, [0, 1, 2, null]],
        [THREE.LineSegments, [0, null, 2, null]],
        [THREE.LineLoop, [0, 1, 2, 3]],
    ]) {
        const picker = flatPicker(new Type(square));
        equal(
            sides.map((ndc) => picker.pick(ndc)).map((hit) => hit && hit.index),
            indices,
        );
    }
    square.setIndex([3, 2]);
    const points = new THREE.Points(square);
    const picker = flatPicker(points);
    const cursor = { x: 0.43, y: 0.4 };
    assert.equal(picker.pick(cursor), null);
    const { object, index, point, distance, face } = picker.pickNear(cursor);
    equal([object, index, ...point.toArray(), distance, face], [points, 2, 4, 4, 0, 10, null]);
    equal(picker.snap(cursor).vertices, [2, 2]);
    assert.equal(picker.pickNear({ x: 0, y: 0 }), null);
});

test("snaps, lassos, layers and updates by hand", () => {
    const box = new THREE.Mesh(new THREE.BoxBufferGeometry(2, 2, 2), material());
    const many = new THREE.InstancedMesh(box.geometry, material(), 3); // The last is never set.
    [5, 8].forEach((x, i) => many.setMatrixAt(i, new THREE.Matrix4().makeTranslation(x, 0, 0)));
    const picker = flatPicker(box, many);
    equal(picker.snap({ x: 0.12, y: 0.13 }).point.toArray(), [1, 1, 1]);
    const lasso = [
        { x: -0.2, y: -0.5 },
        { x: 0.65, y: -0.5 },
        { x: 0.65, y: 0.5 },
        { x: -0.2, y: 0.5 },
    ];
    assert.deepEqual(picker.selectObjects(lasso), [
        { object: box },
        { object: many, instanceId: 0 },
    ]);

    const centre = { x: 0.01, y: 0.02 };
    picker.autoUpdate = false;
    box.layers.set(31);
    assert.equal(picker.pick(centre).object, box);
    picker.update();
    assert.equal(picker.pick(centre), null);
    picker.camera.layers.enable(31);
    assert.equal(picker.pick(centre).object, box);

    const misspelt = () => new ThreePicker(raypick, box, picker.camera, { widht: 800 });
    assert.throws(misspelt, /no option "widht"/);
    assert.throws(() => picker.pick([0, 0]), /x and a y/);
    assert.throws(() => flatPicker(new THREE.Mesh(new THREE.BoxGeometry())), /BufferGeometry/);
});
