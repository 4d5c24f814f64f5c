/// \file
/// Points and lines. They have a size on screen and none in the world, so picks, snapping,
/// selection and `nearest_point` see them, and rays and the solid queries do not.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "raypick/aabb.hpp"
#include "raypick/config.hpp"
#include "raypick/mesh.hpp"

namespace raypick {

namespace detail {
struct Marks;
}

/// The most points in one `Points`, and the most segments in one `Lines`.
inline constexpr std::size_t max_points = std::size_t{1} << 28;

/// The greatest size of a point, and width of a line, in pixels.
inline constexpr float max_size_px = 1024;

/// Options of `Points`.
struct PointsOptions {
    float size_px = 3;     ///< The diameter of each point's disc.
    unsigned threads = 0;  ///< The most threads for the build. 0 is all.
};

/// Points and their tree. Immutable, cheap to copy, and shared by any number of objects, scenes and
/// threads. Each is drawn as a disc that faces the camera, and `Hit::triangle` is its number. One
/// that is not finite is never picked. Doubles keep all their digits.
///
/// Errors: the constructor throws `Error` for a stride shorter than its element, more than
/// `max_points`, a finite coordinate beyond `max_coordinate`, or a size that is not above 0 and at
/// most `max_size_px`.
class RAYPICK_API Points {
public:
    /// Copies the positions, and builds the tree.
    explicit Points(const Positions& positions, const PointsOptions& options = {});
    /// A copy shares the state. Moving copies too, so that nothing is ever left without a state.
    Points(const Points&) = default;
    /// Assigning shares it likewise.
    Points& operator=(const Points&) = default;
    ~Points() = default;

    /// The same points at another size. It takes constant time, and throws as the constructor does.
    [[nodiscard]] Points with_size(float size_px) const;

    /// The number of points, bad ones included.
    [[nodiscard]] std::size_t point_count() const;
    /// The diameter of each disc.
    [[nodiscard]] float size_px() const;
    /// A position as it was given. Throws `Error` if there is none with this number.
    [[nodiscard]] glm::dvec3 position(std::size_t number) const;
    /// The source array, valid while any copy lives. Of `float_positions` and `double_positions`,
    /// the one that was not given is empty.
    [[nodiscard]] std::span<const glm::vec3> float_positions() const;
    /// The positions, if they were given as doubles.
    [[nodiscard]] std::span<const glm::dvec3> double_positions() const;
    /// The box around the finite points, in their own space. Valid while any copy lives.
    [[nodiscard]] const Aabb& bounds() const;

    /// Memory held by the tree's nodes and leaves.
    [[nodiscard]] std::size_t tree_bytes() const;
    /// Memory held by the source arrays.
    [[nodiscard]] std::size_t source_bytes() const;

    /// True for copies, and false for points that were built apart or have another size on screen.
    bool operator==(const Points&) const = default;

private:
    friend detail::Access;
    friend std::hash<Points>;
    explicit Points(std::shared_ptr<const detail::Marks> state);

    std::shared_ptr<const detail::Marks> state_;
};

/// Options of `Lines`.
struct LinesOptions {
    float width_px = 1;    ///< The width of each segment's stroke.
    unsigned threads = 0;  ///< The most threads for the build. 0 is all.
};

/// Straight segments and their tree, shared as `Points` are. Each is drawn as a stroke with round
/// ends. `Hit::triangle` is its number, and `Hit::u` the weight of its second vertex. One with a
/// vertex that is not finite is never picked.
///
/// Errors: the constructor throws `Error` as that of `Points` does, and for an index out of range.
class RAYPICK_API Lines {
public:
    /// Copies the arrays, and builds the tree. Each segment is two vertex numbers.
    explicit Lines(const Positions& vertices, std::span<const glm::uvec2> segments,
                   const LinesOptions& options = {});
    /// A copy shares the state. Moving copies too, so that nothing is ever left without a state.
    Lines(const Lines&) = default;
    /// Assigning shares it likewise.
    Lines& operator=(const Lines&) = default;
    ~Lines() = default;

    /// The same lines at another width. It takes constant time, and throws as the constructor does.
    [[nodiscard]] Lines with_width(float width_px) const;

    /// The number of vertices, used or not.
    [[nodiscard]] std::size_t vertex_count() const;
    /// The number of segments, bad ones included.
    [[nodiscard]] std::size_t segment_count() const;
    /// The width of each stroke.
    [[nodiscard]] float width_px() const;
    /// Each segment's two vertex numbers. Valid while any copy lives.
    [[nodiscard]] std::span<const glm::uvec2> segments() const;
    /// A position as it was given. Throws `Error` if there is none with this number.
    [[nodiscard]] glm::dvec3 position(std::size_t number) const;
    /// The source array, valid while any copy lives. Of `float_positions` and `double_positions`,
    /// the one that was not given is empty.
    [[nodiscard]] std::span<const glm::vec3> float_positions() const;
    /// The positions, if they were given as doubles.
    [[nodiscard]] std::span<const glm::dvec3> double_positions() const;
    /// The box around the finite segments, in their own space. Valid while any copy lives.
    [[nodiscard]] const Aabb& bounds() const;

    /// Memory held by the tree's nodes and leaves.
    [[nodiscard]] std::size_t tree_bytes() const;
    /// Memory held by the source arrays.
    [[nodiscard]] std::size_t source_bytes() const;

    /// True for copies, and false for lines that were built apart or have another size on screen.
    bool operator==(const Lines&) const = default;

private:
    friend detail::Access;
    friend std::hash<Lines>;
    explicit Lines(std::shared_ptr<const detail::Marks> state);

    std::shared_ptr<const detail::Marks> state_;
};

}  // namespace raypick

/// Agrees with `==`.
template <>
struct std::hash<raypick::Points> {
    /// The same for all copies.
    std::size_t operator()(const raypick::Points& points) const noexcept {
        return std::hash<const void*>{}(points.state_.get());
    }
};

/// Agrees with `==`.
template <>
struct std::hash<raypick::Lines> {
    /// The same for all copies.
    std::size_t operator()(const raypick::Lines& lines) const noexcept {
        return std::hash<const void*>{}(lines.state_.get());
    }
};
