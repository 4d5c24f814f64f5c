// Draws the harbour with three.js, and picks in it. `scripts/web --demo` gathers what it imports.
import init from "raypick";
import { ThreePicker } from "raypick/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @typedef {{ x: number, y: number }} Point */

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(cursor: Point) => Point} */
const ndcOf = ({ x, y }) => ({ x: (2 * x) / innerWidth - 1, y: 1 - (2 * y) / innerHeight });

/**
 * A node with several materials is a group of unnamed parts.
 * @type {(object: any) => string}
 */
const nameOf = (object) => object.userData.name || (object.parent ? nameOf(object.parent) : "");

/** @type {(point: Point & { z: number }) => string} */
const textOf = ({ x, y, z }) => [x, y, z].map((number) => number.toFixed(2)).join(", ");

/**
 * Runs a query, and shows its answer and its time in a row of the table.
 * @template T
 * @param {string} row
 * @param {() => T} query
 * @param {(answer: NonNullable<T>) => string} describe
 */
function report(row, query, describe) {
    const start = performance.now();
    const answer = query();
    element(`${row}-time`).textContent = `${(performance.now() - start).toFixed(1)} ms`;
    element(row).textContent = answer ? describe(answer) : "nothing";
    return answer;
}

async function loadScene() {
    /** @type {any} */
    const { scene } = await new Promise((resolve, reject) =>
        new GLTFLoader().load("harbour.glb", resolve, undefined, reject),
    );
    const sun = new THREE.DirectionalLight(0xffffff, 0.9);
    sun.position.set(1, 2, 1.5);
    scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x556677, 0.6));
    scene.background = new THREE.Color(0xbfd9ec);
    // Each object gets a material of its own, so that it can glow alone.
    scene.traverse((/** @type {any} */ object) => {
        if (object.material) object.material = object.material.clone();
        if (object.isPoints) object.material.size = 6;
    });
    return scene;
}

async function main() {
    const [raypick, scene] = await Promise.all([init(), loadScene()]);
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    renderer.gammaOutput = true;
    const camera = new THREE.PerspectiveCamera(35, 1, 1, 1000);
    camera.position.set(36, 30, 56);
    const controls = new OrbitControls(camera, canvas);
    controls.target.set(2, -1, 0);
    controls.update();
    const picker = new ThreePicker(raypick, scene, camera);

    /** @type {any} */
    let hovered = null;
    let selected = new Set();
    /** @type {Point[] | null} */
    let lasso = null;
    let pressedAt = { x: 0, y: 0 };
    let frame = 0;

    function draw() {
        cancelAnimationFrame(frame);
        frame = requestAnimationFrame(() => {
            scene.traverse((/** @type {any} */ object) => {
                const glow = object === hovered ? 0x505050 : selected.has(object) ? 0xff0080 : 0;
                if (object.isMesh) object.material.emissive.setHex(glow);
            });
            renderer.render(scene, camera);
        });
    }

    function resize() {
        picker.width = innerWidth;
        picker.height = innerHeight;
        camera.aspect = innerWidth / innerHeight;
        camera.updateProjectionMatrix();
        renderer.setPixelRatio(devicePixelRatio);
        renderer.setSize(innerWidth, innerHeight, false);
        draw();
    }

    /** @param {Point} ndc */
    function hover(ndc) {
        const hit = report(
            "hover",
            () => picker.pickNear(ndc),
            ({ object }) => nameOf(object),
        );
        const snap = report(
            "snap",
            () => picker.snap(ndc, { to: "vertex_or_edge", creaseAngle: Math.PI / 6 }),
            ({ point, vertices: [a, b] }) => `${a === b ? "vertex" : "edge"} at ${textOf(point)}`,
        );
        element("marker").setAttribute("r", snap ? "6" : "0");
        if (snap) {
            const { x, y } = snap.point.project(camera);
            element("marker").setAttribute("cx", String(((x + 1) / 2) * innerWidth));
            element("marker").setAttribute("cy", String(((1 - y) / 2) * innerHeight));
        }
        if (hovered !== (hit && hit.object)) draw();
        hovered = hit && hit.object;
    }

    /** @param {Point[]} corners */
    function select(corners) {
        const found = report(
            "lasso",
            () => picker.selectObjects(corners.map(ndcOf), { whollyInside: true }),
            (objects) =>
                [...new Set(objects.map(({ object }) => nameOf(object)))].join(", ") || "nothing",
        );
        selected = new Set(found.map(({ object }) => object));
        draw();
    }

    const showLasso = () =>
        element("outline").setAttribute(
            "points",
            (lasso || []).map(({ x, y }) => `${x},${y}`).join(" "),
        );

    canvas.addEventListener("pointerdown", ({ x, y, shiftKey, pointerId }) => {
        canvas.setPointerCapture(pointerId);
        pressedAt = { x, y };
        lasso = shiftKey ? [pressedAt] : null;
        controls.enabled = !shiftKey;
        showLasso();
    });
    canvas.addEventListener("pointermove", ({ x, y }) => {
        if (lasso === null) return hover(ndcOf({ x, y }));
        lasso.push({ x, y });
        showLasso();
    });
    canvas.addEventListener("pointerup", ({ x, y }) => {
        if (lasso !== null) select(lasso);
        else if (Math.hypot(x - pressedAt.x, y - pressedAt.y) < 4)
            report(
                "click",
                () => picker.pickNear(ndcOf({ x, y })),
                ({ object }) => nameOf(object),
            );
        lasso = null;
        controls.enabled = true;
    });
    controls.addEventListener("change", () => {
        element("marker").setAttribute("r", "0");
        showLasso();
        draw();
    });
    addEventListener("resize", resize);
    resize();
    element("status").textContent = `raypick ${raypick.version}, ${raypick.instructionSet}`;
}

main().catch((error) => {
    element("status").textContent = `Failed: ${error.message || "a file could not be loaded"}`;
});
