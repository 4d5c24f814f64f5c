// Picking in a three.js scene, with answers in the shape of three's own intersections.
//
// It does not import three.js, and reads only what that has had since release 111.
import { rejectUnknown } from "./arguments.js";
import { cullOfSide, vertexOf } from "./three_drawing.js";
import { Mirror } from "./three_mirror.js";

/**
 * @typedef {import("./index.js").Raypick} Raypick
 * @typedef {import("./three_mirror.js").Entry} Entry
 * @typedef {any} Object3D
 * @typedef {{ x: number, y: number }} Ndc A cursor, from -1 to 1 and with y up.
 */

/**
 * @typedef {object} Intersection
 * @property {number} distance From the eye, or from an orthographic camera's plane.
 * @property {any} point A `Vector3`, in the world.
 * @property {Object3D} object
 * @property {{ a: number, b: number, c: number, normal: any, materialIndex: number } | null} face
 *     Null for lines and points. The normal is in the object's own space.
 * @property {number | null} faceIndex
 * @property {{ x: number, y: number }} [uv]
 * @property {number} [instanceId]
 * @property {number} [index] A point's vertex, or where a segment starts in the drawing order.
 */

const webGpuCoordinates = 2001;

/**
 * Gives the number of the material that draws a triangle, or -1 if no group has it.
 * @param {Entry} entry
 * @param {number} triangle
 */
function materialIndexOf({ object, shape }, triangle) {
    if (!Array.isArray(object.material)) return 0;
    const at = shape.first + 3 * triangle;
    const group = object.geometry.groups.find(
        (/** @type {any} */ { start, count }) => at >= start && at < start + count,
    );
    return group ? group.materialIndex : -1;
}

/**
 * Gives a triangle's first corner and its normal, of any length, in the object's own space.
 * @param {Entry} entry
 * @param {number} triangle
 */
function planeOf({ object, shape }, triangle) {
    const { position } = object.geometry.attributes;
    const [a, b, c] = [0, 1, 2].map((i) =>
        object.position.clone().fromArray(vertexOf(position, shape.order[3 * triangle + i])),
    );
    return { corner: a, normal: b.sub(a).cross(c.sub(a)) };
}

/** Keeps a raypick scene in step with a three.js one, and picks through a three.js camera. */
export class ThreePicker {
    #raypick;
    #mirror;
    #Vector2;

    /**
     * @param {Raypick} raypick
     * @param {Object3D} root The scene, or any part of it.
     * @param {any} camera
     * @param {{ width?: number, height?: number, autoUpdate?: boolean,
     *     Vector2?: new (x: number, y: number) => Ndc }} options The canvas's size gives pixels
     *     their meaning. With three's `Vector2`, each `uv` is one, and not a plain object.
     */
    constructor(
        raypick,
        root,
        camera,
        { width = 1920, height = 1080, autoUpdate = true, Vector2, ...rest } = {},
    ) {
        if (!root || !root.isObject3D || !camera || !camera.isCamera)
            throw new TypeError(
                "ThreePicker takes raypick, a three.js scene and a three.js camera",
            );
        rejectUnknown(rest);
        this.#raypick = raypick;
        this.#mirror = new Mirror(raypick);
        this.#Vector2 = Vector2;
        this.root = root;
        /** This, `width` and `height` are read at each query. */
        this.camera = camera;
        this.width = width;
        this.height = height;
        /** If this is false, queries do not call `update`. */
        this.autoUpdate = autoUpdate;
        this.update();
    }

    /** Follows what has moved, changed, come or gone. It visits each object, not each instance. */
    update() {
        this.#mirror.update(this.root);
    }

