// three.js, and seeded things to fill its scenes with.
import { createRequire } from "node:module";

export const THREE = createRequire(import.meta.url)("../../build-web/demo/three/build/three.cjs");

// Park and Miller's generator, scaled to run from -1 to 1.
function randomNumbers(seed) {
    return () => (2 * (seed = (seed * 48271) % 2147483647)) / 2147483647 - 1;
}

export function cursors(count) {
    const random = randomNumbers(12345);
    return Array.from({ length: count }, () => new THREE.Vector2(0.5 * random(), 0.7 * random()));
}

// Gives places within 6 units of the origin, turned and unevenly scaled. Every third is mirrored.
export function scatter(count) {
    const random = randomNumbers(54321);
    const vector = () => new THREE.Vector3(random(), random(), random());
    return Array.from({ length: count }, (_, i) => {
        const turn = new THREE.Quaternion(random(), random(), random(), random()).normalize();
        const scale = vector().multiplyScalar(0.4).addScalar(1);
        if (i % 3 === 2) scale.x *= -1;
        return new THREE.Matrix4().compose(vector().multiplyScalar(6), turn, scale);
    });
}

export function lookingCamera(camera = new THREE.PerspectiveCamera(45, 16 / 9, 0.1, 100)) {
    camera.position.set(3, 4, 20);
    camera.lookAt(0, 0, 0);
    camera.updateMatrixWorld();
    return camera;
}
