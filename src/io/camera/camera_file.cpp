#include "raypick/io/camera_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <limits>
#include <map>
#include <numbers>

#include "base/rounding.hpp"
#include "io/bad_file.hpp"
#include "io/camera/lens_rules.hpp"
#include "io/default_up.hpp"
#include "io/encoding.hpp"
#include "io/input.hpp"
#include "io/json.hpp"
#include "io/printable.hpp"
#include "raypick/error.hpp"

namespace raypick::io {
namespace {

using Notes = std::vector<std::string>;

// Case, underscores, hyphens and spaces do not matter, so `viewProjection` is `view_projection`.
std::string plain_camera_key(std::string_view key) {
    std::string plain = lower_case(key);
    std::erase_if(plain, [](char c) { return c == '_' || c == '-' || c == ' '; });
    return plain;
}

// Finds the file's keys however they are spelt, and keeps track of those that nothing has read.
class CameraKeys {
public:
    explicit CameraKeys(std::string_view text)
        : json_(as_utf8(text), {.comments = true, .on_key = [this](auto& key) { add(key); }}) {
        if (!json_.root().is_object()) bad_file("a camera is a JSON object, in {{ and }}");
    }

    [[nodiscard]] bool has(std::string_view key) const {
        return keys_.contains(plain_camera_key(key));
    }

    JsonValue operator[](std::string_view key) {
        const auto found = keys_.find(plain_camera_key(key));
        if (found == keys_.end()) return json_.root()[key];
        found->second.used = true;
        return json_.root()[found->second.spelling];
    }

    double number_or(std::string_view key, double fallback) {
        return has(key) ? (*this)[key].number() : fallback;
    }

    // Gives a key's value, which does not then count as used.
    [[nodiscard]] JsonValue peek(std::string_view key) const {
        const auto found = keys_.find(plain_camera_key(key));
        return json_.root()[found == keys_.end() ? key : found->second.spelling];
    }

    [[nodiscard]] std::string list_unused() const {
        std::string list;
        for (const auto& [plain, key] : keys_) {
            if (!key.used) list += (list.empty() ? "" : ", ") + excerpt(key.spelling);
        }
        return list;
    }

private:
    struct Key {
        std::string spelling;
        bool used = false;
    };

    void add(const std::string& key) {
        if (!keys_.emplace(plain_camera_key(key), Key{key}).second) {
            bad_file("the key {} is there twice", excerpt(key));
        }
    }

