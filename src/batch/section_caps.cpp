#include "batch/section_caps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "base/parallel.hpp"
#include "bvh/intersect/contact.hpp"
#include "scene/enclosure/holders.hpp"
#include "scene/mesh/mesh_state.hpp"
#include "scene/object_space.hpp"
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
            std::abs(value_at(plane, ray.origin)) <= instance.contact.tolerance) ||
           (contacts.to_surface && ray.t_max != infinity && ends_on_cap(instance, ray, plane));
}

// Calls `take(cap)` for each cap that the ray hits, and that `is_wanted(cap)` asks for. The ray
// hits no face before `clear_until`.
template <class IsWanted, class Take>
void for_each_cap(const Call& call, const bvh::Ray& whole, std::size_t row, float clear_until,
                  const IsWanted& is_wanted, const Take& take) {
    const Ray ray = from_kernels(whole);
    const auto entry = section_entry(ray, call.query.section_planes);
    if (!entry || entry->t < 0 || !call.job.sides.front) return;
    const float t = std::abs(static_cast<float>(entry->t));
    if (!(t >= ray.t_min && t <= std::min(ray.t_max, bvh::largest_float)) || !is_good_ray(ray))
        return;
    const glm::dvec3 point = ray.at(entry->t);
    for_each_around(*call.job.world, call.job.mask, point, [&](std::uint32_t index) {
        const bvh::Instance& instance = call.state.objects.instance(index);
        const Hit cap{t, 0, 0, cap_triangle, ObjectId{instance.object}};
        if (is_wanted(cap) &&
            boundary_of(state_of(call.state.objects[index].mesh)).open_edge_count == 0 &&
            !is_cap_contact(call, instance, ray, entry->plane) &&
            object_holds(instance, point, true) &&
            (clear_until > last_t_in_plane(t) || !has_face_in_plane(call, whole, row, cap)) &&
            call.stops_at(row, cap))
            take(cap);
    });
}

}  // namespace

bool ends_on_cap(const bvh::Instance& instance, const Ray& ray, const glm::dvec4& plane) {
    const double length = ray.t_max * linear::length(linear::in_double(ray.direction));
    return std::abs(value_at(plane, ray.at(ray.t_max))) <=
           std::max<double>(instance.contact.tolerance, bvh::contact_per_length * length);
}

void add_cap(const Call& call, const bvh::Ray& ray, std::size_t row) {
    if (call.job.hits == nullptr) {
        std::uint8_t& blocked = call.job.blocked[row];
        if (blocked != 0) return;
        return for_each_cap(
            call, ray, row, infinity, [&](const Hit& /*cap*/) { return blocked == 0; },
            [&](const Hit& /*cap*/) { blocked = 1; });
    }
    bvh::Hit& best = call.job.hits[row];
    for_each_cap(
        call, ray, row, best.t,
        [&](const Hit& cap) {
            return std::tuple(cap.t, cap.object) < std::tuple(best.t, ObjectId{best.object});
        },
        [&](const Hit& cap) {
            best = {cap.t, 0, 0, cap_triangle, static_cast<std::uint32_t>(cap.object)};
        });
}

void add_caps(const Call& call, std::size_t begin, std::size_t end,
              base::FunctionRef<void(const bvh::Rows& rows, bvh::Ray* rays)> get_rays) {
    if (!call.has_caps() || (call.job.hits == nullptr && call.job.blocked == nullptr)) return;
    constexpr std::size_t grain = 512;
    base::parallel_for(end - begin, grain, call.threads, [&](std::size_t from, std::size_t to) {
        std::array<bvh::Ray, grain> rays;
        const bvh::Rows rows{begin + from, nullptr, static_cast<unsigned>(to - from)};
        get_rays(rows, rays.data());
        for (unsigned i = 0; i < rows.count; ++i) add_cap(call, rays[i], rows[i]);
    });
}

void append_caps(const Call& call, const bvh::Ray& ray, std::size_t row, std::vector<Hit>& hits) {
    for_each_cap(
        call, ray, row, 0, [](const Hit& /*cap*/) { return true; },
        [&](const Hit& cap) { hits.push_back(cap); });
}

}  // namespace raypick::detail
