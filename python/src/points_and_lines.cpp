#include "raypick/points_and_lines.hpp"

#include "arrays.hpp"
#include "module.hpp"
#include "unlocked.hpp"

namespace raypick::python {

void bind_points_and_lines(nb::module_& module) {
    module.def("max_points", [] { return max_points; });
    bind_geometry<Points>(module, "Points", [](const Points&, std::string_view) { return Bytes(); })
        .def_static("build",
                    [](Bytes positions, bool is_double, float size_px, unsigned threads) {
                        const Unlocked unlocked;
                        return Points(positions_of(positions, is_double), {size_px, threads});
                    })
        .def("with_size", &Points::with_size)
        .def("point_count", &Points::point_count)
        .def("size_px", &Points::size_px);

    const auto segments_of = [](const Lines& lines, std::string_view) {
        return std::as_bytes(lines.segments());
    };
    bind_geometry<Lines>(module, "Lines", segments_of)
        .def_static(
            "build",
            [](Bytes vertices, bool is_double, std::span<const glm::uvec2> segments, float width_px,
               unsigned threads) {
                const Unlocked unlocked;
                return Lines(positions_of(vertices, is_double), segments, {width_px, threads});
            })
        .def("with_width", &Lines::with_width)
        .def("vertex_count", &Lines::vertex_count)
        .def("segment_count", &Lines::segment_count)
        .def("width_px", &Lines::width_px);
}

}  // namespace raypick::python