    std::map<std::string, Key> keys_;  // Parsing fills this, so it comes before the document.
    JsonDocument json_;
};

int read_side(const JsonValue& json) {
    const std::uint64_t pixels = json.whole();
    if (pixels < 1 || pixels > std::numeric_limits<int>::max()) {
        json.fail(fmt::format("an image cannot have a side of {} pixels", pixels));
    }
    return static_cast<int>(pixels);
}

glm::dvec3 read_vector(const JsonValue& json) {
    const std::vector<double> list = json.numbers(3);
    return {list[0], list[1], list[2]};
}

bool is_flat(const JsonValue& matrix) { return matrix.size() == 0 || !matrix.item(0).is_array(); }

// Reads a matrix of `size` by `size` into the corner of the identity.
glm::dmat4 read_matrix(const JsonValue& json, int size, int fewest_rows) {
    const auto count = static_cast<std::ptrdiff_t>(json.required().size());
    const bool by_rows = !is_flat(json);
    if (by_rows ? count < fewest_rows || count > size : count != size * size) {
        json.fail(fmt::format("it must be {} rows of {} numbers, or {} numbers column by column",
                              size, size, size * size));
    }
    glm::dmat4 matrix(1);
    for (int i = 0; i < count; ++i) {
        if (by_rows) {
            const std::vector<double> row = json.item(i).numbers(size);
            for (int column = 0; column < size; ++column) matrix[column][i] = row[column];
        } else {
            matrix[i / size][i % size] = json.item(i).number();
        }
    }
    return matrix;
}

// What a matrix's own numbers show of the order that they were written in. The usual order is
// column by column in a flat list, and row by row in nested ones.
enum class Order { unknown, usual, transposed };

template <class HasForm>
Order order_of(const glm::dmat4& read, const HasForm& has_form) {
    const bool as_read = has_form(read);
    if (as_read == has_form(glm::transpose(read))) return Order::unknown;
    return as_read ? Order::usual : Order::transposed;
}

// `Camera` allows a last row this much rounding.
bool has_affine_form(const glm::dmat4& m) {
    return std::max({std::abs(m[0][3]), std::abs(m[1][3]), std::abs(m[2][3])}) <= 0x1p-20;
}

bool has_intrinsic_form(const glm::dmat4& m) { return m[0][2] == 0 && m[1][2] == 0; }

// In perspective, the last row holds the view axis. It has unit length unless the view is scaled,
// here to within what a few printed digits keep.
bool has_projection_form(const glm::dmat4& m) {
    constexpr double rounding = 1e-4;
    return has_affine_form(m) || std::abs(std::hypot(m[0][3], m[1][3], m[2][3]) - 1) <= rounding;
}

constexpr std::string_view order_rule =
    "16 flat numbers are column-major, and nested lists are rows";

glm::dmat4 read_projection(const JsonValue& json, Notes& notes) {
    const glm::dmat4 projection = read_matrix(json, 4, 4);
    if (order_of(projection, has_projection_form) == Order::transposed) {
        notes.push_back(
            fmt::format("{} looks transposed, but is used as given: {}", json.path(), order_rule));
    }
    return projection;
}

// A translation shows the order of a pose. Without one, a pose and its transpose are opposite
// rotations, and only `other` can tell: the order of the camera's other matrix.
glm::dmat4 read_pose(const JsonValue& json, Order other, Notes& notes) {
    const glm::dmat4 read = read_matrix(json, 4, 3);
    if (json.size() == 3) return read;
    const glm::dmat4 transposed = glm::transpose(read);
    const Order order = order_of(read, has_affine_form);
    if (order == Order::transposed) {
        if (other == Order::transposed) return transposed;
        json.fail(fmt::format("it has its translation in the bottom row, so it is transposed: {}",
                              order_rule));
    }
    if (order == Order::usual || other == Order::usual || read == transposed) return read;
    const bool follows_other = other == Order::transposed;
    if (follows_other || is_flat(json)) {
        notes.push_back(fmt::format(
            "{} has no translation to show its order, and is read {}{}: three nested rows would "
            "leave no doubt",
            json.path(), is_flat(json) == follows_other ? "row by row" : "column by column",
            follows_other ? ", as the intrinsics are" : ""));
    }
    return follows_other ? transposed : read;
}

// OpenCV gives the coefficients as a row or a column.
std::vector<double> read_coefficients(const JsonValue& json) {
    if (is_flat(json.required())) return json.numbers();
    if (json.size() == 1) return json.item(0).numbers();
    std::vector<double> column;
    for (std::size_t i = 0; i < json.size(); ++i) column.push_back(json.item(i).numbers(1)[0]);
    return column;
}

// Other programs write a lens's name or its focal length under this key, and that is left unused.
bool has_lens(const CameraKeys& keys) {
    const JsonValue lens = keys.peek("lens");
    if (!lens.is_object()) return lens.is_array();
    const JsonValue model = lens["model"];
    return lens["distortion"] || (model.is_text() && lower_case(model.text()) == "fisheye");
}

Lens read_lens(CameraKeys& keys) {
    if (!has_lens(keys)) return {};
    const JsonValue json = keys["lens"];
    const JsonValue model = json.is_array() ? keys["model"] : json["model"];
    const JsonValue list = json.is_array() ? json : json["distortion"];
    for (const std::string_view key : json.keys()) {
        if (key != "model" && key != "distortion")
            json.fail(
                fmt::format(R"(it has {}, but takes only "model" and "distortion")", excerpt(key)));
    }
    const std::string name = lower_case(model.text_or("pinhole"));
    if (name != "pinhole" && name != "fisheye")
        model.fail(fmt::format(R"({} is neither "pinhole" nor "fisheye")", excerpt(name)));
    const LensModel kind = name == "fisheye" ? LensModel::fisheye : LensModel::pinhole;
    if (!list) return {kind};
    const std::vector<double> coefficients = read_coefficients(list);
    try {
        return lens_from(kind, coefficients);
    } catch (const Error& error) {
        list.fail(error.what());
    }
}

bool is_distorted(const CameraDescription& description) {
    const auto* photo = std::get_if<OpenCv>(&description);
    return photo != nullptr && photo->lens.distortion != Lens{}.distortion;
}

OpenCv read_opencv(CameraKeys& keys, Notes& notes) {
    const JsonValue other = keys["intrinsics"];
    const JsonValue pose = keys["extrinsics"];
    const glm::dmat4 read = read_matrix(other, 3, 3);
    const Order order = order_of(read, has_intrinsic_form);
    return {.intrinsics = glm::dmat3(order == Order::transposed ? glm::transpose(read) : read),
            .extrinsics =
                read_pose(pose, is_flat(other) == is_flat(pose) ? order : Order::unknown, notes),
            .lens = read_lens(keys)};
}

Matrices read_matrices(CameraKeys& keys, Notes& notes) {
    const JsonValue pose = keys["view"].required();
    const JsonValue other = keys["projection"];
    const glm::dmat4 projection = read_projection(other, notes);
    // A projection is never turned round, so it can only vouch for the usual order.
    const bool vouches = is_flat(other) == is_flat(pose) &&
                         order_of(projection, has_projection_form) == Order::usual;
    return {read_pose(pose, vouches ? Order::usual : Order::unknown, notes), projection};
}

template <class Description>
Description with_conventions(CameraKeys& keys, Description camera) {
    if (keys.has("depth_range")) {
        const std::map<std::vector<double>, DepthRange> ranges = {
            {{-1, 1}, DepthRange::minus_one_to_one},
            {{0, 1}, DepthRange::zero_to_one},
            {{1, 0}, DepthRange::one_to_zero},
            {{1, -1}, DepthRange::one_to_minus_one}};
        const auto range = ranges.find(keys["depth_range"].numbers());
        if (range == ranges.end()) {
            keys["depth_range"].fail("it must be [-1, 1], [0, 1], [1, 0] or [1, -1]");
        }
        camera.depth_range = range->second;
    }
    if (keys.has("y_down")) camera.y_down = keys["y_down"].required().boolean_or(false);
    return camera;
}

template <class Description>
Description with_clip_planes(CameraKeys& keys, Description camera) {
    camera.near_plane = keys.number_or(keys.has("near") ? "near" : "near_plane", camera.near_plane);
    // JSON has no infinity, and JavaScript writes null for it.
    if (const JsonValue far = keys[keys.has("far") ? "far" : "far_plane"]) {
        camera.far_plane = far.number();
    }
    return camera;
}

double read_fov(CameraKeys& keys) {
    if (!keys.has("fov")) return keys.number_or("fov_y", Perspective{}.fov_y);
    const double degrees = keys["fov"].number();
    if (!(degrees > 0 && degrees < 180)) {
        keys["fov"].fail(fmt::format("{} is not between 0 and 180 degrees", degrees));
    }
    return degrees * (std::numbers::pi / 180);
}

CameraDescription read_look_at(CameraKeys& keys) {
    const glm::dvec3 eye = read_vector(keys["eye"]);
    const glm::dvec3 target = read_vector(keys["target"]);
    const glm::dvec3 up = keys.has("up") ? read_vector(keys["up"]) : default_up(eye, target);
    if (const JsonValue lens = keys.peek("lens");
        lens.is_text() && lower_case(lens.text()) == "panorama") {
        static_cast<void>(keys["lens"]);  // It is now used.
        return with_clip_planes(keys, Panorama{eye, target, up});
    }
    if (!keys.has("ortho") && !keys.has("view_height")) {
        return with_clip_planes(keys, Perspective{eye, target, up, read_fov(keys)});
    }
    const double view_height = keys[keys.has("ortho") ? "ortho" : "view_height"].number();
    return with_clip_planes(keys, Orthographic{eye, target, up, view_height});
}

CameraDescription read_description(CameraKeys& keys, Notes& notes) {
    const bool has_matrices = keys.has("projection") || keys.has("view_projection");
    if (keys.has("intrinsics") && has_matrices) {
        bad_file("there are both \"intrinsics\" and a projection: keep one");
    }
    if (keys.has("view_projection") && !(keys.has("view") && keys.has("projection"))) {
        return with_conventions(keys,
                                ViewProjection{read_projection(keys["view_projection"], notes)});
    }
    if (keys.has("intrinsics") || (keys.has("extrinsics") && !has_matrices)) {
        return with_clip_planes(keys, read_opencv(keys, notes));
    }
    if (keys.has("view") || keys.has("projection")) {
        return with_conventions(keys, read_matrices(keys, notes));
    }
    if (keys.has("eye") || keys.has("target")) return read_look_at(keys);
    if (keys.has("position")) {
        const Angles angles{.pitch = keys.number_or("pitch", 0),
                            .yaw = keys.number_or("yaw", 0),
                            .roll = keys.number_or("roll", 0)};
        return with_clip_planes(keys,
                                FirstPerson{read_vector(keys["position"]), angles, read_fov(keys)});
    }
    bad_file(
        "a camera needs \"view\" and \"projection\", \"view_projection\", \"intrinsics\" and "
        "\"extrinsics\", \"eye\" and \"target\", or \"position\"");
}

CameraFile parse_camera(std::string_view text, const std::string& name) {
    CameraKeys keys(text);
    Notes notes;
    CameraDescription description = read_description(keys, notes);
    std::visit(
        [&](auto& kind) {
            kind.width = read_side(keys["width"]);
            kind.height = read_side(keys["height"]);
        },
        description);

    CameraFile file{Camera(description)};
    for (const std::string& note : notes) file.notes.push_back(fmt::format("{}: {}", name, note));
    if (const std::string unused = keys.list_unused(); !unused.empty()) {
        const bool means_a_lens = keys.has("distortion") && !is_distorted(description);
        file.notes.push_back(fmt::format(
            "{}: this camera does not use {}{}", name, unused,
            means_a_lens ? R"(; to apply distortion, give it as "lens", beside "intrinsics")"
                         : ""));
    }
    if (file.camera.lens_ends_in_image())
        file.notes.push_back(fmt::format("{}: {}", name, lens_folds_back));
    if (const Camera& camera = file.camera; camera.has_aspect_mismatch()) {
        file.notes.push_back(fmt::format(
            "{}: the projection's aspect ratio is {:.4g}, but that of {}x{} is {:.4g}; the matrix "
            "is used as given",
            name, camera.aspect(), camera.width(), camera.height(),
            static_cast<double>(camera.width()) / camera.height()));
    }
    return file;
}

CameraFile read_camera_input(Input& input) {
    const base::StandardRounding rounding;
    constexpr std::size_t max_bytes = std::size_t{1} << 20;
    std::string text;
    if (TextInput(input).read(max_bytes, text)) input.fail("over 1 MiB is too long for a camera");
    try {
        return parse_camera(text, input.name());
    } catch (const Error& error) {
        input.fail(error.what());
    }
}

}  // namespace

CameraFile read_camera(const std::filesystem::path& file) {
    Input input(file);
    return read_camera_input(input);
}

CameraFile read_camera_bytes(std::string_view bytes, std::string_view name) {
    Input input(bytes, name);
    return read_camera_input(input);
}

}  // namespace raypick::io
