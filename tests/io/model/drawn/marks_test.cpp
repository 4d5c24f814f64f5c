// Points and lines in the formats that have faces too.
#include "io/model/drawn/item_checks.hpp"
#include "io/model/gltf_file.hpp"
#include "io/temp_folder.hpp"
#include "raypick/camera.hpp"
#include "raypick/pick_near.hpp"

namespace raypick::test::marks {
namespace {

Texts obj(const std::string& text, const io::LoadOptions& options = with_marks) {
    return described(io::load_bytes(five_obj_vertices + text, "a.obj", options));
}

std::string ply(std::string_view elements, std::string_view rows) {
    return fmt::format(
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
        "property float z\n{}end_header\n0 0 0\n1 0 0\n2 4 0\n{}",
        elements, rows);
}

const std::string edge = "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
const std::string faces = "element face 3\nproperty list uchar int vertex_indices\n";

TEST_CASE("a PLY of three points can be snapped to, and keeps its mesh of no triangles") {
    const io::Model model = io::load_bytes(ply("", ""), "a.ply");
    CHECK(described(model) == Texts{"a", "a 0:0 1:1 2:2"});
    CHECK(model.scene.mesh(first_object).vertex_count() == 3);
    CHECK(model.notes.empty());
    CHECK_FALSE(down(model, 0, 0));

    const Camera camera(Perspective{{0, 0, 10}, {0, 0, 0}, {0, 1, 0}, 1.0, 100, 100});
    const Snap found = snap(model.scene, camera, {48, 50}, {SnapTo::vertex, 5});
    CHECK(found.hit.object == ObjectId{1});
    CHECK(model.vertex(found.hit.object, found.vertices[0]) == 0);

    const io::Model asked = io::load_bytes(ply("", ""), "a.ply", with_marks);
    CHECK(described(asked) == described(model));
    CHECK(asked.scene.mesh(first_object).vertex_count() == 0);
}

TEST_CASE("PLY edges, and the short faces of PLY and OFF, are lines and points") {
    const std::string mixed = ply(edge + faces, "2 0\n1 1\n3 0 1 2\n2 1 2\n");
    const io::Model model = io::load_bytes(mixed, "a.ply", with_marks);
    CHECK(described(model) == Texts{"a 1:0-1-2", "a 2:1-2", "a 0:2-0", "a 0:1"});
    CHECK(model.notes.empty());
    CHECK(model.hierarchy.objects(NodeId{0}).size() == 4);
    CHECK(described(io::load_bytes(mixed, "a.ply")) == Texts{"a 1:0-1-2"});

    CHECK(described(io::load_bytes(ply(edge, "0 2\n"), "a.ply")) == Texts{"a", "a 0:0-2", "a 1:1"});
    CHECK(described(io::load_bytes(
              ply("element edge 1\nproperty list uchar int vertex_indices\n", "3 2 1 0\n"),
              "a.ply")) == Texts{"a", "a 0:2-1 0:1-0"});
    const std::string binary =
        replaced(replaced(ply(edge, ""), "ascii", "binary_big_endian"), "0 0 0\n1 0 0\n2 4 0\n",
                 bytes_of<float>({0, 0, 0, 1, 0, 0, 2, 4, 0}, true) + bytes_of<int>({1, 2}, true));
    CHECK(described(io::load_bytes(binary, "a.ply")) == Texts{"a", "a 0:1-2", "a 0:0"});
    CHECK(described(io::load_bytes("OFF 3 2 0\n0 0 0\n1 0 0\n2 4 0\n1 2\n2 1 0\n", "a.off")) ==
          Texts{"a", "a 1:1-0", "a 0:2"});
    CHECK(described(io::load_bytes("OFF 2 0 0\n0 0 0\n1 0 0\n", "a.off")) ==
          Texts{"a", "a 0:0 1:1"});
}

TEST_CASE("OBJ points and lines go with their object or group") {
    CHECK(obj("o x\nl 1/1 2/2/1 3//1 \\\n 1\no y\nf 1 2 3\np -1 6\nl 4 5\nv 5 0 0") ==
          Texts{"x", "y 0:0-1-2", "x 0:0-1 0:1-2 0:2-0", "y 1:3-4", "y 0:4 0:5"});
    const std::string groups = "g wire\nl 1 2\ng wall\nl 2 3\ng wire\nl 3 4\ng wall\nf 1 2 3\n";
    CHECK(obj(groups) == Texts{"wall 0:0-1-2", "wall 1:1-2", "wire 0:0-1 2:2-3"});
    const io::Model model = io::load_bytes(five_obj_vertices + groups, "a.obj", with_marks);
    CHECK(model.hierarchy.node_of(ObjectId{1}) == NodeId{0});
    CHECK(model.hierarchy.node_of(ObjectId{2}) == NodeId{1});

    CHECK(obj("", {}) == Texts{"a", "a 0:0 1:1 2:2 3:3 4:4"});
    CHECK(obj("l 1 2 3\no x\nv 5 0 0", {}) == Texts{"x", "x 5:5", "a 0:0-1 0:1-2", "a 3:3 4:4"});
    CHECK(obj("curv 0 1 1 2 3\nend", {}) == Texts{"a"});
}

TEST_CASE("bad points and lines are refused only by a load that takes them") {
    const auto fault = [](const std::string& text, const char* name) {
        CHECK(io::load_bytes(text, name).scene.object_count() == 1);
        return refusal([&] { io::load_bytes(text, name, with_marks); });
    };
    const std::string face = five_obj_vertices + "f 1 2 3\n";
    CHECK(fault(face + "l 1 9\n", "a.obj") ==
          "a.obj: line 7: vertex 9 is out of range: the file has 5 vertices");
    CHECK(fault(face + "l 1\n\n", "a.obj") ==
          "a.obj: line 7: expected a line's second vertex, but the line ends");
    CHECK(mentions(fault(face + "p 1x\n", "a.obj"), "but found '1x'"));
    const std::string rows = "3 0 1 2\n3 0 1 2\n3 0 1 2\n0 3\n";
    CHECK(mentions(fault(ply(faces + edge, rows), "a.ply"), "line 19: vertex 3 is out of range"));
    CHECK(mentions(fault(replaced(ply(faces + edge, rows), "vertex2", "crease"), "a.ply"),
                   "lacks one of vertex1"));
    GltfFile file = gltf_triangle();
    file.meshes =
        "{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':0},'mode':1}]}";
    CHECK(
        mentions(fault(file.glb(), "a.glb"), "primitives[1]: 3 vertices do not make whole lines"));

    const TempFolder folder;
    const auto bad = folder.write("bad.obj", five_obj_vertices + "l 1 9\n");
    CHECK(mentions(refusal([&] { io::load(bad); }), "bad.obj: line 6: vertex 9 is out of range"));
    CHECK(io::load(std::vector{bad, folder.write("face.obj", face)}).scene.object_count() == 2);
}

TEST_CASE("points and lines follow every file's meshes, and come unasked only if none has a face") {
    const TempFolder folder;
    const auto cloud = folder.write("cloud.ply", ply("", ""));
    const auto text = folder.write("text.xyz", "0 0 0\n");
    const auto wall = folder.write("wall.obj", five_obj_vertices + "f 1 2 3\nl 4 5\n");
    const auto pack = folder.write("wall.raypick", io::save_bytes(io::load(wall)));

    const io::Model all = io::load(std::vector{cloud, text, wall, pack}, with_marks);
    CHECK(described(all) == Texts{"cloud", "wall 0:0-1-2", "wall 0:0-1-2", "cloud 0:0 1:1 2:2",
                                  "text 0:0", "wall 0:3-4"});
    CHECK(names_by_node_id(all) == Texts{"cloud", "wall", "wall", "text"});
    CHECK(bare_notes(all) == Texts{"skipped 1 point or line" + marks_hint});  // This is the pack's.

    CHECK(described(io::load(std::vector{text, cloud})) ==
          Texts{"cloud", "text 0:0", "cloud 0:0 1:1 2:2"});
    for (const auto& faced : {wall, pack}) {
        const io::Model model = io::load(std::vector{cloud, faced, text});
        CHECK(described(model) == Texts{"cloud", "wall 0:0-1-2"});
        CHECK(bare_notes(model) == Texts{"skipped 3 points with no faces" + marks_hint,
                                         "skipped 1 point or line" + marks_hint,
                                         "skipped 1 point" + marks_hint});
    }
}

GltfFile gltf_of_four_vertices() {
    GltfFile file;
    file.array<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 2, 4, 0, 3, 9, 0});
    file.array<std::uint8_t>("SCALAR", 3, {3, 1, 2});
    file.nodes = "{'name':'n','mesh':0}";
    return file;
}

