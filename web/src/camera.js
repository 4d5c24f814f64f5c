// Cameras, and regions of their images.
import { checkOptions, copyIn, countRows, exactly, rowsIn } from "./arguments.js";
import { answers, recordsIn } from "./columns.js";
import { RaypickError } from "./errors.js";
import { Handle, addressOf, own, wrap } from "./handles.js";
import { optionsIn } from "./options.js";
import { allocate, ask, call, heap, scoped } from "./runtime.js";
import { structs } from "./structs.js";

/**
 * @typedef {import("./types.js").Numbers} Numbers
 * @typedef {{ width?: number, height?: number }} Size In pixels: 1920 by 1080 by default.
 * @typedef {{ nearPlane?: number, farPlane?: number }} Planes By default, 0 and infinity.
 * @typedef {Size & Planes & { eye?: Numbers, target?: Numbers, up?: Numbers }} LookAt
 */

/**
 * @typedef {object} Convention
 * @property {"minus_one_to_one" | "zero_to_one" | "one_to_zero" | "one_to_minus_one"} [depthRange]
 *     The NDC depth of the near plane, then of the far one. WebGL's is the default.
 * @property {boolean} [yDown] NDC y is -1 at the top of the image.
 */

/**
 * @param {string} name
 * @param {import("./structs.js").Struct} struct
 * @param {Record<string, any>} description
 * @param {string[]} needed
 */
const create = (name, struct, description, needed = []) =>
    scoped(() => {
        const fields = optionsIn(struct, description);
        for (const key of needed.filter((each) => description[each] === undefined))
            throw new RaypickError("invalid_argument", `the camera needs its ${key}`);
        return ask("u32", `raypick_camera_create_${name}`, fields);
    });

/**
 * Takes the lists that OpenCV gives, as Python and camera files do. A shorter one is refused, since
 * its k3 would pass for p1.
 * @param {Numbers} distortion
 * @param {string} [model]
 */
function eightCoefficients(distortion, model) {
    const count = countRows(distortion, "f64", 1, "distortion");
    const [counts, terms] =
        model === "fisheye"
            ? [[4], "a fisheye's distortion is k1, k2, k3, k4"]
            : [[4, 5, 8, 12, 14], "distortion is k1, k2, p1, p2[, k3[, k4, k5, k6]]"];
    if (!counts.includes(count))
        throw new RaypickError("size_mismatch", `${terms}, not ${count} numbers`);
    const all = [...Array.from(distortion), 0, 0, 0, 0];
    if (all.slice(8).every((term) => term === 0)) return all.slice(0, 8);
    throw new RaypickError(
        "unsupported",
        "distortion has thin prism or tilt terms, which raypick lacks",
    );
}

/**
 * Turns pixels into rays. Pixel (0, 0) is the centre of the top-left pixel, and y grows down.
 * Matrices go by columns, as in WebGL, and angles are in radians.
 */
export class Camera extends Handle {
    /**
     * Makes a perspective camera. By default it is at the origin, and looks down -z with +y up.
     * @param {LookAt & { fovY?: number }} description
     */
    constructor(description = {}) {
        super();
        own(this, "camera", create("perspective", structs.perspective, description));
    }

    /**
     * @param {LookAt & { viewHeight?: number }} description
     * @returns {Camera}
     */
    static orthographic(description = {}) {
        return wrap(Camera, "camera", create("orthographic", structs.orthographic, description));
    }

    /**
     * @param {LookAt} description An equirectangular image, 2048 by 1024 by default.
     * @returns {Camera}
     */
    static panorama(description = {}) {
        return wrap(Camera, "camera", create("panorama", structs.panorama, description));
    }

    /**
     * Makes the camera that a renderer draws with: `clip = projection * view * point`.
     * @param {Required<Size> & Convention & { view: Numbers, projection: Numbers }} description
     * @returns {Camera}
     */
    static fromMatrices(description) {
        const needed = ["view", "projection", "width", "height"];
        return wrap(
            Camera,
            "camera",
            create("from_matrices", structs.matrices, description, needed),
        );
    }

