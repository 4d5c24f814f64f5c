// What three.js draws of an object, in raypick's terms.

/**
 * @typedef {import("./index.js").Raypick} Raypick
 * @typedef {any} Object3D
 */

// These are three's FrontSide, BackSide and DoubleSide.
export const cullOfSide = /** @type {const} */ (["back", "front", "none"]);

/** @type {(attribute: any) => number} */
export const versionOf = (attribute) =>
    attribute ? (attribute.isInterleavedBufferAttribute ? attribute.data : attribute).version : 0;

/** @type {(attribute: any, i: number) => number[]} */
export const vertexOf = (attribute, i) => [
    attribute.getX(i),
    attribute.getY(i),
    attribute.itemSize > 2 ? attribute.getZ(i) : 0,
];

/** @param {any} attribute */
export function positionsOf(attribute) {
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
export function wayOf(object) {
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
export function sizeOf({ isMesh, isPoints, material }) {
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
export function drawingOrder({ index, attributes, drawRange }, way) {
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
export function build(raypick, way, positions, order, size) {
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
export function transformsOf(object) {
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
