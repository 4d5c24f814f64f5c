#include <tbb/global_control.h>

#include <array>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "oracle/embree/api.hpp"
#include "oracle/embree/tree.hpp"
#include "raypick/error.hpp"
#include "raypick/oracle/embree.hpp"

namespace raypick::oracle {

bool has_embree() { return true; }

std::string embree_version() { return RTC_VERSION_STRING; }

namespace embree {
namespace {

using SceneHandle = std::shared_ptr<RTCSceneTy>;

void check_device(RTCDevice device) {
    const RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE) {
        throw Error(ErrorCode::unsupported, "Embree failed with error " + std::to_string(error));
    }
}

SceneHandle new_scene(const Device& device, const BuildOptions& options) {
    RTCScene scene = rtcNewScene(device.get());
    check_device(device.get());
    constexpr std::array qualities{RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM,
                                   RTC_BUILD_QUALITY_HIGH};
    rtcSetSceneBuildQuality(scene, qualities[static_cast<std::size_t>(options.quality)]);
    rtcSetSceneFlags(scene, (options.robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE) |
                                (options.filters ? Caller::filter_flag : RTC_SCENE_FLAG_NONE) |
                                (options.dynamic ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE));
    // Embree 4.4 crashes if a scene holds the last reference to its device.
    return {scene, [device](RTCScene finished) { rtcReleaseScene(finished); }};
}

RTCGeometry new_triangles(RTCDevice device, const EmbreeInput::Part& part) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               part.positions.data(), 0, sizeof(glm::vec3),
                               part.mesh.vertex_count());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               part.mesh.triangles().data(), 0, sizeof(glm::uvec3),
                               part.mesh.triangle_count());
    return geometry;
}

// The scene takes the geometry over.
void attach(RTCScene scene, RTCGeometry geometry, ObjectId id, std::uint32_t mask) {
    rtcSetGeometryMask(geometry, mask);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, static_cast<unsigned>(id));
    rtcReleaseGeometry(geometry);
}

}  // namespace

Device make_device() {
    // Without this, Embree avoids AVX-512 on CPUs that slow their clock for it.
    RTCDevice device = rtcNewDevice("frequency_level=simd512");
    check_device(device);
    return {device, rtcReleaseDevice};
}

Tree build(const Device& device, std::shared_ptr<const EmbreeInput> input,
           const BuildOptions& options) {
    // Embree builds in a task arena of its own, so only a global limit reaches it.
    std::optional<tbb::global_control> limit;
    if (options.threads > 0) {
        limit.emplace(tbb::global_control::max_allowed_parallelism, options.threads);
    }
    const base::ScopedRounding flush(base::flushing_mode);
    BuildOptions part_options = options;
    part_options.dynamic = false;

    const SceneHandle top = new_scene(device, options);
    std::vector<SceneHandle> part_scenes(input->parts.size());
    for (const EmbreeInput::Object& object : input->objects) {
        const EmbreeInput::Part& part = input->parts[object.part];
        if (!object.is_instance) {
            attach(top.get(), new_triangles(device.get(), part), object.id, object.mask);
            continue;
        }
        SceneHandle& part_scene = part_scenes[object.part];
        if (!part_scene) {
            part_scene = new_scene(device, part_options);
            attach(part_scene.get(), new_triangles(device.get(), part), ObjectId{0}, all_layers);
            rtcCommitScene(part_scene.get());
        }
        RTCGeometry instance = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, part_scene.get());
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
                                object.transform.data());
        attach(top.get(), instance, object.id, object.mask);
    }
    rtcCommitScene(top.get());
    check_device(device.get());
    return {std::move(input), top};
}

}  // namespace embree
}  // namespace raypick::oracle
