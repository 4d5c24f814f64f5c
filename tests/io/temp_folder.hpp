// A folder that a test fills, and that goes when the test does.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/system/files.hpp"

namespace raypick::test {

class TempFolder {
public:
    TempFolder() {
        // No single code page of Windows has both of these letters.
        const std::string name =
            "raypick-\xc3\xbc\xe6\xb8\xaf-" + std::to_string(std::random_device()());
        path_ = std::filesystem::temp_directory_path() / base::path_of(name);
        if (!create_directory(path_)) throw std::runtime_error("cannot make " + name);
    }
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    // Makes the file and its folders, and returns its path.
    // NOLINTNEXTLINE(modernize-use-nodiscard): the file is the point
    std::filesystem::path write(std::string_view name, std::string_view bytes) const {
        std::filesystem::path file = path_ / base::path_of(name);
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << bytes;
        return file;
    }

private:
    std::filesystem::path path_;
};

}  // namespace raypick::test
