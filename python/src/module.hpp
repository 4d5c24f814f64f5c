// The parts of the extension module. raypick/_native.pyi lists what they define.
#pragma once

#include "casters.hpp"

namespace raypick::python {

void bind_camera(nb::module_& module);
void bind_mesh(nb::module_& module);
void bind_cutouts(nb::module_& module);
void bind_points_and_lines(nb::module_& module);
void bind_model(nb::module_& module);
void bind_hierarchy(nb::module_& module);
void bind_queries(nb::module_& module);
void bind_fields(nb::module_& module);
void bind_sensors(nb::module_& module);
void bind_shapes(nb::module_& module);

}  // namespace raypick::python
