// glTF's MASK materials.
#include <png.h>

#include "io/model/drawn/item_checks.hpp"
#include "io/model/gltf_file.hpp"
#include "io/temp_folder.hpp"

namespace raypick::test::cutouts {
namespace {

constexpr io::LoadOptions with_cutouts{.cutouts = true};

std::string png(std::uint32_t width, std::uint32_t height, std::uint32_t format,
                const std::string& texels, const std::string& palette = "") {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = width;
    image.height = height;
    image.format = format;
    image.colormap_entries = palette.size() / 4;
    std::string bytes(texels.size() + 4096, '\0');
    std::size_t size = bytes.size();
    REQUIRE(png_image_write_to_memory(&image, bytes.data(), &size, 0, texels.data(), 0,
                                      palette.data()) != 0);
    return bytes.substr(0, size);
}

std::string two_texels(std::uint8_t left, std::uint8_t right) {
    return png(2, 1, PNG_FORMAT_RGBA, bytes_of<std::uint8_t>({9, 9, 9, left, 9, 9, 9, right}));
}

// A card at z = 1 over a wall at z = 0. TEXCOORD_0 is (x, y) / 4, and TEXCOORD_1 is (y, x) / 4.
struct Card {
    std::string image = two_texels(0, 255);
    std::string texture = {};  // These three are further members, each after a comma.
    std::string colour = {};
    std::string material = {};
    std::string sampler = {};
    std::string image_members = "'bufferView':4";

