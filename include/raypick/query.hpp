/// \file
/// What a query may hit, and how it runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "raypick/ray.hpp"

namespace raypick {

/// The mask of a new object, and of a query that names none.
inline constexpr std::uint32_t all_layers = 0xffffffff;

/// Which faces a query passes through. A triangle's front is where its vertices run anticlockwise
/// in the mesh's own space, so a mirrored object's outside stays its front.
enum class Cull {
    none,   ///< Both sides can be hit.
    back,   ///< Only fronts can be hit.
    front,  ///< Only backs can be hit.
};

/// One triangle that a ray passes through: usually the one it starts on. The default skips nothing.
struct Skip {
    ObjectId object = no_object;           ///< The object that has the triangle.
    std::uint32_t triangle = no_triangle;  ///< The caller's own number, within that object's mesh.
};

/// Options of every query. Spans are borrowed for the length of the call.
///
/// Errors: a query throws `Error` for a section plane that is not finite, and for `skips` that are
/// neither empty nor one for each row.
struct Query {
    /// The most threads to use. 0 is all that the caller's TBB task arena has.
    unsigned threads = 0;

    /// Only objects whose mask shares a bit with this one can be hit.
    std::uint32_t mask = all_layers;

    /// Which faces to pass through.
    Cull cull = Cull::none;

    /// Planes `(a, b, c, d)` in world space. Only points with `ax + by + cz + d >= 0` for all of
    /// them can be hit. Each cut gives way by `t`'s error, which keeps a face that lies in a plane
    /// unless the ray starts far nearer to that face than to the middle of its mesh.
    std::span<const glm::dvec4> section_planes = {};

    /// Empty, or one for each row of the call: each ray, pixel, point or region. If a ray starts on
    /// the triangle that it skips, `from_surface` applies to that one object.
    std::span<const Skip> skips = {};

    /// Returns false to let the ray in row `row` of the call pass through `hit`. It must be pure
    /// and thread safe: it is called in any order, also for hits that lose to a nearer one. If it
    /// throws, the query throws that exception and its output is unspecified.
    std::function<bool(std::size_t row, const Hit& hit)> filter = {};

    /// Hit objects' world boxes (`Scene::world_bounds`) instead of their triangles: the face that
    /// the ray enters or, from inside, the face that it leaves. Such a hit has `no_triangle`.
    /// Points and lines stay as they are.
    bool bounds_only = false;

    /// Pass through every triangle, of any object, that the ray's origin lies on to within
    /// rounding. So a ray from a vertex, an edge or a doubled face needs no epsilon. The tolerance
    /// is about 2 * 10^-6 of the mesh's size, and never more than 10^-5; docs/guarantees.md has the
    /// rule. It means nothing to boxes, or to queries that cast no rays.
    bool from_surface = false;

    /// The same for the ray's point at `t_max`, as the ray gives it and before any section cuts it.
    /// The tolerance there is at least 2^-17 of the ray's length.
    bool to_surface = false;

    /// A ray that enters a closed object (`Mesh::is_closed`) through a section plane hits it there,
    /// as if the cut had a face. Such a hit has `cap_triangle`, and is a front. It means nothing to
    /// boxes, or to queries that cast no rays.
    bool cap_sections = false;
};

}  // namespace raypick