    /**
     * Finds what is drawn at the cursor: the first of what `Raycaster.intersectObject` would give.
     * @param {Ndc} ndc
     * @returns {Intersection | null}
     */
    pick(ndc) {
        const pixel = this.#pixelOf(ndc);
        return (
            this.#ask((view, query) =>
                this.#describe(view, pixel, this.#mirror.scene.pick(view, pixel, query)),
            )[0] || null
        );
    }

    /**
     * Finds everything under the cursor, the nearest first.
     * @param {Ndc} ndc
     */
    pickAll(ndc) {
        const pixel = this.#pixelOf(ndc);
        return this.#ask((view, query) => {
            const hits = this.#mirror.scene.pickAll(view, pixel, query);
            return this.#describe(view, Array.from(hits.t, () => pixel).flat(), hits);
        });
    }

    /**
     * Picks with a tolerance, in which points and lines win over faces.
     * @param {Ndc} ndc
     * @param {import("./types.js").NearOptions} options
     * @returns {Intersection | null}
     */
    pickNear(ndc, options = {}) {
        return (
            this.#ask((view, query) => {
                const hits = this.#mirror.scene.pickNear(view, this.#pixelOf(ndc), {
                    ...query,
                    ...options,
                });
                return this.#describe(view, hits.pixel, hits, hits.point);
            })[0] || null
        );
    }

    /**
     * Finds the nearest visible vertex or edge. `vertices` has its ends, or the vertex twice.
     * @param {Ndc} ndc
     * @param {import("./types.js").SnapOptions & import("./types.js").NearOptions} options
     * @returns {Intersection & { vertices: number[] } | null}
     */
    snap(ndc, options = {}) {
        return this.#ask((view, query) => {
            const snaps = this.#mirror.scene.snap(view, this.#pixelOf(ndc), {
                ...query,
                ...options,
            });
            const [found] = this.#describe(view, snaps.pixel, snaps, snaps.point);
            if (found === undefined) return null;
            const vertices = found.object.isPoints
                ? [Number(found.index), Number(found.index)]
                : Array.from(snaps.vertices);
            return { ...found, vertices };
        });
    }

    /**
     * Finds the objects and instances that are seen in a lasso.
     * @param {Ndc[]} corners
     * @param {import("./types.js").SelectOptions} options
     * @returns {{ object: Object3D, instanceId?: number }[]}
     */
    selectObjects(corners, options = {}) {
        const region = this.#raypick.Region.lasso(corners.flatMap((ndc) => this.#pixelOf(ndc)));
        try {
            const ids = this.#ask((view, query) =>
                this.#mirror.scene.selectObjects(view, region, { ...query, ...options }),
            );
            return Array.from(ids, (id) => this.#name(id));
        } finally {
            region.free();
        }
    }

    /** Frees all that the picker holds in raypick's memory. */
    free() {
        this.#mirror.free();
    }

    /** @param {Ndc} ndc */
    #pixelOf({ x, y }) {
        if (typeof x !== "number" || typeof y !== "number")
            throw new TypeError("a cursor needs an x and a y");
        return [
            ((x + 1) / 2) * Math.round(this.width) - 0.5,
            ((1 - y) / 2) * Math.round(this.height) - 0.5,
        ];
    }

    /** @param {number} id */
    #name(id) {
        const { entry, instance } = this.#mirror.ownerOf(id);
        const { object } = entry;
        return object.isInstancedMesh ? { object, instanceId: instance } : { object };
    }

    /**
     * Says whether a triangle's own material draws the side of it that faces the camera.
     * @param {import("./types.js").Hit} hit
     */
    #isDrawn({ object: id, triangle }) {
        const { entry, instance } = this.#mirror.ownerOf(id);
        const { object, way } = entry;
        if (way !== "mesh" || triangle < 0) return true;
        const material = Array.isArray(object.material)
            ? object.material[materialIndexOf(entry, triangle)]
            : object.material;
        if (!material || material.visible === false) return false;
        const cull = cullOfSide[material.side];
        if (cull === "none") return true;

        // The normal goes to the world by cofactors, so that no matrix needs an inverse.
        const world = object.matrixWorld.clone();
        if (object.isInstancedMesh)
            world.multiply(world.clone().fromArray(object.instanceMatrix.array, 16 * instance));
        const { corner, normal } = planeOf(entry, triangle);
        const [x, y, z] = [0, 4, 8].map((at) => corner.clone().fromArray(world.elements, at));
        const outward = y
            .clone()
            .cross(z)
            .multiplyScalar(normal.x)
            .addScaledVector(z.clone().cross(x), normal.y)
            .addScaledVector(x.clone().cross(y), normal.z);
        const { isOrthographicCamera, matrixWorld } = this.camera;
        const toEye = corner.clone().fromArray(matrixWorld.elements, isOrthographicCamera ? 8 : 12);
        if (!isOrthographicCamera) toEye.sub(corner.applyMatrix4(world));
        const isFront = outward.dot(toEye) > 0 !== world.determinant() < 0;
        return isFront === (cull === "back");
    }

    /** Makes a filter for one query. A lasso meets a triangle at many pixels, so it remembers. */
    #filter() {
        /** @type {Map<number, Map<number, boolean>>} */
        const verdicts = new Map();
        return (/** @type {number} */ _row, /** @type {import("./types.js").Hit} */ hit) => {
            const known = verdicts.get(hit.object) || new Map();
            if (known.size === 0) verdicts.set(hit.object, known);
            if (!known.has(hit.triangle)) known.set(hit.triangle, this.#isDrawn(hit));
            return known.get(hit.triangle);
        };
    }

    /**
     * Runs a query with a twin of the camera, and with options that leave out what is not drawn.
     * @template T
     * @param {(view: import("./camera.js").Camera, query: import("./types.js").Query) => T} action
     */
    #ask(action) {
        if (this.autoUpdate) this.update();
        const { camera } = this;
        camera.updateMatrixWorld();
        const forward =
            camera.coordinateSystem === webGpuCoordinates ? "zero_to_one" : "minus_one_to_one";
        const view = this.#raypick.Camera.fromMatrices({
            view: camera.matrixWorldInverse.elements,
            projection: camera.projectionMatrix.elements,
            width: Math.round(this.width),
            height: Math.round(this.height),
            depthRange: camera.reversedDepth ? "one_to_zero" : forward,
        });
        const { mask } = camera.layers;
        const { cull } = this.#mirror;
        try {
            return action(
                view,
                cull === "mixed" ? { mask, filter: this.#filter() } : { mask, cull },
            );
        } finally {
            view.free();
        }
    }

    /**
     * @param {import("./camera.js").Camera} view
     * @param {ArrayLike<number>} pixels
     * @param {import("./types.js").Hits} hits
     * @param {Float64Array} [points] Where the hits are, if the query has said.
     * @returns {Intersection[]}
     */
    #describe(view, pixels, hits, points) {
        if (hits.object.length === 0 || hits.object[0] < 0) return [];
        const surfaces = this.#mirror.scene.surfacePixels(view, pixels, hits);
        const eye = this.camera.position.clone().fromArray(this.camera.matrixWorld.elements, 12);
        return Array.from(hits.object, (id, row) => {
            const { entry } = this.#mirror.ownerOf(id);
            const { object, way, shape } = entry;
            const number = hits.triangle[row];
            const point = eye.clone().fromArray(points || surfaces.point, 3 * row);
            const distance = this.camera.isOrthographicCamera
                ? surfaces.depth[row]
                : point.distanceTo(eye);
            /** @type {Intersection} */
            const found = { distance, point, face: null, faceIndex: null, ...this.#name(id) };
            if (way === "points") found.index = shape.order[number];
            else if (way !== "mesh")
                found.index = shape.first + (way === "segments" ? 2 : 1) * number;
            if (way !== "mesh") return found;

            const [a, b, c] = shape.order.subarray(3 * number, 3 * number + 3);
            const normal = planeOf(entry, number).normal.normalize();
            found.face = { a, b, c, normal, materialIndex: materialIndexOf(entry, number) };
            found.faceIndex = Math.floor(shape.first / 3) + number;
            const { uv } = object.geometry.attributes;
            if (uv) {
                const [wa, wb, wc] = surfaces.weights.subarray(3 * row, 3 * row + 3);
                const x = wa * uv.getX(a) + wb * uv.getX(b) + wc * uv.getX(c);
                const y = wa * uv.getY(a) + wb * uv.getY(b) + wc * uv.getY(c);
                found.uv = this.#Vector2 ? new this.#Vector2(x, y) : { x, y };
            }
            return found;
        });
    }
}
