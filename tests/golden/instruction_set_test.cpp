// RAYPICK_ISA, on which the runs for each instruction set depend.
#include <doctest/doctest.h>

#include <cstdlib>
#include <optional>
#include <string>

#include "bvh/kernel_table.hpp"
#include "raypick/system.hpp"
#include "support/errors.hpp"

namespace raypick::test {
namespace {

// Null removes the variable. On Windows, so does an empty name.
void set_wanted(const char* name) {
#if defined(_WIN32)
    _putenv_s("RAYPICK_ISA", name != nullptr ? name : "");
#else
    name != nullptr ? setenv("RAYPICK_ISA", name, 1) : unsetenv("RAYPICK_ISA");
#endif
}

// Sets RAYPICK_ISA for its lifetime.
class WantedSet {
public:
    explicit WantedSet(const char* name) {
        if (const char* old = std::getenv("RAYPICK_ISA")) old_ = old;
        set_wanted(name);
    }
    ~WantedSet() { set_wanted(old_ ? old_->c_str() : nullptr); }

private:
    std::optional<std::string> old_;
};

}  // namespace

TEST_CASE("the library runs on the instruction set that RAYPICK_ISA names, or else the best") {
    const char* wanted = std::getenv("RAYPICK_ISA");
    const bool named = wanted != nullptr && *wanted != 0;
    CHECK(instruction_set() ==
          std::string(named ? wanted : bvh::available_kernel_tables()[0]->name));
}

TEST_CASE("RAYPICK_ISA can name each set that the CPU has, and is ignored if it is empty") {
    for (const bvh::KernelTable* kernels : bvh::available_kernel_tables()) {
        const WantedSet wanted(kernels->name);
        CHECK(&bvh::choose_kernel_table() == kernels);
    }
    const WantedSet wanted("");
    CHECK(&bvh::choose_kernel_table() == bvh::available_kernel_tables()[0]);
}

TEST_CASE("RAYPICK_ISA is refused if it names a set that is unknown, or that the CPU lacks") {
    const std::string best = bvh::available_kernel_tables()[0]->name;
    for (const std::string name : {"sse9", "AVX2", "avx2", "neon"}) {
        if (name == best) continue;
        const WantedSet wanted(name.c_str());
        check_error([] { bvh::choose_kernel_table(); }, ErrorCode::unsupported,
                    "'" + name + "', but this CPU runs only: " + best);
    }
}

}  // namespace raypick::test
