// Cancelling loads and saves. The readers run without the builder, whose checks would hide theirs.
#include <fmt/format.h>

#include "io/files.hpp"
#include "io/input.hpp"
#include "io/model/gltf_file.hpp"
#include "io/model/load.hpp"
#include "io/temp_folder.hpp"

namespace raypick::test {
namespace {

constexpr std::size_t many_items = 100'000;

std::string repeated(std::string_view text, std::size_t count = many_items) {
    std::string result;
    for (std::size_t i = 0; i < count; ++i) result += text;
    return result;
}

// The action must ask at least this often, and stop without asking again whenever it is told to.
template <class Action>
void check_cancels(const Action& action, std::size_t least_checks = 5) {
    const std::size_t checks = count_cancel_checks(action);
    REQUIRE(checks >= least_checks);
    for (const std::size_t last : {std::size_t{1}, checks / 3, 2 * checks / 3}) {
        std::size_t asked = 0;
        const CancelScope scope([&] { return ++asked == last; });
        CHECK(refusal(action, ErrorCode::cancelled).ends_with("cancelled"));
        CHECK(asked == last);
    }
}

void check_reading_cancels(std::string_view bytes, std::string_view name,
                           std::size_t least_checks = 5) {
    CAPTURE(bytes.substr(0, 100));
    check_cancels([&] { io::read_draft({bytes, name, false, {.threads = 1}}); }, least_checks);
}

TEST_CASE("reading a file of polygons can be cancelled, however its lines run") {
    using namespace std::string_literals;
    check_reading_cancels(repeated("v 0 0 0\n"), "a.obj");
    check_reading_cancels(repeated("# a\n"), "a.obj");
    check_reading_cancels("v 0 0 0\n" + repeated("l 1 1\n"), "a.obj");
    check_reading_cancels(repeated("0.5 0.5 0.5\n"), "a.xyz");
    check_reading_cancels("v 0 0 0\nf" + repeated(" 1"), "a.obj");
    check_reading_cancels("\xff\xfe" + repeated(" \0"s, 10 * many_items), "a.obj");
    for (const char* vertex : {"0 0 0\n", "0 0 0 "})
        check_reading_cancels(fmt::format("OFF {} 0 0\n{}", many_items, repeated(vertex)), "a.off");
    const std::string header = fmt::format(
        " 1.0\nelement vertex {}\nproperty char x\nproperty char y\nproperty char z\nend_header\n",
        many_items);
    check_reading_cancels("ply\nformat ascii" + header + repeated("0 0 0\n"), "a.ply");
    check_reading_cancels("ply\nformat binary_big_endian" + header + repeated("abc"), "a.ply");
    check_reading_cancels(repeated("solid\nendsolid\n"), "a.stl");
    check_reading_cancels(std::string(80, ' ') + bytes_of<std::uint32_t>({many_items}) +
                              std::string(50 * many_items, '\0'),
                          "a.stl");
}

TEST_CASE("reading a glTF can be cancelled in its JSON, nodes, instances and meshes") {
    GltfFile text = gltf_triangle();
    text.more = "'extras':'" + repeated("0123456789") + "',";
    check_reading_cancels(text.glb(), "a.glb");

    GltfFile nodes = gltf_triangle();
    nodes.nodes = repeated("{},") + "{}";
    check_reading_cancels(nodes.glb(), "a.glb", 100);

    GltfFile mesh = gltf_triangle();
    mesh.accessor(fmt::format("'type':'VEC3','componentType':5126,'count':{}", many_items));
    GltfFile instances = mesh;
    mesh.meshes = "{'primitives':[{'attributes':{'POSITION':1},'mode':5}]}";
    check_reading_cancels(mesh.glb(), "a.glb", 10);
    instances.nodes =
        "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}}";
    check_reading_cancels(instances.glb(), "a.glb", 50);
}

TEST_CASE("saving and opening a pack can be cancelled") {
    io::Model nodes;
    for (std::size_t i = 0; i < many_items / 10; ++i) nodes.hierarchy.add_node("a");
    io::Model vertices;
    const std::vector<glm::dvec3> unused(4 * many_items, {0, 0, 0});
    vertices.scene.add(Mesh(unused, std::vector<glm::uvec3>{{0, 1, 2}}));
    vertices.scene.commit();
    for (const io::Model* model : {&nodes, &vertices}) {
        check_cancels([&] { io::save_bytes(*model); }, 15);
        const std::string pack = io::save_bytes(*model);
        check_cancels([&] { io::load_bytes(pack, {}, {.threads = 1}); }, 9);
    }
}

TEST_CASE("a cancelled write leaves the old file, and no other") {
    const TempFolder folder;
    const std::filesystem::path file = folder.write("a.raypick", "old");
    {
        const CancelScope scope([] { return true; });
        CHECK(
            refusal([&] { io::write_file(file, std::string(3 << 20, 'x')); }, ErrorCode::cancelled)
                .ends_with("cancelled"));
    }
    CHECK(io::read_file(file) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

}  // namespace
}  // namespace raypick::test
