#include "batch/section_caps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include "base/parallel.hpp"
#include "bvh/intersect/contact.hpp"
#include "scene/enclosure/holders.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/section_entry.hpp"

namespace raypick::detail {
namespace {

// A cut gives way by twice t's error, and a face in its plane has that error too.
float last_t_in_plane(float t) { return t * (1 + 2 * bvh::t_error); }

// A face that lies in the plane is its own cap.
bool has_face_in_plane(const Call& call, bvh::Ray ray, std::size_t row, const Hit& cap) {
    const auto is_own = [&](std::size_t /*row*/, const bvh::Hit& hit) {
        return ObjectId{hit.object} == cap.object && call.stops_at(row, from_kernels(hit));
    };
    const bvh::Conditions conditions{.filter = is_own};
    bvh::Job job = call.job;
    std::uint8_t blocked = 0;
    job.conditions = &conditions;
    job.any_hit = true;
    job.hits = nullptr;
    job.blocked = &blocked;
    job.contacts = {};
    ray.t_max = std::min(ray.t_max, last_t_in_plane(cap.t));
    call.route.kernels->trace_single(job, ray, 0);
    return blocked != 0;
}

bool is_cap_contact(const Call& call, const bvh::Instance& instance, const Ray& ray,
                    const Plane& plane) {
    const bvh::Contacts& contacts = call.job.contacts;
    return (contacts.from_surface &&
            std::abs(value_at(unit_plane(plane), ray.origin)) <= instance.contact.tolerance) ||
           (contacts.to_surface && ray.t_max != infinity && ends_on_cap(instance, ray, plane));
}

// This is where a ray comes through a section plane.
struct Piercing {
    const bvh::Ray* ray;
    std::size_t row;
    float t;
    glm::dvec3 point;
    Plane plane;
    float clear_until;  // The ray hits no face before this.
};

// Gives nothing unless that is within the ray's interval.
std::optional<Piercing> piercing_of(const Call& call, const bvh::Ray& whole, std::size_t row) {
    const Ray ray = from_kernels(whole);
    const auto entry = section_entry(ray, call.query.section_planes);
    if (!entry || entry->t < 0 || !call.job.sides.front) return {};
    const float t = std::abs(static_cast<float>(entry->t));
    const glm::dvec3 point =
        linear::add(ray.origin, linear::scaled(linear::in_double(ray.direction), entry->t));
    if (!(ray.t_min >= 0 && t >= ray.t_min && t <= ray.t_max && t < infinity &&
          linear::is_finite(point)))
        return {};
    return Piercing{&whole, row,          t,
                    point,  entry->plane, call.job.hits != nullptr ? call.job.hits[row].t : 0};
}

bool is_closed(const Object& object) {
    return boundary_of(state_of(object.mesh)).open_edge_count == 0;
}

Hit cap_of(const Object& object, const Piercing& at) {
    return {at.t, 0, 0, cap_triangle, ObjectId{object.id}};
}

bool hits_cap(const Call& call, std::uint32_t index, const Piercing& at) {
    const Object& object = call.state.objects[index];
    const bvh::Instance& instance = call.state.objects.instance(index);
    const auto& [low, high] = object.placement.bounds;
    const glm::dvec3& p = at.point;
    if (p.x < low.x || p.y < low.y || p.z < low.z || p.x > high.x || p.y > high.y || p.z > high.z)
        return false;
    return is_closed(object) && !is_cap_contact(call, instance, from_kernels(*at.ray), at.plane) &&
           object_holds(instance, p, true) &&
           (at.clear_until > last_t_in_plane(at.t) ||
            !has_face_in_plane(call, *at.ray, at.row, cap_of(object, at))) &&
           call.stops_at(at.row, cap_of(object, at));
}

void try_cap(const Call& call, std::uint32_t index, const Piercing& at) {
    const std::uint32_t id = call.state.objects.instance(index).object;
    if (call.job.hits == nullptr) {
        std::uint8_t& blocked = call.job.blocked[at.row];
        if (blocked == 0 && hits_cap(call, index, at)) blocked = 1;
        return;
    }
    bvh::Hit& best = call.job.hits[at.row];
    if (std::tuple(at.t, id) < std::tuple(best.t, best.object) && hits_cap(call, index, at))
        best = {at.t, 0, 0, cap_triangle, id};
}

// Neighbouring rays share one search for the objects around them, if it finds few.
void try_caps(const Call& call, std::span<const Piercing> piercings) {
    Aabb around;
    for (const Piercing& at : piercings) {
        for (int axis = 0; axis < 3; ++axis) {
            around.min[axis] = std::min(around.min[axis], at.point[axis]);
            around.max[axis] = std::max(around.max[axis], at.point[axis]);
        }
    }
    std::array<std::uint32_t, 16> indices{};
    std::size_t count = 0;
    const bool are_few =
        for_each_around(*call.job.world, call.job.mask, around, [&](std::uint32_t index) {
            if (piercings.size() == 1) {
                try_cap(call, index, piercings[0]);
            } else if (count < indices.size()) {
                indices[count++] = index;
            } else {
                return false;
            }
            return true;
        });
    if (!are_few) {
        for (const Piercing& at : piercings) try_caps(call, {&at, 1});
        return;
    }
    for (const std::uint32_t index : std::span(indices).first(count)) {
        if (!is_closed(call.state.objects[index])) continue;
        for (const Piercing& at : piercings) try_cap(call, index, at);
    }
}

}  // namespace

bool ends_on_cap(const bvh::Instance& instance, const Ray& ray, const glm::dvec4& plane) {
    const double length = ray.t_max * linear::length(linear::in_double(ray.direction));
    return std::abs(value_at(unit_plane(plane), ray.at(ray.t_max))) <=
           std::max<double>(instance.contact.tolerance, bvh::contact_per_length * length);
}

void add_cap(const Call& call, const bvh::Ray& ray, std::size_t row) {
    if (const auto at = piercing_of(call, ray, row)) try_caps(call, {&*at, 1});
}

void add_caps(const Call& call, std::size_t begin, std::size_t end,
              base::FunctionRef<void(const bvh::Rows& rows, bvh::Ray* rays)> get_rays) {
    if (!call.has_caps() || (call.job.hits == nullptr && call.job.blocked == nullptr)) return;
    constexpr std::size_t grain = 512;
    base::parallel_for(end - begin, grain, call.threads, [&](std::size_t from, std::size_t to) {
        std::array<bvh::Ray, grain> rays;
        const bvh::Rows rows{begin + from, nullptr, static_cast<unsigned>(to - from)};
        get_rays(rows, rays.data());
        std::array<Piercing, 64> piercings;
        std::size_t count = 0;
        for (unsigned i = 0; i < rows.count; ++i) {
            if (const auto at = piercing_of(call, rays[i], rows[i])) piercings[count++] = *at;
            if (count == piercings.size() || (count > 0 && i + 1 == rows.count))
                try_caps(call, {piercings.data(), std::exchange(count, 0)});
        }
    });
}

ObjectId capped_object_at(const Call& call, const glm::dvec3& point, std::uint32_t layers) {
    ObjectId found = no_object;
    for_each_around(*call.job.world, call.job.mask, {point, point}, [&](std::uint32_t index) {
        const Object& object = call.state.objects[index];
        if ((object.mask & layers) != 0 && is_closed(object) &&
            object_holds(call.state.objects.instance(index), point, true))
            found = std::min(found, ObjectId{object.id});
        return true;
    });
    return found;
}

void append_caps(const Call& call, const bvh::Ray& ray, std::size_t row, std::vector<Hit>& hits) {
    const auto at = piercing_of(call, ray, row);
    if (!at) return;
    for_each_around(*call.job.world, call.job.mask, {at->point, at->point},
                    [&](std::uint32_t index) {
                        if (hits_cap(call, index, *at))
                            hits.push_back(cap_of(call.state.objects[index], *at));
                        return true;
                    });
}

}  // namespace raypick::detail