TEST_CASE("each glTF mode of points and lines is read") {
    GltfFile file = gltf_of_four_vertices();
    for (const auto& [members, expected] : {std::pair{"0", "n 0:0 1:1 2:2 3:3"},
                                            {"0,'indices':1", "n 0:3 1:1 2:2"},
                                            {"1", "n 0:0-1 1:2-3"},
                                            {"2,'indices':1", "n 0:3-1 1:1-2 2:2-3"},
                                            {"3,'indices':1", "n 0:3-1 1:1-2"}}) {
        file.meshes = primitive(fmt::format(",'mode':{}", members));
        CHECK(described(file.load()) == Texts{"n", expected});
    }
    file.more = "'materials':[{'name':'a'},{'name':'b'}],";
    file.meshes = replaced(
        "{'primitives':[{@,'mode':0,'indices':1},{@,'mode':1,'material':1},{@,'indices':1},"
        "{@,'mode':3,'indices':1,'material':0},{'attributes':{},'mode':1}]}",
        "@", "'attributes':{'POSITION':0}");
    const io::Model model = file.load(with_marks);
    CHECK(described(model) ==
          Texts{"n 0:3-1-2", "n 0:0-1@b 1:2-3@b 2:3-1@a 3:1-2@a", "n 0:3 1:1 2:2"});
    CHECK(bare_notes(model) == Texts{"skipped 1 primitive with no positions"});
    CHECK(described(file.load({.points_and_lines = true, .split = io::Split::material})) ==
          Texts{"n 0:3-1-2", "n 0:0-1@b 1:2-3@b", "n 2:3-1@a 3:1-2@a", "n 0:3 1:1 2:2"});
}

