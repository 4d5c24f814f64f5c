// The declarations accept right uses, and refuse wrong ones. This is compiled, and not run.
import init, { Hits, Raypick, RaypickError } from "raypick";
import { ThreePicker } from "raypick/three";

const raypick: Raypick = await init({ module: "emulated" });
const scene = new raypick.Scene();
const camera = new raypick.Camera({ eye: [0, 0, 5], fovY: 1 });
export const id: number = scene.add(new raypick.Mesh(new Float64Array(9), new Uint32Array(3)));
export const hits: Hits = scene.raycast([0, 0, 1], [0, 0, -1], { cull: "back", tMax: 3 });
export const along: Float64Array = scene.snap(camera, [1, 2], { to: "edge", mask: 1 }).along;
export const offsets: Uint32Array = scene.pickAll(camera, [1, 2], { maxHits: 2 }).offsets;
export const code = (error: unknown) => error instanceof RaypickError && error.code;
export const distance = new ThreePicker(raypick, {}, {}).pick({ x: 0, y: 0 })?.distance;

// @ts-expect-error
scene.raycast([0, 0, 1], [0, 0, -1], { cull: "sideways" });
// @ts-expect-error
scene.pick(scene, [1, 2]);
// @ts-expect-error
scene.add(camera);
// @ts-expect-error
export const wrong: Float64Array = hits.t;
// @ts-expect-error
new ThreePicker(raypick, {}, {}).pick({ x: 0, y: 0 }).distance;
