// The loaded module: its memory, and calls into it.
import { RaypickError, errorOfStatus } from "./errors.js";

/** @type {Record<string, (...numbers: number[]) => number>} */
let functions;
/** @type {WebAssembly.Memory} */
let memory;

/** Views of the memory. Any call or allocation may grow it, so none of them can be kept. */
export const heap = {
    u8: new Uint8Array(),
    i32: new Int32Array(),
    u32: new Uint32Array(),
    f32: new Float32Array(),
    f64: new Float64Array(),
};

function renewViews() {
    heap.u8 = new Uint8Array(memory.buffer);
    heap.i32 = new Int32Array(memory.buffer);
    heap.u32 = new Uint32Array(memory.buffer);
    heap.f32 = new Float32Array(memory.buffer);
    heap.f64 = new Float64Array(memory.buffer);
}

/** @type {((row: number, hit: number) => boolean) | null} */
let filter = null;
let isFiltering = false;
/** @type {unknown[]} */
const thrownByFilter = [];

/**
 * An exception must not unwind the module's frames, so it waits here until the call returns.
 * @param {number} row
 * @param {number} hit
 */
function runFilter(row, hit) {
    if (filter === null || thrownByFilter.length > 0) return false;
    isFiltering = true;
    try {
        return filter(row, hit);
    } catch (error) {
        thrownByFilter.push(error);
        return false;
    } finally {
        isFiltering = false;
    }
}

/** @param {BufferSource} bytes */
export async function instantiate(bytes) {
    const module = await WebAssembly.compile(bytes);
    /** @type {Record<string, Record<string, Function>>} */
    const imports = {
        raypick: { filter: runFilter },
        env: { emscripten_notify_memory_growth: renewViews },
        wasi_snapshot_preview1: {
            /** @type {(count: number, size: number) => number} */
            environ_sizes_get: (count, size) => (heap.u32[count / 4] = heap.u32[size / 4] = 0),
            environ_get: () => 0,
        },
    };
    // The other imports serve to abort, or to wait for threads that a module does not have.
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
        if (name in imports[from]) continue;
        imports[from][name] = () => {
            throw new RaypickError("unknown", `the module stopped, and called ${name}`);
        };
    }
    const { exports } = await WebAssembly.instantiate(module, imports);
    functions = /** @type {any} */ (exports);
    memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    renewViews();
    functions._initialize();
}

export function checkNotFiltering() {
    if (isFiltering) throw new RaypickError("invalid_argument", "a filter must not call raypick");
}

/**
 * Calls a function that gives no status.
 * @param {string} name
 * @param {number[]} numbers
 */
export const callPlain = (name, ...numbers) => functions[name](...numbers);

/** @param {number} address */
export const readText = (address) =>
    new TextDecoder().decode(heap.u8.subarray(address, heap.u8.indexOf(0, address)));

/**
 * Calls a function of the C API, and throws its error.
 * @param {string} name
 * @param {number[]} numbers
 */
export function call(name, ...numbers) {
    const status = functions[name](...numbers);
    if (status !== 0) throw errorOfStatus(status, readText(functions.raypick_last_error()));
}

/** @type {number[]} */
const temporaries = [];

/**
 * Gives memory that lasts until the innermost `scoped` returns.
 * @param {number} bytes
 */
export function allocate(bytes) {
    const address = bytes < 2 ** 31 ? functions.malloc(Math.max(bytes, 1)) : 0;
    if (address === 0) throw new RaypickError("out_of_memory", `out of memory for ${bytes} bytes`);
    temporaries.push(address);
    return address;
}

/**
 * Has the queries of the innermost `scoped` call `accepts`. Gives the `raypick_filter` for that.
 * @param {(row: number, hit: number) => boolean} accepts
 */
export function useFilter(accepts) {
    filter = accepts;
    return functions.raypick_web_filter();
}

/**
 * Runs `action`, frees what it has allocated, and throws what its filter has thrown.
 * @template T
 * @param {() => T} action
 * @returns {T}
 */
export function scoped(action) {
    checkNotFiltering();
    const outerCount = temporaries.length;
    const outerFilter = filter;
    try {
        const result = action();
        if (thrownByFilter.length > 0) throw thrownByFilter[0];
        return result;
    } finally {
        filter = outerFilter;
        thrownByFilter.length = 0;
        while (temporaries.length > outerCount) functions.free(Number(temporaries.pop()));
    }
}

/**
 * Calls a function whose last argument is the place for one number, and gives that.
 * @param {"u8" | "u32"} type
 * @param {string} name
 * @param {number[]} numbers
 */
export const ask = (type, name, ...numbers) =>
    scoped(() => {
        const place = allocate(4);
        call(name, ...numbers, place);
        return type === "u8" ? heap.u8[place] : heap.u32[place / 4];
    });
