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
    Plane plane;
};

// Gives nothing if the line is kept from its very start, or nowhere.
inline std::optional<SectionEntry> section_entry(const Ray& ray, std::span<const Plane> planes) {
    std::optional<SectionEntry> entry;
    double exit = std::numeric_limits<double>::infinity();
    for (const Plane& plane : planes) {
        const double height = value_at(plane, ray.origin);
        const double climb = linear::dot(normal_of(plane), linear::in_double(ray.direction));
        const double t = (0 - height) / climb;
        if (climb > 0 && (!entry || t > entry->t)) entry = {t, plane};
        if (climb < 0 && t < exit) exit = t;
        if (climb == 0 && height < 0) return {};
    }
    if (!entry || entry->t > exit) return {};
    return entry;
}

}  // namespace raypick::detail
