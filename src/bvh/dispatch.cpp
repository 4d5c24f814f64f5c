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
