// Embree's ray structures of every width, treated alike.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include "oracle/embree/api.hpp"

namespace raypick::oracle::embree {

// A slot is one of Embree's structures for 1, 8 or 16 rays, with or without their hits.
template <class Slot>
concept WithHit = requires(Slot slot) {
    slot.hit;
};

template <class Slot>
constexpr std::size_t lanes_of() {
    constexpr std::size_t lane_bytes = sizeof(RTCRay);
    if constexpr (WithHit<Slot>) {
        return sizeof(Slot::ray) / lane_bytes;
    } else {
        return sizeof(Slot) / lane_bytes;
    }
}

template <class Field>
auto& lane(Field& field, std::size_t i) {
    if constexpr (std::is_array_v<Field>) {
        return field[i];
    } else {
        return field;
    }
}

template <class Slot>
void put(Slot& slot, std::size_t i, const RTCRay& ray) {
    if constexpr (WithHit<Slot>) {
        put(slot.ray, i, ray);
        lane(slot.hit.geomID, i) = lane(slot.hit.instID[0], i) = RTC_INVALID_GEOMETRY_ID;
    } else {
        lane(slot.org_x, i) = ray.org_x;
        lane(slot.org_y, i) = ray.org_y;
        lane(slot.org_z, i) = ray.org_z;
        lane(slot.tnear, i) = ray.tnear;
        lane(slot.dir_x, i) = ray.dir_x;
        lane(slot.dir_y, i) = ray.dir_y;
        lane(slot.dir_z, i) = ray.dir_z;
        lane(slot.time, i) = ray.time;
        lane(slot.tfar, i) = ray.tfar;
        lane(slot.mask, i) = ray.mask;
        lane(slot.id, i) = ray.id;
        lane(slot.flags, i) = ray.flags;
    }
}

template <class Slot>
void trace_slot(Caller& caller, RTCScene scene, Slot& slot) {
    if constexpr (lanes_of<Slot>() == 1) {
        caller.trace(scene, slot);
    } else {
        alignas(64) static constexpr std::array<int, 16> all_valid{-1, -1, -1, -1, -1, -1, -1, -1,
                                                                   -1, -1, -1, -1, -1, -1, -1, -1};
        caller.trace(scene, slot, all_valid.data());
    }
}

}  // namespace raypick::oracle::embree
