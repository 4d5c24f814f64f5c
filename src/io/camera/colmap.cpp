#include "io/camera/colmap.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/cancel.hpp"
#include "base/rounding.hpp"
#include "base/system/files.hpp"
#include "io/bad_file.hpp"
#include "io/byte_cursor.hpp"
#include "io/camera/colmap_models.hpp"
#include "io/encoding.hpp"
#include "io/input.hpp"
#include "io/printable.hpp"
#include "io/text_cursor.hpp"

namespace raypick::io {
namespace {

namespace fs = std::filesystem;

// This takes the records of either format.
class Reconstruction {
public:
    // `read_camera` reads the rest of the record, and gives its camera.
    template <class ReadCamera>
    void add_camera(std::uint32_t id, const ReadCamera& read_camera) {
        const OpenCv camera = with_place([&] { return fmt::format("camera {}", id); }, read_camera);
        if (!cameras_.emplace(id, camera).second) bad_file("there are two cameras {}", id);
    }

    void add_image(const std::string& name, const std::array<double, 7>& pose,
                   std::uint32_t camera_id) {
        base::check_cancelled();
        if (name.empty()) bad_file("an image has no name");
        const auto make = [&] {
            const auto found = cameras_.find(camera_id);
            if (found == cameras_.end()) bad_file("there is no camera {}", camera_id);
            OpenCv camera = found->second;
            camera.extrinsics = colmap_extrinsics(pose);
            return Camera(camera);
        };
        if (!images_.emplace(name, with_place([&] { return "image " + excerpt(name); }, make))
                 .second)
            bad_file("two images are named {}", excerpt(name));
    }

