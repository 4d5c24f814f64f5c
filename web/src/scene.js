// Editing a scene, and reading it back.
import { copyIn, exactly, flag, layers, number, rowsIn } from "./arguments.js";
import { answers } from "./columns.js";
import { Lines, Points } from "./geometry.js";
import { addressOf, own, wrap } from "./handles.js";
import { SceneQueries } from "./queries.js";
import { allocate, ask, call, heap, scoped } from "./runtime.js";
import { structs } from "./structs.js";

/**
 * @typedef {import("./geometry.js").Mesh} Mesh
 * @typedef {import("./types.js").Aabb} Aabb
 * @typedef {import("./types.js").Numbers} Numbers
 */

/** @type {(geometry: unknown) => "points" | "lines" | "mesh"} */
const kindOf = (geometry) =>
    geometry instanceof Points ? "points" : geometry instanceof Lines ? "lines" : "mesh";

/** @type {(transform: Numbers) => number} */
const transformIn = (transform) => copyIn(exactly(transform, "f64", 16, "transform"), "f64");

/** @type {(scene: Scene, object: number) => number[]} */
const sceneAnd = (scene, object) => [addressOf(scene, "scene"), number(object, "u32", "object")];

/**
 * A set of objects, each a mesh, points or lines with a transform: 16 numbers, by columns. A query
 * first commits any edits, at a cost in proportion to what changed.
 */
export class Scene extends SceneQueries {
    constructor() {
        super();
        own(this, "scene", ask("u32", "raypick_scene_create"));
    }

    /**
     * Makes a snapshot, in constant time.
     * @returns {Scene}
     */
    copy() {
        return wrap(Scene, "scene", ask("u32", "raypick_scene_copy", addressOf(this, "scene")));
    }

    /**
     * Adds a visible object on all layers, and gives its id: 0, 1, 2 and so on, never reused.
     * @param {Mesh | Points | Lines} geometry
     * @param {Numbers} [transform]
     */
    add(geometry, transform) {
        return scoped(() => {
            const kind = kindOf(geometry);
            const name = kind === "mesh" ? "raypick_scene_add" : `raypick_scene_add_${kind}`;
            const matrix = transform === undefined ? 0 : transformIn(transform);
            return ask("u32", name, addressOf(this, "scene"), addressOf(geometry, kind), matrix);
        });
    }

    /**
     * Adds one object for each transform, and gives their ids.
     * @param {Mesh} mesh
     * @param {Numbers} transforms
     */
    addInstances(mesh, transforms) {
        return scoped(() => {
            const [matrices, count] = rowsIn(transforms, "f64", 16, "transforms");
            const handles = [addressOf(this, "scene"), addressOf(mesh, "mesh")];
            const first = ask("u32", "raypick_scene_add_instances", ...handles, matrices, count);
            return new Int32Array(count).map((_, i) => first + i);
        });
    }

    /** @param {number} object */
    remove(object) {
        scoped(() => call("raypick_scene_remove", ...sceneAnd(this, object)));
    }

    /**
     * Moves one object, or many in one edit.
     * @param {number | Numbers} objects
     * @param {Numbers} transforms 16 numbers for each.
     */
    setTransform(objects, transforms) {
        scoped(() => {
            const [ids, count] = rowsIn(
                typeof objects === "number" ? [objects] : objects,
                "u32",
                1,
                "objects",
            );
            const matrices = copyIn(exactly(transforms, "f64", 16 * count, "transforms"), "f64");
            call("raypick_scene_set_transforms", addressOf(this, "scene"), ids, count, matrices);
        });
    }

    /**
     * @param {number} object
     * @param {boolean} visible
     */
    setVisible(object, visible) {
        scoped(() =>
            call("raypick_scene_set_visible", ...sceneAnd(this, object), flag(visible, "visible")),
        );
    }

    /**
     * @param {number} object
     * @param {number} mask The layers that it is on, as 32 bits.
     */
    setMask(object, mask) {
        scoped(() =>
            call("raypick_scene_set_mask", ...sceneAnd(this, object), layers(mask, "mask")),
        );
    }

    /**
     * Gives an object other geometry of the same kind.
     * @param {number} object
     * @param {Mesh | Points | Lines} geometry
     */
    setMesh(object, geometry) {
        const kind = kindOf(geometry);
        scoped(() =>
            call(`raypick_scene_set_${kind}`, ...sceneAnd(this, object), addressOf(geometry, kind)),
        );
    }

    /** Does now what the next query would do first. */
    commit() {
        scoped(() => call("raypick_scene_commit", addressOf(this, "scene")));
    }

    /** The number of objects, hidden ones included. */
    get objectCount() {
        return ask("u32", "raypick_scene_object_count", addressOf(this, "scene"));
    }

    /** Every id, of removed objects too, is below this. */
    get idCount() {
        return ask("u32", "raypick_scene_id_count", addressOf(this, "scene"));
    }

    /** @param {number} object The -1 of a miss is in no scene. */
    contains(object) {
        return (
            object !== -1 && ask("u8", "raypick_scene_contains", ...sceneAnd(this, object)) !== 0
        );
    }

    /** @param {number} object */
    kind(object) {
        const kinds = /** @type {const} */ (["triangles", "lines", "points"]);
        return kinds[ask("u32", "raypick_scene_kind", ...sceneAnd(this, object))];
    }

    /** @param {number} object */
    transform(object) {
        return scoped(() => {
            const out = allocate(128);
            call("raypick_scene_transform", ...sceneAnd(this, object), out);
            return heap.f64.slice(out / 8, out / 8 + 16);
        });
    }

    /** @param {number} object */
    isVisible(object) {
        return ask("u8", "raypick_scene_is_visible", ...sceneAnd(this, object)) !== 0;
    }

    /** @param {number} object */
    mask(object) {
        return ask("u32", "raypick_scene_mask", ...sceneAnd(this, object));
    }

    /**
     * @param {number} object
     * @returns {Aabb}
     */
    worldBounds(object) {
        return scoped(() =>
            answers(structs.aabb, 1, (out) =>
                call("raypick_scene_world_bounds", ...sceneAnd(this, object), out),
            ),
        );
    }

    /**
     * The box around the visible objects. It visits every object.
     * @returns {Aabb}
     */
    get bounds() {
        return scoped(() =>
            answers(structs.aabb, 1, (out) =>
                call("raypick_scene_bounds", addressOf(this, "scene"), out),
            ),
        );
    }
}
