#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "target.hpp"

namespace raypick::fuzz {
namespace {

TEST_CASE("each parser refuses the files of its corpus named bad-*, and reads the others") {
    REQUIRE_FALSE(targets().empty());
    for (const auto& [name, parse] : targets()) {
        const std::filesystem::path folder = std::filesystem::path(RAYPICK_CORPUS_DIR) / name;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            const std::string path = entry.path();
            CAPTURE(path);
            std::ifstream file(path, std::ios::binary);
            const std::string bytes(std::istreambuf_iterator<char>(file), {});
            CHECK(accepts(parse, bytes) != entry.path().filename().native().starts_with("bad-"));
        }
    }
}

}  // namespace
}  // namespace raypick::fuzz
