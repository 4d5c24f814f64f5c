// The package's entry: it chooses one of the two modules, and loads it.
import { checkOptions, rejectUnknown } from "./arguments.js";
import { Camera, Region } from "./camera.js";
import { RaypickError, invalid } from "./errors.js";
import { AlphaMask, Lines, Mesh, Points } from "./geometry.js";
import { hasFusedMultiplyAdd } from "./probe.js";
import { ask, callPlain, instantiate, readText } from "./runtime.js";
import { Scene } from "./scene.js";

export { RaypickError };

/**
 * @typedef {object} InitOptions
 * @property {"fused" | "emulated"} [module] By default, the quicker one that the engine can run.
 *     Both give the same bits.
 * @property {(url: URL) => BufferSource | Promise<BufferSource>} [read] Gets a module's bytes, if
 *     they are not beside this file.
 */

/**
 * @typedef {Awaited<ReturnType<typeof load>>} Raypick
 * @typedef {import("./types.js").Hits} Hits
 * @typedef {import("./types.js").NearHits} NearHits
 * @typedef {import("./types.js").NearestPoints} NearestPoints
 * @typedef {import("./types.js").Query} Query
 * @typedef {import("./types.js").Snaps} Snaps
 * @typedef {import("./types.js").Surfaces} Surfaces
 */

/**
 * @param {URL} url
 * @returns {Promise<BufferSource>}
 */
async function readBeside(url) {
    if (url.protocol === "file:" && "process" in globalThis) {
        const files = "node:fs/promises"; // A bundler would look for a name that it could see.
        return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
    }
    const response = await fetch(url);
    if (!response.ok) throw new RaypickError("unknown", `cannot fetch ${url}: ${response.status}`);
    return response.arrayBuffer();
}

/** @param {InitOptions} options */
async function load({ module, read = readBeside }) {
    const isFused = module !== "emulated" && (await hasFusedMultiplyAdd());
    if (module === "fused" && !isFused)
        throw new RaypickError("unsupported", "this engine has no fused multiply-add");
    // Bundlers find files by this form, with a literal name.
    const url = isFused
        ? new URL("./fused.wasm", import.meta.url)
        : new URL("./emulated.wasm", import.meta.url);
    await instantiate(await read(url));
    return Object.freeze({
        AlphaMask,
        Camera,
        Lines,
        Mesh,
        Points,
        RaypickError,
        Region,
        Scene,
        version: readText(callPlain("raypick_version")),
        /** "wasm_fused" or "wasm_emulated". */
        instructionSet: readText(ask("u32", "raypick_instruction_set")),
        /** How much of the module's memory is taken. The rest is used again, and never shrinks. */
        bytesInUse: () => callPlain("raypick_web_bytes_in_use"),
    });
}

/** @type {Promise<Raypick> | null} */
let loading = null;

/**
 * Loads raypick. Later calls give the same one.
 * @param {InitOptions} options
 * @returns {Promise<Raypick>}
 */
export default async function init(options = {}) {
    const { module, read, ...rest } = checkOptions(options);
    rejectUnknown(rest);
    if (module !== undefined && module !== "fused" && module !== "emulated")
        throw invalid("module", module, '"fused" or "emulated"');
    if (loading === null) {
        loading = load({ module, read });
        loading.catch(() => (loading = null)); // A later call may try again.
    }
    const raypick = await loading;
    if (module !== undefined && raypick.instructionSet !== `wasm_${module}`)
        throw new RaypickError("unsupported", `${raypick.instructionSet} is already loaded`);
    return raypick;
}
