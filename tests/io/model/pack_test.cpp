#include "io/model/pack/pack.hpp"

#include <vector>

#include "io/input.hpp"
#include "io/model/model_checks.hpp"
#include "io/temp_folder.hpp"

namespace raypick::test {
namespace {

glm::dmat4 shifted_by(double x) {
    glm::dmat4 matrix(1);
    matrix[3].x = x;
    return matrix;
}

// One of everything that a pack keeps. fixtures/version1.raypick holds it, so it must not change.
io::Model packed_sample() {
    std::vector<glm::dvec3> points;
    std::vector<glm::uvec3> strip;
    for (std::uint32_t i = 0; i < 24; ++i) {
        points.emplace_back(500000 + 0.1 * (i >> 1), i % 2, 0);
        if (i >= 2) strip.emplace_back(i - 2, i - 1, i);
    }
    const std::vector<glm::vec3> corners{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
    const std::vector<glm::vec3> normals(3, {0, 1, 0});
    const std::vector<glm::vec2> texcoords{{0, 0}, {1, 0}, {0, 1}};
    const Mesh triangle(
        {.positions = Strided<glm::vec3>(corners), .normals = normals, .texcoords = texcoords});

    io::Model model;
    Scene& scene = model.scene;
    scene.add(triangle);
    scene.remove(scene.add(triangle));
    scene.set_visible(scene.add(triangle, shifted_by(10)), false);
    scene.set_mask(scene.add(Mesh(points, strip), shifted_by(-500010)), 6);
    scene.add(Mesh());
    scene.remove(scene.add(triangle));
    scene.commit();
    const io::Numbering table(std::vector<std::uint32_t>{7, 3, 5});
    model.sources = {{"caf\xc3\xa9\n", io::Numbering(9), table}, {}, {"hidden", {}, table}};
    model.notes = {"a note"};

    Hierarchy& nodes = model.hierarchy;
    const NodeId turret = nodes.add_node("turret", no_node, shifted_by(2));
    nodes.remove_node(nodes.add_node("gone"));
    const NodeId ship = nodes.add_node("ship");
    nodes.set_parent(turret, ship);
    nodes.set_enabled(nodes.add_node("off", ship), false);
    nodes.attach(ObjectId{3}, turret);
    nodes.remove_entity(nodes.add_entity(no_node));
    nodes.add_entity(ship, {"enemy", "large"});
    nodes.add_entity(no_node);
    return model;
}

void check_is_packed_sample(const io::Model& model) {
    const io::Model sample = packed_sample();
    const Scene& scene = model.scene;
    CHECK(scene.id_count() == 6);
    REQUIRE(scene.objects() == sample.scene.objects());
    for (const ObjectId object : scene.objects()) {
        CHECK(scene.transform(object) == sample.scene.transform(object));
        CHECK(scene.is_visible(object) == sample.scene.is_visible(object));
        CHECK(scene.mask(object) == sample.scene.mask(object));
        CHECK(model.name(object) == sample.name(object));
        CHECK(model.face(object, 0) == sample.face(object, 0));
        CHECK(model.vertex(object, 2) == sample.vertex(object, 2));
        const Mesh ours = scene.mesh(object);
        const Mesh theirs = sample.scene.mesh(object);
        CHECK(std::ranges::equal(ours.float_positions(), theirs.float_positions()));
        CHECK(std::ranges::equal(ours.double_positions(), theirs.double_positions()));
        CHECK(std::ranges::equal(ours.triangles(), theirs.triangles()));
        CHECK(std::ranges::equal(ours.normals(), theirs.normals()));
        CHECK(std::ranges::equal(ours.texcoords(), theirs.texcoords()));
    }
    CHECK(scene.mesh(ObjectId{0}) == scene.mesh(ObjectId{2}));
    CHECK(down(model, -9.47, 0.3).object == ObjectId{3});
    for (int i = -101; i < 120; ++i) CHECK(down(model, 0.1 * i, 0.3) == down(sample, 0.1 * i, 0.3));
    CHECK(model.notes == sample.notes);

    const Hierarchy& nodes = model.hierarchy;
    CHECK_FALSE(nodes.contains(NodeId{1}));
    CHECK(nodes.name(NodeId{0}) == "turret");
    CHECK(nodes.parent(NodeId{0}) == NodeId{2});
    CHECK(nodes.local_transform(NodeId{0}) == shifted_by(2));
    CHECK_FALSE(nodes.is_enabled(NodeId{3}));
    CHECK_FALSE(nodes.contains(EntityId{0}));
    CHECK(nodes.owner(ObjectId{3}) == EntityId{1});
    CHECK(nodes.tags(EntityId{1}) == std::vector<std::string>{"enemy", "large"});
    CHECK(nodes.node_of(EntityId{2}) == no_node);
}

// One of everything that version 2 adds. fixtures/version2.raypick holds it, so it must not change.
io::Model drawn_sample() {
    const std::vector<glm::vec3> corners{{0, 0, 0}, {4, 0, 0}, {0, 4, 0},
                                         {0, 0, 1}, {4, 0, 1}, {0, 4, 1}};
    const std::vector<glm::vec2> texcoords{{0, 0}, {1, 0}, {0, 1}, {0, 0}, {1, 0}, {0, 1}};
    const std::vector<glm::dvec3> survey{{500000.1, 0, 0}, {500000.2, 1, 0}, {500000.3, 0, 2}};
    const std::vector<std::uint8_t> alpha{0, 255, 255, 255, 0, 255, 255, 255, 0};
    const std::vector<Cutout> cutouts{
        {AlphaMask(alpha, 3, 3, {.wrap_u = Wrap::clamp, .wrap_v = Wrap::mirror}), 1}};
    const Points points(Strided<glm::dvec3>(survey), {.size_px = 5});
    const Lines lines(Strided<glm::vec3>(corners), std::vector<glm::uvec2>{{0, 4}, {5, 1}},
                      {.width_px = 2.5});

    io::Model model;
    Scene& scene = model.scene;
    scene.add(points);
    scene.add(Mesh({.positions = Strided<glm::vec3>(corners),
                    .cutouts = cutouts,
                    .cutout_texcoords = texcoords}));
    scene.set_mask(scene.add(lines, shifted_by(10)), 6);
    scene.add(
        Mesh(
            {.positions = Strided<glm::vec3>(corners), .texcoords = texcoords, .cutouts = cutouts}),
        shifted_by(20));
    scene.add(points.with_size(9));
    scene.set_visible(scene.add(lines), false);
    scene.commit();
    const io::Materials materials({"leaf", "wall"}, std::vector<io::MaterialRun>{{0, 1}, {1, 0}});
    model.sources = {{"cloud", io::Numbering(7)},
                     {"card", {}, {}, materials},
                     {"wire", {}, {}, materials.only(1)},
                     {"", {}, {}, materials}};
    return model;
}

void check_is_drawn_sample(const io::Model& model) {
    const Scene& scene = model.scene;
    REQUIRE(scene.object_count() == 6);
    const Points points = scene.points(first_object);
    CHECK(points.position(2) == glm::dvec3(500000.3, 0, 2));
    CHECK(points.size_px() == 5);
    CHECK(model.face(first_object, 1) == 8);
    CHECK(scene.points(ObjectId{4}).size_px() == 9);
    CHECK(scene.points(ObjectId{4}).double_positions().data() == points.double_positions().data());
    const Lines lines = scene.lines(ObjectId{2});
    CHECK(lines == scene.lines(ObjectId{5}));
    CHECK(lines.segments()[1] == glm::uvec2(5, 1));
    CHECK(lines.width_px() == 2.5);
    CHECK(scene.mask(ObjectId{2}) == 6);
    CHECK_FALSE(scene.is_visible(ObjectId{5}));

    const AlphaMask mask = scene.mesh(ObjectId{1}).cutouts()[0].mask;
    CHECK(mask == scene.mesh(ObjectId{3}).cutouts()[0].mask);
    CHECK((mask.wrap_u() == Wrap::clamp && mask.wrap_v() == Wrap::mirror));
    for (int i = 0; i < 9; ++i) CHECK(mask.is_opaque(i % 3, i / 3) == (i % 4 != 0));
    for (const double x : {0, 20}) {
        const Hit through = down(model, x + 1, 1), stopped = down(model, x + 2, 1);
        CHECK(model.material(through.object, through.triangle) == "wall");
        CHECK(model.material(stopped.object, stopped.triangle) == "leaf");
    }
    CHECK(model.material(ObjectId{2}, no_triangle) == "leaf");
    CHECK(model.sources[1].materials.runs().data() == model.sources[3].materials.runs().data());
}

// Changes a byte, and then the checksum to match.
std::string forged(std::string bytes, std::size_t offset, char value) {
    bytes[offset] = value;
    bytes.resize(bytes.size() - 8);
    return bytes + bytes_of({io::pack_checksum(bytes)});
}

TEST_CASE("a pack keeps the whole model") {
    const TempFolder folder;
    io::save(packed_sample(), folder.path() / "any.name");
    const io::Model model = io::load(folder.path() / "any.name");
    check_is_packed_sample(model);
    CHECK(io::save_bytes(model) == io::read_file(folder.path() / "any.name"));

    const std::string unaligned = "x" + io::save_bytes(model);
    check_is_packed_sample(io::load_bytes(std::string_view(unaligned).substr(1)));
    CHECK(io::load_bytes(io::save_bytes({})).scene.id_count() == 0);
}

TEST_CASE("a pack is not saved under the name of another format") {
    const TempFolder folder;
    std::vector<std::string> names = {"part.obj", "part.GLB"};
    if (io::has_assimp()) names.emplace_back("part.fbx");
    for (const std::string& name : names) {
        const std::filesystem::path file = folder.write(name, "the user's model");
        CHECK(refusal([&] { io::save(packed_sample(), file); }, ErrorCode::unsupported)
                  .find("saves only packs") != std::string::npos);
        CHECK(io::read_file(file) == "the user's model");
    }
}

TEST_CASE("a pack of version 1 still opens") {
    check_is_packed_sample(io::load(RAYPICK_SOURCE_DIR "/tests/io/fixtures/version1.raypick"));
}

TEST_CASE("a pack keeps points, lines, materials and cut-outs, and what they share") {
    const std::string bytes = io::save_bytes(drawn_sample());
    check_is_drawn_sample(io::load_bytes(bytes));
    CHECK(io::save_bytes(io::load_bytes(bytes)) == bytes);
}

TEST_CASE("a pack of version 2 still opens") {
    check_is_drawn_sample(io::load(RAYPICK_SOURCE_DIR "/tests/io/fixtures/version2.raypick"));
}

TEST_CASE("trees of another layout are built again") {
    check_is_drawn_sample(io::load_bytes(forged(io::save_bytes(drawn_sample()), 12, 99)));
    check_is_packed_sample(io::load_bytes(forged(io::save_bytes(packed_sample()), 12, 99)));
}

TEST_CASE("a scene with uncommitted edits is saved with them") {
    io::Model model = packed_sample();
    model.scene.set_transform(first_object, shifted_by(50));
    CHECK(down(io::load_bytes(io::save_bytes(model)), 51, 1).t == 5);
}

TEST_CASE("a damaged pack is refused") {
    const std::string bytes = io::save_bytes(packed_sample());
    check_truncations(bytes, "a.raypick", bytes.size());
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        std::string damaged = bytes;
        damaged[i] = static_cast<char>(damaged[i] ^ 1 << i % 8);
        CHECK(refusal(damaged, "a.raypick").starts_with("a.raypick: "));
    }
    CHECK(refusal(bytes + '\n', "").find("the pack is damaged") != std::string::npos);
    CHECK(refusal(forged(bytes, 8, 3), "a", ErrorCode::unsupported) ==
          "a: the pack has version 3, and this raypick reads versions 1 to 2: use a later release");
}

TEST_CASE("a forged pack is refused, or safe to use") {
    for (const auto& [sample, least_refused] :
         {std::pair{packed_sample(), 500}, {drawn_sample(), 400}}) {
        const std::string bytes = io::save_bytes(sample);
        int refused = 0;
        for (std::size_t i = io::pack_header_size; i + 8 < bytes.size(); ++i) {
            try {
                const io::Model model = io::load_bytes(forged(bytes, i, '\x7f'));
                down(model, -9.47, 0.3);
                down(model, 1, 1);
            } catch (const Error&) {
                ++refused;
            }
        }
        CHECK(refused > least_refused);
    }
}

TEST_CASE("each file's ids follow those of the file before") {
    const TempFolder folder;
    const std::filesystem::path obj =
        folder.write("z.obj", "v 20 0 0\nv 24 0 0\nv 20 4 0\nf 1 2 3\np 1");
    const std::filesystem::path pack = folder.write("a.raypick", io::save_bytes(packed_sample()));
    const io::Model model = io::load(std::vector{obj, pack, pack, obj});
    CHECK(model.scene.id_count() == 14);
    CHECK(model.name(ObjectId{3}) == "hidden");
    CHECK(model.name(ObjectId{13}) == "z");
    CHECK(model.hierarchy.parent(model.hierarchy.node_of(ObjectId{10})) == NodeId{7});
    CHECK(model.hierarchy.owner(ObjectId{10}) == EntityId{4});
    CHECK(model.notes.size() == 4);
}

}  // namespace
}  // namespace raypick::test
