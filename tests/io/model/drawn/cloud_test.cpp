// XYZ and LAS.
#include <array>
#include <cstring>

#include "io/model/drawn/item_checks.hpp"
#include "io/model/load.hpp"

namespace raypick::test::cloud {
namespace {

using Cloud = std::vector<glm::dvec3>;

Cloud points_of(const io::Model& model) {
    REQUIRE(model.scene.object_count() == 1);
    const auto positions = model.scene.points(first_object).double_positions();
    return {positions.begin(), positions.end()};
}

TEST_CASE("XYZ is read as people save it") {
    const Cloud expected{{500000.125, 2.5, -3}, {4, 5, 6}};
    for (const char* text :
         {"500000.125 2.5 -3\n4 5 6", "\ufeff2\r\n500000.125\t2.5\t-3\r\n4\t5\t6\r\n",
          "2,,\n500000.125, 2.5, -3\n4, 5, 6\n", "500000,125;2,5;-3\n4;5;6\n",
          "500000,125 2,5 -3\n4 5 6\n", "//X,Y,Z,R,G,B\n500000.125,2.5,-3,1,2,3\n4,5,6,1,2,3\n",
          "# a scan\n\n5.00000125e5 2.5 -3 tree\n# more\n4 5 6 bush\n",
          "id,Elevation,Easting,Northing\n1,-3,500000.125,2.5\n2,6,4,5\n"}) {
        CAPTURE(text);
        const io::Model model = io::load_bytes(text, "scan.XYZ");
        CHECK(points_of(model) == expected);
        CHECK(model.name(first_object) == "scan");
        CHECK(model.notes.empty());
    }
    const io::Model coloured =
        io::load_bytes("2\n500000.125 2.5 -3 7 1 2 3\n4 5 6 7 1 2 3\n", "a.pts");
    CHECK(points_of(coloured) == expected);
    CHECK(coloured.notes ==
          Notes{"a.pts: no header names the columns, so the first are taken as x,y,z from line 2"});
    CHECK(points_of(io::load_bytes("1.125;2.250;3.500\n", "a.xyz")) == Cloud{{1.125, 2.25, 3.5}});
    CHECK(points_of(io::load_bytes("1,125 2,250 3,500\n", "a.xyz")) == Cloud{{1.125, 2.25, 3.5}});
}

TEST_CASE("a bad XYZ is refused with the line and the cause") {
    CHECK(refusal("3\n1 2 3\n4 5 6\n", "a.xyz") ==
          "a.xyz: line 1: the count is 3, but the file has 2 points: it is truncated");
    CHECK(refusal("2\n1 2 3\n4 5\n", "a.xyz") == "a.xyz: line 3: z has no value");
    CHECK(refusal("1 2 3\n4 five 6\n", "a.xyz") ==
          "a.xyz: line 2: y is 'five', which is not a number");
    CHECK(mentions(refusal("1 2 3\n4 5 6 7 8 9\n", "a.xyz"), "line 2: '4 5 6 7 8 9' has 6 fields"));
    CHECK(mentions(refusal("1\nwater\nO 0 0 0\n", "a.xyz"),
                   "is neither a header nor a row of points"));
    CHECK(mentions(refusal("1 2 1e30\n", "a.xyz", ErrorCode::limit_exceeded), "1e+30"));
    CHECK(refusal("# nothing\n", "a.xyz") == "a.xyz: the file has no points");
}

template <class T>
std::string with_field(std::string bytes, std::size_t offset, const T& value) {
    std::memcpy(&bytes[offset], &value, sizeof(T));
    return bytes;
}

// It has two points, after a gap that stands for variable-length records.
std::string las(std::uint8_t minor, std::uint8_t format, std::uint16_t record_size) {
    const std::uint16_t size = minor < 3 ? 227 : minor == 3 ? 235 : 375;
    std::string bytes = "LASF" + std::string(size - 4, '\0') + std::string(54, 'v');
    bytes = with_field(bytes, 24, std::array<std::uint8_t, 2>{1, minor});
    bytes = with_field(with_field(bytes, 94, size), 96, std::uint32_t{size + 54U});
    bytes = with_field(with_field(bytes, 104, format), 105, record_size);
    bytes = minor == 4 ? with_field(bytes, 247, std::uint64_t{2}) : with_field(bytes, 107, 2);
    bytes = with_field(bytes, 131, std::array{0.001, 0.01, 0.25, 500000.0, 5400000.0, -10.0});
    const std::string rest(record_size - 12, 'r');
    return bytes + bytes_of({1, -2, 3}) + rest + bytes_of({2147483647, 0, 0}) + rest;
}

const Cloud las_points{{500000.001, 5399999.98, -9.25},
                       {2147483647 * 0.001 + 500000, 5400000, -10}};

TEST_CASE("LAS of each version and point format is scaled and offset in double") {
    const std::array<std::uint16_t, 11> sizes = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    for (std::uint8_t minor = 0; minor <= 4; ++minor)
        CHECK(points_of(io::load_bytes(las(minor, 1, 28), "download")) == las_points);
    for (std::size_t format = 0; format < sizes.size(); ++format) {
        for (const int extra : {0, 5})
            CHECK(points_of(io::load_bytes(las(4, format, sizes[format] + extra), "a.las")) ==
                  las_points);
        CHECK(mentions(refusal(las(4, format, sizes[format] - 1), "a.las"),
                       "offset 105: a point of format"));
    }
    const std::string bytes = las(4, 6, 30);
    const std::string longer = bytes + std::string(60, 'e');
    CHECK(io::load_bytes(with_field(longer, 235, bytes.size()), "a.las").notes.empty());
    CHECK(io::load_bytes(longer, "a.las").notes ==
          Notes{"a.las: went by the header's count of 2 points, though there is room for 4"});
}

TEST_CASE("LAZ is refused with the way to convert it, and a damaged LAS with the cause") {
    for (const char* name : {"a.laz", "a.las", "download"})
        CHECK(mentions(refusal(las(2, 128 + 3, 34), name, ErrorCode::unsupported),
                       "laszip -i in.laz -o out.las"));
    const std::string bytes = las(4, 6, 30);
    check_truncations(bytes, "a.las", bytes.size());
    CHECK(mentions(refusal(with_field(bytes, 25, '\x09'), "a.las", ErrorCode::unsupported),
                   "LAS 1.9"));
    const auto fault = [&](std::size_t offset, auto value) {
        return refusal(with_field(bytes, offset, value), "a.las");
    };
    CHECK(mentions(fault(247, ~std::uint64_t{0}), "truncated: it has room for 2 of"));
    CHECK(mentions(fault(247, 0), "the header counts no points, but there is room for 2"));
    CHECK(mentions(fault(139, 0.0), "a scale is zero"));
    CHECK(mentions(fault(104, '\x0b'), "11 is not a point format"));
    CHECK(mentions(fault(96, 300), "inside the header"));
    CHECK(mentions(fault(94, std::uint16_t{227}), "a header of LAS 1.4 cannot have 227 bytes"));
}

TEST_CASE("reading a long LAS asks whether it is cancelled") {
    constexpr std::size_t count = 100'000;
    const std::string bytes =
        with_field(las(2, 0, 20), 107, std::uint32_t{count}) + std::string(20 * (count - 2), '\0');
    CHECK(count_cancel_checks([&] { io::read_draft({bytes, "a.las"}); }) >= 5);
}

}  // namespace
}  // namespace raypick::test::cloud
