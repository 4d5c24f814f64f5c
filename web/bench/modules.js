// Times both modules beside the native library: modules.js NATIVE_PROGRAM [SCENE...].
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { printHead, printRow } from "./table.js";

const [native, ...named] = process.argv.slice(2);
const scenes = named.length > 0 ? named : ["flat", "instances", "building", "swarm", "terrain"];
const worker = fileURLToPath(new URL("worker.js", import.meta.url));
const rounds = 7;

async function start(program, ...words) {
    const child = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] });
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    async function read() {
        const { value, done } = await lines.next();
        if (done) throw new Error(`${program} ${words.join(" ")} failed`);
        return value;
    }
    return { name: await read(), read, input: child.stdin };
}

// The sides take turns, so that a busy spell slows them alike. Each gives its best rays a second.
async function race(sides, work) {
    const best = sides.map(() => 0);
    const checksums = new Set();
    for (let round = 0; round < rounds; ++round) {
        for (const [i, { input, read }] of sides.entries()) {
            input.write(`${work}\n`);
            const [seconds, count, checksum] = (await read()).split(" ").map(Number);
            best[i] = Math.max(best[i], count / seconds);
            checksums.add(checksum);
        }
    }
    if (checksums.size > 1) throw new Error(`the sides disagree on the hits of the ${work}`);
    return best;
}

const titles = { image: "1920x1080 image", rays: "random rays" };
const ratios = { image: [], rays: [] };
const folder = mkdtempSync(join(tmpdir(), "raypick-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
console.log(`${cpus()[0].model}, one core, Node ${process.version}.`);
console.log("Millions of rays a second, and the ratio to native.\n");
for (const scene of scenes) {
    const file = join(folder, "scene");
    const sides = [await start(native, scene, file)];
    for (const module of ["fused", "emulated"])
        sides.push(await start(process.execPath, ...process.execArgv, worker, module, file));
    if (scene === scenes[0]) printHead("Scene", "Work", ...sides.map(({ name }) => name));
    for (const work of Object.keys(titles)) {
        const [base, ...others] = await race(sides, work);
        ratios[work].push(others.map((speed) => speed / base));
        const cells = others.map(
            (speed) => `${(speed / 1e6).toFixed(2)} (${(speed / base).toFixed(3)})`,
        );
        printRow(scene, titles[work], (base / 1e6).toFixed(2), ...cells);
    }
    for (const { input } of sides) input.end();
}
for (const [work, rows] of Object.entries(ratios)) {
    const means = [0, 1].map(
        (i) => rows.reduce((product, row) => product * row[i], 1) ** (1 / rows.length),
    );
    printRow("geometric mean", titles[work], "", ...means.map((mean) => mean.toFixed(3)));
}