    [[nodiscard]] GltfFile file() const {
        GltfFile file = gltf_triangle();
        file.array<float>("VEC3", 3, {0, 0, 1, 4, 0, 1, 0, 4, 1});
        file.array<float>("VEC2", 3, {0, 0, 1, 0, 0, 1});
        file.array<std::uint8_t>("VEC2", 3, {0, 0, 0, 255, 255, 0}, ",'normalized':true");
        file.view(file.store(image));
        file.meshes =
            "{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':1,'TEXCOORD_0':"
            "2,'TEXCOORD_1':3},'material':0}]}";
        file.more = fmt::format(
            "'materials':[{{'name':'leaf','alphaMode':'MASK','pbrMetallicRoughness':{{'"
            "baseColorTexture':{{'index':0{}}}{}}}{}}}],"
            "'textures':[{{'source':0,'sampler':0}}],'samplers':[{{{}}}],'images':[{{{}}}],",
            texture, colour, material, sampler, image_members);
        return file;
    }
};

// Shows what is hit at x = 1 and x = 3: '#' for the card, and '.' for the wall.
std::string seen(const io::Model& model) {
    std::string text;
    for (const double x : {1, 3}) text += down(model, x, 0.5).t == 5 ? '.' : '#';
    return text;
}

std::string seen(const Card& card, const io::LoadOptions& options = with_cutouts) {
    const io::Model model = card.file().load(options);
    CHECK(model.notes.empty());
    CHECK(seen(io::load_bytes(io::save_bytes(model))) == seen(model));
    return seen(model);
}

std::string transform(std::string_view members) {
    return fmt::format(",'extensions':{{'KHR_texture_transform':{{{}}}}}", members);
}

TEST_CASE("a ray passes the clear half of a MASK card with cutouts, and there is a note without") {
    CHECK(seen(Card{}) == ".#");
    CHECK(seen(Card{}, {.attributes = false, .cutouts = true}) == ".#");
    CHECK(seen(Card{}, {.cutouts = true, .split = io::Split::material}) == ".#");
    CHECK(Card{}
              .file()
              .load({.attributes = false, .cutouts = true})
              .scene.mesh(first_object)
              .texcoords()
              .empty());

    // The image is not so much as opened.
    const io::Model solid = Card{.image_members = "'uri':'absent.png'"}.file().load();
    CHECK(down(solid, 1, 0.5).t == 4);
    CHECK(bare_notes(solid) == Texts{"1 MASK material is hit even where it is clear; let rays pass "
                                     "there with cutouts (--cutouts)"});
    GltfFile blended = Card{}.file();
    blended.more = replaced(blended.more, "MASK", "BLEND");
    CHECK(seen(blended.load(with_cutouts)) == "##");
    CHECK(blended.load().notes.empty());
}

TEST_CASE("a cut-out goes by its alpha times its factor, against its cutoff") {
    const auto factor = [](double alpha) {
        return fmt::format(",'baseColorFactor':[1,1,1,{}]", alpha);
    };
    CHECK(seen(Card{two_texels(127, 128)}) == ".#");
    CHECK(seen(Card{.image = two_texels(50, 51), .material = ",'alphaCutoff':0.2"}) == ".#");
    CHECK(seen(Card{.image = two_texels(254, 255), .material = ",'alphaCutoff':1"}) == ".#");
    CHECK(seen(Card{.image = two_texels(200, 255), .colour = factor(0.5)}) == ".#");
    CHECK(seen(Card{.colour = factor(0), .material = ",'alphaCutoff':0"}) == "##");
    CHECK(seen(Card{.colour = factor(0)}) == "..");
    GltfFile plain = Card{.colour = factor(0.4)}.file();
    plain.more = replaced(plain.more, "'baseColorTexture':{'index':0},", "");
    plain.meshes = replaced(plain.meshes, ",'TEXCOORD_0':2,'TEXCOORD_1':3", "");
    CHECK(seen(plain.load(with_cutouts)) == "..");
    plain.more = replaced(plain.more, "0.4", "0.5");
    CHECK(seen(plain.load(with_cutouts)) == "##");
}

TEST_CASE("a cut-out follows its wrap modes, its set of coordinates and its transform") {
    const std::string next_tile = transform("'offset':[1,0]");
    CHECK(seen(Card{.texture = next_tile}) == ".#");
    CHECK(seen(Card{.texture = next_tile, .sampler = "'wrapS':33071"}) == "##");
    CHECK(seen(Card{.texture = next_tile, .sampler = "'wrapS':33648"}) == "#.");
    CHECK(seen(Card{.texture = ",'texCoord':1"}) == "..");
    const std::string clear_top = png(1, 2, PNG_FORMAT_GA, bytes_of<std::uint8_t>({9, 0, 9, 255}));
    CHECK(seen(Card{clear_top, transform("'texCoord':1")}) == ".#");
    CHECK(seen(Card{.image = clear_top,
                    .texture = transform("'texCoord':1,'offset':[0,1]"),
                    .sampler = "'wrapT':33648"}) == "#.");
    CHECK(seen(Card{clear_top, transform("'rotation':1.5707963")}) == "#.");
    CHECK(seen(Card{.texture = transform("'scale':[0.5,1]")},
               {.attributes = false, .cutouts = true}) == "..");
    CHECK(mentions(refusal([] { (void)Card{.sampler = "'wrapS':1"}.file().load(with_cutouts); }),
                   "samplers[0].wrapS: 1 is not a wrap mode"));
}

TEST_CASE("alpha comes from any kind of PNG, and an image without it is solid") {
    CHECK(seen(Card{png(2, 1, PNG_FORMAT_RGBA_COLORMAP, bytes_of<std::uint8_t>({1, 0}),
                        bytes_of<std::uint8_t>({1, 2, 3, 255, 1, 2, 3, 0}))}) == ".#");
    CHECK(seen(Card{png(2, 1, PNG_FORMAT_LINEAR_Y_ALPHA,
                        bytes_of<std::uint16_t>({0, 32000, 0, 33500}))}) == ".#");
    CHECK(seen(Card{png(2, 1, PNG_FORMAT_GRAY, bytes_of<std::uint8_t>({0, 255}))}) == "##");
    CHECK(seen(Card{"\xff\xd8\xff\xe0"}) == "##");
    const TempFolder folder;
    folder.write("a leaf.png", two_texels(255, 0));
    const auto file =
        folder.write("a.glb", Card{.image_members = "'uri':'a%20leaf.png'"}.file().glb());
    CHECK(seen(io::load(file, with_cutouts)) == "#.");
}

TEST_CASE("an image that cannot be used gets a note and stays solid") {
    const auto note = [](const Card& card) {
        const io::Model model = card.file().load(with_cutouts);
        CHECK(seen(model) == "##");
        return bare_notes(model).at(0);
    };
    CHECK(note(Card{"RIFF1234WEBP"}) ==
          "cannot decode 1 image, whose materials stay solid, starting with 'leaf': it is WebP, so "
          "convert it to PNG");
    CHECK(mentions(note(Card{two_texels(0, 255).substr(0, 60)}), "the PNG is damaged"));
    CHECK(mentions(note(Card{.image_members = "'uri':'a.png'"}),
                   "images[0].uri: cannot open 'a.png'"));
    CHECK(mentions(note(Card{png(40000, 1, PNG_FORMAT_GA, std::string(80000, '\0'))}),
                   "40000x1 texels"));
    CHECK(note(Card{.texture = ",'texCoord':2"}) ==
          "skipped 1 cut-out, whose primitive lacks its texture coordinates");

    const GltfFile large =
        Card{png(1024, 600, PNG_FORMAT_GA, std::string(std::size_t{2048} * 600, '\0'))}.file();
    CHECK(mentions(refusal([&] { (void)large.load({.memory_limit_mib = 1, .cutouts = true}); },
                           ErrorCode::limit_exceeded),
                   "at least 2 MiB"));
}

TEST_CASE("materials with one image and one cutoff share a mask") {
    GltfFile file = Card{}.file();
    file.more = replaced(
        "'materials':[{@0}}},{@1}}},{@0}},'alphaCutoff':0.1}],'textures':[{'source':0},{'source':1}"
        "],"
        "'images':[{'bufferView':4},{'bufferView':4}],",
        "@", "'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':");
    file.meshes = replaced("{'primitives':[{@0},{@1},{@2}]}", "@",
                           "'attributes':{'POSITION':1,'TEXCOORD_0':2},'material':");
    const Mesh mesh = file.load(with_cutouts).scene.mesh(first_object);
    REQUIRE(mesh.cutouts().size() == 3);
    CHECK(mesh.cutouts()[0].mask == mesh.cutouts()[1].mask);
    CHECK(mesh.cutouts()[0].mask != mesh.cutouts()[2].mask);
    CHECK(mesh.cutout_texcoords().empty());
}

}  // namespace
}  // namespace raypick::test::cutouts
