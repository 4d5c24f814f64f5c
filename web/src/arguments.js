// Checking numbers and arrays, which a typed array would convert without a word.
import { RaypickError, invalid } from "./errors.js";
import { allocate, heap } from "./runtime.js";

/** @typedef {keyof typeof heap} NumberType */
/** @typedef {ArrayLike<number>} Numbers A typed array, or a flat array of numbers. */

/** @type {Partial<Record<NumberType, [number, number]>>} */
const ranges = { u8: [0, 255], i32: [-(2 ** 31), 2 ** 31 - 1], u32: [0, 2 ** 32 - 1] };

const arrayNames = { u8: "Uint8Array", i32: "Int32Array", u32: "Uint32Array", f32: "", f64: "" };

/**
 * @param {unknown} value
 * @param {NumberType} type
 * @param {string} name
 */
export function number(value, type, name) {
    if (typeof value !== "number") throw invalid(name, value, "a number");
    const range = ranges[type];
    if (range && !(Number.isInteger(value) && value >= range[0] && value <= range[1]))
        throw invalid(name, value, `a whole number from ${range[0]} to ${range[1]}`);
    return value;
}

/**
 * JavaScript's operators give a mask a sign, so that is allowed.
 * @param {unknown} value
 * @param {string} name
 */
export const layers = (value, name) => number(value, Number(value) < 0 ? "i32" : "u32", name) >>> 0;

/**
 * @param {unknown} value
 * @param {string} name
 */
export function flag(value, name) {
    if (typeof value !== "boolean") throw invalid(name, value, "true or false");
    return Number(value);
}

/**
 * Names a typed array's class, also if it comes from another frame.
 * @param {any} values
 * @returns {string}
 */
export const typedArrayName = (values) =>
    ArrayBuffer.isView(values) ? /** @type {any} */ (values)[Symbol.toStringTag] : "";

/**
 * Checks that `values` are rows of `width` numbers that `type` holds, and counts the rows.
 * @param {Numbers} values
 * @param {NumberType} type
 * @param {number} width
 * @param {string} name
 */
export function countRows(values, type, width, name) {
    const typed = typedArrayName(values);
    if (!Array.isArray(values) && (typed === "" || typed === "DataView" || typed.startsWith("Big")))
        throw invalid(name, values, "a typed array, or a flat array of numbers");
    if (typed === "" || (type in ranges && typed !== arrayNames[type])) {
        const element = `an element of ${name}`;
        for (let i = 0; i < values.length; ++i) number(values[i], type, element);
    }
    if (values.length % width === 0) return values.length / width;
    throw new RaypickError(
        "size_mismatch",
        `${name} has ${values.length} numbers: it must have a multiple of ${width}`,
    );
}

/**
 * @param {Numbers} values
 * @param {NumberType} type
 * @param {number} length
 * @param {string} name
 */
export function exactly(values, type, length, name) {
    const count = countRows(values, type, 1, name);
    if (count === length) return values;
    throw new RaypickError("size_mismatch", `${name} has ${count} numbers: it must have ${length}`);
}

/**
 * Copies numbers that have been checked into a temporary.
 * @param {Numbers} values
 * @param {NumberType} type
 */
export function copyIn(values, type) {
    const size = heap[type].BYTES_PER_ELEMENT;
    const address = allocate(values.length * size);
    heap[type].set(values, address / size);
    return address;
}

/**
 * Checks rows of numbers and copies them into a temporary. Gives its address, and their count.
 * @param {Numbers} values
 * @param {NumberType} type
 * @param {number} width
 * @param {string} name
 * @returns {[number, number]}
 */
export function rowsIn(values, type, width, name) {
    const count = countRows(values, type, width, name);
    return [copyIn(values, type), count];
}

/**
 * @template T
 * @param {T} options
 */
export function checkOptions(options) {
    if (typeof options !== "object" || options === null || "length" in options)
        throw invalid("options", options, "an object");
    return options;
}

/**
 * A misspelt option would otherwise do nothing.
 * @param {object} rest
 */
export function rejectUnknown(rest) {
    for (const [name, value] of Object.entries(checkOptions(rest))) {
        if (value !== undefined)
            throw new RaypickError(
                "invalid_argument",
                `there is no option ${JSON.stringify(name)}`,
            );
    }
}
