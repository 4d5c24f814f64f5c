// The ASPRS's LAS, versions 1.0 to 1.4.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.hpp"
#include "base/linear.hpp"
#include "io/bad_file.hpp"
#include "io/byte_cursor.hpp"
#include "io/cancellable.hpp"
#include "io/files.hpp"
#include "io/model/cloud/readers.hpp"

namespace raypick::io {
namespace {

// These go by the minor version, and by the point format.
constexpr std::array<std::size_t, 5> las_header_sizes = {227, 227, 227, 235, 375};
constexpr std::array<std::size_t, 11> las_record_sizes = {20, 28, 26, 34, 57, 63,
                                                          30, 36, 38, 59, 67};

// LASzip sets one of these in the number of the point format.
constexpr unsigned las_compression_bits = 0xc0;

// These are the places of the fields in the public header block.
namespace las_field {
constexpr std::size_t version = 24;
constexpr std::size_t header_size = 94;
constexpr std::size_t first_point = 96;
constexpr std::size_t point_format = 104;
constexpr std::size_t record_size = 105;
constexpr std::size_t legacy_count = 107;
constexpr std::size_t scale = 131;
constexpr std::size_t offset = 155;
constexpr std::size_t first_waveform = 227;
constexpr std::size_t first_extended_record = 235;
constexpr std::size_t count = 247;
}  // namespace las_field

struct LasHeader {
    std::size_t first_point = 0;
    std::size_t record_size = 0;
    std::uint64_t count = 0;
    std::uint64_t end_of_points = 0;  // The next part of the file starts here.
    glm::dvec3 scale{1, 1, 1};
    glm::dvec3 offset{0, 0, 0};
};

[[noreturn]] void refuse_laz() {
    throw Error(ErrorCode::unsupported,
                "this is LAZ, which is compressed: convert it to LAS with 'laszip -i in.laz -o "
                "out.las' or 'pdal translate in.laz out.las'");
}

// Returns the minor version, once the whole of its header is known to be there.
unsigned check_las_version(std::string_view bytes) {
    if (!bytes.starts_with(las_signature))
        bad_file("offset 0: the file does not start with 'LASF'");
    ByteCursor(bytes).take(las_header_sizes[0]);
    const unsigned major = load_unaligned<std::uint8_t>(&bytes[las_field::version]);
    const unsigned minor = load_unaligned<std::uint8_t>(&bytes[las_field::version + 1]);
    if (major != 1 || minor >= las_header_sizes.size()) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("this is LAS {}.{}, and raypick reads 1.0 to 1.4", major, minor));
    }
    const std::size_t size = load_unaligned<std::uint16_t>(&bytes[las_field::header_size]);
    // Some writers of 1.3 leave out its one new field, which only waveforms need.
    if (size < las_header_sizes[minor == 3 ? 2 : minor]) {
        bad_file("offset {}: a header of LAS 1.{} cannot have {} bytes", las_field::header_size,
                 minor, size);
    }
    ByteCursor(bytes).take(size);
    return minor;
}

LasHeader read_las_header(std::string_view bytes) {
    const unsigned minor = check_las_version(bytes);
    const auto field = [&]<class T>(std::size_t place, T /*zero*/) {
        return load_unaligned<T>(&bytes[place]);
    };
    const std::size_t size = field(las_field::header_size, std::uint16_t{});
    const unsigned format = field(las_field::point_format, std::uint8_t{});
    LasHeader header{.first_point = field(las_field::first_point, std::uint32_t{}),
                     .record_size = field(las_field::record_size, std::uint16_t{}),
                     .count = field(las_field::legacy_count, std::uint32_t{}),
                     .end_of_points = bytes.size(),
                     .scale = field(las_field::scale, glm::dvec3()),
                     .offset = field(las_field::offset, glm::dvec3())};
    if ((format & las_compression_bits) != 0) refuse_laz();
    if (format >= las_record_sizes.size())
        bad_file("offset {}: {} is not a point format", las_field::point_format, format);
    if (header.record_size < las_record_sizes[format]) {
        bad_file("offset {}: a point of format {} needs {} bytes, but the records have {}",
                 las_field::record_size, format, las_record_sizes[format], header.record_size);
    }
    if (header.first_point < size) {
        bad_file("offset {}: the points start at {}, inside the header", las_field::first_point,
                 header.first_point);
    }
    if (!linear::is_finite(header.scale) || !linear::is_finite(header.offset) ||
        header.scale.x == 0 || header.scale.y == 0 || header.scale.z == 0) {
        bad_file("offset {}: a scale is zero, or a scale or an offset is not finite",
                 las_field::scale);
    }
    // Where the two counts differ, the specification has readers take the legacy one.
    if (minor == 4 && header.count == 0) header.count = field(las_field::count, std::uint64_t{});

    const auto stop_at = [&](std::size_t place) {
        const std::uint64_t start = field(place, std::uint64_t{});
        if (start >= header.first_point)
            header.end_of_points = std::min(header.end_of_points, start);
    };
    if (minor >= 3 && size >= las_header_sizes[3]) stop_at(las_field::first_waveform);
    if (minor == 4) stop_at(las_field::first_extended_record);
    return header;
}

}  // namespace

// Every point format starts with the three coordinates, and the rest of a record is passed over.
Draft read_las(const InputFile& file) {
    if (extension_of(file.name) == ".laz") refuse_laz();
    const LasHeader header = read_las_header(file.bytes);
    const std::uint64_t room =
        (std::max<std::uint64_t>(header.end_of_points, header.first_point) - header.first_point) /
        header.record_size;
    if (room < header.count || header.first_point > file.bytes.size()) {
        bad_file("offset {}: the file is truncated: it has room for {} of {} points",
                 header.end_of_points, room, header.count);
    }
    if (header.count == 0 && room > 0) {
        bad_file(
            "the header counts no points, but there is room for {}: the file was not finished, "
            "which 'lasinfo -repair' mends",
            room);
    }
    std::vector<glm::dvec3> points;
    base::reserve_large(points, header.count);
    for_each_index(header.count, [&](std::size_t i) {
        const auto raw =
            load_unaligned<glm::ivec3>(&file.bytes[header.first_point + i * header.record_size]);
        points.emplace_back(raw.x * header.scale.x + header.offset.x,
                            raw.y * header.scale.y + header.offset.y,
                            raw.z * header.scale.z + header.offset.z);
    });
    Draft draft = draft_of_points(file, std::move(points));
    if (room > header.count) {
        draft.notes.push_back(
            fmt::format("went by the header's count of {} points, though there is room for {}",
                        header.count, room));
    }
    return draft;
}

}  // namespace raypick::io
