// Times one pick of the adapter beside one of three's own Raycaster, on the same cursors.
import init from "../../build-web/package/index.js";
import { ThreePicker } from "../../build-web/package/three.js";
import { THREE, cursors, lookingCamera, scatter } from "../tests/three_scenes.js";
import { printHead, printRow } from "./table.js";

const raypick = await init();
const knot = (along, around) => new THREE.TorusKnotBufferGeometry(1, 0.35, along, around);
const material = new THREE.MeshBasicMaterial();

const scenes = {
    "one mesh of 1M triangles": () => [new THREE.Mesh(knot(2000, 250).scale(4, 4, 4), material)],
    "1,000 meshes of 4,000": () => {
        const geometry = knot(100, 20).scale(0.3, 0.3, 0.3);
        return scatter(1000).map((matrix) =>
            Object.assign(new THREE.Mesh(geometry, material), {
                matrix,
                matrixAutoUpdate: false,
                matrixWorldNeedsUpdate: true,
            }),
        );
    },
    "10,000 instances of 4,000": () => {
        const mesh = new THREE.InstancedMesh(knot(100, 20).scale(0.1, 0.1, 0.1), material, 10000);
        scatter(10000).forEach((matrix, i) => mesh.setMatrixAt(i, matrix));
        return [mesh];
    },
};

// Gives the least mean time of a pick, in microseconds, in passes that fill a second.
function time(pick) {
    const places = cursors(40);
    let best = Infinity;
    const start = performance.now();
    for (let pass = 0; pass < 3 || performance.now() - start < 1000; ++pass) {
        const before = performance.now();
        for (const ndc of places) pick(ndc);
        best = Math.min(best, (1000 * (performance.now() - before)) / places.length);
    }
    return best;
}

console.log(`\nMicroseconds for a pick: ${raypick.instructionSet}, three.js r${THREE.REVISION}.\n`);
printHead("Scene", "Raycaster", "ThreePicker", "with autoUpdate off", "Building it, in ms");
for (const [name, make] of Object.entries(scenes)) {
    const scene = new THREE.Scene().add(...make());
    const camera = lookingCamera();
    const before = performance.now();
    const picker = new ThreePicker(raypick, scene, camera);
    picker.pick({ x: 0, y: 0 });
    const building = performance.now() - before;
    const raycaster = new THREE.Raycaster();
    const theirs = time((ndc) => {
        raycaster.setFromCamera(ndc, camera);
        raycaster.intersectObject(scene, true);
    });
    const following = time((ndc) => picker.pick(ndc));
    picker.autoUpdate = false;
    const resting = time((ndc) => picker.pick(ndc));
    printRow(name, ...[theirs, following, resting, building].map((x) => x.toFixed(0)));
    picker.free();
}