TEST_CASE("glTF points and lines are instanced, shared, posed, hidden and masked as meshes are") {
    GltfFile file = gltf_of_four_vertices();
    file.meshes = primitive(",'mode':1,'targets':[{'POSITION':0}]");
    file.nodes =
        "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}},"
        "{'mesh':0,'weights':[1],'extensions':{'KHR_node_visibility':{'visible':false},"
        "'KHR_node_selectability':{'selectable':false}}}";
    const io::Model model = file.load();
    const Scene& scene = model.scene;
    REQUIRE(scene.object_count() == 10);
    CHECK(scene.lines(ObjectId{5}) == scene.lines(ObjectId{8}));
    CHECK(scene.world_bounds(ObjectId{8}) == Aabb{{3, 9, 0}, {6, 18, 0}});
    CHECK(model.hierarchy.node_of(ObjectId{8}) == model.hierarchy.node_of(ObjectId{3}));
    CHECK(scene.lines(ObjectId{9}).position(3) == glm::dvec3(6, 18, 0));
    CHECK_FALSE(scene.is_visible(ObjectId{9}));
    CHECK(scene.mask(ObjectId{9}) == 0);
}

TEST_CASE("points compressed with Draco are read") {
    const std::filesystem::path file = RAYPICK_SOURCE_DIR "/tests/io/fixtures/draco_points.gltf";
    if (!io::has_draco()) {
        CHECK(mentions(refusal([&] { io::load(file); }, ErrorCode::unsupported), "lacks Draco"));
        return;
    }
    const Points points = io::load(file).scene.points(ObjectId{1});
    CHECK(points.point_count() == 3);
    CHECK(points.bounds() == Aabb{{0, 0, 0}, {4, 4, 0}});
}

TEST_CASE("the size guard counts points, and the objects that instances make of parts") {
    GltfFile file = gltf_of_four_vertices();
    const int zeros = file.accessor("'type':'VEC3','componentType':5126,'count':4000000000");
    file.meshes =
        fmt::format("{{'primitives':[{{'attributes':{{'POSITION':{}}},'mode':0}}]}}", zeros);
    CHECK(mentions(file.fault(ErrorCode::limit_exceeded), "the model needs at least"));

    const int places = file.accessor("'type':'VEC3','componentType':5126,'count':500");
    file.nodes = fmt::format(
        "{{'mesh':0,'extensions':{{'EXT_mesh_gpu_instancing':{{'attributes':{{'TRANSLATION':{}}}}}}"
        "}}}",
        places);
    file.more = "'materials':[{}],";
    file.meshes = replaced("{'primitives':[{@},{@,'material':0},{@,'mode':0}]}", "@",
                           "'attributes':{'POSITION':0},'indices':1");
    CHECK(file.load({.memory_limit_mib = 1}).scene.object_count() == 500);
    for (const io::LoadOptions& options :
         {io::LoadOptions{.memory_limit_mib = 1, .points_and_lines = true},
          {.memory_limit_mib = 1, .split = io::Split::material}}) {
        CHECK(mentions(refusal([&] { (void)file.load(options); }, ErrorCode::limit_exceeded),
                       "at least 2 MiB"));
    }
}

}  // namespace
}  // namespace raypick::test::marks
