#include "scene/surface/describe.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "base/buffer.hpp"
#include "base/checks.hpp"
#include "base/linear.hpp"
#include "base/parallel.hpp"
#include "base/rounding.hpp"
#include "bvh/kernel_table.hpp"
#include "scene/kernel_types.hpp"
#include "scene/surface/hit_triangles.hpp"
#include "scene/surface/other_surface.hpp"

namespace raypick::detail {
namespace {

// The triangles of a few lines of an image stay in the cache, and a task has several such.
constexpr std::size_t kept_triangles = 2048;
constexpr std::size_t rows_per_task = 1 << 15;

constexpr double miss_distance = std::numeric_limits<double>::infinity();

bool all_miss(const Hit* packet) {
    unsigned misses = 0;
    for (int i = 0; i < bvh::packet_size; ++i) misses += packet[i].object == no_object ? 1 : 0;
    return misses == bvh::packet_size;
}

// This takes one thread's rows, a block at a time.
class Describer {
public:
    Describer(const Scene& scene, const RaySource& source, std::span<const Hit> hits,
              const SurfaceColumns& columns, std::span<const glm::dvec4> planes,
              std::span<HitTriangle> pool, std::span<HitTriangles::Slot> slots)
        : scene_(scene),
          source_(source),
          hits_(hits),
          out_(columns),
          planes_(planes),
          triangles_(scene, columns.normal || columns.shading_normal || columns.front, pool, slots),
          needs_points_(out_.point || out_.shading_normal || out_.weights || out_.texcoord ||
                        (out_.depth && source.is_radial)),
          needs_depths_(out_.depth && source.axis) {}

    void take(std::size_t begin, std::size_t end) {
        for (first_ = begin; first_ < end; first_ += count_) {
            count_ = static_cast<unsigned>(std::min<std::size_t>(end - first_, bvh::block_rays));
            find_triangles();
            const bool has_others = triangles_.has_met_others();
            const bool needs_rays = needs_points_ || out_.depth || out_.distance || out_.front;
            if (has_others || (needs_rays && block_.packets != 0))
                source_.fill(first_, count_, block_.rays);
            if (needs_points_ || needs_depths_) {
                bvh::kernels().locate_hits(block_, count_, source_.axis.value_or(bvh::ViewAxis{}),
                                           !needs_points_);
            }
            write_fields();
            if (has_others) write_others();
        }
    }

private:
    void find_triangles() {
        const Hit* const hits = hits_.data() + first_;
        block_.hits = reinterpret_cast<const bvh::Hit*>(hits);
        triangles_.prepare_for({hits, count_});
        std::uint32_t packets = 0;
        for (unsigned from = 0; from < count_; from += bvh::packet_size) {
            if (from + bvh::packet_size <= count_ && all_miss(hits + from)) continue;
            bool has_triangle = false;
            for (unsigned i = from; i < from + bvh::packet_size; ++i) {
                block_.triangles[i] = triangles_.find(hits[std::min(i, count_ - 1)]);
                has_triangle |= block_.triangles[i] != &HitTriangles::stand_in;
            }
            packets |= std::uint32_t{has_triangle} << from / bvh::packet_size;
        }
        block_.packets = packets;
    }

    [[nodiscard]] const HitTriangle& triangle(unsigned i) const {
        return *static_cast<const HitTriangle*>(block_.triangles[i]);
    }
    [[nodiscard]] glm::dvec3 point(unsigned i) const {
        return {block_.points[0][i], block_.points[1][i], block_.points[2][i]};
    }
    [[nodiscard]] glm::dvec3 weights(unsigned i) const {
        return {block_.weights[0][i], block_.weights[1][i], block_.weights[2][i]};
    }
    [[nodiscard]] glm::dvec3 direction(unsigned i) const {
        return vector_of(block_.rays.ray(i).direction);
    }
    [[nodiscard]] double distance(unsigned i) const {
        return hits_[first_ + i].t * linear::length(direction(i));
    }
    [[nodiscard]] double depth_of(const glm::dvec3& place, const bvh::ViewAxis& axis) const {
        const glm::dvec3 offset = linear::sub(place, vector_of(axis.eye));
        return source_.is_radial ? linear::length(offset)
                                 : linear::dot(vector_of(axis.forward), offset);
    }

    template <class T, class ValueOf>
    void write(const FieldColumn<T> column, const T miss, const ValueOf& value_of) const {
        if (!column) return;
        const std::size_t first = first_;
        const std::uint32_t packets = block_.packets;
        for (unsigned from = 0, count = count_; from < count; from += bvh::packet_size) {
            const unsigned end = std::min(from + bvh::packet_size, count);
            if ((packets >> from / bvh::packet_size & 1) == 0) {
                for (unsigned i = from; i < end; ++i) column[first + i] = miss;
                continue;
            }
            for (unsigned i = from; i < end; ++i) {
                column[first + i] =
                    block_.triangles[i] != &HitTriangles::stand_in ? T(value_of(i)) : miss;
            }
        }
    }