    /**
     * @param {Required<Size> & Convention & { viewProjection: Numbers }} description
     * @returns {Camera}
     */
    static fromViewProjection(description) {
        const needed = ["viewProjection", "width", "height"];
        const address = create("from_view_projection", structs.viewProjection, description, needed);
        return wrap(Camera, "camera", address);
    }

    /**
     * Makes OpenCV's camera. Its matrices go by columns too, and `distortion` is
     * k1, k2, p1, p2[, k3[, k4, k5, k6]] or, for a fisheye, k1 to k4.
     * @param {Required<Size> & Planes & { intrinsics: Numbers, extrinsics: Numbers,
     *     distortion?: Numbers, model?: "pinhole" | "fisheye" }} description
     * @returns {Camera}
     */
    static fromOpencv(description) {
        const { distortion = [0, 0, 0, 0], model } = checkOptions(description);
        const padded = { ...description, distortion: eightCoefficients(distortion, model) };
        const needed = ["intrinsics", "extrinsics", "width", "height"];
        return wrap(Camera, "camera", create("from_opencv", structs.opencv, padded, needed));
    }

    get width() {
        return sizeOf(this)[0];
    }

    get height() {
        return sizeOf(this)[1];
    }

    /**
     * Gives the rays that `pick` casts, with unit directions.
     * @param {Numbers} pixels
     * @returns {{ origin: Float64Array, direction: Float32Array, tMin: Float32Array,
     *     tMax: Float32Array }}
     */
    ray(pixels) {
        return scoped(() => {
            const [input, count] = rowsIn(pixels, "f32", 2, "pixels");
            return answers(structs.ray, count, (out) =>
                call("raypick_camera_ray", addressOf(this, "camera"), input, count, out),
            );
        });
    }

    /**
     * Finds where world points fall in the image.
     * @param {Numbers} points
     * @returns {{ pixel: Float64Array, depth: Float64Array, inView: Uint8Array }}
     */
    project(points) {
        return scoped(() => {
            const [input, count] = rowsIn(points, "f64", 3, "points");
            return answers(structs.imagePoint, count, (out) =>
                call("raypick_camera_project", addressOf(this, "camera"), input, count, out),
            );
        });
    }

    /**
     * Undoes `project`.
     * @param {Numbers} pixels
     * @param {Numbers} depths
     */
    unproject(pixels, depths) {
        return scoped(() => {
            const columns = { pixel: pixels, depth: depths, inView: [1] };
            const [input, count] = recordsIn(structs.imagePoint, columns, "the image points");
            const out = allocate(24 * count);
            call("raypick_camera_unproject", addressOf(this, "camera"), input, count, out);
            return heap.f64.slice(out / 8, out / 8 + 3 * count);
        });
    }
}

/** @type {(camera: Camera) => number[]} */
const sizeOf = (camera) =>
    scoped(() => {
        const out = allocate(8);
        call("raypick_camera_size", addressOf(camera, "camera"), out, out + 4);
        return [heap.i32[out / 4], heap.i32[out / 4 + 1]];
    });

/** A part of the screen, for selection. `rectangle` and `lasso` make one. */
export class Region extends Handle {
    /**
     * Takes the whole pixels from one corner to the other, both included.
     * @param {Numbers} corner
     * @param {Numbers} opposite
     * @returns {Region}
     */
    static rectangle(corner, opposite) {
        return scoped(() => {
            const first = copyIn(exactly(corner, "f32", 2, "corner"), "f32");
            const second = copyIn(exactly(opposite, "f32", 2, "opposite"), "f32");
            return wrap(
                Region,
                "region",
                ask("u32", "raypick_region_create_rectangle", first, second),
            );
        });
    }

    /**
     * Takes the closed polygon through some pixels, by the even-odd rule.
     * @param {Numbers} corners
     * @returns {Region}
     */
    static lasso(corners) {
        return scoped(() => {
            const outline = rowsIn(corners, "f32", 2, "corners");
            return wrap(Region, "region", ask("u32", "raypick_region_create_lasso", ...outline));
        });
    }
}
