#include <fmt/ranges.h>

#include <glm/geometric.hpp>
#include <variant>

#include "io/model/model_checks.hpp"
#include "io/model/note_checks.hpp"
#include "io/zip_writer.hpp"
#include "raypick/cancel.hpp"

namespace raypick::test::assimp {
namespace {

constexpr io::LoadOptions own_axes{.keep_units_and_axes = true};

// Assimp works in floats.
bool spans(const Aabb& box, const glm::dvec3& low, const glm::dvec3& high) {
    const double margin = 1e-6 * (1 + glm::length(high) + glm::length(low));
    return glm::distance(box.min, low) < margin && glm::distance(box.max, high) < margin;
}

bool spans(const io::Model& model, const glm::dvec3& low, const glm::dvec3& high) {
    return spans(model.scene.bounds(), low, high);
}

Texts converted(std::string_view how) {
    return {fmt::format(
        "Assimp {}; keep_units_and_axes (--keep-units-and-axes) keeps the file's own", how)};
}

const std::string turned = "turned it to Y up, from (x, y, z) to (x, z, -y)";

// Each of these files has the triangle (0,0,7) (1,0,7) (0,2,7).
std::string collada(std::string_view asset, std::string_view nodes = "") {
    return fmt::format(R"(<?xml version="1.0"?><COLLADA version="1.4.1"><asset>{}</asset>
<library_lights><light id="l"><technique_common><point/></technique_common></light></library_lights>
<library_geometries><geometry id="shape"><mesh><source id="xyz">
<float_array id="a" count="9">0 0 7 1 0 7 0 2 7</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
</accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#xyz"/>
</vertices><triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p>
</triangles></mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
<node name="n"><instance_geometry url="#shape"/></node>{}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                       asset, nodes);
}

const std::string dxf_face = "0 3DFACE 8 0 10 0 20 0 30 7 11 1 21 0 31 7 12 0 22 2 32 7 ";

std::string dxf(const std::string& entities, const std::string& blocks = "") {
    return replaced("0 SECTION 2 BLOCKS " + blocks + "0 ENDSEC 0 SECTION 2 ENTITIES " + entities +
                        "0 ENDSEC 0 EOF ",
                    " ", "\n");
}

std::string discreet_3ds(float master_scale) {
    const auto chunk = [](std::uint16_t id, const std::string& body) {
        return bytes_of({id}) + bytes_of({static_cast<std::uint32_t>(body.size() + 6)}) + body;
    };
    const std::string mesh =
        chunk(0x4110, bytes_of<std::uint16_t>({3}) + bytes_of<float>({0, 0, 7, 1, 0, 7, 0, 2, 7})) +
        chunk(0x4120, bytes_of<std::uint16_t>({1, 0, 1, 2, 0}));
    return chunk(0x4d4d,
                 chunk(0x3d3d, chunk(0x0100, bytes_of({master_scale})) +
                                   chunk(0x4000, std::string("n\0", 2) + chunk(0x4100, mesh))));
}

TEST_CASE("what Assimp scales, turns or mirrors is noted, and can be kept") {
    struct Case {
        std::string name, bytes, how;
        glm::dvec3 low, high;
    };
    const std::string z_up = collada("<unit meter='0.0254'/><up_axis>Z_UP</up_axis>");
    const std::string direct_x =
        "xof 0303txt 0032\nFrame f { Mesh m { 3; 0;0;7;, 1;0;7;, 0;2;7;; 1; 3;0,1,2;; } }\n";
    const std::vector<Case> cases = {
        {"a.dae",
         collada("<unit meter='0.01'/>"),
         "scaled it by 0.01",
         {0, 0, .07},
         {.01, .02, .07}},
        {"a.xml", z_up, "scaled it by 0.0254 and " + turned, {0, .1778, -.0508}, {.0254, .1778, 0}},
        {"a.zae",
         zipped({{"a.dae", z_up}}),
         "scaled it by 0.0254 and " + turned,
         {0, .1778, -.0508},
         {.0254, .1778, 0}},
        {"a.dae",
         collada("<up_axis>X_UP</up_axis>"),
         "turned it to Y up, from (x, y, z) to (-y, x, z)",
         {-2, 0, 7},
         {0, 1, 7}},
        {"a.dxf", dxf(dxf_face), turned, {0, 7, -2}, {1, 7, 0}},
        {"a.3ds",
         discreet_3ds(4),
         "scaled it by 0.25 and " + turned,
         {0, 1.75, -.5},
         {.25, 1.75, 0}},
        {"a.x",
         direct_x,
         "mirrored it to right-handed axes, from (x, y, z) to (x, y, -z)",
         {0, 0, -7},
         {1, 2, -7}}};
    for (const Case& file : cases) {
        CAPTURE(file.name);
        const io::Model model = io::load_bytes(file.bytes, file.name);
        CHECK(spans(model, file.low, file.high));
        CHECK(bare_notes(model) == converted(file.how));

        const io::Model kept = io::load_bytes(file.bytes, file.name, own_axes);
        CHECK(raycast(kept.scene, Ray{{0.25, 1, 9}, {0, 0, -1}}) ==
              Hit{2, 0.25F, 0.5F, 0, first_object});
        CHECK(names_by_node_id(kept) == names_by_node_id(model));
        CHECK(kept.notes.empty());
    }
    CHECK(io::load_bytes(collada("<up_axis>Y_UP</up_axis>"), "a.dae").notes.empty());
}

TEST_CASE("COLLADA lights may share a name, and what is skipped is noted") {
    const std::string lamp = "<node name='lamp'><instance_light url='#l'/></node>";
    CHECK(names_by_object_id(io::load_bytes(collada("", lamp + lamp), "a.dae")) == Texts{"n"});
    const std::string with_others =
        replaced(collada("<phone/>"), "</library_geometries>",
                 "<geometry id='b'><brep></brep></geometry></library_geometries>");
    CHECK(bare_notes(io::load_bytes(replaced(with_others, "</p>", "</p><ph></ph>"), "a.dae")) ==
          Texts{"skipped 1 polygon with holes", "skipped 1 B-rep solid"});

    const std::string skewed = collada("", "<node><skew sid='s'>45 0 1 0 1 0 0</skew></node>");
    CHECK(bare_notes(io::load_bytes(skewed, "a.dae")) == Texts{"skipped 1 skew transform"});
    CHECK(bare_notes(io::load_bytes(zipped({{"a.dae", skewed}}), "a.zae")) ==
          Texts{"skipped 1 skew transform"});
}

TEST_CASE("materials and lines come through Assimp, but not the materials that it makes up") {
    std::string text = replaced(collada(""), "<triangles ", R"(<lines count="1" material="m">
<input semantic="VERTEX" source="#v" offset="0"/><p>1 2</p></lines><triangles material="m" )");
    text =
        replaced(text, "<library_geometries>", R"(<library_effects><effect id="e"><profile_COMMON>
<technique sid="t"><lambert/></technique></profile_COMMON></effect></library_effects><library_materials>
<material id="g" name="glass"><instance_effect url="#e"/></material></library_materials><library_geometries>)");
    text = replaced(text, R"(url="#shape"/>)", R"(url="#shape"><bind_material><technique_common>
<instance_material symbol="m" target="#g"/></technique_common></bind_material></instance_geometry>)");
    CHECK(bare_notes(io::load_bytes(text, "a.dae")) ==
          Texts{"skipped 1 point or line" + marks_hint});
    const io::Model model = io::load_bytes(text, "a.dae", {.points_and_lines = true});
    CHECK(model.material(first_object, 0) == "glass");
    CHECK(model.material(ObjectId{1}, 0) == "glass");
    CHECK(model.scene.lines(ObjectId{1}).bounds() == Aabb{{0, 0, 7}, {1, 2, 7}});

    CHECK(io::load_bytes(collada(""), "a.dae").material(first_object, 0).empty());
    CHECK(io::load_bytes(dxf(dxf_face), "a.dxf").material(first_object, 0).empty());
    CHECK(io::load_bytes(discreet_3ds(1), "a.3ds").material(first_object, 0).empty());
}

TEST_CASE("a load through Assimp is guarded in size, and can be cancelled") {
    const std::string padded = zipped({{"a.dae", collada(std::string(2 << 20, ' '))}});
    refusal([&] { io::load_bytes(padded, "a.zae", {.memory_limit_mib = 1}); },
            ErrorCode::limit_exceeded);
    CHECK(mentions(refusal(padded, "a.xml", ErrorCode::unsupported), "zip archive"));
    const CancelScope scope([] { return true; });
    refusal("not COLLADA", "a.dae", ErrorCode::cancelled);
}

TEST_CASE("what Assimp skips or misplaces in a DXF is noted") {
    const auto notes = [](const std::string& entities, const std::string& in_block = "") {
        const std::string block = "0 BLOCK 2 b " + dxf_face + in_block + "0 ENDBLK ";
        return bare_notes(io::load_bytes(dxf(entities, block), "a.dxf", own_axes));
    };
    CHECK(notes("0 INSERT 2 b 10 5 41 1 50 0 0 INSERT 2 b 41 2 ").empty());
    CHECK(
        notes("0 INSERT 2 b 50 90 0 INSERT 2 b 10 5 41 2 0 INSERT 2 b 70 3 ") ==
        Texts{"Assimp misplaced 3 INSERTs with a turn, a scale or an array: explode blocks before "
              "exporting"});
    CHECK(notes("0 INSERT 2 b ", "0 INSERT 2 c ") ==
          Texts{"skipped 1 INSERT inside a block, and the rest of that block"});
    CHECK(notes(dxf_face + "0 MESH 0 3DSOLID 0 3DSOLID 0 TEXT 1 MESH ") ==
          Texts{"skipped entities that Assimp does not read: 2 3DSOLID, 1 MESH"});
    CHECK(mentions(refusal(dxf("0 3DSOLID "), "a.dxf"), "1 3DSOLID"));

    const std::string whole = dxf(dxf_face + dxf_face);
    CHECK(mentions(refusal(whole.substr(0, whole.rfind("31")), "a.dxf"), "truncated"));
}

TEST_CASE("a DXF polyface keeps the corners whose edges are invisible") {
    const std::string polyface =
        "0 POLYLINE 70 64 0 VERTEX 70 192 0 VERTEX 10 4 70 192 0 VERTEX 20 4 70 192 "
        "0 VERTEX 70 128 71 1 72 -2 73 3 0 SEQEND ";
    CHECK(
        is_the_triangle(io::load_bytes(replaced(dxf(polyface), "\n", "\r\n"), "a.dxf", own_axes)));
}

// An FBX record, which can be written as text or as binary. A value is a string, an id, an integer,
// a number, or an array of one of the last three.
struct Record {
    using Value = std::variant<std::string, std::int64_t, std::int32_t, double, std::vector<double>,
                               std::vector<std::int32_t>, std::vector<std::int64_t>>;
    std::string name;
    std::vector<Value> values = {};
    std::vector<Record> children = {};
};

void write_text(const Record& record, std::string& text) {
    Texts words;
    for (const Record::Value& value : record.values) {
        const auto word = [&]<class T>(const T& item) {
            if constexpr (std::is_same_v<T, std::string>) {
                return '"' + item + '"';
            } else if constexpr (std::is_arithmetic_v<T>) {
                return fmt::format("{}", item);
            } else {
                return fmt::format("*{} {{\na: {}\n}}", item.size(), fmt::join(item, ","));
            }
        };
        words.push_back(std::visit(word, value));
    }
    text += fmt::format("{}: {}", record.name, fmt::join(words, ", "));
    if (!record.children.empty()) text += " {\n";
    for (const Record& child : record.children) write_text(child, text);
    text += record.children.empty() ? "\n" : "}\n";
}

void write_binary(const Record& record, std::string& bytes) {
    const auto count = [](std::size_t n) { return bytes_of({static_cast<std::uint32_t>(n)}); };
    std::string values;
    const auto add = [&]<class T>(T item) {
        if constexpr (std::is_same_v<T, std::string>) {
            if (const std::size_t at = item.find("::"); at != std::string::npos) {
                item = item.substr(at + 2) + std::string("\0\1", 2) + item.substr(0, at);
            }
            values += 'S' + count(item.size()) + item;
        } else if constexpr (std::is_arithmetic_v<T>) {
            values += (std::is_same_v<T, double> ? 'D'
                       : sizeof(T) == 8          ? 'L'
                                                 : 'I') +
                      bytes_of({item});
        } else {
            values += (std::is_same_v<T, std::vector<double>> ? 'd'
                       : sizeof(item[0]) == 8                 ? 'l'
                                                              : 'i') +
                      count(item.size()) + count(0) + count(item.size() * sizeof(item[0]));
            for (const auto number : item) values += bytes_of({number});
        }
    };
    for (const Record::Value& value : record.values) std::visit(add, value);
    const std::size_t start = bytes.size();
    bytes += count(0) + count(record.values.size()) + count(values.size()) +
             static_cast<char>(record.name.size()) + record.name + values;
    for (const Record& child : record.children) write_binary(child, bytes);
    if (!record.children.empty()) bytes.append(13, '\0');
    bytes.replace(start, 4, count(bytes.size()));
}

Record vector_property(const char* name, double x, double y, double z) {
    return {"P", {name, "Vector3D", "Vector", "", x, y, z}};
}

const Record invisible{"P", {"Visibility", "Visibility", "", "A", 0.0}};
const Record not_shown{"P", {"Show", "bool", "", "", 0}};
const Record not_inheriting{"P", {"Visibility Inheritance", "Visibility Inheritance", "", "", 0}};

struct FbxNode {
    std::string name;
    std::int64_t parent;  // Nodes count from 1, and 0 is the root.
    std::vector<Record> properties = {};
};

// Loads the text and the binary form of a file in which each node shows (0,0,0) (1,0,0) (0,2,0).
std::vector<io::Model> load_fbx(const std::vector<FbxNode>& nodes, std::vector<Record> others = {},
                                std::vector<Record> links = {}) {
    const std::int64_t shape = 1000;
    Record objects{"Objects", {}, std::move(others)};
    objects.children.push_back({"Geometry",
                                {shape, "Geometry::shape", "Mesh"},
                                {{"Vertices", {std::vector<double>{0, 0, 0, 1, 0, 0, 0, 2, 0}}},
                                 {"PolygonVertexIndex", {std::vector<std::int32_t>{0, 1, -3}}}}});
    Record connections{"Connections", {}, std::move(links)};
    std::int64_t id = 0;
    for (FbxNode node : nodes) {
        node.properties.push_back({"P", {"DefaultAttributeIndex", "int", "Integer", "", 0}});
        objects.children.push_back({"Model",
                                    {++id, "Model::" + node.name, "Mesh"},
                                    {{"Properties70", {}, node.properties}}});
        connections.children.push_back({"C", {"OO", id, node.parent}});
        connections.children.push_back({"C", {"OO", shape, id}});
    }
    const Record header{"FBXHeaderExtension", {}, {{"FBXVersion", {7400}}}};
    std::string text;
    std::string binary = std::string("Kaydara FBX Binary  \0\x1a\0", 23) + bytes_of({7400});
    for (const Record& record : {header, objects, connections}) {
        write_text(record, text);
        write_binary(record, binary);
    }
    return {io::load_bytes(text, "a.fbx"), io::load_bytes(binary + std::string(13, '\0'), "a.fbx")};
}

TEST_CASE("an FBX geometric transform moves a node's mesh, and not its children") {
    const Record up = vector_property("Lcl Translation", 0, 5, 0);
    for (const double depth : {3, 0}) {
        for (const io::Model& model :
             load_fbx({{"parent",
                        0,
                        {up, vector_property("GeometricTranslation", 10, 0, 0),
                         vector_property("GeometricRotation", 0, 0, 90),
                         vector_property("GeometricScaling", 2, 2, depth)}},
                       {"child", 1, {up}},
                       {"grandchild", 2, {up}}})) {
            CHECK(names_by_node_id(model) == Texts{"RootNode", "parent", "child", "grandchild"});
            CHECK(spans(model.scene.world_bounds(ObjectId{0}), {6, 5, 0}, {10, 7, 0}));
            CHECK(spans(model.scene.world_bounds(ObjectId{1}), {0, 10, 0}, {1, 12, 0}));
            CHECK(spans(model.scene.world_bounds(ObjectId{2}), {0, 15, 0}, {1, 17, 0}));
            CHECK(model.hierarchy.parent(NodeId{2}) == NodeId{depth == 0 ? 0U : 1U});
            CHECK(model.scene.mesh(ObjectId{0}) == model.scene.mesh(ObjectId{1}));
            CHECK(model.notes.empty());
        }
    }
}

TEST_CASE("FBX pivots, and rotations before and after, follow Maya's order") {
    for (const io::Model& model : load_fbx(
             {{"a_pivot",
               0,
               {vector_property("RotationPivot", 1, 0, 0),
                vector_property("Lcl Rotation", 0, 0, 90), vector_property("ScalingPivot", 0, 2, 0),
                vector_property("Lcl Scaling", 1, 2, 1)}},
              {"child", 1},
              {"post", 0, {vector_property("PostRotation", 0, 0, 90)}},
              {"pre", 0, {vector_property("PreRotation", 0, 0, 90)}}})) {
        CHECK(names_by_node_id(model) == Texts{"RootNode", "a_pivot", "child", "post", "pre"});
        CHECK(spans(model.scene.world_bounds(ObjectId{0}), {-1, -1, 0}, {3, 0, 0}));
        CHECK(spans(model.scene.world_bounds(ObjectId{1}), {-1, -1, 0}, {3, 0, 0}));
        CHECK(spans(model.scene.world_bounds(ObjectId{2}), {0, -1, 0}, {2, 0, 0}));
        CHECK(spans(model.scene.world_bounds(ObjectId{3}), {-2, 0, 0}, {0, 1, 0}));
    }
}

TEST_CASE("FBX Visibility hides a subtree, and Show one mesh") {
    const Record right = vector_property("Lcl Translation", 3, 0, 0);
    for (io::Model& model :
         load_fbx({{"invisible", 0, {invisible, right}},
                   {"inherits", 1, {right}},
                   {"does not inherit", 2, {not_inheriting, right}},
                   {"not shown", 0, {not_shown, right}},
                   {"shown", 4, {vector_property("Lcl Translation", 0, 9, 0)}},
                   {"flat", 0, {invisible, vector_property("GeometricScaling", 1, 1, 0)}},
                   {"under flat", 6}})) {
        Texts visible;
        for (const ObjectId object : model.scene.objects()) {
            if (model.scene.is_visible(object)) visible.emplace_back(model.name(object));
        }
        CHECK(model.scene.object_count() == 7);
        CHECK(visible == Texts{"does not inherit", "shown"});
        CHECK_FALSE(down(model, 3.1, 0.1));
        CHECK(model.name(down(model, 9.1, 0.1).object) == "does not inherit");
        CHECK(model.name(down(model, 3.1, 9.1).object) == "shown");

        model.hierarchy.set_enabled(model.hierarchy.find("invisible"), true);
        CHECK(model.hierarchy.is_active(model.hierarchy.find("inherits")));
    }
}

TEST_CASE("an FBX with times, colours or empty animations does not crash Assimp") {
    const Record time{"P", {"start", "KTime", "Time", "U", std::int64_t{5}}};
    const Record colour{"P", {"tint", "ColorAndAlpha", "", "U", 1.0, 1.0, 1.0, 1.0}};
    const auto animation = [](const std::string& kind, std::int64_t id) {
        return Record{kind,
                      {id, kind + "::", ""},
                      {{"KeyTime", {std::vector<std::int64_t>{}}},
                       {"KeyValueFloat", {std::vector<double>{}}}}};
    };
    const auto link = [](std::int64_t from, std::int64_t to, const std::string& property = "") {
        return property.empty() ? Record{"C", {"OO", from, to}}
                                : Record{"C", {"OP", from, to, property}};
    };
    for (const io::Model& model : load_fbx(
             {{"a", 0, {time, colour, vector_property("Lcl Translation", 0, 0, 0)}}},
             {animation("AnimationStack", 11), animation("AnimationLayer", 12),
              animation("AnimationCurveNode", 13), animation("AnimationCurve", 14)},
             {link(12, 11), link(13, 12), link(13, 1, "Lcl Translation"), link(14, 13, "d|X")})) {
        CHECK(spans(model, {0, 0, 0}, {1, 2, 0}));
    }
}

TEST_CASE("what Assimp skips or misplaces in an FBX is noted") {
    const Record own_scale{"P", {"InheritType", "enum", "", "", 2}};
    const Record surface{
        "Geometry", {std::int64_t{99}, "Geometry::", "NurbsSurface"}, {{"Type", {"NurbsSurface"}}}};
    for (const io::Model& model :
         load_fbx({{"a", 0, {own_scale, vector_property("Lcl Scaling", 2, 2, 2)}},
                   {"b", 1, {own_scale}}},
                  {surface})) {
        CHECK(
            bare_notes(model) ==
            Texts{"1 object may be misplaced: Assimp applies a parent's scale where the file says "
                  "not to inherit it",
                  "skipped 1 NURBS surface or patch"});
    }
}

// In millimetres: a wall of 4000 by 200 by 3000, and a door that maps the same solid.
const std::string building = R"(ISO-10303-21;
HEADER;
FILE_SCHEMA(('IFC2X3'));
ENDSEC;
DATA;
#1=IFCPROJECT('project',#2,$,$,$,$,$,(#5),#7);
#2=IFCOWNERHISTORY($,$,$,.NOCHANGE.,$,$,$,0);
#3=IFCCARTESIANPOINT((0.,0.,0.));
#4=IFCAXIS2PLACEMENT3D(#3,$,$);
#5=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#4,$);
#6=IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);
#7=IFCUNITASSIGNMENT((#6));
#8=IFCDIRECTION((0.,0.,1.));
#9=IFCDIRECTION((1.,0.,0.));
#10=IFCAXIS2PLACEMENT3D(#3,#8,#9);
#11=IFCLOCALPLACEMENT($,#10);
#12=IFCSITE('s',#2,'site',$,$,#11,$,$,.ELEMENT.,$,$,$,$,$);
#13=IFCRELAGGREGATES('a',#2,$,$,#1,(#12));
#14=IFCRELCONTAINEDINSPATIALSTRUCTURE('c',#2,$,$,(#26,#37),#12);
#20=IFCCARTESIANPOINT((2000.,100.));
#21=IFCAXIS2PLACEMENT2D(#20,$);
#22=IFCRECTANGLEPROFILEDEF(.AREA.,$,#21,4000.,200.);
#23=IFCEXTRUDEDAREASOLID(#22,#4,#8,3000.);
#24=IFCSHAPEREPRESENTATION(#5,'Body','SweptSolid',(#23));
#25=IFCPRODUCTDEFINITIONSHAPE($,$,(#24));
#26=IFCWALL('w_1',#2,'north',$,'#99; /* it''s (text',#27,#25,$);
#27=IFCLOCALPLACEMENT(#11,#4);
#30=IFCCARTESIANPOINT((0.,1000.,0.));
#31=IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,#30,$,$);
#32=IFCREPRESENTATIONMAP(#4,#24);
#33=IFCMAPPEDITEM(#32,#31);
#35=IFCSHAPEREPRESENTATION(#5,'Body','MappedRepresentation',(#33));
#36=IFCPRODUCTDEFINITIONSHAPE($,$,(#35));
#37=IFCDOOR('d',#2,'front',$,$,#27,#36,$,$,$);
ENDSEC;
END-ISO-10303-21;
)";

TEST_CASE("each object of an IFC building has its product's type and name") {
    const std::string one_line = replaced(replaced(building, ";\n#", "; /* (it's) */#"), "\n", " ");
    const std::string archive = zipped({{"b.IFC", building}, {"__MACOSX/._b.ifc", "attributes"}});
    for (const auto& [name, bytes] :
         ZipMembers{{"a.ifc", building},
                    {"a.ifc", "\xef\xbb\xbf" + replaced(building, "\n", "\r\n")},
                    {"", one_line},
                    {"a.ifcZIP", archive}}) {
        const io::Model model = io::load_bytes(bytes, name);
        CHECK(names_by_object_id(model) == Texts{"IfcWall_north_w_1", "IfcDoor_front_d"});
        CHECK(spans(model, {0, 0, -1.2}, {4, 3, 0}));
        CHECK(bare_notes(model) == converted("scaled it by 0.001 and " + turned));

        const io::Model kept = io::load_bytes(bytes, name, own_axes);
        CHECK(kept.scene.transform(first_object) == glm::dmat4(1));
        CHECK(spans(kept, {0, 0, 0}, {4000, 1200, 3000}));
        CHECK(kept.notes.empty());
    }
    CHECK(bare_notes(io::load_bytes(replaced(building, ".MILLI.", "$"), "a.ifc")) ==
          converted(turned));
}

TEST_CASE("an IFC site turns its products once, however small the angle") {
    for (const double slope : {0.005, 0.75}) {
        const std::string text = replaced(building, "(1.,0.,0.)", fmt::format("(1.,{},0.)", slope));
        const double x = 4000 / std::sqrt(1 + slope * slope);
        for (const bool keep : {false, true}) {
            const io::Model model = io::load_bytes(text, "a.ifc", {.keep_units_and_axes = keep});
            const glm::dvec3 end = model.scene.transform(first_object) * glm::dvec4(4000, 0, 0, 1);
            const glm::dvec3 expected =
                keep ? glm::dvec3(x, slope * x, 0) : glm::dvec3(x, 0, -slope * x) / 1e3;
            CHECK(glm::distance(end, expected) < 1e-6 * glm::length(expected));
        }
    }
}

TEST_CASE("the products and shapes that Assimp leaves out of an IFC are noted") {
    const std::string text =
        replaced(replaced(building, "(#26,#37)", "(#26,#37,#40,#45)"), "#30=", R"(
#40=IFCSPACE('r',#2,'room',$,$,#27,#25,$,.ELEMENT.,.INTERNAL.,$);
#41=IFCLSHAPEPROFILEDEF(.AREA.,$,#21,50.,50.,5.,$,$,$,$,$);
#42=IFCEXTRUDEDAREASOLID(#41,#4,#8,3000.);
#43=IFCSHAPEREPRESENTATION(#5,'Body','SweptSolid',(#42));
#44=IFCPRODUCTDEFINITIONSHAPE($,$,(#43));
#45=IFCBEAM('b1',#2,'angle',$,$,#27,#44,$);
#46=IFCBEAM('b2',#2,'in no storey',$,$,#27,#25,$);
#30=)");
    CHECK(bare_notes(io::load_bytes(text, "a.ifc", own_axes)) ==
          Texts{"skipped products for which Assimp makes no shape: 2 IFCBEAM, 1 IFCSPACE",
                "Assimp skips these shapes, or fills their hollows: 1 IFCLSHAPEPROFILEDEF"});
}

TEST_CASE("IFC4 and other schemas are refused with the way to convert them") {
    const auto unsupported = [](const std::string& bytes, const char* name) {
        return refusal(bytes, name, ErrorCode::unsupported);
    };
    for (const std::string schema : {"IFC4", "ifc4", "IFC4X3_ADD2"}) {
        const std::string text = replaced(building, "(('IFC2X3'))", " (\n( '" + schema + "' ))");
        for (const std::string& message :
             {unsupported(text, "a.ifc"), unsupported(text, "a.xml"), unsupported(text, "a.stp"),
              unsupported(text, ""), unsupported(zipped({{"a.ifc", text}}), "a.ifczip")}) {
            CHECK(mentions(message, "this is '" + schema + "'"));
            CHECK(mentions(message, "IfcConvert"));
        }
    }
    CHECK(mentions(
        unsupported(replaced(building, "IFCEXTRUDEDAREASOLID", "IFCTRIANGULATEDFACESET"), "a.ifc"),
        "IFCTRIANGULATEDFACESET belongs to IFC4"));
    CHECK(mentions(unsupported(zipped({{"a.ifcXML", "<a/>"}}), "a.ifczip"), "ifcXML"));
    CHECK(mentions(unsupported(replaced(building, "IFC2X3", "AUTOMOTIVE_DESIGN"), "a.step"),
                   "not IFC"));
}

TEST_CASE("a cut or damaged IFC is refused before Assimp sees it") {
    check_truncations(building, "a.ifc", building.rfind("ENDSEC;") + 7);
    CHECK(refusal(replaced(building, "#22=", "#122="), "a.ifc") ==
          "a.ifc: #23 refers to '#22', which is not in the file");
    CHECK(mentions(refusal(replaced(building, "#22=", "#22 "), "a.ifc"), "is damaged"));
    CHECK(mentions(refusal(zipped({{"a.txt", building}}), "a.ifczip"), "0 .ifc files"));
}

}  // namespace
}  // namespace raypick::test::assimp
