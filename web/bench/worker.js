// The package's side of the benchmark: worker.js MODULE FILE. native.cpp says what it does.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import init from "../../build-web/package/index.js";

const [module, path] = process.argv.slice(2);
const raypick = await init({ module });

const bytes = readFileSync(path);
const numbers = new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8);
const arrays = [];
for (let at = 0; at < numbers.length; at += 1 + numbers[at])
    arrays.push(numbers.subarray(at + 1, at + 1 + numbers[at]));
const [view, origins, wideDirections, meshOfObject, transforms, ...geometry] = arrays;

const [eye, target, up, [fovY, width, height]] = [0, 3, 6, 9].map((at) =>
    view.subarray(at, at + 3),
);
const camera = new raypick.Camera({ eye, target, up, fovY, width, height });
const directions = Float32Array.from(wideDirections);
const meshes = [];
for (let i = 0; i < geometry.length; i += 2)
    meshes.push(new raypick.Mesh(new Float32Array(geometry[i]), new Uint32Array(geometry[i + 1])));
const scene = new raypick.Scene();
meshOfObject.forEach((mesh, i) =>
    scene.add(meshes[mesh], transforms.subarray(16 * i, 16 * i + 16)),
);
scene.commit();

// Both sides write over their last answers. This one also pays for copying in and out.
const last = {};
console.log(raypick.instructionSet);
for await (const work of createInterface({ input: process.stdin })) {
    const into = last[work];
    const start = process.cpuUsage();
    last[work] =
        work === "image"
            ? scene.pickImage(camera, { into })
            : scene.raycast(origins, directions, { into });
    const { user, system } = process.cpuUsage(start);
    const { t, triangle } = last[work];
    const sum = new Int32Array(t.buffer).reduce(
        (total, bits, i) => (31 * total + bits + triangle[i]) >>> 0,
        0,
    );
    console.log(`${(user + system) / 1e6} ${t.length} ${sum}`);
}
