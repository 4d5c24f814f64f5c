// Picking in a three.js scene, with answers in the shape of three's own intersections.
//
// It imports nothing, and reads only what three.js has had since release 111.

/**
 * @typedef {import("./index.js").Raypick} Raypick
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

// These are three's FrontSide, BackSide and DoubleSide.
const cullOfSide = /** @type {const} */ (["back", "front", "none"]);
const webGpuCoordinates = 2001;

/** @type {(a: ArrayLike<unknown>, b: ArrayLike<unknown>) => boolean} */
function same(a, b) {
    for (let i = 0; i < a.length; ++i) if (a[i] !== b[i]) return false;
    return a.length === b.length;
}

/** @type {(attribute: any) => number} */
const versionOf = (attribute) =>
    attribute ? (attribute.isInterleavedBufferAttribute ? attribute.data : attribute).version : 0;

/** @type {(attribute: any, i: number) => number[]} */
const vertexOf = (attribute, i) => [
    attribute.getX(i),
    attribute.getY(i),
    attribute.itemSize > 2 ? attribute.getZ(i) : 0,
];

/** @param {any} attribute */
function positionsOf(attribute) {
    const { array, count, itemSize, isInterleavedBufferAttribute } = attribute;
    if (array instanceof Float32Array && itemSize === 3 && !isInterleavedBufferAttribute)
        return array.subarray(0, 3 * count);
    const positions = new Float64Array(3 * count);
    for (let i = 0; i < count; ++i) positions.set(vertexOf(attribute, i), 3 * i);
    return positions;
}

/**
 * Says how an object is drawn, or gives "" if it is not, or if only its shaders know where.
 * @param {Object3D} object
 */
function wayOf(object) {
    const { geometry, material } = object;
    if (!geometry || !material || material.visible === false) return "";
    if (object.isBatchedMesh || geometry.isInstancedBufferGeometry) return "";
    if (geometry.isGeometry)
        throw new TypeError(`"${object.name}" needs a BufferGeometry to be picked`);
    if (!geometry.attributes.position) return "";
    if (object.isMesh) return "mesh";
    if (object.isPoints) return "points";
    if (object.isLineSegments) return "segments";
    if (object.isLine) return object.isLineLoop ? "loop" : "strip";
    return "";
}

/**
 * Gives the width of a line or a point in pixels. One with a size in the world counts as 3.
 * @param {Object3D} object
 */
function sizeOf({ isMesh, isPoints, material }) {
    if (isMesh) return 0;
    const size = isPoints
        ? material.sizeAttenuation === false
            ? material.size
            : 3
        : material.linewidth;
    return size > 1 ? Math.min(size, 1024) : 1;
}

/**
 * Gives the vertices that are drawn, in their order, and the place of the first.
 * @param {any} geometry
 * @param {string} way
 */
function drawingOrder({ index, attributes, drawRange }, way) {
    const first = Math.max(drawRange.start, 0);
    const end = Math.min((index || attributes.position).count, drawRange.start + drawRange.count);
    const count = Math.max(end - first, 0);
    const order = new Uint32Array(
        count - (count % (way === "mesh" ? 3 : way === "segments" ? 2 : 1)),
    );
    for (let i = 0; i < order.length; ++i) order[i] = index ? index.getX(first + i) : first + i;
    return { first, order };
}

/**
 * @param {Raypick} raypick
 * @param {string} way
 * @param {Float32Array | Float64Array} positions
 * @param {Uint32Array} order
 * @param {number} size
 */
function build(raypick, way, positions, order, size) {
    if (way === "mesh") return new raypick.Mesh(positions, order);
    if (way === "segments") return new raypick.Lines(positions, order, { widthPx: size });
    if (way === "points") {
        const drawn = new Float64Array(3 * order.length).map(
            (_, i) => positions[3 * order[Math.floor(i / 3)] + (i % 3)],
        );
        return new raypick.Points(drawn, { sizePx: size });
    }
    const count = way === "loop" ? order.length : Math.max(order.length - 1, 0);
    const segments = new Uint32Array(2 * count).map((_, i) => order[((i + 1) >> 1) % order.length]);
    return new raypick.Lines(positions, segments, { widthPx: size });
}

