#include "raypick/cutout.hpp"

#include "module.hpp"
#include "unlocked.hpp"

namespace raypick::python {

void bind_cutouts(nb::module_& module) {
    using Self = const AlphaMask&;
    module.def("max_mask_side", [] { return max_mask_side; });
    nb::class_<AlphaMask>(module, "AlphaMask")
        .def_static("make",
                    [](std::span<const std::uint8_t> alpha, int width, int height, double cutoff,
                       int wrap_u, int wrap_v) {
                        const Unlocked unlocked;
                        return AlphaMask(
                            alpha, width, height,
                            {cutoff, static_cast<Wrap>(wrap_u), static_cast<Wrap>(wrap_v)});
                    })
        .def("width", &AlphaMask::width)
        .def("height", &AlphaMask::height)
        .def("wrap_u", [](Self mask) { return static_cast<int>(mask.wrap_u()); })
        .def("wrap_v", [](Self mask) { return static_cast<int>(mask.wrap_v()); })
        .def("opaque",
             [](Self mask, std::span<std::uint8_t> out) {
                 const std::size_t width = mask.width();
                 for_each_row(out.size(), [&](std::size_t i) {
                     out[i] =
                         mask.is_opaque(static_cast<int>(i % width), static_cast<int>(i / width))
                             ? 1
                             : 0;
                 });
             })
        .def("is_same", [](Self mask, Self other) { return mask == other; })
        .def("hash", [](Self mask) { return std::hash<AlphaMask>{}(mask); });
    nb::class_<Cutout>(module, "Cutout").def(nb::init<AlphaMask, std::uint32_t, std::uint32_t>());
}

}  // namespace raypick::python
