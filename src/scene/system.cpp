#include "raypick/system.hpp"

#include "bvh/kernels.hpp"

namespace raypick {

std::string_view version() { return RAYPICK_VERSION; }

std::string_view instruction_set() { return bvh::kernels().name; }

}  // namespace raypick
