#include <fmt/format.h>

#include "io/model/model_checks.hpp"
#include "io/model/note_checks.hpp"
#include "io/zip_writer.hpp"
#include "raypick/cancel.hpp"
#include "raypick/surface.hpp"

namespace raypick::test::three_mf {
namespace {

const std::string schemas = "http://schemas.microsoft.com/3dmanufacturing/";
const std::string production = "xmlns:p='" + schemas + "production/2015/06' requiredextensions='p'";
const std::string triangle = R"(<mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="4" y="0" z="0"/><vertex x="0" y="4" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>)";

std::string model_part(std::string_view resources, std::string_view items,
                       std::string_view attributes = "") {
    return fmt::format(
        "<?xml version='1.0'?>\n<model xmlns='{}core/2015/02' {}>\n<resources>{}</resources>"
        "<build>{}</build></model>",
        schemas, attributes, resources, items);
}

std::string object(int id, std::string_view contents, std::string_view attributes = "") {
    return fmt::format("<object id='{}' {}>{}</object>", id, attributes, contents);
}

std::string components(const std::string& list) { return "<components>" + list + "</components>"; }

std::string relationship_to(std::string_view target) {
    return fmt::format(
        "<Relationships><Relationship Target='/Metadata/thumbnail.png' Type='thumbnail'/>"
        "<Relationship Target='{}' Type='{}2013/01/3dmodel'/></Relationships>",
        target, schemas);
}

std::string package(const std::string& root, ZipMembers others = {}) {
    others.emplace_back("_rels/.rels", relationship_to("/3D/3dmodel.model"));
    others.emplace_back("3D/3dmodel.model", root);
    others.emplace_back("Metadata/thumbnail.png", "\x89PNG");
    return zipped(others);
}

io::Model load(const std::string& root, ZipMembers others = {}) {
    return io::load_bytes(package(root, std::move(others)), "a.3mf");
}

const std::string first_item = "<item objectid='1'/>";
const std::string plain = model_part(object(1, triangle, "name='tet'"), first_item);

TEST_CASE("a 3MF with a thumbnail is read, by its name or by its contents") {
    for (const char* name : {"a.3mf", "A.3MF", "download", ""}) {
        const io::Model model = io::load_bytes(package(plain), name);
        CHECK(is_the_triangle(model));
        CHECK(model.name(first_object) == "tet");
        CHECK(model.notes.empty());
    }
    CHECK(
        mentions(refusal(zipped({{"word/document.xml", "<a/>"}}), "a.docx", ErrorCode::unsupported),
                 "unknown format"));
}

TEST_CASE("a 3MF's items and components are nodes, depth first, that share meshes") {
    // Object 3 has both a mesh and components, as Cura writes a group.
    const io::Model model = load(model_part(
        object(3,
               triangle +
                   components("<component objectid='2' transform='1 0 0 0 1 0 0 0 1 0 10 0'/>")) +
            object(1, triangle, "name='R&amp;D \xc3\xa9'") + object(9, triangle) +
            object(2, components("<component objectid='1' transform='0 1 0 -1 0 0 0 0 1 0 0 1'/>")),
        "<item objectid='3' transform='2 0 0 0 2 0 0 0 2 100 0 0'/>" + first_item));
    CHECK(names_by_node_id(model) ==
          Texts{"3MF", "Object_3", "Object_2", "R&D \xc3\xa9", "R&D \xc3\xa9"});
    CHECK(down(model, 102, 2).object == first_object);
    CHECK(down(model, 98, 22) == Hit{3, 0.25F, 0.25F, 0, ObjectId{1}});
    CHECK(down(model, 1, 1).object == ObjectId{2});
    CHECK(model.scene.mesh(ObjectId{1}) == model.scene.mesh(ObjectId{2}));
    CHECK(bare_notes(model) == Texts{"skipped 1 mesh that the build does not place"});
}

TEST_CASE("a 3MF keeps doubles, and its own units") {
    std::string far =
        replaced(replaced(plain, "x=\"0\"", "x=\"500000.01\""), "x=\"4\"", "x=\" +5.0000002e5 \"");
    const io::Model model = load(replaced(far, "<model ", "<model unit='inch' "));
    CHECK(down(model, 500000.011, 1));
    CHECK_FALSE(down(model, 500000.009, 1));
    CHECK_FALSE(down(model, 500000.019, 1));
}

TEST_CASE("the production extension finds objects in other parts, each with its own ids") {
    const std::string root = model_part(
        object(1, components("<component p:path='/3D/Objects/a%20B.model' objectid='1'/>")),
        first_item +
            "<item p:path='/3D/cm.model' objectid='2' transform='1 0 0 0 1 0 0 0 1 50 0 0'/>",
        production);
    const std::string in_centimetres = model_part(
        object(1, triangle, "name='big'") + object(2, components("<component objectid='1'/>")), "",
        "unit='centimeter'");
    const ZipMembers parts = {{"3D/Objects/A b.model", plain},
                              {"3D/cm.model", in_centimetres},
                              {"3D/unused.model", "not XML"}};
    for (const std::string& text :
         {root, replaced(replaced(replaced(root, " p:", " q:"), ":p=", ":q="), "'p'", "'q'")}) {
        const io::Model model = load(text, parts);
        CHECK(names_by_object_id(model) == Texts{"tet", "big"});
        CHECK(down(model, 1, 1).object == first_object);
        CHECK(down(model, 60, 10) == Hit{5, 0.25F, 0.25F, 0, ObjectId{1}});
        CHECK(bare_notes(model) == Texts{"scaled parts in other units to the root's: millimeter"});
    }
    CHECK(refusal(package(root), "a.3mf") ==
          "a.3mf: 3D/3dmodel.model: line 3: the archive has no part '/3D/Objects/a%20B.model'");
}

TEST_CASE("a 3MF is read however its writer spells the package and the XML") {
    std::string utf16 = "\xff\xfe";
    for (const char c : plain) utf16 += {c, '\0'};
    std::string prefixed = replaced(replaced(plain, "<", "<n:"), "<n:/", "</n:");
    prefixed = replaced(replaced(prefixed, "<n:?", "<?"), "xmlns=", "xmlns:n=");
    for (const std::string& text :
         {"\xef\xbb\xbf" + plain, utf16, prefixed, replaced(plain, "\n", "\r\n"),
          replaced(plain, "core/2015/02", "2013/01"),
          replaced(plain, "v3=", "slic3rpe:custom_seam='4' paint_color='8' v3="),
          replaced(plain, "<vertices>",
                   "<vertices><x:vertex x='9' y='9' z='9'/><!-- <vertex/> -->"),
          replaced(plain, "v3=", "paint_color='" + std::string(1 << 20, '8') + "' v3=")}) {
        CHECK(is_the_triangle(load(text)));
    }
    for (const ZipMembers& members :
         {ZipMembers{{"3D/3dmodel.model", plain}},
          ZipMembers{{"_rels\\.rels", relationship_to("3D/b.model")}, {"3D\\b.model", plain}}}) {
        CHECK(is_the_triangle(io::load_bytes(zipped(members, ZIP_CM_STORE), "a.3mf")));
    }
}

TEST_CASE("slicers' names are found, and the volumes that they do not print are noted") {
    const Texts unprinted = {
        "kept 1 volume that the slicer does not print, such as a modifier, a negative part or a "
        "support blocker"};
    const std::string unnamed = model_part(object(1, triangle), first_item);
    SUBCASE("Bambu Studio and Orca") {
        const std::string volume = "<component p:path='/3D/Objects/object_1.model' objectid='1'/>";
        const io::Model model = load(
            model_part(object(2, components(volume + volume)), "<item objectid='2'/>", production),
            {{"3D/Objects/object_1.model", unnamed}, {"Metadata/model_settings.config", R"(
<config><object id="2"><metadata key="name" value="Lid"/>
<part id="1" subtype="normal_part"><metadata key="name" value="body"/></part>
<part id="1" subtype="negative_part"><metadata key="name" value="hole"/></part></object>
<plate><metadata key="name" value="plate"/></plate></config>)"}});
        CHECK(names_by_node_id(model) == Texts{"3MF", "Lid", "body", "hole"});
        CHECK(bare_notes(model) == unprinted);
    }
    SUBCASE("PrusaSlicer") {
        const io::Model model = load(unnamed, {{"Metadata/Slic3r_PE_model.config", R"(
<config><object id="1"><metadata type="object" key="name" value="Bracket"/>
<volume><metadata key="name" value="v"/><metadata key="volume_type" value="ModelPart"/></volume>
<volume><metadata key="volume_type" value="SupportBlocker"/></volume></object></config>)"}});
        CHECK(names_by_object_id(model) == Texts{"Bracket"});
        CHECK(bare_notes(model) == unprinted);
    }
    SUBCASE("Cura") {
        const std::string settings = R"(<metadatagroup><metadata name="cura:infill_mesh">False
</metadata><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup><mesh>)";
        CHECK(bare_notes(load(replaced(plain, "<mesh>", settings))) == unprinted);
    }
    SUBCASE("settings that are not XML") {
        const io::Model model = load(unnamed, {{"Metadata/model_settings.config", "<config>&"}});
        CHECK(is_the_triangle(model));
        CHECK(mentions(model.notes.at(0), "the slicer's names may be missing"));
    }
}

TEST_CASE("a 3MF extension that is lacking is refused if required, and noted if it has a shape") {
    const auto with = [](const std::string& attributes) {
        return replaced(plain, "<model ", "<model " + attributes + " ");
    };
    const std::string lattice = schemas + "beamlattice/2017/02";
    CHECK(mentions(refusal(package(with("xmlns:p='" + lattice + "' requiredextensions=' p'")),
                           "a.3mf", ErrorCode::unsupported),
                   "requires the extension '" + lattice + "'"));
    CHECK(load(with("xmlns:m='" + schemas + "material/2015/02' requiredextensions='m'"))
              .notes.empty());

    CHECK(bare_notes(load(replaced(plain, "</mesh>", "<b:beamlattice/></mesh>"))) ==
          Texts{"skipped the beam lattice of 1 object"});
    CHECK(bare_notes(load(replaced(plain, "name=", "s:slicestackid='4' name="))) ==
          Texts{"skipped the slice stack of 1 object"});
    CHECK(bare_notes(load(replaced(plain, triangle, "<bo:booleanshape/>"))) ==
          Texts{"skipped 1 object with no triangles", "skipped the boolean shape of 1 object"});
    CHECK(bare_notes(load(replaced(plain, "</mesh>", "<x:bend/><t:trianglesets/></mesh>"))) ==
          Texts{"skipped unknown elements that may change a shape: 'x:bend'"});
    CHECK(bare_notes(load(model_part("", ""))) == Texts{"the build has no items"});
}

TEST_CASE("each corner of a 3MF triangle has its own texture coordinates") {
    const std::string text = model_part(
        "<m:texture2dgroup id='7'><m:tex2coord u='0' v='0'/><m:tex2coord u='1' v='0'/>"
        "<m:tex2coord u='0' v='1'/><m:tex2coord u='0.5' v='0.75'/></m:texture2dgroup>" +
            object(1, R"(<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="4" y="0" z="0"/>
<vertex x="0" y="4" z="0"/><vertex x="4" y="4" z="0"/></vertices><triangles>
<triangle v1="0" v2="1" v3="2" p1="0" p2="1" p3="2"/><triangle v1="1" v2="3" v3="2"/>
</triangles></mesh>)",
                   "pid='7' pindex='3'"),
        first_item);
    const io::Model model = load(text);
    const auto texcoord = [&](double x, double y) {
        return surface(model.scene, Ray{{x, y, 5}, {0, 0, -1}}, down(model, x, y)).texcoord;
    };
    CHECK(texcoord(2, 1) == glm::vec2(0.5, 0.25));
    CHECK(texcoord(3, 3) == glm::vec2(0.5, 0.75));
    CHECK(model.scene.mesh(first_object).vertex_count() == 6);
    CHECK(model.vertex(first_object, 3) == 3);
    CHECK(model.vertex(first_object, 4) == 1);
    const io::Model bare = io::load_bytes(package(text), "a.3mf", {.attributes = false});
    CHECK(bare.scene.mesh(first_object).vertex_count() == 4);
    CHECK(mentions(refusal(package(replaced(text, "p3=\"2\"", "p3=\"4\"")), "a.3mf"),
                   "texture coordinate 4 is out of range"));
}

TEST_CASE("a 3MF triangle has its own base material, or its object's") {
    const std::string groups =
        "<basematerials id='5'><base name='PLA'/><base name='PETG'/></basematerials>"
        "<m:colorgroup id='6'><m:color color='#FF0000'/></m:colorgroup>"
        "<m:multiproperties id='7' pids='5 6'><m:multi pindices='0 0'/></m:multiproperties>";
    std::string triangles;
    for (const char* property :
         {"", "p1='0'", "pid='6' p1='0'", "pid='7' p1='0'", "p1='2'", "pid='5'"})
        triangles += fmt::format("<triangle v1='0' v2='1' v3='2' {}/>", property);
    const std::string mesh = replaced(triangle, R"(<triangle v1="0" v2="1" v3="2"/>)", triangles);
    const io::Model model = load(model_part(
        object(1, triangle) + groups + object(2, mesh, "pid='5' pindex='1'") + object(3, triangle),
        first_item + "<item objectid='2'/><item objectid='3'/>"));
    Texts names;
    for (std::uint32_t i = 0; i < 6; ++i) names.emplace_back(model.material(ObjectId{1}, i));
    CHECK(names == Texts{"PETG", "PLA", "", "PLA", "", "PETG"});
    CHECK(io::find_all(model, {.material = "*"}) == std::vector{ObjectId{1}});
}

TEST_CASE("a damaged 3MF is refused with the part, the line and the cause") {
    const auto cause = [](std::string_view from, std::string_view to) {
        return replaced(refusal(package(replaced(plain, from, to)), "a.3mf"), "a.3mf: ", "");
    };
    CHECK(cause("x=\"4\"", "x=\"4,5\"") ==
          "3D/3dmodel.model: line 4: x is '4,5', which is not a number: 3MF has no decimal commas");
    CHECK(cause(" y=\"4\"", "") == "3D/3dmodel.model: line 4: <vertex> has no y");
    CHECK(
        mentions(cause("v3=\"2\"", "v3=\"3\""), "object 1, triangle 0: vertex 3 is out of range"));
    CHECK(mentions(cause("v3=\"2\"", "v3=\"-1\""), "v3 is '-1'"));
    CHECK(cause("objectid='1'", "objectid='5'") == "3D/3dmodel.model has no object with the id 5");
    CHECK(mentions(cause("</resources>", "<object id='1'/></resources>"), "two objects have"));
    CHECK(mentions(cause("<item ", "<item transform='1 0 0' "), "is not 12 numbers"));
    CHECK(mentions(cause("<item ", "<item transform='1 0 0 0 1 0 0 0 1 0 0 0 1' "), "12 numbers"));
    CHECK(mentions(cause("<item ", "<item transform='1 0 0 0 1 0 0 0 1 0 0 nan' "), "node 'tet'"));
    CHECK(cause("</mesh>", "</mesh>" + components("<component objectid='1'/>")) ==
          "object 1 is a component of itself");
    CHECK(mentions(cause("</model>", ""), "bad XML"));
    CHECK(mentions(cause("<model ", "<!DOCTYPE model [<!ENTITY a 'b'>]><model "), "DTD"));
    CHECK(mentions(cause("</mesh>", replaced(std::string(300, '.'), ".", "<a>")), "256 deep"));
    CHECK(mentions(refusal(plain, "a.3mf"), "not a zip archive"));

    const std::string stored = zipped({{"3D/3dmodel.model", plain}}, ZIP_CM_STORE);
    check_truncations(stored, "a.3mf", stored.size());
    CHECK(mentions(refusal(replaced(stored, "x=\"4\"", "x=\"5\""), "a.3mf"), "CRC"));
}

// Each of the objects from 2 to `levels` + 1 holds `copies` of the one before.
std::string nested(int levels, int copies) {
    std::string objects = object(1, triangle);
    for (int id = 2; id <= levels + 1; ++id) {
        const std::string component = fmt::format("<component objectid='{}'/>", id - 1);
        objects += object(id, components(replaced(std::string(copies, '.'), ".", component)));
    }
    return package(model_part(objects, fmt::format("<item objectid='{}'/>", levels + 1)));
}

TEST_CASE("a 3MF that expands beyond the size guard is refused, unless that is raised") {
    const auto refused = [](const std::string& bytes, std::uint32_t limit) {
        const auto action = [&] { io::load_bytes(bytes, "a.3mf", {.memory_limit_mib = limit}); };
        return mentions(refusal(action, ErrorCode::limit_exceeded), "memory_limit_mib");
    };
    CHECK(refused(nested(9, 10), 0));
    CHECK(refused(nested(2000, 2), 0xffffffff));
    CHECK(refused(nested(3, 16), 1));
    CHECK(io::load_bytes(nested(3, 16), "a.3mf", {.memory_limit_mib = 64}).scene.object_count() ==
          4096);
    CHECK(is_the_triangle(io::load_bytes(nested(30000, 1), "a.3mf")));

    const std::string padded = package(plain + std::string(2 << 20, ' '));
    CHECK(refused(padded, 1));
    CHECK(is_the_triangle(io::load_bytes(padded, "a.3mf", {.memory_limit_mib = 4})));

    // A bomb is known by the size that it declares, and a member is held to that size.
    const auto size = static_cast<std::uint32_t>(plain.size());
    const auto declaring = [&](std::uint32_t other) {
        return replaced(zipped({{"3D/3dmodel.model", plain}}), bytes_of({size}), bytes_of({other}));
    };
    CHECK(refused(declaring(1 << 29), 0));
    CHECK(mentions(refusal(declaring(size - 1), "a.3mf"), "cannot unpack"));
    CHECK(mentions(refusal(declaring(size + 1), "a.3mf"), "cannot unpack"));
}

TEST_CASE("a 3MF can be cancelled while its text is read") {
    const std::string bytes = package(plain + std::string(1 << 20, ' ') + "<never reached");
    int calls = 0;
    const CancelScope scope([&] { return ++calls > 8; });
    CHECK(mentions(refusal(bytes, "a.3mf", ErrorCode::cancelled), "3dmodel.model"));
}

}  // namespace
}  // namespace raypick::test::three_mf
