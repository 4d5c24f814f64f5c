// Keeping a raypick scene in step with a three.js one.
import {
    build,
    cullOfSide,
    drawingOrder,
    positionsOf,
    sizeOf,
    transformsOf,
    versionOf,
    wayOf,
} from "./three_drawing.js";

/**
 * @typedef {import("./index.js").Raypick} Raypick
 * @typedef {any} Object3D
 */

/**
 * @typedef {object} Shape What raypick has of one `BufferGeometry`, drawn in one way.
 * @property {any} handle
 * @property {unknown[]} topology The shape is built again if any of these changes.
 * @property {unknown[]} places It is refitted if only these do.
 * @property {number} first The place in the drawing order of the first vertex that is drawn.
 * @property {Uint32Array} order The vertices that are drawn.
 * @property {number} seen The last update that met it.
 */

/**
 * @typedef {object} Entry What raypick has of one `Object3D`.
 * @property {Object3D} object
 * @property {string} way
 * @property {Shape} shape
 * @property {any} handle That of the shape, when the objects were last given it.
 * @property {number[]} ids One object, or one for each instance.
 * @property {unknown[]} placement
 * @property {number} mask
 * @property {number} seen
 */

/** @type {(a: ArrayLike<unknown>, b: ArrayLike<unknown>) => boolean} */
function same(a, b) {
    for (let i = 0; i < a.length; ++i) if (a[i] !== b[i]) return false;
    return a.length === b.length;
}

export class Mirror {
    /** @type {Map<Object3D, Entry>} */
    #entries = new Map();
    /** @type {Map<number, { entry: Entry, instance: number }>} */
    #owners = new Map();
    /** @type {Map<string, Shape>} */
    #shapes = new Map();
    #updates = 0;
    /**
     * The side that all the meshes leave undrawn.
     * @type {"none" | "back" | "front" | "mixed"}
     */
    cull = "none";
    #raypick;

    /** @param {Raypick} raypick */
    constructor(raypick) {
        this.#raypick = raypick;
        this.scene = new raypick.Scene();
    }

    /** @param {Object3D} root */
    update(root) {
        const seen = ++this.#updates;
        const culls = new Set();
        /** @type {(object: Object3D, isShown: boolean) => void} */
        const visit = (object, isShown) => {
            const way = wayOf(object);
            // What is hidden keeps its tree, but gets none until it has been shown.
            if (way !== "" && (isShown || this.#entries.has(object)))
                this.#follow(object, way, isShown);
            if (way === "mesh" && isShown)
                culls.add(
                    Array.isArray(object.material) ? "mixed" : cullOfSide[object.material.side],
                );
            for (const child of object.children) visit(child, isShown && child.visible);
        };
        root.updateMatrixWorld();
        visit(root, root.visible);
        this.cull = culls.size > 1 ? "mixed" : [...culls][0] || "none";

        for (const entry of this.#entries.values()) if (entry.seen !== seen) this.#drop(entry);
        for (const [key, shape] of this.#shapes) {
            if (shape.seen === seen) continue;
            shape.handle.free();
            this.#shapes.delete(key);
        }
    }

    /** @param {number} id */
    ownerOf(id) {
        return /** @type {{ entry: Entry, instance: number }} */ (this.#owners.get(id));
    }

    free() {
        for (const shape of this.#shapes.values()) shape.handle.free();
        for (const map of [this.#shapes, this.#entries, this.#owners]) map.clear();
        this.scene.free();
    }

    /**
     * @param {Object3D} object
     * @param {string} way
     */
    #shapeOf(object, way) {
        const { geometry } = object;
        const key = `${geometry.id} ${way} ${sizeOf(object)}`;
        let shape = this.#shapes.get(key);
        if (shape !== undefined && shape.seen === this.#updates) return shape;
        const { index, drawRange } = geometry;
        const { position } = geometry.attributes;
        const topology = [
            index,
            versionOf(index),
            position.count,
            drawRange.start,
            drawRange.count,
        ];
        const places = [position, versionOf(position)];
        const old = shape && shape.handle;
        if (
            shape === undefined ||
            !same(shape.topology, topology) ||
            (way !== "mesh" && !same(shape.places, places))
        ) {
            const { first, order } = drawingOrder(geometry, way);
            const handle = build(this.#raypick, way, positionsOf(position), order, sizeOf(object));
            shape = { handle, topology, places, first, order, seen: 0 };
            this.#shapes.set(key, shape);
        } else if (!same(shape.places, places)) {
            shape.handle = old.deformed(positionsOf(position));
            shape.places = places;
        }
        if (old && old !== shape.handle) old.free();
        shape.seen = this.#updates;
        return shape;
    }

    /**
     * @param {Object3D} object
     * @param {string} way
     * @param {boolean} isShown
     */
    #follow(object, way, isShown) {
        const { scene } = this;
        const shape = this.#shapeOf(object, way);
        const count = object.isInstancedMesh
            ? Math.min(object.count, object.instanceMatrix.count)
            : 1;
        const { elements } = object.matrixWorld;
        const placement = object.isInstancedMesh
            ? [...elements, object.instanceMatrix, versionOf(object.instanceMatrix)]
            : elements;
        let entry = this.#entries.get(object);
        if (entry === undefined || entry.ids.length !== count || entry.way !== way) {
            const transforms = transformsOf(object);
            const { handle } = shape;
            const ids =
                way === "mesh"
                    ? Array.from(scene.addInstances(handle, transforms))
                    : [scene.add(handle, transforms)];
            if (entry !== undefined) this.#drop(entry);
            entry = {
                object,
                way,
                shape,
                handle,
                ids,
                placement: [...placement],
                mask: -1,
                seen: 0,
            };
            this.#entries.set(object, entry);
            for (const [instance, id] of ids.entries()) this.#owners.set(id, { entry, instance });
        } else if (!same(entry.placement, placement)) {
            scene.setTransform(entry.ids, transformsOf(object));
            entry.placement = [...placement];
        }
        const mask = isShown ? object.layers.mask : 0;
        if (entry.mask !== mask) for (const id of entry.ids) scene.setMask(id, mask);
        if (entry.handle !== shape.handle)
            for (const id of entry.ids) scene.setMesh(id, shape.handle);
        entry.mask = mask;
        entry.shape = shape;
        entry.handle = shape.handle;
        entry.seen = this.#updates;
    }

    /** @param {Entry} entry */
    #drop({ object, ids }) {
        for (const id of ids) {
            this.scene.remove(id);
            this.#owners.delete(id);
        }
        this.#entries.delete(object);
    }
}
