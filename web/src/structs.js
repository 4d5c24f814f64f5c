// The structs of raypick.h, as they lie in 32-bit memory.

/**
 * A field holds `width` numbers of one type. One of options may instead be a flag, a mask of layers
 * or one of `names`. One that is `internal` is not for the package's users to set.
 * @typedef {object} Field
 * @property {import("./arguments.js").NumberType} type
 * @property {number} width
 * @property {"flag" | "layers" | "internal"} [role]
 * @property {string[]} [names]
 */

/**
 * @typedef {object} Struct
 * @property {string} name
 * @property {number} size
 * @property {Map<string, Field & { offset: number }>} fields
 */

const sizes = { u8: 1, i32: 4, u32: 4, f32: 4, f64: 8 };

/**
 * @param {string} name
 * @param {Record<string, Field>} members
 * @returns {Struct}
 */
function struct(name, members) {
    const fields = new Map();
    let end = 0;
    let alignment = 1;
    for (const [key, field] of Object.entries(members)) {
        const size = sizes[field.type];
        const offset = Math.ceil(end / size) * size;
        fields.set(key, { ...field, offset });
        end = offset + size * field.width;
        alignment = Math.max(alignment, size);
    }
    return { name, size: Math.ceil(end / alignment) * alignment, fields };
}

/** @type {(type: Field["type"]) => (width?: number) => Field} */
const numbers =
    (type) =>
    (width = 1) => ({ type, width });
const [u8, i32, u32, f32, f64] = [
    numbers("u8"),
    numbers("i32"),
    numbers("u32"),
    numbers("f32"),
    numbers("f64"),
];
/** @type {(...names: string[]) => Field} */
const oneOf = (...names) => ({ ...i32(), names });
/** @type {(width?: number) => Field} */
const internal = (width) => ({ ...u32(width), role: "internal" });
/** @type {Field} */
const flag = { ...u32(), role: "flag" };
/** @type {Field} */
const layers = { ...u32(), role: "layers" };
/** @type {(name: string, members: Record<string, Field>) => Struct} */
const options = (name, members) => struct(name, { structSize: internal(), ...members });

// Ids and numbers are read with a sign, so that those of a miss are -1.
const hit = { t: f32(), u: f32(), v: f32(), triangle: i32(), object: i32() };
const nearHit = { ...hit, pixel: f32(2), distancePx: f32(), point: f64(3) };
const wrap = oneOf("repeat", "clamp", "mirror");
const image = { width: i32(), height: i32() };
const lookAt = { ...image, eye: f64(3), target: f64(3), up: f64(3) };
const planes = { nearPlane: f64(), farPlane: f64() };
const depthRange = oneOf("minus_one_to_one", "zero_to_one", "one_to_zero", "one_to_minus_one");

export const structs = {
    ray: struct("ray", { origin: f64(3), direction: f32(3), tMin: f32(), tMax: f32() }),
    hit: struct("hit", hit),
    skip: struct("skip", { object: i32(), triangle: i32() }),
    nearHit: struct("near_hit", nearHit),
    snap: struct("snap_result", { ...nearHit, vertices: i32(2), along: f64(), section: i32() }),
    surface: struct("surface_result", {
        point: f64(3),
        normal: f32(3),
        shadingNormal: f32(3),
        weights: f32(3),
        texcoord: f32(2),
        distance: f64(),
        depth: f64(),
        front: u8(),
    }),
    nearestPoint: struct("nearest_point_result", {
        point: f64(3),
        distance: f64(),
        u: f32(),
        v: f32(),
        triangle: i32(),
        object: i32(),
    }),
    imagePoint: struct("image_point", { pixel: f64(2), depth: f64(), inView: u8() }),
    selectedTriangle: struct("selected_triangle", { object: i32(), triangle: i32() }),
    aabb: struct("aabb", { min: f64(3), max: f64(3) }),

    query: options("query", {
        threads: internal(),
        mask: layers,
        cull: oneOf("none", "back", "front"),
        sectionPlanes: internal(),
        sectionPlaneCount: internal(),
        skips: internal(),
        skipCount: internal(),
        filter: internal(),
        filterData: internal(),
        boundsOnly: flag,
        fromSurface: flag,
        toSurface: flag,
        capSections: flag,
    }),
    allHitsOptions: options("all_hits_options", { maxHits: u32() }),
    pickNearOptions: options("pick_near_options", { radiusPx: f32(), targets: layers }),
    snapOptions: options("snap_options", {
        to: oneOf("vertex", "edge", "vertex_or_edge", "midpoint"),
        radiusPx: f32(),
        targets: layers,
        sectionEdges: flag,
        hasCreaseAngle: internal(),
        creaseAngle: f64(),
    }),
    selectOptions: options("select_options", { through: flag, whollyInside: flag, subpixel: flag }),
    nearestOptions: options("nearest_options", { maxDistance: f64() }),

    alphaMaskOptions: options("alpha_mask_options", { wrapU: wrap, wrapV: wrap, cutoff: f64() }),
    meshArrays: options("mesh_arrays", {
        threads: internal(),
        positions: internal(4),
        indices: internal(4),
        normals: internal(4),
        texcoords: internal(4),
        cutouts: internal(),
        cutoutCount: internal(),
        cutoutTexcoords: internal(4),
    }),
    pointsOptions: options("points_options", { threads: internal(), sizePx: f32() }),
    linesOptions: options("lines_options", { threads: internal(), widthPx: f32() }),

    perspective: options("perspective", { ...lookAt, fovY: f64(), ...planes }),
    orthographic: options("orthographic", { ...lookAt, viewHeight: f64(), ...planes }),
    panorama: options("panorama", { ...lookAt, ...planes }),
    matrices: options("matrices", {
        ...image,
        depthRange,
        yDown: flag,
        view: f64(16),
        projection: f64(16),
    }),
    viewProjection: options("view_projection", {
        ...image,
        depthRange,
        yDown: flag,
        viewProjection: f64(16),
    }),
    opencv: options("opencv", {
        ...image,
        model: oneOf("pinhole", "fisheye"),
        intrinsics: f64(9),
        extrinsics: f64(16),
        distortion: f64(8),
        ...planes,
    }),
};
