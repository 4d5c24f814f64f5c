// Objects that own something in the module's memory.
import { RaypickError, invalid } from "./errors.js";
import { callPlain, checkNotFiltering } from "./runtime.js";

/** @typedef {{ kind: string, address: number }} Owned */

/** @type {WeakMap<Handle, Owned>} */
const owned = new WeakMap();

/** @param {Owned} it */
function destroy(it) {
    callPlain(`raypick_${it.kind}_destroy`, it.address);
    it.address = 0;
}

const finalizers = new FinalizationRegistry(destroy);

export class Handle {
    /**
     * Frees the memory now. The garbage collector would do so too, but it cannot see how much there
     * is. What a scene uses lives on until the scene is freed.
     */
    free() {
        checkNotFiltering();
        const it = owned.get(this);
        if (it !== undefined) destroy(it);
    }
}

/**
 * Makes `handle` the owner of a C handle.
 * @template {Handle} T
 * @param {T} handle
 * @param {string} kind The C type's name, without its prefix.
 * @param {number} address
 */
export function own(handle, kind, address) {
    const it = { kind, address };
    owned.set(handle, it);
    finalizers.register(handle, it);
    return handle;
}

/**
 * Makes an owner without running its class's constructor.
 * @template {Handle} T
 * @param {{ prototype: T }} Class
 * @param {string} kind
 * @param {number} address
 * @returns {T}
 */
export const wrap = (Class, kind, address) => own(Object.create(Class.prototype), kind, address);

/**
 * @param {Handle} handle
 * @param {string} kind
 */
export function addressOf(handle, kind) {
    const it = owned.get(handle);
    if (it === undefined || it.kind !== kind) throw invalid(kind, handle, `raypick's own ${kind}`);
    if (it.address === 0) throw new RaypickError("invalid_argument", `the ${kind} has been freed`);
    return it.address;
}