    void write_fields() const {
        using linear::in_float;
        const glm::vec3 none{0, 0, 0};
        write(out_.point, out_.point_of_miss, [&](unsigned i) { return point(i); });
        write(out_.normal, none, [&](unsigned i) { return in_float(triangle(i).normal); });
        write(out_.weights, none, [&](unsigned i) { return in_float(weights(i)); });
        write(out_.shading_normal, none, [&](unsigned i) {
            return shading_normal_at(triangle(i), hits_[first_ + i], weights(i));
        });
        write(out_.texcoord, glm::vec2{0, 0},
              [&](unsigned i) { return texcoord_at(triangle(i), hits_[first_ + i], weights(i)); });
        write(out_.front, std::uint8_t{0},
              [&](unsigned i) { return linear::dot(triangle(i).normal, direction(i)) < 0; });
        write(out_.distance, miss_distance, [&](unsigned i) { return distance(i); });
        if (!source_.axis) {
            write(out_.depth, miss_distance, [&](unsigned i) { return distance(i); });
        } else if (source_.is_radial) {
            write(out_.depth, miss_distance,
                  [&, &axis = *source_.axis](unsigned i) { return depth_of(point(i), axis); });
        } else {
            write(out_.depth, miss_distance, [&](unsigned i) { return block_.depths[i]; });
        }
    }

    void write_others() const {
        for (unsigned i = 0; i < count_; ++i) {
            const std::size_t row = first_ + i;
            const Hit& hit = hits_[row];
            if (!hit || block_.triangles[i] != &HitTriangles::stand_in) continue;
            const Surface at = other_surface(object_in(state_of(scene_), hit.object),
                                             from_kernels(block_.rays.ray(i)), hit, planes_);
            if (hit.triangle == cap_triangle && !at.front &&
                (out_.normal || out_.shading_normal || out_.front))
                base::reject("the normal of a section's cap needs the query that gave the hit");
            if (out_.weights) out_.weights[row] = at.weights;
            if (out_.point) out_.point[row] = at.point;
            if (out_.normal) out_.normal[row] = at.normal;
            if (out_.shading_normal) out_.shading_normal[row] = at.normal;
            if (out_.front) out_.front[row] = at.front ? 1 : 0;
            if (out_.distance) out_.distance[row] = distance(i);
            if (out_.depth)
                out_.depth[row] = source_.axis ? depth_of(at.point, *source_.axis) : distance(i);
        }
    }

    const Scene& scene_;
    const RaySource& source_;
    const std::span<const Hit> hits_;
    const SurfaceColumns& out_;
    const std::span<const glm::dvec4> planes_;
    HitTriangles triangles_;
    const bool needs_points_, needs_depths_;
    std::size_t first_ = 0;
    unsigned count_ = 0;
    bvh::HitBlock block_;
};

}  // namespace

SurfaceColumns::SurfaceColumns(std::span<Surface> surfaces, std::size_t count, const char* what) {
    base::check_same_size(surfaces.size(), "surfaces", count, what);
    if (surfaces.empty()) return;
    const auto take = [](auto& column, auto& member) {
        column = {reinterpret_cast<std::byte*>(&member), sizeof(Surface)};
    };
    take(point, surfaces[0].point);
    take(normal, surfaces[0].normal);
    take(shading_normal, surfaces[0].shading_normal);
    take(weights, surfaces[0].weights);
    take(texcoord, surfaces[0].texcoord);
    take(distance, surfaces[0].distance);
    take(depth, surfaces[0].depth);
    take(front, surfaces[0].front);
}

SurfaceColumns::SurfaceColumns(const SurfaceFields& fields, std::size_t count, const char* what) {
    const auto take = [&](auto& column, auto array, const char* name) {
        if (array.empty()) return;
        base::check_same_size(array.size(), name, count, what);
        column = {reinterpret_cast<std::byte*>(array.data()), sizeof array[0]};
    };
    take(point, fields.point, "points");
    take(normal, fields.normal, "normals");
    take(shading_normal, fields.shading_normal, "shading normals");
    take(weights, fields.weights, "weights");
    take(texcoord, fields.texcoord, "texture coordinates");
    take(distance, fields.distance, "distances");
    take(depth, fields.depth, "depths");
    take(front, fields.front, "sides");
}

void describe(const Scene& scene, const RaySource& rays, std::span<const Hit> hits,
              const SurfaceColumns& columns, const Query& query) {
    base::check_same_size(hits.size(), "hits", rays.count, rays.what);
    committed_state(scene);  // This throws even if every row is a miss.
    if (hits.size() == 1) {  // One hit allocates nothing.
        const base::StandardRounding rounding;
        std::array<HitTriangle, 1> pool;
        std::array<HitTriangles::Slot, 1> slots;
        return Describer(scene, rays, hits, columns, query.section_planes, pool, slots).take(0, 1);
    }
    const std::size_t grain = std::clamp(hits.size() / 8, kept_triangles, rows_per_task);
    base::parallel_for(hits.size(), grain, query.threads, [&](std::size_t begin, std::size_t end) {
        const base::Buffer<HitTriangle> pool(std::min(end - begin, kept_triangles));
        const base::Buffer<HitTriangles::Slot> slots(2 * std::bit_ceil(pool.size()));
        Describer(scene, rays, hits, columns, query.section_planes, {pool.data(), pool.size()},
                  {slots.data(), slots.size()})
            .take(begin, end);
    });
}

void describe(const Scene& scene, std::span<const Ray> rays, std::span<const Hit> hits,
              const SurfaceColumns& columns, const Query& query) {
    const auto fill = [&](std::size_t first, unsigned count, bvh::RayBlock& block) {
        block.fill(count, for_kernels(rays.data()) + first);
    };
    describe(scene, {rays.size(), "rays", fill}, hits, columns, query);
}

}  // namespace raypick::detail
