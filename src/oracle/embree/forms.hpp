// Handing Embree a block of rays in any of its forms.
#pragma once

#include <array>
#include <cstddef>

#include "base/system/compiler.hpp"
#include "oracle/embree/slots.hpp"
#include "oracle/embree/tree.hpp"
#include "oracle/square_block.hpp"
#include "simd/cpu.hpp"

namespace raypick::oracle::embree {

template <class Slot>
Hit hit_in(const Slot& slot, std::size_t i) {
    const auto& hit = slot.hit;
    return to_hit(lane(slot.ray.tfar, i), lane(hit.u, i), lane(hit.v, i), lane(hit.primID, i),
                  lane(hit.geomID, i), lane(hit.instID[0], i));
}

template <class Slot>
bool is_blocked(const Slot& slot, std::size_t i) {
    return lane(slot.tfar, i) < 0;
}

template <class Slot, bool as_stream>
class BlockTracer {
public:
    BlockTracer(RTCScene scene, const Mode& mode) : scene_(scene), caller_(mode.coherent) {}

    // Traces `ray_at(i)` for each i below `count`, and then calls `take(i, slot, lane)` for each.
    // There must be rays up to the end of the last packet.
    template <class RayAt, class Take>
    void trace(std::size_t count, const RayAt& ray_at, const Take& take) {
        const std::size_t used = (count + lanes - 1) / lanes;
        for (std::size_t slot = 0; slot < used; ++slot) {
            // Unrolled, this would not become vector code.
            RAYPICK_UNROLL(1)
            for (std::size_t i = 0; i < lanes; ++i) put(slots_[slot], i, ray_at(slot * lanes + i));
        }
        if constexpr (as_stream) {
#if RAYPICK_EMBREE_MAJOR == 3
            caller_.stream(scene_, slots_.data(), static_cast<unsigned>(used));
#endif
        } else {
            for (std::size_t i = 0; i < used; ++i) trace_slot(caller_, scene_, slots_[i]);
        }
        for (std::size_t i = 0; i < count; ++i) take(i, slots_[i / lanes], i % lanes);
    }

private:
    static constexpr std::size_t lanes = lanes_of<Slot>();

    alignas(64) std::array<Slot, block_size / lanes> slots_{};
    RTCScene scene_;
    Caller caller_;
};

// Making and storing rays is part of Embree's time, so it gets AVX2 as raypick's kernels do.
template <class Slot, bool as_stream, class Work>
RAYPICK_WIDE_TARGET RAYPICK_FLATTEN void with_tracer(RTCScene scene, const Mode& mode,
                                                     const Work work) {
    BlockTracer<Slot, as_stream> tracer(scene, mode);
    work(tracer);
}

// Calls `work(tracer)` with the tracer for a mode. Its slots have hits unless `any_hit`.
template <bool any_hit, class Work>
void in_mode(RTCScene scene, const Mode& mode, const Work& work) {
    using One = std::conditional_t<any_hit, RTCRay, RTCRayHit>;
    using Eight = std::conditional_t<any_hit, RTCRay8, RTCRayHit8>;
    using Sixteen = std::conditional_t<any_hit, RTCRay16, RTCRayHit16>;
    if (mode.form == Mode::Form::single) with_tracer<One, false>(scene, mode, work);
    if (mode.form == Mode::Form::packet8) with_tracer<Eight, false>(scene, mode, work);
    if (mode.form == Mode::Form::packet16) with_tracer<Sixteen, false>(scene, mode, work);
    if constexpr (Caller::has_streams) {
        if (mode.form == Mode::Form::stream) with_tracer<One, true>(scene, mode, work);
        if (mode.form == Mode::Form::packet_stream) with_tracer<Eight, true>(scene, mode, work);
    }
}

}  // namespace raypick::oracle::embree
