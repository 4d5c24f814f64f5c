// What can be asked of a scene.
import { checkOptions, copyIn, rowsIn } from "./arguments.js";
import { answers, raysIn, recordsIn, recordsOut } from "./columns.js";
import { RaypickError } from "./errors.js";
import { Handle, addressOf } from "./handles.js";
import { optionsAndQueryIn, queryIn } from "./options.js";
import { allocate, call, callPlain, heap, scoped } from "./runtime.js";
import { structs } from "./structs.js";

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {import("./camera.js").Region} Region
 * @typedef {import("./structs.js").Struct} Struct
 * @typedef {import("./types.js").AllHitsOptions} AllHitsOptions
 * @typedef {import("./types.js").Hits} Hits
 * @typedef {import("./types.js").Interval} Interval
 * @typedef {import("./types.js").Into} Into
 * @typedef {import("./types.js").NearOptions} NearOptions
 * @typedef {import("./types.js").Numbers} Numbers
 * @typedef {import("./types.js").Offsets} Offsets
 * @typedef {import("./types.js").Query} Query
 * @typedef {import("./types.js").SelectOptions} SelectOptions
 * @typedef {import("./types.js").Surfaces} Surfaces
 */

/**
 * Runs a query, after committing any edits.
 * @template T
 * @param {SceneQueries} scene
 * @param {(address: number) => T} action
 */
const querying = (scene, action) =>
    scoped(() => {
        const address = addressOf(scene, "scene");
        call("raypick_scene_commit", address);
        return action(address);
    });

/**
 * Has `find` make lists, copies them out with `read`, and destroys them.
 * @template T
 * @param {"hit" | "object" | "triangle"} kind
 * @param {(place: number) => void} find
 * @param {(items: number, count: number, offsets: Uint32Array) => T} read
 */
function lists(kind, find, read) {
    const place = allocate(4);
    find(place);
    const address = heap.u32[place / 4];
    try {
        const [rowCount, offsets, items] = heap.u32.subarray(address / 4, address / 4 + 3);
        const starts = heap.u32.slice(offsets / 4, offsets / 4 + rowCount + 1);
        return read(items, starts[rowCount], starts);
    } finally {
        callPlain(`raypick_${kind}_lists_destroy`, address);
    }
}

/** @type {(find: (place: number) => void) => Hits & Offsets} */
const hitLists = (find) =>
    lists("hit", find, (items, count, offsets) => ({
        ...recordsOut(structs.hit, items, count),
        offsets,
    }));

/** @type {(options: AllHitsOptions) => number[]} */
const allHitsOptionsIn = (options) =>
    optionsAndQueryIn(
        structs.allHitsOptions,
        checkOptions(options).maxHits === Infinity ? { ...options, maxHits: undefined } : options,
    );

/**
 * @param {Hits} hits
 * @param {number} expected
 */
function hitsIn(hits, expected) {
    const [address, count] = recordsIn(structs.hit, hits, "hits");
    if (count === expected) return address;
    throw new RaypickError(
        "size_mismatch",
        `${count} hits for ${expected} rows: there must be one for each`,
    );
}

/**
 * Runs a query that gives one struct for each pixel.
 * @param {SceneQueries} scene
 * @param {string} name
 * @param {Struct} struct
 * @param {Camera} camera
 * @param {Numbers} pixels
 * @param {() => number[]} optionsIn
 * @param {Hits} [into]
 */
const picking = (scene, name, struct, camera, pixels, optionsIn, into) =>
    querying(scene, (address) => {
        const [input, count] = rowsIn(pixels, "f32", 2, "pixels");
        const how = optionsIn();
        const view = addressOf(camera, "camera");
        return answers(
            struct,
            count,
            (out) => call(name, address, view, input, count, out, ...how),
            into,
        );
    });

/**
 * @template T
 * @param {SceneQueries} scene
 * @param {"object" | "triangle"} kind
 * @param {Camera} camera
 * @param {Region} region
 * @param {SelectOptions & Query} options
 * @param {(items: number, count: number) => T} read
 */
