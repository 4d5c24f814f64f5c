#include "io/model/drawn/item_checks.hpp"
#include "io/model/gltf_file.hpp"

namespace raypick::test::materials {
namespace {

constexpr io::LoadOptions by_material{.points_and_lines = true, .split = io::Split::material};
using Runs = std::vector<io::MaterialRun>;

TEST_CASE("materials keep the distinct names that their runs use") {
    const io::Materials mixed({"unused", "b", "a", "b", ""},
                              Runs{{2, 1}, {3, 3}, {5, 2}, {6, 4}, {8, 1}});
    CHECK(std::ranges::equal(mixed.names(), std::vector<std::string_view>{"b", "a"}));
    CHECK(std::ranges::equal(
        mixed.runs(), Runs{{0, io::no_material}, {2, 0}, {5, 1}, {6, io::no_material}, {8, 0}}));
    CHECK(mixed[1].empty());
    CHECK(mixed[4] == "b");
    CHECK(mixed.index(5) == 1);
    CHECK(mixed.only(1)[cap_triangle] == "a");
    CHECK(mentions(refusal([&] { (void)mixed.only(2); }, ErrorCode::out_of_range), "material 2"));
    CHECK(mentions(refusal(
                       [] {
                           io::Materials({"a"}, Runs{{0, 1}});
                       },
                       ErrorCode::out_of_range),
                   "material 1"));
    CHECK(mentions(refusal(
                       [] {
                           io::Materials({"a"}, Runs{{1, 0}, {1, 0}});
                       },
                       ErrorCode::invalid_argument),
                   "run 1"));
}

const std::string room =
    five_obj_vertices +
    "g Wall [1]\nf 1 2 3\nusemtl Material #2\nf 1 2 3 4\ng pane\nusemtl unused\nusemtl Glass\nf 3 "
    "4 5\n"
    "g Wall [1]\nf 2 3 5\nl 1 2\nusemtl (null)\nl 4 5\nf 1 2\nf 1 3 4\nusemtl Material #2\n";

TEST_CASE("an OBJ's materials go with its faces, and split its objects") {
    const io::Model model = io::load_bytes(room, "a.obj");
    CHECK(described(model) ==
          Texts{"Wall [1] 0:0-1-2 1:0-1-2@Material #2 1:0-2-3@Material #2 3:1-2-4@Glass 5:0-2-3",
                "pane 2:2-3-4@Glass"});
    for (const std::uint32_t triangle : {no_triangle, cap_triangle}) {
        CHECK(model.material(first_object, triangle).empty());
        CHECK(model.material(ObjectId{1}, triangle) == "Glass");
        CHECK(model.material(no_object, triangle).empty());
        CHECK(model.face(first_object, triangle) == triangle);
        CHECK(model.vertex(ObjectId{1}, triangle) == triangle);
    }
    const io::Model split = io::load_bytes(room, "a.obj", by_material);
    CHECK(described(split) == Texts{"Wall [1] 0:0-1-2 5:0-2-3",
                                    "Wall [1] 1:0-1-2@Material #2 1:0-2-3@Material #2",
                                    "Wall [1] 3:1-2-4@Glass", "pane 2:2-3-4@Glass",
                                    "Wall [1] 0:0-1@Glass", "Wall [1] 1:3-4"});
    CHECK(split.hierarchy.objects(NodeId{0}).size() == 5);
    CHECK(
        mentions(io::load_bytes(io::save_bytes(model), "", by_material).notes.back(), "not split"));
}

TEST_CASE("a glTF's instances share the parts of a split mesh, with their attributes") {
    GltfFile file;
    file.array<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 2, 4, 0, 3, 9, 0});
    file.array<std::uint8_t>("SCALAR", 3, {0, 1, 2});
    file.array<std::uint8_t>("SCALAR", 3, {1, 2, 3});
    file.more = "'materials':[{'name':'oak'},{},{'name':'oak'},7],";
    file.meshes = replaced(
        "{'primitives':[{@1,'material':0},{@2,'material':1},{@2,'material':2},{@1,'material':9}]}",
        "@", "'attributes':{'POSITION':0,'NORMAL':0},'indices':");
    file.nodes = "{'name':'n','mesh':0},{'name':'m','mesh':0}";
    CHECK(described(file.load())[0] == "n 0:0-1-2@oak 1:1-2-3@Material_1 2:1-2-3@oak 3:0-1-2");
    const io::Model model = file.load(by_material);
    const Texts parts = described(model);
    CHECK(Texts(parts.begin() + 3, parts.end()) ==
          Texts{"m 0:0-1-2@oak 2:1-2-3@oak", "m 1:1-2-3@Material_1", "m 3:0-1-2"});
    const Mesh mesh = model.scene.mesh(ObjectId{1});
    CHECK(mesh == model.scene.mesh(ObjectId{4}));
    CHECK(std::ranges::equal(mesh.normals(), mesh.float_positions()));
}

TEST_CASE("find_all matches names and any of an object's materials") {
    io::Model model = io::load_bytes(room, "a.obj");
    const ObjectId bare = model.scene.add(Mesh());
    using Ids = std::vector<ObjectId>;
    CHECK(io::find_all(model).size() == 3);
    CHECK(io::find_all(model, {.name = "wall [1]"}) == Ids{first_object});
    CHECK(io::find_all(model, {.name = ""}) == Ids{bare});
    CHECK(io::find_all(model, {.material = "*"}) == Ids{first_object, ObjectId{1}});
    CHECK(io::find_all(model, {.name = "P*", .material = "gla??"}) == Ids{ObjectId{1}});
    CHECK(io::find_all(model, {.material = "unused"}).empty());
    model.scene.remove(first_object);
    CHECK(io::find_all(model, {.material = "glass"}) == Ids{ObjectId{1}});
}

TEST_CASE("wildcards go by characters, ignore case, and do not backtrack for ever") {
    CHECK(io::matches_wildcards("*T\u00dcR*", "Haust\u00fcr 2"));
    CHECK(io::matches_wildcards("\u039f\u0394\u039f\u03a3", "\u03bf\u03b4\u03bf\u03c2"));
    CHECK(io::matches_wildcards("?", "\u7a93"));
    CHECK(io::matches_wildcards("caf\u00c9", "caf\xe9"));
    CHECK(io::matches_wildcards("a*b*", "a*cab"));
    CHECK(io::matches_wildcards("**", ""));
    CHECK_FALSE(io::matches_wildcards("[ab]", "a"));
    CHECK_FALSE(io::matches_wildcards("a?", "a"));
    CHECK_FALSE(io::matches_wildcards("*a", "ab"));
    CHECK_FALSE(io::matches_wildcards(replaced(std::string(50, '.'), ".", "*a") + "b",
                                      std::string(5000, 'a')));
}

}  // namespace
}  // namespace raypick::test::materials
