// Where a ray's line enters what the section planes keep.
#pragma once

#include <limits>
#include <optional>
#include <span>

#include "base/plane.hpp"
#include "raypick/ray.hpp"

namespace raypick::detail {

struct SectionEntry {
    double t;
    const Plane& plane;  // Copying it would take most of the time of an image with caps.
};

// Gives nothing if the line is kept from its very start, or nowhere.
inline std::optional<SectionEntry> section_entry(const Ray& ray, std::span<const Plane> planes) {
    const Plane* entered = nullptr;
    double entry = 0;
    double exit = std::numeric_limits<double>::infinity();
    for (const Plane& plane : planes) {
        const double height = value_at(plane, ray.origin);
        const double climb = linear::dot(normal_of(plane), linear::in_double(ray.direction));
        const double t = (0 - height) / climb;
        if (climb > 0 && (entered == nullptr || t > entry)) {
            entered = &plane;
            entry = t;
        }
        if (climb < 0 && t < exit) exit = t;
        if (climb == 0 && height < 0) return {};
    }
    if (entered == nullptr || entry > exit) return {};
    return SectionEntry{entry, *entered};
}

}  // namespace raypick::detail