const selecting = (scene, kind, camera, region, options, read) =>
    querying(scene, (address) => {
        const how = optionsAndQueryIn(structs.selectOptions, options);
        const regions = copyIn([addressOf(region, "region")], "u32");
        const view = addressOf(camera, "camera");
        return lists(
            kind,
            (out) => call(`raypick_select_${kind}s`, address, view, regions, 1, out, ...how),
            read,
        );
    });

/**
 * The queries of `Scene`. Origins, directions and points are three numbers each, and pixels two.
 * One origin, or one direction, may serve all the rays.
 */
export class SceneQueries extends Handle {
    /**
     * Finds the nearest hit of each ray. Hit or miss is what exact arithmetic says.
     * @param {Numbers} origins
     * @param {Numbers} directions
     * @param {Interval & Into & Query} options
     * @returns {Hits}
     */
    raycast(origins, directions, options = {}) {
        const { tMin, tMax, into, ...query } = checkOptions(options);
        return querying(this, (scene) => {
            const [rays, count] = raysIn(origins, directions, tMin, tMax);
            const how = queryIn(query);
            return answers(
                structs.hit,
                count,
                (out) => call("raypick_raycast", scene, rays, count, out, how),
                into,
            );
        });
    }

    /**
     * Gives 1 for each ray that hits, and 0 for the others.
     * @param {Numbers} origins
     * @param {Numbers} directions
     * @param {Interval & Query} options
     */
    occluded(origins, directions, options = {}) {
        const { tMin, tMax, ...query } = checkOptions(options);
        return querying(this, (scene) => {
            const [rays, count] = raysIn(origins, directions, tMin, tMax);
            const out = allocate(count);
            call("raypick_occluded", scene, rays, count, out, queryIn(query));
            return heap.u8.slice(out, out + count);
        });
    }

    /**
     * Finds every hit of each ray, the nearest first.
     * @param {Numbers} origins
     * @param {Numbers} directions
     * @param {Interval & AllHitsOptions & Query} options
     */
    raycastAll(origins, directions, options = {}) {
        const { tMin, tMax, ...rest } = checkOptions(options);
        return querying(this, (scene) => {
            const rays = raysIn(origins, directions, tMin, tMax);
            const how = allHitsOptionsIn(rest);
            return hitLists((out) => call("raypick_raycast_all", scene, ...rays, out, ...how));
        });
    }

    /**
     * Finds what is drawn at each pixel: a face, a line or a point.
     * @param {Camera} camera
     * @param {Numbers} pixels
     * @param {Into & Query} options
     * @returns {Hits}
     */
    pick(camera, pixels, options = {}) {
        const { into, ...query } = checkOptions(options);
        return picking(
            this,
            "raypick_pick",
            structs.hit,
            camera,
            pixels,
            () => [queryIn(query)],
            into,
        );
    }

    /**
     * Picks every pixel, in rows from the top.
     * @param {Camera} camera
     * @param {Into & Query} options
     * @returns {Hits}
     */
    pickImage(camera, options = {}) {
        const { into, ...query } = checkOptions(options);
        return querying(this, (scene) => {
            const view = addressOf(camera, "camera");
            const count = camera.width * camera.height;
            const how = queryIn(query);
            return answers(
                structs.hit,
                count,
                (out) => call("raypick_pick_image", scene, view, count, out, how),
                into,
            );
        });
    }

    /**
     * Finds everything under each pixel, the nearest first.
     * @param {Camera} camera
     * @param {Numbers} pixels
     * @param {AllHitsOptions & Query} options
     */
    pickAll(camera, pixels, options = {}) {
        return querying(this, (scene) => {
            const input = rowsIn(pixels, "f32", 2, "pixels");
            const how = allHitsOptionsIn(options);
            const view = addressOf(camera, "camera");
            return hitLists((out) => call("raypick_pick_all", scene, view, ...input, out, ...how));
        });
    }

    /**
     * Finds the hit under each cursor or, if there is none, the nearest visible thing on screen. A
     * point wins over a line, and that over a face, anywhere within the radius.
     * @param {Camera} camera
     * @param {Numbers} pixels
     * @param {NearOptions & Query} options
     * @returns {import("./types.js").NearHits}
     */
    pickNear(camera, pixels, options = {}) {
        const how = () => optionsAndQueryIn(structs.pickNearOptions, options);
        return picking(this, "raypick_pick_near", structs.nearHit, camera, pixels, how);
    }

