/// \file
/// Scanners: a fixed pattern of rays, such as a lidar's, at many poses.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "raypick/config.hpp"
#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/scene.hpp"
#include "raypick/surface.hpp"

namespace raypick {

namespace detail {
class SortedDirections;
}

/// Directions from one point, in a sensor's own frame, prepared once for any number of scans.
/// Immutable, cheap to copy, and safe to share between threads.
class RAYPICK_API Scanner {
public:
    /// Copies the directions, which may come in any order and have any length. One that is zero or
    /// not finite always misses. Throws `Error` for more than 2^30.
    explicit Scanner(std::span<const glm::vec3> directions);

    /// A copy shares the state. Moving copies too, so that no scanner is ever left without a state.
    Scanner(const Scanner&) = default;
    /// Assigning shares it likewise.
    Scanner& operator=(const Scanner&) = default;
    ~Scanner() = default;

    /// The directions as they were given. The span lives as long as any copy of the scanner.
    [[nodiscard]] std::span<const glm::vec3> directions() const;
    /// The number of directions.
    [[nodiscard]] std::size_t size() const;

private:
    friend detail::Access;

    std::shared_ptr<const detail::SortedDirections> state_;
};

/// Options of `scan`. They are ranges if the directions have unit length and the poses do not
/// scale.
struct ScanOptions {
    float t_min = 0;         ///< Every ray's `Ray::t_min`.
    float t_max = infinity;  ///< Every ray's `Ray::t_max`.
};

/// Casts the scanner's rays from each pose, with no array of rays. A pose takes the sensor's frame
/// to the world.
///
/// Row `p * scanner.size() + i` has the bits that `raycast` gives for
/// `Ray{{0, 0, 0}, directions[i], t_min, t_max}.transformed(poses[p])`. That is also its row for
/// `Query::skips` and `Query::filter`.
///
/// Errors: throws `Error` if `hits` has another length, or a pose is not finite and affine, and
/// leaves `hits` untouched.
RAYPICK_API void scan(const Scene& scene, const Scanner& scanner, std::span<const glm::dmat4> poses,
                      std::span<Hit> hits, const ScanOptions& options = {},
                      const Query& query = {});

/// Describes the hits of `scan`, as `surface_fields` does those of its rays. A point cloud is
/// `{.point = points}`. Of the query, it uses the threads and the section planes.
RAYPICK_API void surface_fields(const Scene& scene, const Scanner& scanner,
                                std::span<const glm::dmat4> poses, std::span<const Hit> hits,
                                const SurfaceFields& fields, const Query& query = {});

}  // namespace raypick
