// The types of options and results. A result has one typed array for each field, with one, two or
// three numbers for each row of the call.

/** @typedef {ArrayLike<number>} Numbers A typed array, or a flat array of numbers. */

/**
 * @typedef {object} Hits Where rays or pixels met the scene.
 * @property {Float32Array} t The hit is at `origin + t * direction`. It is infinite for a miss.
 * @property {Float32Array} u The weight of the triangle's second vertex.
 * @property {Float32Array} v The weight of its third.
 * @property {Int32Array} triangle Or a point's or segment's number. A miss has -1, and a cap -2.
 * @property {Int32Array} object A miss has -1.
 */

/** @typedef {{ t: number, u: number, v: number, triangle: number, object: number }} Hit */

/**
 * @typedef {object} Query Options of every query.
 * @property {number} [mask] Only objects whose mask shares a bit with this one can be hit.
 * @property {"none" | "back" | "front"} [cull] Which faces to pass through.
 * @property {Numbers} [sectionPlanes] Four numbers each. Only `ax + by + cz + d >= 0` can be hit.
 * @property {{ object: Numbers, triangle: Numbers }} [skips] What each row passes through.
 * @property {(row: number, hit: Hit) => boolean} [filter] Returns false to pass through a hit. It
 *     is called in any order, and must not call raypick.
 * @property {boolean} [boundsOnly] Hit objects' world boxes instead of their triangles.
 * @property {boolean} [fromSurface] Pass through each triangle that a ray's origin lies on.
 * @property {boolean} [toSurface] The same for its point at `tMax`.
 * @property {boolean} [capSections] A ray that enters a closed mesh through a cut hits it there.
 */

/**
 * @typedef {object} Interval The part of each ray that can hit: one number, or one for each.
 * @property {number | Numbers} [tMin] The default is 0.
 * @property {number | Numbers} [tMax] The default is infinite.
 */

/**
 * @typedef {object} Into
 * @property {Hits} [into] An earlier result of the same size, to write over and return.
 */

/**
 * @typedef {object} Offsets
 * @property {Uint32Array} offsets Row `i` has the items from `offsets[i]` up to `offsets[i + 1]`.
 */

/**
 * @typedef {object} AllHitsOptions
 * @property {number} [maxHits] Keep only each row's nearest so many.
 */

/**
 * @typedef {object} NearOptions
 * @property {number} [radiusPx] How far from the cursor to look: 5 for a pick, and 10 for a snap.
 * @property {number} [targets] Visible objects on these layers win anywhere within the radius.
 */

/**
 * @typedef {object} NearFields
 * @property {Float32Array} pixel Where the point is on screen.
 * @property {Float32Array} distancePx From the cursor to `pixel`. It is infinite for a miss.
 * @property {Float64Array} point In world space.
 */

/** @typedef {Hits & NearFields} NearHits Each is a hit of the ray through its `pixel`. */

/**
 * @typedef {object} SnapOptions
 * @property {"vertex" | "edge" | "vertex_or_edge" | "midpoint"} [to] The default is a vertex.
 * @property {number} [creaseAngle] A mesh offers only its open edges, and those where its faces
 *     bend by more than this many radians.
 * @property {boolean} [sectionEdges] Also offer the edges and corners that section planes make.
 */

/**
 * @typedef {object} SnapFields
 * @property {Int32Array} vertices The edge's ends, the lower first, or a vertex twice, or -1 twice.
 * @property {Float64Array} along 0 at the first of those, and 1 at the second.
 * @property {Int32Array} section 1 on an edge that a section makes, 2 on such a corner, or else 0.
 */

/** @typedef {NearHits & SnapFields} Snaps */

/**
 * @typedef {object} SelectOptions
 * @property {boolean} [through] Take all that projects into the region, even if it is hidden.
 * @property {boolean} [whollyInside] Keep only what lies wholly in the region.
 * @property {boolean} [subpixel] Also take what is smaller than a pixel, if its centre is visible.
 */

/**
 * @typedef {object} Surfaces What is at hits, in world space. A miss has zeros and infinities.
 * @property {Float64Array} point Always in the triangle.
 * @property {Float32Array} normal The unit face normal.
 * @property {Float32Array} shadingNormal The mesh's normals interpolated, or `normal`.
 * @property {Float32Array} weights Of the triangle's three vertices.
 * @property {Float32Array} texcoord Zero if the mesh has no texture coordinates.
 * @property {Float64Array} distance `t` times the length of the ray's direction.
 * @property {Float64Array} depth For a pick, along the view axis. For a ray, `distance`.
 * @property {Uint8Array} front 1 if the ray arrived on the side that `normal` points to.
 */

/**
 * @typedef {object} NearestPoints
 * @property {Float64Array} point In world space.
 * @property {Float64Array} distance From the given point. It is infinite for a miss.
 * @property {Float32Array} u The weight of the triangle's second vertex.
 * @property {Float32Array} v The weight of its third.
 * @property {Int32Array} triangle A miss has -1.
 * @property {Int32Array} object A miss has -1.
 */

/** @typedef {{ min: Float64Array, max: Float64Array }} Aabb An empty box has `min` above `max`. */

export {};
