#include "io/model/model_checks.hpp"
#include "raypick/surface.hpp"

namespace raypick::test {
namespace {

constexpr std::string_view obj_vertices = "v 0 0 0\nv 4 0 0\nv 0 4 0\n";

io::Model obj(std::string_view text) { return io::load_bytes(text, "part.obj"); }
std::string after_vertices(std::string_view text) { return std::string(obj_vertices).append(text); }

TEST_CASE("OBJ faces keep their numbers when they are cut into triangles") {
    const io::Model model = obj("v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 8 0 0\nf 1 2 3 4\nf 2 5 3");
    CHECK(down(model, 1, 3).t == 5);
    CHECK(model.face(first_object, down(model, 1, 3).triangle) == 0);
    CHECK(down(model, 5, 1).triangle == 2);
    CHECK(model.face(first_object, 2) == 1);
    CHECK_THROWS_AS(static_cast<void>(model.face(first_object, 3)), Error);
    CHECK(model.name(first_object) == "part");
    CHECK(model.name(no_object).empty());
    CHECK(model.notes.empty());
}

TEST_CASE("OBJ survey coordinates keep their detail") {
    const io::Model model =
        obj("v 500000 5000000 0\nv 500000.125 5000000 0\nv 500000 5000000.125 0\nf 1 2 3");
    CHECK(down(model, 500000.03125, 5000000.03125) == Hit{5, 0.25F, 0.25F, 0, first_object});
}

TEST_CASE("a concave OBJ face is not cut as a fan") {
    const io::Model model = obj("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 4");
    CHECK_FALSE(down(model, 2, 0.5));
    CHECK(down(model, 1.5, 2).t == 5);
}

TEST_CASE("every form of an OBJ face is read") {
    for (const std::string face :
         {"f 1 2 3", "f -3 -2 -1", "f 1/1 2/1 3/1", "f 1//1 2//1 3//1", "f 1/1/1 2/1/1 3/1/1",
          "f -3/-1/-1 2//1 3", "f 1/ 2// 3/1/", "f 1/0/1 +2 3", "fo 1 2 3", "f 1 2 3# comment",
          "f 1 2 \\\n3", "f 1\\ \r\n2\\\n\\\n 3"}) {
        CAPTURE(face);
        CHECK(is_the_triangle(obj(after_vertices("vt 0.5\nvn 0 0 1\n" + face))));
    }
}

TEST_CASE("OBJ is read as exporters write it") {
    for (const std::string text : {
             "v 0 0 0\nv 4 0 \\\n0\nv 0 4 0\nf 1 2 \\\n3",
             "v 0 0 0 1 0 0\nv 4 0 0 0 1 0 1\nv 0 4 0 1\nf 1 2 3",
             "v -0. +0 .0\nv 4E0 0 0\nv 0 40e-1 0\nf 1 2 3\n\x1a",
             "f 1 2 3\nv 0 0 0\nv 4 0 0\nv 0 4 0",
             "# C:\\models\\\nv 0 0 0\nv 4 0 0\nv 0 4 0\nf 1/1/1 2/2/2 3/3/3",
             "mtllib a b.mtl\nv 0 0 0\nv 4 0 0\nv 0 4 0\nv 1.#QNAN 0 nan\nusemtl\ns off\nf 1 2 3",
         }) {
        CAPTURE(text);
        const io::Model model = obj(text);
        CHECK(is_the_triangle(model));
        CHECK(model.notes.empty());
    }
}

TEST_CASE("OBJ objects are its o statements, with the file's face and vertex numbers") {
    const io::Model model = obj(after_vertices(
        "f 1 2 3\no wire\nl 1 2\no caf\xe9 #2 \nv 9 9 9\nv 0 0 1\ng a\nf 5 2 3\ng b\nf 3 2 5\n"));
    REQUIRE(model.scene.object_count() == 3);
    CHECK(model.name(ObjectId{0}) == "part");
    CHECK(model.name(ObjectId{1}) == "wire");
    const ObjectId cafe{2};
    CHECK(model.name(cafe) == "caf\xc3\xa9 #2");
    CHECK(model.hierarchy.name(model.hierarchy.node_of(cafe)) == model.name(cafe));
    CHECK(model.face(cafe, 1) == 2);
    const glm::uvec3 corners = model.scene.mesh(cafe).triangles()[0];
    CHECK(model.vertex(cafe, corners.x) == 4);
    CHECK(model.vertex(cafe, corners.y) == 1);
    CHECK(model.notes ==
          std::vector<std::string>{"part.obj: skipped 1 point or line" + marks_hint});
}

TEST_CASE("without o, OBJ objects are the groups that have faces") {
    const io::Model model =
        obj("g default\n" + after_vertices("g a\nf 1 2 3\ng b\nf 1 2 3\ng a\nf 3 2 1"));
    REQUIRE(model.scene.object_count() == 2);
    CHECK(model.name(ObjectId{0}) == "a");
    CHECK(model.face(ObjectId{0}, 1) == 2);
    CHECK(model.face(ObjectId{1}, 0) == 1);
}

TEST_CASE("an OBJ vertex with several normals keeps each, and its number") {
    const std::string text = "v 9 9 9\n" + after_vertices(
                                               "v 4 4 0\nvt 0 0\nvt 1 0.5\nvn 1 0 0\nvn 0 1 0\nf "
                                               "2/1/1 3/1/1 4/1/1\nf 3/2/2 5/2/2 4/2/2");
    const io::Model model = obj(text);
    const auto surface_at = [&](double x) {
        return surface(model.scene, Ray{{x, x, 5}, {0, 0, -1}}, down(model, x, x));
    };
    CHECK(surface_at(1).shading_normal == glm::vec3(1, 0, 0));
    CHECK(surface_at(3).shading_normal == glm::vec3(0, 1, 0));
    CHECK(surface_at(3).texcoord == glm::vec2(1, 0.5));
    const Mesh mesh = model.scene.mesh(first_object);
    CHECK(mesh.triangles()[0] == glm::uvec3(1, 2, 3));
    CHECK(model.vertex(first_object, mesh.triangles()[1].x) == 2);

    const Mesh bare = io::load_bytes(text, "a.obj", {.attributes = false}).scene.mesh(first_object);
    CHECK(bare.vertex_count() == 5);
    CHECK(bare.normals().empty());
}

TEST_CASE("the tip of an OBJ cone keeps a normal for each face") {
    std::string text(obj_vertices);
    for (int i = 1; i <= 40; ++i) {
        text.append("vn ").append(std::to_string(i)).append(" 0 0\nf 1//-1 2//1 3//1\n");
    }
    const Mesh mesh = obj(text).scene.mesh(first_object);
    CHECK(mesh.vertex_count() == 42);
    for (int i = 0; i < 40; ++i) CHECK(mesh.normals()[mesh.triangles()[i].x].x == i + 1);
}

TEST_CASE("what an OBJ has besides polygons is noted") {
    CHECK(obj(after_vertices("surf 0 1 0 1 1 2 3\nend\nf 1 2 3\nzz 1\nzz 2")).notes ==
          std::vector<std::string>{
              "part.obj: skipped 1 free-form curve or surface",
              "part.obj: skipped 2 unknown statements, starting with 'zz' on line 7"});
}

TEST_CASE("an OBJ face of fewer than three vertices keeps its number, and changes nothing else") {
    const std::string start = after_vertices("vt 0 0\nvt 1 1\n");
    const io::Model model =
        obj(start + "g wire\nf 1/2 2/2\nf\ng sail\nf 3/2 # a\nf 1/1 2/1 3/1\nf 1 2\n");
    CHECK(is_the_triangle(model));
    CHECK(model.name(first_object) == "sail");
    CHECK(model.face(first_object, 0) == 3);
    CHECK(model.scene.mesh(first_object).vertex_count() == 3);
    CHECK(model.scene.mesh(first_object).texcoords()[2] == glm::vec2(0, 0));
    CHECK(model.notes == Notes{"part.obj: skipped 4 faces with fewer than 3 vertices"});
    CHECK(refusal(start + "f 1 9\nf 1 2 3\n", "a.obj") ==
          "a.obj: line 6: vertex 9 is out of range: the file has 3 vertices");
}

TEST_CASE("an OBJ whose end is zeros in place of a face is refused") {
    using namespace std::string_literals;
    for (const std::string& end :
         {"\0\0\0\0\0\0\0"s, "f 1 2 3\0\0"s, "f 1 2\0"s, "# a\0\0\0\0\0\0\0"s, "\0\nf 1 2 3\n"s})
        CHECK_THROWS_AS(obj(after_vertices("f 1 2 3\n" + end)), Error);
}

TEST_CASE("what cannot be hit does not change how an OBJ at survey coordinates is cut") {
    const std::string vertices =
        "v 500000 5400000 0\nv 500000.002 5400000.001 0\nv 500000.004 5400000 0\n"
        "v 500000.002 5400000.004 0\nv 0 0 3000000\n";
    for (const char* faces :
         {"f 1 2 3 4\n", "p 5\nl 1 5\nf 5 1\nf 5 5 5\nf 5 1 1 5\nf 1 2 3 4\n", "f 5 1 2 3 4 1\n"}) {
        CAPTURE(faces);
        const io::Model model = obj(vertices + faces);
        CHECK_FALSE(down(model, 500000.002, 5400000.0005));
        CHECK(down(model, 500000.0015, 5400000.002).t == 5);
        CHECK(down(model, 500000.0025, 5400000.002).t == 5);
    }
}

TEST_CASE("a bad OBJ is refused with its line and the cause") {
    const auto fault = [](std::string_view text) { return refusal(after_vertices(text), "a.obj"); };
    CHECK(fault("f 1 2 3\nf 1 2 4\nf 1 2 9\n") ==
          "a.obj: line 5: vertex 4 is out of range: the file has 3 vertices");
    CHECK(fault("f 1 2 4294967297") ==
          "a.obj: line 4: vertex 4294967297 is out of range: the file has 3 vertices");
    CHECK(fault("f 0 1 2") == "a.obj: line 4: there is no vertex 0: OBJ counts from 1");
    CHECK(fault("f -4 1 2") ==
          "a.obj: line 4: vertex -4 is out of range: 3 vertices come before it");
    CHECK(fault("vn 0 0 1\nf 1//2 2 3") ==
          "a.obj: line 5: normal 2 is out of range: the file has 1 normal");
    CHECK(fault("f 1 2") == "a.obj: line 4: the file is truncated: expected a face's third vertex");
    CHECK(fault("f 1 2 3 \\\n") ==
          "a.obj: line 4: the file is truncated: it ends with a line to be continued");
    CHECK(fault("f 1 2.5 3") == "a.obj: line 4: expected a vertex number, but found '2.5'");
    CHECK(fault("v 1 2\nf 1 2 3") == "a.obj: line 4: expected a coordinate, but the line ends");
    CHECK(fault("v 1,5 2,5 0") ==
          "a.obj: line 4: expected a coordinate, but found '1,5': the file has decimal commas, so "
          "export it again with decimal points");
    CHECK(fault("v 1,2,3") == "a.obj: line 4: expected a coordinate, but found '1,2,3'");
    CHECK(fault("v 1, 2, 3") == "a.obj: line 4: expected a coordinate, but found '1,'");
    CHECK(fault("v 1e99 0 0").starts_with("a.obj: line 4: the coordinate 1e+99 is beyond"));
    CHECK(fault("v1 2 3") == "a.obj: line 4: 'v1' is not an OBJ statement");
    CHECK(fault({"\0\0", 2}) ==
          "a.obj: line 4: the file has a zero byte: it is damaged, or not OBJ text");
    CHECK(refusal("<html>\n", "a.obj") == "a.obj: line 1: '<html>' is not an OBJ statement");
    CHECK(refusal("v 0 0 0\r\n\rv x", "a.obj") ==
          "a.obj: line 3: expected a coordinate, but found 'x'");
}

TEST_CASE("a name in UTF-16 becomes UTF-8, and half a surrogate pair the replacement character") {
    std::u16string text = u"\ufeffo \u00e9\U0001f600";
    text += char16_t{0xd800};
    text += u"z\nv 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n";
    const io::Model model = obj({reinterpret_cast<const char*>(text.data()), 2 * text.size()});
    CHECK(model.name(first_object) == "\xc3\xa9\xf0\x9f\x98\x80\xef\xbf\xbdz");
}

TEST_CASE("a model in UTF-32 is read, and one cut inside a character is refused") {
    const std::u32string text = U"\ufeffo \U0001f600\nv 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n";
    const std::string_view bytes(reinterpret_cast<const char*>(text.data()), 4 * text.size());
    const io::Model model = obj(bytes);
    CHECK(is_the_triangle(model));
    CHECK(model.name(first_object) == "\xf0\x9f\x98\x80");
    CHECK(refusal(bytes.substr(0, bytes.size() - 1), "a.obj") ==
          "a.obj: the file is truncated: it ends in the middle of a character");
}

}  // namespace
}  // namespace raypick::test
