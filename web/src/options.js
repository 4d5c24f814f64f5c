// Writing an object of options as one of C's options structs.
import { checkOptions, exactly, flag, layers, number, rejectUnknown, rowsIn } from "./arguments.js";
import { recordsIn } from "./columns.js";
import { invalid } from "./errors.js";
import { allocate, call, heap, useFilter } from "./runtime.js";
import { structs } from "./structs.js";

/** @typedef {import("./structs.js").Struct} Struct */

/**
 * @param {import("./structs.js").Field} field
 * @param {any} value
 * @param {string} name
 * @returns {ArrayLike<number>}
 */
function numbersOf(field, value, name) {
    if (field.width > 1) return exactly(value, field.type, field.width, name);
    if (field.role === "flag") return [flag(value, name)];
    if (field.role === "layers") return [layers(value, name)];
    if (field.names === undefined) return [number(value, field.type, name)];
    if (!field.names.includes(value))
        throw invalid(name, value, `one of ${field.names.join(", ")}`);
    return [field.names.indexOf(value)];
}

/**
 * Makes a temporary struct with the library's defaults, and sets fields of it.
 * @param {Struct} struct
 * @param {Record<string, any>} given The user's options.
 * @param {Record<string, any>} internal Values for the internal fields.
 */
export function optionsIn(struct, given, internal = {}) {
    const address = allocate(struct.size);
    call(`raypick_${struct.name}_init`, address, struct.size);
    for (const values of [checkOptions(given), internal]) {
        for (const name of Object.keys(values)) {
            const field = struct.fields.get(name);
            const value = values[name];
            if (field === undefined || (field.role === "internal" && values === given)) {
                rejectUnknown({ [name]: value });
            } else if (value !== undefined) {
                const numbers = numbersOf(field, value, name);
                const view = heap[field.type];
                view.set(numbers, (address + field.offset) / view.BYTES_PER_ELEMENT);
            }
        }
    }
    return address;
}

/** @param {number} address */
function readHit(address) {
    const { f32, i32 } = heap;
    const at = address / 4;
    return {
        t: f32[at],
        u: f32[at + 1],
        v: f32[at + 2],
        triangle: i32[at + 3],
        object: i32[at + 4],
    };
}

/** @param {import("./types.js").Query} query */
export function queryIn(query) {
    const { sectionPlanes, skips, filter, ...plain } = checkOptions(query);
    /** @type {Record<string, number>} */
    const internal = {};
    if (sectionPlanes !== undefined)
        [internal.sectionPlanes, internal.sectionPlaneCount] = rowsIn(
            sectionPlanes,
            "f64",
            4,
            "sectionPlanes",
        );
    if (skips !== undefined)
        [internal.skips, internal.skipCount] = recordsIn(structs.skip, skips, "skips");
    if (filter !== undefined) {
        if (typeof filter !== "function") throw invalid("filter", filter, "a function");
        internal.filter = useFilter((row, hit) => Boolean(filter(row, readHit(hit))));
    }
    return optionsIn(structs.query, plain, internal);
}

/**
 * Parts a query's own options from those of every query, and gives both structs.
 * @param {Struct} struct
 * @param {Record<string, any>} given
 * @param {Record<string, any>} [internal]
 */
export function optionsAndQueryIn(struct, given, internal) {
    const entries = Object.entries(checkOptions(given));
    const own = Object.fromEntries(entries.filter(([name]) => struct.fields.has(name)));
    const query = Object.fromEntries(entries.filter(([name]) => !struct.fields.has(name)));
    return [optionsIn(struct, own, internal), queryIn(query)];
}
