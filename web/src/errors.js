// The one type of error.

/**
 * @typedef {"invalid_argument" | "size_mismatch" | "out_of_range" | "not_committed"
 *     | "limit_exceeded" | "unsupported" | "out_of_memory" | "unknown"} ErrorCode
 */

/** Thrown for bad arguments. Its message is one line that names the value at fault. */
export class RaypickError extends Error {
    /**
     * @param {ErrorCode} code
     * @param {string} message
     */
    constructor(code, message) {
        super(message);
        this.name = "RaypickError";
        /** What kind of fault it is. */
        this.code = code;
    }
}

/** @type {Record<number, ErrorCode>} */
const codes = {
    1: "invalid_argument",
    2: "size_mismatch",
    3: "out_of_range",
    4: "not_committed",
    5: "limit_exceeded",
    6: "unsupported",
    100: "out_of_memory",
};

/**
 * @param {number} status A `raypick_status`.
 * @param {string} message
 */
export const errorOfStatus = (status, message) =>
    new RaypickError(codes[status] || "unknown", message);

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} wanted
 */
export function invalid(name, value, wanted) {
    let shown =
        typeof value === "string" ? JSON.stringify(value) : Object.prototype.toString.call(value);
    if (value === null || !["object", "function", "string"].includes(typeof value))
        shown = String(value);
    return new RaypickError("invalid_argument", `${name} is ${shown}: it must be ${wanted}`);
}
