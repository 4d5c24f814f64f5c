// Meshes, their cut-outs, points and lines. Each copies its arrays, and never changes.
import {
    checkOptions,
    copyIn,
    exactly,
    number,
    rejectUnknown,
    rowsIn,
    typedArrayName,
} from "./arguments.js";
import { invalid } from "./errors.js";
import { Handle, addressOf, own, wrap } from "./handles.js";
import { optionsIn } from "./options.js";
import { ask, scoped } from "./runtime.js";
import { structs } from "./structs.js";

/** @typedef {import("./types.js").Numbers} Numbers */

const formats = { f32: 1, f64: 2, u32: 4 };

/**
 * Gives the fields of a `raypick_array`.
 * @param {Numbers} values
 * @param {keyof typeof formats} type
 * @param {number} width
 * @param {string} name
 */
const arrayIn = (values, type, width, name) => [
    ...rowsIn(values, type, width, name),
    0,
    formats[type],
];

/** @type {(values: Numbers, name: string) => number[]} */
const positionsIn = (values, name) =>
    arrayIn(values, typedArrayName(values) === "Float32Array" ? "f32" : "f64", 3, name);

/** @type {(values: Numbers | undefined, width: number, name: string) => number[]} */
const attributeIn = (values, width, name) =>
    values === undefined ? [0, 0, 0, 0] : arrayIn(values, "f32", width, name);

/** @typedef {"repeat" | "clamp" | "mirror"} Wrap */

/** An image whose texels are each opaque or clear. Texture coordinates start at its top left. */
export class AlphaMask extends Handle {
    /**
     * @param {Numbers} alpha One byte for each texel, in rows from the top.
     * @param {number} width
     * @param {number} height
     * @param {{ cutoff?: number, wrapU?: Wrap, wrapV?: Wrap }} options A texel is clear if its
     *     alpha, over 255, is below the cutoff. By default that is 0.5, and the image repeats.
     */
    constructor(alpha, width, height, options = {}) {
        super();
        scoped(() => {
            const count = number(width, "i32", "width") * number(height, "i32", "height");
            const texels = copyIn(exactly(alpha, "u8", count, "alpha"), "u8");
            const how = optionsIn(structs.alphaMaskOptions, options);
            own(
                this,
                "alpha_mask",
                ask("u32", "raypick_alpha_mask_create", texels, width, height, how),
            );
        });
    }
}

/**
 * @typedef {object} Cutout Rays and picks pass where the mask is clear, on a run of triangles.
 * @property {AlphaMask} mask
 * @property {number} [firstTriangle] The default is 0.
 * @property {number} [triangleCount] By default the run ends with the mesh.
 */

/** @param {Cutout} cutout */
function wordsOf(cutout) {
    const { mask, firstTriangle = 0, triangleCount = 0xffffffff, ...rest } = checkOptions(cutout);
    rejectUnknown(rest);
    return [
        addressOf(mask, "alpha_mask"),
        number(firstTriangle, "u32", "firstTriangle"),
        number(triangleCount, "u32", "triangleCount"),
    ];
}

/**
 * @typedef {object} MeshOptions
 * @property {Numbers} [normals] Three numbers for each vertex.
 * @property {Numbers} [texcoords] Two numbers for each vertex.
 * @property {Cutout[]} [cutouts] Runs that are in order, and do not overlap.
 * @property {Numbers} [cutoutTexcoords] Those of the cut-outs, if they are not `texcoords`.
 */

