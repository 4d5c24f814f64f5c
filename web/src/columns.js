// JavaScript has a typed array for each field, and C an array of structs. This converts them.
import { countRows, typedArrayName } from "./arguments.js";
import { RaypickError, invalid } from "./errors.js";
import { allocate, heap } from "./runtime.js";
import { structs } from "./structs.js";

/** @typedef {import("./structs.js").Struct} Struct */

const arrayTypes = {
    u8: Uint8Array,
    i32: Int32Array,
    u32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
};

/**
 * Counts the rows of some columns. A column of one row stands for any number of them.
 * @param {[string, number][]} counts Each column's name, and its number of rows.
 */
function commonCount(counts) {
    const [leader, count] = counts.find(([, rows]) => rows !== 1) || counts[0];
    for (const [name, rows] of counts) {
        if (rows !== 1 && rows !== count)
            throw new RaypickError(
                "size_mismatch",
                `${name} has ${rows} rows, but ${leader} has ${count}`,
            );
    }
    return count;
}

/**
 * Copies columns into a temporary array of structs. Gives its address, and their count.
 * @param {Struct} struct
 * @param {Record<string, any>} columns
 * @param {string} name
 * @returns {[number, number]}
 */
export function recordsIn(struct, columns, name) {
    if (typeof columns !== "object" || columns === null) throw invalid(name, columns, "an object");
    const count = commonCount(
        [...struct.fields].map(([key, { type, width }]) => [
            `${name}.${key}`,
            countRows(columns[key], type, width, `${name}.${key}`),
        ]),
    );
    const address = allocate(count * struct.size);
    for (const [key, { type, width, offset }] of struct.fields) {
        const [column, view] = [columns[key], heap[type]];
        const step = column.length === width ? 0 : width;
        const stride = struct.size / view.BYTES_PER_ELEMENT;
        let at = (address + offset) / view.BYTES_PER_ELEMENT;
        for (let row = 0; row < count; ++row, at += stride) {
            for (let i = 0; i < width; ++i) view[at + i] = column[row * step + i];
        }
    }
    return [address, count];
}

/**
 * Does what `recordsIn` does, for rays. They come by the million, so they have a loop of their own.
 * @param {ArrayLike<number>} origins
 * @param {ArrayLike<number>} directions
 * @param {number | ArrayLike<number>} tMin
 * @param {number | ArrayLike<number>} tMax
 * @returns {[number, number]}
 */
export function raysIn(origins, directions, tMin = 0, tMax = Infinity) {
    const least = typeof tMin === "number" ? [tMin] : tMin;
    const most = typeof tMax === "number" ? [tMax] : tMax;
    const count = commonCount([
        ["origins", countRows(origins, "f64", 3, "origins")],
        ["directions", countRows(directions, "f32", 3, "directions")],
        ["tMin", countRows(least, "f32", 1, "tMin")],
        ["tMax", countRows(most, "f32", 1, "tMax")],
    ]);
    const address = allocate(count * structs.ray.size);
    const { f32, f64 } = heap;
    const originStep = origins.length === 3 ? 0 : 3;
    const directionStep = directions.length === 3 ? 0 : 3;
    const leastStep = least.length === 1 ? 0 : 1;
    const mostStep = most.length === 1 ? 0 : 1;
    for (let row = 0, at = address >> 3; row < count; ++row, at += 6) {
        const o = row * originStep;
        const d = row * directionStep;
        f64[at] = origins[o];
        f64[at + 1] = origins[o + 1];
        f64[at + 2] = origins[o + 2];
        f32[2 * at + 6] = directions[d];
        f32[2 * at + 7] = directions[d + 1];
        f32[2 * at + 8] = directions[d + 2];
        f32[2 * at + 9] = least[row * leastStep];
        f32[2 * at + 10] = most[row * mostStep];
    }
    return [address, count];
}

/**
 * Hits come by the million too.
 * @param {import("./types.js").Hits} columns
 * @param {number} address
 * @param {number} count
 */
function copyHits({ t, u, v, triangle, object }, address, count) {
    const { f32, i32 } = heap;
    for (let row = 0, at = address >> 2; row < count; ++row, at += 5) {
        t[row] = f32[at];
        u[row] = f32[at + 1];
        v[row] = f32[at + 2];
        triangle[row] = i32[at + 3];
        object[row] = i32[at + 4];
    }
}

/**
 * Copies an array of structs out of the module's memory, as columns.
 * @param {Struct} struct
 * @param {number} address
 * @param {number} count
 * @param {any} [into] Columns to write over, instead of new ones.
 * @returns {any}
 */
export function recordsOut(struct, address, count, into) {
    const columns = into === undefined ? {} : into;
    for (const [key, { type, width }] of struct.fields) {
        const Type = arrayTypes[type];
        if (into === undefined) columns[key] = new Type(count * width);
        else if (
            !into ||
            typedArrayName(into[key]) !== Type.name ||
            into[key].length !== count * width
        )
            throw invalid(
                `into.${key}`,
                into && into[key],
                `a ${Type.name} of ${count * width} numbers`,
            );
    }
    if (struct === structs.hit) {
        copyHits(columns, address, count);
        return columns;
    }
    for (const [key, { type, width, offset }] of struct.fields) {
        const [column, view] = [columns[key], heap[type]];
        const stride = struct.size / view.BYTES_PER_ELEMENT;
        let at = (address + offset) / view.BYTES_PER_ELEMENT;
        for (let row = 0; row < count; ++row, at += stride) {
            for (let i = 0; i < width; ++i) column[row * width + i] = view[at + i];
        }
    }
    return columns;
}

/**
 * Has `fill` write `count` structs at an address, and gives them as columns.
 * @param {Struct} struct
 * @param {number} count
 * @param {(address: number) => void} fill
 * @param {any} [into]
 */
export function answers(struct, count, fill, into) {
    const address = allocate(count * struct.size);
    fill(address);
    return recordsOut(struct, address, count, into);
}
