#include "batch/section_caps.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/parallel.hpp"
#include "bvh/intersect/contact.hpp"
#include "scene/enclosure/holders.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/section_entry.hpp"

namespace raypick::detail {
namespace {

// This is where a ray comes through a section plane.
struct Piercing {
    const bvh::Ray* ray;
    std::size_t row;
    float t;
    glm::dvec3 point;
};

using TakeCap = base::FunctionRef<void(std::size_t row, const Hit& cap)>;

// Returns false unless that is within the ray's interval. Every ray of an image comes here, and
// copying a result that has just been written would cost more than the arithmetic.
bool find_piercing(const Call& call, const bvh::Ray& whole, std::size_t row, Piercing& at) {
    const Ray ray = from_kernels(whole);
    const auto entry = section_entry(ray, call.query.section_planes);
    if (!entry || entry->t < 0 || !call.job.sides.front) return false;
    at.ray = &whole;
    at.row = row;
    at.t = std::abs(static_cast<float>(entry->t));
    for (int axis = 0; axis < 3; ++axis)
        at.point[axis] = whole.origin[axis] + whole.direction[axis] * entry->t;
    return ray.t_min >= 0 && at.t >= ray.t_min && at.t <= ray.t_max && at.t < infinity &&
           linear::is_finite(at.point);
}

// Says whether a cap of the object would change the row's answer.
bool would_win(const bvh::Job& job, const Piercing& at, std::uint32_t id) {
    if (job.hits == nullptr) return job.blocked == nullptr || job.blocked[at.row] == 0;
    return std::tie(at.t, id) < std::tie(job.hits[at.row].t, job.hits[at.row].object);
}

// A face that lies in the plane is its own cap.
bool has_face_in_plane(const Call& call, const Piercing& at, std::uint32_t id) {
    // A cut gives way by twice t's error, and a face in its plane has that error too.
    const float last_t = at.t * (1 + 2 * bvh::t_error);
    // The row's answer so far mostly shows that there is none.
    if (call.job.hits != nullptr ? call.job.hits[at.row].t > last_t : call.job.blocked != nullptr)
        return false;

    // The ray must pass through the same contacts as it did for that answer. Those go by its skip
    // and its end.
    const auto is_own = [&](std::size_t /*row*/, const bvh::Hit& hit) {
        return hit.object == id && hit.t <= last_t && call.stops_at(at.row, from_kernels(hit));
    };
    bvh::Conditions conditions{.filter = is_own};
    if (call.job.conditions != nullptr && call.job.conditions->skips != nullptr)
        conditions.skips = &call.job.conditions->skips[at.row];
    bvh::Ray ray = *at.ray;
    if (!call.job.contacts.to_surface) ray.t_max = std::min(ray.t_max, last_t);
    Call own(call, &conditions);
    Hit face;
    own.job.hits = for_kernels(&face);
    call.route.kernels->trace_single(own.job, ray, 0);
    return static_cast<bool>(face);
}

bool is_cap_contact(const Call& call, const bvh::Instance& instance, const Piercing& at) {
    const bvh::Contacts& contacts = call.job.contacts;
    if (!contacts.any) return false;
    const Ray ray = from_kernels(*at.ray);
    const auto entry = section_entry(ray, call.query.section_planes);
    return entry &&
           ((contacts.from_surface && std::abs(value_at(unit_plane(entry->plane), ray.origin)) <=
                                          instance.contact.tolerance) ||
            (contacts.to_surface && ray.t_max != infinity &&
             ends_on_cap(instance, ray, entry->plane)));
}

void find_caps_of(const Call& call, std::uint32_t index, std::span<const Piercing> piercings,
                  TakeCap take) {
    const Object& object = call.state.objects[index];
    if (boundary_of(state_of(object.mesh)).open_edge_count != 0) return;
    const auto& [low, high] = object.placement.bounds;
    std::array<const Piercing*, most_held_points> tried;
    std::array<glm::dvec3, most_held_points> points;
    std::size_t count = 0;
    for (const Piercing& at : piercings) {
        const glm::dvec3& p = at.point;
        if (p.x < low.x || p.y < low.y || p.z < low.z || p.x > high.x || p.y > high.y ||
            p.z > high.z || !would_win(call.job, at, object.id))
            continue;
        tried[count] = &at;
        points[count++] = p;
    }
    const bvh::Instance& instance = call.state.objects.instance(index);
    for (std::uint64_t held = held_by_closed(object, instance, {points.data(), count}); held != 0;
         held &= held - 1) {
        const Piercing& at = *tried[std::countr_zero(held)];
        const Hit cap{at.t, 0, 0, cap_triangle, ObjectId{object.id}};
        if (!is_cap_contact(call, instance, at) && !has_face_in_plane(call, at, object.id) &&
            call.stops_at(at.row, cap))
            take(at.row, cap);
    }
}

// Neighbouring rays share one search for the objects around them, if it finds few.
void find_caps(const Call& call, std::span<const Piercing> piercings, TakeCap take) {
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
                find_caps_of(call, index, piercings, take);
            } else if (count < indices.size()) {
                indices[count++] = index;
            } else {
                return false;
            }
            return true;
        });
    if (!are_few) {
        for (const Piercing& at : piercings) find_caps(call, {&at, 1}, take);
        return;
    }
    for (const std::uint32_t index : std::span(indices).first(count))
        find_caps_of(call, index, piercings, take);
}

void store_caps(const Call& call, std::span<const Piercing> piercings) {
    find_caps(call, piercings, [&](std::size_t row, const Hit& cap) {
        store_answer(call.job, row,
                     {cap.t, 0, 0, cap_triangle, static_cast<std::uint32_t>(cap.object)});
    });
}

}  // namespace

bool ends_on_cap(const bvh::Instance& instance, const Ray& ray, const glm::dvec4& plane) {
    const double length = ray.t_max * linear::length(linear::in_double(ray.direction));
    return std::abs(value_at(unit_plane(plane), ray.at(ray.t_max))) <=
           std::max<double>(instance.contact.tolerance, bvh::contact_per_length * length);
}

void add_cap(const Call& call, const bvh::Ray& ray, std::size_t row) {
    if (Piercing at{}; find_piercing(call, ray, row, at)) store_caps(call, {&at, 1});
}

void add_caps(const Call& call, std::size_t begin, std::size_t end,
              base::FunctionRef<void(const bvh::Rows& rows, bvh::Ray* rays)> get_rays) {
    if (!call.has_caps() || (call.job.hits == nullptr && call.job.blocked == nullptr)) return;
    constexpr std::size_t grain = 512;
    base::parallel_for(end - begin, grain, call.threads, [&](std::size_t from, std::size_t to) {
        std::array<bvh::Ray, grain> rays;
        const bvh::Rows rows{begin + from, nullptr, static_cast<unsigned>(to - from)};
        get_rays(rows, rays.data());
        std::array<Piercing, most_held_points> piercings;
        std::size_t count = 0;
        for (unsigned i = 0; i < rows.count; ++i) {
            count += find_piercing(call, rays[i], rows[i], piercings[count]) ? 1 : 0;
            if (count == piercings.size() || (count > 0 && i + 1 == rows.count))
                store_caps(call, {piercings.data(), std::exchange(count, 0)});
        }
    });
}

void append_caps(const Call& call, const bvh::Ray& ray, std::size_t row, std::vector<Hit>& hits) {
    if (Piercing at{}; find_piercing(call, ray, row, at))
        find_caps(call, {&at, 1},
                  [&](std::size_t /*row*/, const Hit& cap) { hits.push_back(cap); });
}

}  // namespace raypick::detail