    /**
     * Finds the visible vertex or edge nearest to each cursor on screen.
     * @param {Camera} camera
     * @param {Numbers} pixels
     * @param {import("./types.js").SnapOptions & NearOptions & Query} options
     * @returns {import("./types.js").Snaps}
     */
    snap(camera, pixels, options = {}) {
        const hasCreaseAngle = Number(checkOptions(options).creaseAngle !== undefined);
        const how = () => optionsAndQueryIn(structs.snapOptions, options, { hasCreaseAngle });
        return picking(this, "raypick_snap", structs.snap, camera, pixels, how);
    }

    /**
     * Finds the objects in a region, in order of id.
     * @param {Camera} camera
     * @param {Region} region
     * @param {SelectOptions & Query} options
     */
    selectObjects(camera, region, options = {}) {
        return selecting(this, "object", camera, region, options, (items, count) =>
            heap.i32.slice(items / 4, items / 4 + count),
        );
    }

    /**
     * Finds the triangles, segments and points in a region, in order.
     * @param {Camera} camera
     * @param {Region} region
     * @param {SelectOptions & Query} options
     * @returns {{ object: Int32Array, triangle: Int32Array }}
     */
    selectTriangles(camera, region, options = {}) {
        return selecting(this, "triangle", camera, region, options, (items, count) =>
            recordsOut(structs.selectedTriangle, items, count),
        );
    }

    /**
     * Finds the nearest point of the scene to each point.
     * @param {Numbers} points
     * @param {{ maxDistance?: number } & Query} options
     * @returns {import("./types.js").NearestPoints}
     */
    nearestPoint(points, options = {}) {
        return querying(this, (scene) => {
            const [input, count] = rowsIn(points, "f64", 3, "points");
            const how = optionsAndQueryIn(structs.nearestOptions, options);
            return answers(structs.nearestPoint, count, (out) =>
                call("raypick_nearest_point", scene, input, count, out, ...how),
            );
        });
    }

    /**
     * Describes the hits of rays. Caps need the options of the query that found them.
     * @param {Numbers} origins
     * @param {Numbers} directions
     * @param {Hits} hits
     * @param {Interval & Query} options
     * @returns {Surfaces}
     */
    surface(origins, directions, hits, options = {}) {
        const { tMin, tMax, ...query } = checkOptions(options);
        return querying(this, (scene) => {
            const [rays, count] = raysIn(origins, directions, tMin, tMax);
            const [found, how] = [hitsIn(hits, count), queryIn(query)];
            return answers(structs.surface, count, (out) =>
                call("raypick_surface", scene, rays, found, count, out, how),
            );
        });
    }

    /**
     * Describes the hits of picks. For near hits and snaps, give their own `pixel`.
     * @param {Camera} camera
     * @param {Numbers} pixels
     * @param {Hits} hits
     * @param {Query} query
     * @returns {Surfaces}
     */
    surfacePixels(camera, pixels, hits, query = {}) {
        return querying(this, (scene) => {
            const [input, count] = rowsIn(pixels, "f32", 2, "pixels");
            const [found, how] = [hitsIn(hits, count), queryIn(query)];
            const view = addressOf(camera, "camera");
            return answers(structs.surface, count, (out) =>
                call("raypick_surface_pixels", scene, view, input, found, count, out, how),
            );
        });
    }

    /**
     * Describes the hits of `pickImage`.
     * @param {Camera} camera
     * @param {Hits} hits
     * @param {Query} query
     * @returns {Surfaces}
     */
    surfaceImage(camera, hits, query = {}) {
        return querying(this, (scene) => {
            const view = addressOf(camera, "camera");
            const count = camera.width * camera.height;
            const [found, how] = [hitsIn(hits, count), queryIn(query)];
            return answers(structs.surface, count, (out) =>
                call("raypick_surface_image", scene, view, found, count, out, how),
            );
        });
    }
}
