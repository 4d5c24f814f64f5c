// libFuzzer's entry point. RAYPICK_FUZZ_TARGET names the parser.

#include <cstdint>
#include <cstdlib>

#include "target.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace fuzz = raypick::fuzz;
    static const fuzz::Parse parse = [] {
        const char* name = std::getenv("RAYPICK_FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe)
        fuzz::require(name != nullptr && fuzz::targets().contains(name),
                      "RAYPICK_FUZZ_TARGET names a folder of fuzz/corpus");
        return fuzz::targets().at(name);
    }();
    fuzz::accepts(parse, {reinterpret_cast<const char*>(data), size});
    return 0;
}
