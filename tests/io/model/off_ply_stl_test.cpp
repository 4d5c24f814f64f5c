#include "io/model/model_checks.hpp"
#include "raypick/surface.hpp"

namespace raypick::test {
namespace {

TEST_CASE("OFF is read in all its forms") {
    for (const std::string text : {
             "OFF3 1 0\n0 0 0\n4 0 0\n0 4 0\n3 0 1 2",
             "# a\nOFF # b\n\n3 1 3\n0 0 0 # c\n4 0 0\n0 4 0\n3 0 1 2 1.0 0 0 0.5\n# d",
             "3 1\n0 0 0\n4 0 0\n0 4 0\n3 0\n1 2",
             "COFF 3 1 0\n0 0 0 9 9 9 9\n4 0 0 9 9 9 9\n0 4 0 9 9 9 9\n3 0 1 2",
             "4OFF\n3 1 0\n0 0 0 1\n8 0 0 2\n0 2 0 0.5\n3 0 1 2",
             "nOFF\n3\n3 1 2\n0 0 0\n4 0 0\n0 4 0\n3 0 1 2\n0 1\n1 2",
         }) {
        CAPTURE(text);
        CHECK(is_the_triangle(io::load_bytes(text, "a.off")));
    }
}

TEST_CASE("OFF is read by its counts where its lines do not follow its items") {
    for (const std::string text : {
             "OFF\n3 1 0\n0 0 0 4 0 0 0 4 0\n3 0 1 2",
             "OFF 3 1 0 0 0 0 4 0 0 0 4 0 3 0 1 2 255 0 0",
             "OFF\n3\n1\n0\n0\n0\n0\n4\n0\n0\n0\n4\n0\n3\n0\n1\n2",
             "OFF\n3 1 0\n0 0 0 4\n0 0 # a\n0 4 0 3 0\n1 2",
             "CNOFF\n3 1 0\n0 0 0 0 0 1 9 9 9 9 4 0 0 0 0 1\n9 9 9 9 0 4 0 0 0 1 9 9 9 9\n3 0 1 2",
         }) {
        CAPTURE(text);
        const io::Model model = io::load_bytes(text, "a.off");
        CHECK(is_the_triangle(model));
        CHECK(model.notes ==
              Notes{"a.off: went by the header's counts, as the lines are not one for each item"});
    }
    const std::string square = "OFF 4 2 0 0 0 0 4 0 0 0 4 0 4 4 0 3 0 1 2 3 1 3 2";
    CHECK(down(io::load_bytes(square, "a.off"), 3, 3).triangle == 1);
    check_truncations(square, "a.off", square.size());
    CHECK(refusal(replaced(square, "3 1 3 2", "\n3 1 3 4"), "a.off") ==
          "a.off: line 2: vertex 4 is out of range: the file has 4 vertices");
}

TEST_CASE("the colours of a cut OFF do not pass for its lost items") {
    const std::string text =
        "OFF\n3 2 0\n0 0 0 1 0 0\n4 0 0 1 0 0\n0 4 0 1 0 0\n3 0 1 2 1 0 1 0\n3 2 1 0";
    CHECK(io::load_bytes(text, "a.off").notes.empty());
    check_truncations(text, "a.off", text.size());
    const std::string one_face = replaced(text, "3 2 0", "3 1 0");
    check_truncations(one_face, "a.off", one_face.find("3 0 1 2") + 7);
}

TEST_CASE("OFF keeps attributes, and face numbers past a line") {
    const io::Model model = io::load_bytes(
        "STCNOFF 3 2 0\n0 0 0 0 0 1 9 9 9 9 0 0\n4 0 0 0 1 0 9 9 9 9 1 0.5\n"
        "0 4 0 0 0 1 9 9 9 9 0 1\n2 0 1\n3 0 1 2",
        "a.off");
    CHECK(model.face(first_object, 0) == 1);
    CHECK(model.scene.mesh(first_object).normals()[1] == glm::vec3(0, 1, 0));
    CHECK(model.scene.mesh(first_object).texcoords()[1] == glm::vec2(1, 0.5));
    CHECK(model.notes.at(0) == "a.off: skipped 1 point or line" + marks_hint);
}

TEST_CASE("a bad OFF is refused with its line and the cause") {
    const std::string text = "OFF\n3 1 0\n0 0 0\n4 0 0\n0 4 0\n3 0 1 2";
    check_truncations(text, "a.off", text.size());
    CHECK(refusal(replaced(text, "1 2", "1 3"), "a.off") ==
          "a.off: line 6: vertex 3 is out of range: the file has 3 vertices");
    CHECK(refusal(text + "\n3 0 1 2", "a.off") ==
          "a.off: line 7: there is more after the 1 faces that the header gives");
    CHECK(refusal("OFF\n4000000000 4000000000 0\n0 0 0\n", "a.off") ==
          "a.off: line 3: the file is truncated: it ends after 1 of 4000000000 vertices");
    CHECK(refusal("OFF BINARY\n", "a.off", ErrorCode::unsupported) ==
          "a.off: binary OFF is not supported: save it as text");
}

std::string ply_header(std::string_view format, std::string_view type = "float") {
    const std::string header =
        "ply\nformat FORMAT 1.0\ncomment a\nelement vertex 3\nproperty TYPE x\nproperty TYPE y\n"
        "property TYPE z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
    return replaced(replaced(header, "FORMAT", format), "TYPE", type);
}

template <class T>
std::string binary_ply(std::string_view type, bool big_endian) {
    return ply_header(big_endian ? "binary_big_endian" : "binary_little_endian", type) +
           bytes_of<T>({0, 0, 0, 4, 0, 0, 0, 4, 0}, big_endian) + '\3' +
           bytes_of({0, 1, 2}, big_endian);
}

TEST_CASE("binary PLY is read with every type in both byte orders") {
    for (const bool big : {false, true}) {
        for (const std::string& bytes :
             {binary_ply<float>("float", big), binary_ply<double>("float64", big),
              binary_ply<std::int8_t>("char", big), binary_ply<std::uint8_t>("uint8", big),
              binary_ply<std::int16_t>("short", big), binary_ply<std::uint16_t>("ushort", big),
              binary_ply<std::int32_t>("int32", big), binary_ply<std::uint32_t>("uint", big),
              binary_ply<std::int64_t>("int64", big)}) {
            CAPTURE(bytes.substr(0, 80));
            CHECK(is_the_triangle(io::load_bytes(bytes, "a.ply")));
        }
    }
}

TEST_CASE("binary PLY data may start with a line break's byte") {
    for (const char* line_break : {"\n", "\r\n", "\r"}) {
        const std::string bytes =
            replaced(ply_header("binary_little_endian", "char"), "\n", line_break) +
            bytes_of<char>({'\n', 0, 0, 4, 0, 0, 0, 4, 0, 3}) + bytes_of({0, 1, 2});
        CHECK(io::load_bytes(bytes, "a.ply").scene.mesh(first_object).position(0).x == '\n');
    }
}

TEST_CASE("PLY elements and properties may come in any order, among others") {
    const io::Model model = io::load_bytes(
        "ply\nformat ascii 1.0\nelement nothing 4000000000\nelement face 2\nproperty uchar red\n"
        "property list uchar float texcoord\nproperty list int uint vertex_index\n"
        "element edge 1\nproperty int a\nproperty int b\nelement vertex 4\nproperty float z\n"
        "property list uchar int junk\nproperty float y\nproperty float x\nproperty float nx\n"
        "property float ny\nproperty float nz\nproperty float s\nproperty float t\nend_header\n"
        "9 0 1 0\n9 2 .5 .5 4 0 1 2 3\n0 1\n0 0 0 0 1 0 0 0 0\n0 1 7 1 2 0 1 0 1 .5\n"
        "0 0 0 4.000000001 1 0 0 0 0\n0 0 4 2 1 0 0 0 0\n",
        "a.ply");
    CHECK_FALSE(down(model, 2, 0.5));
    CHECK(model.face(first_object, down(model, 1.5, 2).triangle) == 1);
    const Mesh mesh = model.scene.mesh(first_object);
    CHECK(mesh.position(2).x == 4.000000001);
    CHECK(mesh.normals()[1] == glm::vec3(0, 1, 0));
    CHECK(mesh.texcoords()[1] == glm::vec2(1, 0.5));
    CHECK(model.notes == Notes{"a.ply: skipped 1 point or line" + marks_hint,
                               "a.ply: skipped 1 edge" + marks_hint,
                               "a.ply: skipped 1 face's list of texture coordinates, which has not "
                               "two for each corner"});
}

TEST_CASE("a PLY face's texture coordinates go to its corners, across seams") {
    const auto header = [](std::string_view format) {
        return replaced(replaced(replaced(ply_header(format), "x 3", "x 4"), "face 1", "face 3"),
                        "end_header",
                        "property list uchar float texcoord\nproperty int texnumber\nend_header");
    };
    const std::string text = header("ascii") +
                             "0 0 0\n4 0 0\n0 4 0\n4 4 0\n2 0 1 4 9 9 9 9 0\n"
                             "3 0 1 2 6 0 0 1 0 0 1 0\n3 1 3 2 6 1 0 2 2 4 4 0\n";
    const auto face = [](std::initializer_list<int> corners, std::initializer_list<float> uv) {
        return static_cast<char>(corners.size()) + bytes_of(corners) +
               static_cast<char>(uv.size()) + bytes_of(uv) + bytes_of({0});
    };
    const std::string binary = header("binary_little_endian") +
                               bytes_of<float>({0, 0, 0, 4, 0, 0, 0, 4, 0, 4, 4, 0}) +
                               face({0, 1}, {9, 9, 9, 9}) + face({0, 1, 2}, {0, 0, 1, 0, 0, 1}) +
                               face({1, 3, 2}, {1, 0, 2, 2, 4, 4});
    for (const std::string& bytes : {text, binary}) {
        const io::Model model = io::load_bytes(bytes, "a.ply");
        const auto texcoord_at = [&](double x, double y) {
            return surface(model.scene, Ray{{x, y, 5}, {0, 0, -1}}, down(model, x, y)).texcoord;
        };
        CHECK(texcoord_at(2, 1) == glm::vec2(0.5, 0.25));
        CHECK(texcoord_at(3, 3) == glm::vec2(2.25, 2));
        const Mesh mesh = model.scene.mesh(first_object);
        CHECK(mesh.vertex_count() == 5);
        CHECK(model.vertex(first_object, mesh.triangles()[1].z) == 2);
        CHECK(model.face(first_object, 1) == 2);
        const Mesh bare =
            io::load_bytes(bytes, "a.ply", {.attributes = false}).scene.mesh(first_object);
        CHECK(bare.vertex_count() == 4);
        CHECK(bare.texcoords().empty());
    }
}

TEST_CASE("values that a PLY header does not declare are skipped, unless they look like damage") {
    const std::string header = replaced(ply_header("ascii"), "face 1", "face 2");
    const std::string vertices = "0 0 0\n4 0 0\n0 4 0\n";
    const io::Model model =
        io::load_bytes(header + vertices + "3 0 0 0\n3 0 1 2 255 0 0 .5\n", "a.ply");
    CHECK(down(model, 1, 1).triangle == 1);
    CHECK(model.notes == Notes{"a.ply: skipped 1 line's values beyond those in the header"});
    const std::string coloured =
        header + replaced(vertices, "\n", " 9 9 9\n") + "3 0 1 2 6 0 0 1 0 0 1\n3 2 1 0";
    CHECK(io::load_bytes(coloured, "a.ply").notes ==
          Notes{"a.ply: skipped 4 lines' values beyond those in the header"});
    check_truncations(coloured, "a.ply", coloured.size());

    CHECK(refusal(header + "0 0 0 9\n4 0 0\n0 4 0\n3 0 1 2\n3 0 1 2\n", "a.ply") ==
          "a.ply: line 11: the line has more values than the header gives");
    CHECK(refusal(header + vertices + "3 0 1\n2 0 1\n3 0 1 2\n", "a.ply") ==
          "a.ply: line 15: the line has more values than the header gives");
    CHECK(refusal(header + vertices + "3 0 1 2 x\n3 0 1 2\n", "a.ply") ==
          "a.ply: line 14: expected a number, but found 'x'");
}

TEST_CASE("PLY strips keep their winding, and restart at -1") {
    const std::string header =
        replaced(replaced(ply_header("ascii"), "face", "tristrips"), "x 3", "x 4");
    const Mesh mesh =
        io::load_bytes(header + "0 0 0\n4 0 0\n0 4 0\n4 4 0\n8 0 1 2 3 -1 3 2 1", "a.ply")
            .scene.mesh(first_object);
    CHECK(std::vector(mesh.triangles().begin(), mesh.triangles().end()) ==
          std::vector<glm::uvec3>{{0, 1, 2}, {2, 1, 3}, {3, 2, 1}});
}

TEST_CASE("a bad PLY is refused with its place and the cause") {
    const std::string text = ply_header("ascii") + "0 0 0\n4 0 0\n0 4 0\n3 0 1 2";
    const std::string bytes = binary_ply<float>("float", true);
    check_truncations(text, "a.ply", text.size());
    check_truncations(bytes, "a.ply", bytes.size());
    const auto fault = [&](std::string_view from, std::string_view to) {
        return refusal(replaced(text, from, to), "a.ply");
    };
    CHECK(fault("1 2", "1 -1") ==
          "a.ply: line 14: vertex -1 is out of range: the file has 3 vertices");
    CHECK(fault("4 0 0", "4 0 0 1") ==
          "a.ply: line 12: the line has more values than the header gives");
    CHECK(fault("1 2", "1 2\n3 0 1 2") ==
          "a.ply: line 15: there is more after the elements of the header");
    CHECK(fault("float z", "real z") ==
          "a.ply: line 7: expected a property's type, but found 'real'");
    CHECK(fault("float z", "float w") == "a.ply: the 'vertex' element lacks one of x, y and z");
    CHECK(refusal(replaced(bytes, "vertex 3", "vertex 4000000000"), "a.ply") ==
          "a.ply: offset 233: the file is truncated: it ends at 234 bytes");
    CHECK(refusal(bytes.substr(0, bytes.size() - 1) + '\7', "a.ply") ==
          "a.ply: offset 225: vertex 7 is out of range: the file has 3 vertices");
}

constexpr std::string_view ascii_stl =
    "solid part one\nfacet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex 4 0 0\n"
    "  vertex 0 4 0\n endloop\nendfacet\nendsolid";

std::string binary_stl(std::string title, std::uint32_t count) {
    title.resize(80, ' ');
    return title + bytes_of({count}) + bytes_of<float>({0, 0, 1, 0, 0, 0, 4, 0, 0, 0, 4, 0}) + "  ";
}

TEST_CASE("binary STL is read whatever its title says") {
    for (const char* title : {"solid part", "", "glTF export", "\xff\xfe"}) {
        CHECK(is_the_triangle(io::load_bytes(binary_stl(title, 1), "a.stl")));
    }
    CHECK(is_the_triangle(io::load_bytes(binary_stl("solid", 1) + "\r\n", "a.stl")));
    CHECK(io::load_bytes(binary_stl("solid", 0).substr(0, 84), "a.stl").scene.bounds().empty());
}

TEST_CASE("each ASCII STL solid is an object, with the file's numbers") {
    const io::Model model = io::load_bytes(std::string(ascii_stl) +
                                               " part one\nSOLID\nFACET NORMAL -nan(ind) 1.#IND 0 "
                                               "OUTER LOOP VERTEX 0 0 1 VERTEX 4 0 1 "
                                               "VERTEX 0 4 1 ENDLOOP ENDFACET\nENDSOLID\n",
                                           "a.stl");
    const Hit hit = down(model, 1, 1);
    CHECK(hit == Hit{4, 0.25F, 0.25F, 0, ObjectId{1}});
    CHECK(model.name(first_object) == "part one");
    CHECK(model.name(hit.object) == "a");
    CHECK(model.face(hit.object, 0) == 1);
    CHECK(model.vertex(hit.object, 2) == 5);
}

TEST_CASE("a bad STL is refused with its place and the cause") {
    check_truncations(ascii_stl, "a.stl", ascii_stl.size());
    check_truncations(binary_stl("solid part", 1), "a.stl", 134);
    CHECK(refusal(replaced(std::string(ascii_stl), "  vertex 0 4 0\n", ""), "a.stl") ==
          "a.stl: line 6: expected 'vertex', but found 'endloop'");
    CHECK(refusal(binary_stl("solid", 0xffffffff), "a.stl") ==
          "a.stl: offset 134: the file is truncated: it ends after 1 of 4294967295 triangles");
    CHECK(refusal(binary_stl("", 0), "a.stl") ==
          "a.stl: offset 84: there is more after the 0 triangles that the header gives");
}

std::vector<std::pair<std::string, std::string>> triangle_in_each_text_format() {
    return {{"v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n", "A.OBJ"},
            {"OFF\n3 1 0\n0 0 0\n4 0 0\n0 4 0\n3 0 1 2\n", "a.Off"},
            {ply_header("ascii") + "0 0 0\n4 0 0\n0 4 0\n3 0 1 2\n", "a.b.PLY"},
            {std::string(ascii_stl), "a.STL"}};
}

TEST_CASE("text may end in a zero byte, or a few after its last line") {
    using namespace std::string_literals;
    for (const auto& [text, name] : triangle_in_each_text_format()) {
        const std::string format = name;
        CAPTURE(format);
        const std::string bare = text.substr(0, text.find_last_not_of('\n') + 1);
        for (const std::string& end : {"\0"s, "\r\n\0"s, "\n\0\n"s}) {
            const io::Model model = io::load_bytes(bare + end, name);
            CHECK(is_the_triangle(model));
            CHECK(model.notes == Notes{name + ": skipped 1 zero byte at the end"});
        }
        CHECK(is_the_triangle(io::load_bytes(bare + "\n\0\0\0"s, name)));
        for (std::size_t kept = 0; kept + 1 < bare.size(); ++kept) {
            std::string unfinished = bare.substr(0, kept);
            unfinished.resize(bare.size(), '\0');
            CHECK_THROWS_AS(io::load_bytes(unfinished, name), Error);
        }
    }
}

TEST_CASE("a coordinate beyond the limit is a fault only where a face uses it") {
    const std::string obj =
        "v 3e38 0 0\nv 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 -1e99 0\np 1\nf 1 5\nf 2 3 4\n";
    const std::string items = "3e38 0 0\n0 0 0\n4 0 0\n0 4 0\n0 -1e99 0\n3 1 2 3\n";
    const std::string off = "OFF 5 1 0\n" + items;
    for (const std::string& text : {obj, off, replaced(ply_header("ascii"), "x 3", "x 5") + items})
        CHECK(is_the_triangle(io::load_bytes(text)));
    CHECK(refusal(obj + "f 2 3 5", "a.obj")
              .starts_with("a.obj: line 5: the coordinate -1e+99 is beyond"));
    CHECK(refusal(replaced(off, "2 3", "2 4"), "a.off")
              .starts_with("a.off: line 6: the coordinate -1e+99 is beyond"));
    CHECK(refusal(replaced(std::string(ascii_stl), "4 0 0", "1e99 0 0"), "a.stl")
              .starts_with("a.stl: line 5: the coordinate 1e+99 is beyond"));
}

TEST_CASE("decimal commas are named in each text format") {
    for (const auto& [text, name] : triangle_in_each_text_format()) {
        for (const char* numbers : {"4,0 0,0 0,5", "4 0 -,5", "+4,0e+00 0 0"}) {
            CHECK(refusal(replaced(text, "4 0 0", numbers), name).find("decimal commas") !=
                  std::string::npos);
        }
    }
}

TEST_CASE("how text was saved makes no difference") {
    for (const auto& [text, name] : triangle_in_each_text_format()) {
        std::string little = "\xff\xfe";
        std::string big = "\xfe\xff";
        for (const char c : text) {
            little += {c, '\0'};
            big += {'\0', c};
        }
        for (const std::string& saved :
             {"\xef\xbb\xbf" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
              replaced(text, " ", "\t "), "\n " + replaced(text, "\n", " \n\n"), little, big}) {
            CAPTURE(saved);
            CHECK(is_the_triangle(io::load_bytes(saved, name)));
            CHECK(is_the_triangle(io::load_bytes(saved)));
        }
    }
}

}  // namespace
}  // namespace raypick::test
