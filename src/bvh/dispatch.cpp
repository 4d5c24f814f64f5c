#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "bvh/kernel_table.hpp"
#include "raypick/error.hpp"
#include "raypick/system.hpp"
#include "simd/cpu.hpp"

namespace raypick::bvh {

// clang-format off
#if defined(RAYPICK_FAST_ISA)
namespace RAYPICK_FAST_ISA { extern const KernelTable table; }
#endif
namespace portable { extern const KernelTable table; }
// clang-format on

#if defined(RAYPICK_ONLY_WASM_KERNELS)
// An engine without SIMD would refuse the whole module, so nothing could run portable kernels. The
// function is weak so that a module can choose a smaller table.
RAYPICK_WEAK std::span<const KernelTable* const> available_kernel_tables() {
    static constexpr std::array sets{&wasm::table};
    return sets;
}
#else
std::span<const KernelTable* const> available_kernel_tables() {
#if defined(RAYPICK_FAST_ISA)
    static constexpr std::array sets{&RAYPICK_FAST_ISA::table, &portable::table};
    static const bool has_fast_isa = simd::cpu_has_fast_isa();
    return std::span(sets).subspan(has_fast_isa ? 0 : 1);
#else
    static constexpr std::array sets{&portable::table};
    return sets;
#endif
}
#endif

const KernelTable& choose_kernel_table() {
    const char* wanted = std::getenv("RAYPICK_ISA");
    if (wanted == nullptr || *wanted == 0) return *available_kernel_tables().front();
    std::string names;
    for (const KernelTable* set : available_kernel_tables()) {
        if (std::string_view(set->name) == wanted) return *set;
        names += (names.empty() ? "" : ", ") + std::string(set->name);
    }
    throw Error(ErrorCode::unsupported,
                "RAYPICK_ISA is '" + std::string(wanted) + "', but this CPU runs only: " + names);
}

}  // namespace raypick::bvh

std::string_view raypick::instruction_set() { return bvh::kernels().name; }
