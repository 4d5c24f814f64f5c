// Embree's headers, and the differences between versions 3 and 4.
//
// Its manual asks for denormals to be flushed to zero, so calls are made in `base::flushing_mode`.
#pragma once

#if RAYPICK_EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <cstdint>

#include "base/rounding.hpp"
#include "raypick/ray.hpp"

namespace raypick::oracle::embree {

// The arguments of a series of calls, and the calls. A filter reaches `data` through `data_of`.
class Caller {
public:
    explicit Caller(bool coherent, RTCFilterFunctionN filter = nullptr, void* data = nullptr) {
        context_.data = data;
#if RAYPICK_EMBREE_MAJOR == 3
        rtcInitIntersectContext(&context_);
        if (coherent) context_.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
        context_.filter = filter;
#else
        rtcInitRayQueryContext(&context_);
        rtcInitIntersectArguments(&nearest_);
        rtcInitOccludedArguments(&any_);
        nearest_.context = any_.context = &context_;
        nearest_.filter = any_.filter = filter;
        nearest_.flags = any_.flags = static_cast<RTCRayQueryFlags>(
            (coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT) |
            (filter != nullptr ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER
                               : RTC_RAY_QUERY_FLAG_NONE));
#endif
    }
    Caller(const Caller&) = delete;
    Caller& operator=(const Caller&) = delete;
    ~Caller() = default;

    static void* data_of(const RTCFilterFunctionNArguments& arguments) {
        return static_cast<const Context*>(arguments.context)->data;
    }

#if RAYPICK_EMBREE_MAJOR == 3
    static constexpr bool has_streams = true;
    static constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

    void trace(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, &context_, &ray); }
    void trace(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, &context_, &ray); }
    void trace(RTCScene scene, RTCRayHit8& rays, const int* valid) {
        rtcIntersect8(valid, scene, &context_, &rays);
    }
    void trace(RTCScene scene, RTCRay8& rays, const int* valid) {
        rtcOccluded8(valid, scene, &context_, &rays);
    }
    void trace(RTCScene scene, RTCRayHit16& rays, const int* valid) {
        rtcIntersect16(valid, scene, &context_, &rays);
    }
    void trace(RTCScene scene, RTCRay16& rays, const int* valid) {
        rtcOccluded16(valid, scene, &context_, &rays);
    }
    void stream(RTCScene scene, RTCRayHit* rays, unsigned count) {
        rtcIntersect1M(scene, &context_, rays, count, sizeof *rays);
    }
    void stream(RTCScene scene, RTCRay* rays, unsigned count) {
        rtcOccluded1M(scene, &context_, rays, count, sizeof *rays);
    }
    void stream(RTCScene scene, RTCRayHit8* packets, unsigned count) {
        rtcIntersectNM(scene, &context_, reinterpret_cast<RTCRayHitN*>(packets), 8, count,
                       sizeof *packets);
    }
    void stream(RTCScene scene, RTCRay8* packets, unsigned count) {
        rtcOccludedNM(scene, &context_, reinterpret_cast<RTCRayN*>(packets), 8, count,
                      sizeof *packets);
    }

private:
    struct Context : RTCIntersectContext {
        void* data;
    };
#else
    static constexpr bool has_streams = false;
    static constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

    void trace(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, &ray, &nearest_); }
    void trace(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, &ray, &any_); }
    void trace(RTCScene scene, RTCRayHit8& rays, const int* valid) {
        rtcIntersect8(valid, scene, &rays, &nearest_);
    }
    void trace(RTCScene scene, RTCRay8& rays, const int* valid) {
        rtcOccluded8(valid, scene, &rays, &any_);
    }
    void trace(RTCScene scene, RTCRayHit16& rays, const int* valid) {
        rtcIntersect16(valid, scene, &rays, &nearest_);
    }
    void trace(RTCScene scene, RTCRay16& rays, const int* valid) {
        rtcOccluded16(valid, scene, &rays, &any_);
    }

private:
    struct Context : RTCRayQueryContext {
        void* data;
    };
    RTCIntersectArguments nearest_{};
    RTCOccludedArguments any_{};
#endif
    Context context_{};
};

inline RTCRay to_embree(const Ray& ray, const glm::dvec3& centre, std::uint32_t mask = ~0U) {
    return {static_cast<float>(ray.origin.x - centre.x),
            static_cast<float>(ray.origin.y - centre.y),
            static_cast<float>(ray.origin.z - centre.z),
            ray.t_min,
            ray.direction.x,
            ray.direction.y,
            ray.direction.z,
            0,
            ray.t_max,
            mask,
            0,
            0};
}

inline Hit to_hit(float t, float u, float v, unsigned triangle, unsigned geometry,
                  unsigned instance) {
    if (geometry == RTC_INVALID_GEOMETRY_ID) return {};
    return {t, u, v, triangle, ObjectId{instance != RTC_INVALID_GEOMETRY_ID ? instance : geometry}};
}

inline Hit to_hit(float t, const RTCHit& hit) {
    return to_hit(t, hit.u, hit.v, hit.primID, hit.geomID, hit.instID[0]);
}

}  // namespace raypick::oracle::embree