/**
 * Gives each instance's world transform, or the object's own.
 * @param {Object3D} object
 */
function transformsOf(object) {
    if (!object.isInstancedMesh) return object.matrixWorld.elements;
    const count = Math.min(object.count, object.instanceMatrix.count);
    const transforms = new Float64Array(16 * count);
    const matrix = object.matrixWorld.clone();
    for (let i = 0; i < count; ++i) {
        matrix.fromArray(object.instanceMatrix.array, 16 * i);
        // An instance that was never set is all zeros, which is not affine, and is not drawn.
        if (matrix.elements.every((/** @type {number} */ x) => x === 0)) matrix.makeScale(0, 0, 0);
        matrix.premultiply(object.matrixWorld).toArray(transforms, 16 * i);
    }
    return transforms;
}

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
    /** @type {Map<Object3D, Entry>} */
    #entries = new Map();
    /** @type {Map<number, { entry: Entry, instance: number }>} */
    #owners = new Map();
    /** @type {Map<string, Shape>} */
    #shapes = new Map();
    #updates = 0;
    /** @type {"none" | "back" | "front" | "mixed"} */
    #cull = "none";
    #raypick;
    #scene;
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
        { width = 1920, height = 1080, autoUpdate = true, Vector2 } = {},
    ) {
        if (!root || !root.isObject3D || !camera || !camera.isCamera)
            throw new TypeError(
                "ThreePicker takes raypick, a three.js scene and a three.js camera",
            );
        this.#raypick = raypick;
        this.#scene = new raypick.Scene();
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
        this.root.updateMatrixWorld();
        visit(this.root, this.root.visible);
        this.#cull = culls.size > 1 ? "mixed" : [...culls][0] || "none";

        for (const entry of this.#entries.values()) if (entry.seen !== seen) this.#drop(entry);
        for (const [key, shape] of this.#shapes) {
            if (shape.seen === seen) continue;
            shape.handle.free();
            this.#shapes.delete(key);
        }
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
                this.#describe(view, pixel, this.#scene.pick(view, pixel, query)),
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
            const hits = this.#scene.pickAll(view, pixel, query);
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
                const hits = this.#scene.pickNear(view, this.#pixelOf(ndc), {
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
            const snaps = this.#scene.snap(view, this.#pixelOf(ndc), { ...query, ...options });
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
                this.#scene.selectObjects(view, region, { ...query, ...options }),
            );
            return Array.from(ids, (id) => this.#name(id));
        } finally {
            region.free();
        }
    }

    /** Frees all that the picker holds in raypick's memory. */
    free() {
        for (const shape of this.#shapes.values()) shape.handle.free();
        for (const map of [this.#shapes, this.#entries, this.#owners]) map.clear();
        this.#scene.free();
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
        const scene = this.#scene;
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
            this.#scene.remove(id);
            this.#owners.delete(id);
        }
        this.#entries.delete(object);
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
    #ownerOf(id) {
        return /** @type {{ entry: Entry, instance: number }} */ (this.#owners.get(id));
    }

    /** @param {number} id */
    #name(id) {
        const { entry, instance } = this.#ownerOf(id);
        const { object } = entry;
        return object.isInstancedMesh ? { object, instanceId: instance } : { object };
    }

    /**
     * Says whether a triangle's own material draws the side of it that faces the camera.
     * @param {import("./types.js").Hit} hit
     */
    #isDrawn({ object: id, triangle }) {
        const { entry, instance } = this.#ownerOf(id);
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
        const cull = this.#cull;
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
        const surfaces = this.#scene.surfacePixels(view, pixels, hits);
        const eye = this.camera.position.clone().fromArray(this.camera.matrixWorld.elements, 12);
        return Array.from(hits.object, (id, row) => {
            const { entry } = this.#ownerOf(id);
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