/** Triangles and their tree, shared by any number of objects and scenes. */
export class Mesh extends Handle {
    /**
     * @param {Numbers} positions Three numbers for each vertex. Doubles keep their detail.
     * @param {Numbers | null} [indices] Three for each triangle. With none, every three vertices
     *     are a triangle.
     * @param {MeshOptions} [options]
     */
    constructor(positions, indices = null, options = {}) {
        super();
        const {
            normals,
            texcoords,
            cutouts: given,
            cutoutTexcoords,
            ...rest
        } = checkOptions(options);
        const cutouts = given === undefined ? [] : given;
        if (!Array.isArray(cutouts)) throw invalid("cutouts", cutouts, "an array");
        scoped(() => {
            const arrays = optionsIn(structs.meshArrays, rest, {
                positions: positionsIn(positions, "positions"),
                indices: indices === null ? undefined : arrayIn(indices, "u32", 1, "indices"),
                normals: attributeIn(normals, 3, "normals"),
                texcoords: attributeIn(texcoords, 2, "texcoords"),
                cutouts: copyIn(Array.from(cutouts, wordsOf).flat(), "u32"),
                cutoutCount: cutouts.length,
                cutoutTexcoords: attributeIn(cutoutTexcoords, 2, "cutoutTexcoords"),
            });
            own(this, "mesh", ask("u32", "raypick_mesh_create_from_arrays", arrays));
        });
    }

    /**
     * Makes a mesh of the same triangles at new positions, far more quickly than a build.
     * @param {Numbers} positions
     * @param {Numbers} [normals] By default the old ones are kept.
     * @returns {Mesh}
     */
    deformed(positions, normals) {
        return scoped(() => {
            const moved = copyIn(positionsIn(positions, "positions"), "u32");
            const turned = copyIn(attributeIn(normals, 3, "normals"), "u32");
            return wrap(
                Mesh,
                "mesh",
                ask("u32", "raypick_mesh_deformed", addressOf(this, "mesh"), moved, turned, 0),
            );
        });
    }

    get vertexCount() {
        return ask("u32", "raypick_mesh_vertex_count", addressOf(this, "mesh"));
    }

    get triangleCount() {
        return ask("u32", "raypick_mesh_triangle_count", addressOf(this, "mesh"));
    }

    /** True if there are no open edges, going by position. */
    get isClosed() {
        return ask("u8", "raypick_mesh_is_closed", addressOf(this, "mesh")) !== 0;
    }
}

/** Points, drawn as discs. Picks, snaps, selection and `nearestPoint` see them, and rays do not. */
export class Points extends Handle {
    /**
     * @param {Numbers} positions Three numbers for each point.
     * @param {{ sizePx?: number }} options The diameter of each disc is 3 pixels by default.
     */
    constructor(positions, options = {}) {
        super();
        scoped(() => {
            const array = copyIn(positionsIn(positions, "positions"), "u32");
            const how = optionsIn(structs.pointsOptions, options);
            own(this, "points", ask("u32", "raypick_points_create", array, how));
        });
    }

    /**
     * Makes the same points at another size, in constant time.
     * @param {number} sizePx
     * @returns {Points}
     */
    withSize(sizePx) {
        const size = number(sizePx, "f32", "sizePx");
        return wrap(
            Points,
            "points",
            ask("u32", "raypick_points_with_size", addressOf(this, "points"), size),
        );
    }
}

/** Segments, drawn as strokes. The queries that see points see these too. */
export class Lines extends Handle {
    /**
     * @param {Numbers} vertices Three numbers for each vertex.
     * @param {Numbers} segments Two vertex numbers for each segment.
     * @param {{ widthPx?: number }} options The width of each stroke is 1 pixel by default.
     */
    constructor(vertices, segments, options = {}) {
        super();
        scoped(() => {
            const array = copyIn(positionsIn(vertices, "vertices"), "u32");
            const ends = rowsIn(segments, "u32", 2, "segments");
            const how = optionsIn(structs.linesOptions, options);
            own(this, "lines", ask("u32", "raypick_lines_create", array, ...ends, how));
        });
    }

    /**
     * Makes the same lines at another width, in constant time.
     * @param {number} widthPx
     * @returns {Lines}
     */
    withWidth(widthPx) {
        const width = number(widthPx, "f32", "widthPx");
        return wrap(
            Lines,
            "lines",
            ask("u32", "raypick_lines_with_width", addressOf(this, "lines"), width),
        );
    }
}