    [[nodiscard]] std::vector<ColmapImage> images() const {
        std::vector<ColmapImage> all;
        all.reserve(images_.size());
        for (const auto& [name, camera] : images_) all.push_back({name, camera});
        return all;
    }

private:
    std::map<std::uint32_t, OpenCv> cameras_;
    std::map<std::string, Camera> images_;
};

void check_end(const ByteCursor& bytes) {
    if (!bytes.rest().empty()) bad_file("{} bytes follow the last record", bytes.rest().size());
}

void read_binary_cameras(std::string_view file, Reconstruction& model) {
    ByteCursor bytes(file);
    for (auto left = bytes.read<std::uint64_t>(); left > 0; --left) {
        model.add_camera(bytes.read<std::uint32_t>(), [&] {
            const ColmapModel& kind = colmap_model(bytes.read<std::int32_t>());
            const auto width = bytes.read<std::uint64_t>();
            const auto height = bytes.read<std::uint64_t>();
            std::array<double, most_colmap_parameters> parameters{};
            for (std::size_t i = 0; i < kind.parameters.size(); ++i)
                parameters[i] = bytes.read<double>();
            return colmap_camera(kind, width, height, parameters);
        });
    }
    check_end(bytes);
}

// The keypoints can be gigabytes, so they are never read.
void read_binary_images(Input& input, Reconstruction& model) {
    constexpr std::size_t most_record_bytes = 8192;
    constexpr std::uint64_t keypoint_bytes = 24;
    const std::uint64_t size = input.size().value_or(0);
    std::uint64_t offset = sizeof(std::uint64_t);
    const auto count = ByteCursor(input.peek(offset)).read<std::uint64_t>();
    for (std::uint64_t i = 0; i < count; ++i) {
        const auto fail_truncated = [&] {
            bad_file("the file is truncated or damaged in image {} of {}", i + 1, count);
        };
        input.seek(offset);
        const std::string_view record = input.peek(most_record_bytes);
        constexpr std::size_t name_start = 64;
        const std::size_t name_end = record.find('\0', name_start);
        if (name_end == std::string_view::npos || name_end + 9 > record.size()) fail_truncated();
        ByteCursor bytes(record, sizeof(std::uint32_t));
        const auto pose = bytes.read<std::array<double, 7>>();
        const auto camera = bytes.read<std::uint32_t>();
        const std::string name = as_utf8(bytes.take(name_end - name_start));
        bytes.take(1);
        const auto keypoints = bytes.read<std::uint64_t>();
        offset += bytes.offset();
        if (offset > size || keypoints > (size - offset) / keypoint_bytes) fail_truncated();
        offset += keypoints * keypoint_bytes;
        model.add_image(name, pose, camera);
    }
    if (offset < size) bad_file("{} bytes follow the last record", size - offset);
}

// Only a whole line is a comment, as a name may have a '#'.
bool find_record(TextCursor& text) {
    while (text.find_word()) {
        if (!text.accept('#')) return true;
        text.skip_line();
    }
    return false;
}

void read_text_cameras(std::string_view file, Reconstruction& model) {
    for (TextCursor text(file, {.comments = true}); text.find_word();) {
        model.add_camera(text.count("a camera's id"), [&] {
            if (text.at_line_end()) text.fail_expecting("a camera model");
            const ColmapModel& kind = colmap_model(text.word());
            const std::uint32_t width = text.count("a width");
            const std::uint32_t height = text.count("a height");
            const std::string what =
                fmt::format("one of the {} parameters of {}", kind.parameters.size(), kind.name);
            std::array<double, most_colmap_parameters> parameters{};
            for (std::size_t i = 0; i < kind.parameters.size(); ++i)
                parameters[i] = text.number(what);
            if (!text.at_line_end())
                text.fail(
                    fmt::format("{} has only {} parameters", kind.name, kind.parameters.size()));
            return colmap_camera(kind, width, height, parameters);
        });
    }
}

bool is_number(std::string_view word) {
    double number = 0;
    const char* const end = word.data() + word.size();
    return fast_float::from_chars(word.data(), end, number).ptr == end;
}

// An image's line is followed by one of keypoints, which may be empty or have been dropped. Those
// are numbers in threes, and an image is nine numbers and a name, which may start or end with one.
bool pass_keypoints(TextCursor& text) {
    constexpr std::size_t before_name = 9;
    TextCursor line = text;
    std::size_t words = 0;
    std::string_view tenth, last;
    for (; !line.at_line_end(); ++words) {
        last = line.word();
        if (words == before_name) tenth = last;
    }
    if (words == before_name + 1 || (words > before_name && !(is_number(tenth) && is_number(last))))
        return false;
    if (words % 3 != 0) text.fail("a keypoint is cut short");
    text = line;
    return true;
}

void read_text_images(std::string_view file, Reconstruction& model) {
    TextCursor text(file);
    for (bool follows_image = false; find_record(text);) {
        if (std::exchange(follows_image, false) && pass_keypoints(text)) continue;
        text.count("an image's id");
        std::array<double, 7> pose{};
        for (double& number : pose) number = text.number("one of QW QX QY QZ TX TY TZ");
        const std::uint32_t camera = text.count("a camera's id");
        model.add_image(text.name(), pose, camera);
        follows_image = true;
    }
}

std::optional<ColmapFiles> files_in(const fs::path& folder) {
    for (const char* extension : {".bin", ".txt"}) {
        ColmapFiles files{(folder / "cameras").concat(extension),
                          (folder / "images").concat(extension)};
        std::error_code absent;
        if (fs::exists(files.cameras, absent) && fs::exists(files.images, absent)) return files;
    }
    return {};
}

}  // namespace

// COLMAP's mapper numbers its models, and its undistorter writes one straight into `sparse`.
ColmapFiles find_colmap_files(const fs::path& folder) {
    const std::string name = printable(base::text_of(folder));
    std::error_code error;
    if (!fs::is_directory(folder, error)) {
        throw Error(
            ErrorCode::io_failure,
            fmt::format("{}: cannot open: {}", name,
                        error ? error.message() : "a COLMAP model is a folder, not a file"));
    }
    for (const fs::path& place : {folder, folder / "sparse"}) {
        if (const auto files = files_in(place)) return *files;
        if (const auto files = files_in(place / "0")) {
            if (!files_in(place / "1")) return *files;
            bad_file("{}: there are several models: name one, such as {}", name,
                     printable(base::text_of(place / "0")));
        }
    }
    bad_file(
        "{}: a COLMAP model needs cameras.bin and images.bin, or cameras.txt and images.txt: name "
        "the folder that holds them",
        name);
}

std::vector<ColmapImage> read_colmap(Input& cameras, Input& images, ColmapFormat format) {
    const base::StandardRounding rounding;
    const bool is_text = format == ColmapFormat::text;
    Reconstruction model;
    const auto read_whole = [&](Input& input, auto* read) {
        const std::string bytes = read_to_end(input);
        std::string decoded;
        with_place(
            [&] { return input.name(); },
            [&] { read(is_text ? plain_text(bytes, decoded) : std::string_view(bytes), model); });
    };
    if (is_text) {
        read_whole(cameras, read_text_cameras);
        read_whole(images, read_text_images);
    } else {
        read_whole(cameras, read_binary_cameras);
        with_place([&] { return images.name(); }, [&] { read_binary_images(images, model); });
    }
    return model.images();
}

std::vector<ColmapImage> load_colmap(const fs::path& folder) {
    const ColmapFiles files = find_colmap_files(folder);
    Input cameras(files.cameras);
    Input images(files.images);
    const bool is_text = files.cameras.extension() == ".txt";
    return read_colmap(cameras, images, is_text ? ColmapFormat::text : ColmapFormat::binary);
}

}  // namespace raypick::io
