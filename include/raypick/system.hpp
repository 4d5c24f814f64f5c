/// \file
/// Facts about the library and the machine.
#pragma once

#include <string_view>

#include "raypick/config.hpp"

namespace raypick {

/// The library's version, such as "1.1.0".
RAYPICK_API std::string_view version();

/// The kernels in use: "avx2", "neon", "wasm_fused", "wasm_emulated" or "portable". All give the
/// same bits.
///
/// They are chosen at first use: the best that the CPU has, or what the environment variable
/// `RAYPICK_ISA` names. If that is unknown, or more than the CPU has, calls throw `Error`.
RAYPICK_API std::string_view instruction_set();

}  // namespace raypick
