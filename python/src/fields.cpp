// The attributes of results, each as an array of its own.
#include <cstring>
#include <limits>
#include <optional>

#include "base/parallel.hpp"
#include "model/snapshot.hpp"
#include "module.hpp"
#include "pick/pick_surfaces.hpp"
#include "pick/scanner.hpp"
#include "unlocked.hpp"

namespace raypick::python {
namespace {

// Copies one field out of each of `count` records, which is `offset` bytes into it.
void copy_field(std::span<const char> records, std::size_t count, std::size_t offset,
                unsigned threads, std::span<char> field) {
    constexpr std::size_t rows_per_task = 1 << 16;
    const Unlocked unlocked;
    base::parallel_for(count, rows_per_task, threads, [&](std::size_t begin, std::size_t end) {
        const std::size_t stride = records.size() / count;
        const char* const from = records.data() + offset;
        char* const to = field.data();
        const auto copy = [&](std::size_t size) {
            for (std::size_t row = begin; row < end; ++row)
                std::memcpy(to + row * size, from + row * stride, size);
        };
        // With the usual size as a constant, each copy is one instruction.
        field.size() == 4 * count ? copy(4) : copy(field.size() / count);
    });
}

// `field` counts the members of `SurfaceFields`.
detail::SurfaceColumns one_column(int field, std::span<char> bytes, std::size_t count) {
    SurfaceFields fields;
    int number = 0;
    const auto offer = [&]<class T>(std::span<T>& array) {
        if (number++ == field)
            array = {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
    };
    offer(fields.point);
    offer(fields.normal);
    offer(fields.shading_normal);
    offer(fields.weights);
    offer(fields.texcoord);
    offer(fields.distance);
    offer(fields.depth);
    offer(fields.front);
    detail::SurfaceColumns columns(fields, count, "hits");
    // A miss has no point, and zero would pass for one.
    columns.point_of_miss = glm::dvec3(std::numeric_limits<double>::quiet_NaN());
    return columns;
}

}  // namespace

void bind_fields(nb::module_& module) {
    using Hits = std::span<const Hit>;
    using Planes = std::span<const glm::dvec4>;
    using Out = std::span<char>;
    module.def("copy_field", copy_field);
    module.def("ray_field", [](const Snapshot& model, std::span<const Ray> rays, Hits hits,
                               int field, unsigned threads, Planes planes, Out out) {
        const Unlocked unlocked;
        detail::describe(model.scene, rays, hits, one_column(field, out, hits.size()),
                         {.threads = threads, .section_planes = planes});
    });
    module.def("pick_field",
               [](const Snapshot& model, const Camera& camera, std::span<const glm::vec2> pixels,
                  Hits hits, int field, unsigned threads, Planes planes, Out out) {
                   const Unlocked unlocked;
                   detail::describe_picks(model.scene, camera, pixels, hits,
                                          one_column(field, out, hits.size()),
                                          {.threads = threads, .section_planes = planes});
               });
    module.def("image_field", [](const Snapshot& model, const Camera& camera, Hits hits, int field,
                                 unsigned threads, Planes planes, Out out) {
        const Unlocked unlocked;
        detail::describe_picks(model.scene, camera, std::nullopt, hits,
                               one_column(field, out, hits.size()),
                               {.threads = threads, .section_planes = planes});
    });
    module.def("scan_field",
               [](const Snapshot& model, const Scanner& scanner, std::span<const glm::dmat4> poses,
                  Hits hits, int field, unsigned threads, Planes planes, Out out) {
                   const Unlocked unlocked;
                   detail::describe_scan(model.scene, scanner, poses, hits,
                                         one_column(field, out, hits.size()),
                                         {.threads = threads, .section_planes = planes});
               });
}

}  // namespace raypick::python
