// What a module has besides the C API: its choice of kernels, and two calls for the JavaScript.
#include <malloc.h>

#include <array>

#include "bvh/kernel_table.hpp"
#include "raypick/raypick.h"

namespace raypick::bvh {

// clang-format off
namespace wasm { extern const KernelTable table_for_c; }
// clang-format on

std::span<const KernelTable* const> available_kernel_tables() {
    static constexpr std::array sets{&wasm::table_for_c};
    return sets;
}

}  // namespace raypick::bvh

extern "C" {

// The JavaScript supplies this.
[[clang::import_module("raypick"), clang::import_name("filter")]] bool filter_in_javascript(
    size_t row, const raypick_hit* hit);

RAYPICK_C_API raypick_filter raypick_web_filter() {
    return [](void*, size_t row, const raypick_hit* hit) { return filter_in_javascript(row, hit); };
}

RAYPICK_C_API size_t raypick_web_bytes_in_use() { return mallinfo().uordblks; }
}
