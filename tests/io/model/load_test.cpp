#include "io/model/model_checks.hpp"
#include "io/temp_folder.hpp"

namespace raypick::test {
namespace {

TEST_CASE("a file that is no model is refused by name") {
    CHECK(refusal("", "a.obj") == "a.obj: the file is empty");
    CHECK(refusal("version https://git-lfs", "a.glb").find("Git LFS pointer") != std::string::npos);
    CHECK(refusal("hello", "a.docx", ErrorCode::unsupported)
              .starts_with("a.docx: unknown format '.docx'"));
    CHECK(refusal("hello", "", ErrorCode::unsupported)
              .starts_with("the model in memory: unknown format:"));
    const TempFolder folder;
    CHECK(refusal([&] { io::load(folder.path() / "no.obj"); }, ErrorCode::io_failure)
              .ends_with("no.obj: cannot open: No such file or directory"));
}

TEST_CASE("the bundled harbour is named, instanced, sound, and the same on any thread count") {
    const std::filesystem::path file = RAYPICK_SOURCE_DIR "/data/harbour.glb";
    io::LoadOptions options{.points_and_lines = true, .cutouts = true};
    const io::Model model = io::load(file, options);
    CHECK(model.notes.empty());
    CHECK(model.scene.lines(ObjectId{91}).segment_count() == 32);
    CHECK(model.material(ObjectId{92}, 3) == "lamp");
    CHECK(io::find_all(model, {.material = "glass"}).size() == 6);
    const Ray through_net{{-13.6, 3, -8}, {0, 0, -1}, 0, 1};
    CHECK_FALSE(raycast(model.scene, through_net));
    CHECK(raycast(io::load(file).scene, through_net).object == ObjectId{88});
    CHECK(model.name(raycast(model.scene, Ray{{23.5, 50, -9}, {0, -1, 0}}).object) ==
          "lighthouse dome");
    const auto mesh_named = [&](std::string_view name) {
        return model.scene.mesh(model.hierarchy.objects(model.hierarchy.find(name)).at(0));
    };
    CHECK(mesh_named("yacht 1 hull") == mesh_named("dinghy"));
    for (const ObjectId object : model.scene.objects()) {
        CHECK(model.scene.mesh(object).count_bad_triangles() == 0);
    }
    options.threads = 1;
    CHECK(io::save_bytes(io::load(file, options)) == io::save_bytes(model));
}

TEST_CASE("other formats come through Assimp, or the build says that it lacks it") {
    // A concave quadrilateral, shown by two nodes.
    const std::string collada = R"(<?xml version="1.0"?>
<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="f" count="12">0 0 0 2 1 0 4 0 0 2 4 0</float_array>
<technique_common><accessor source="#f" count="4" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<polylist count="1"><input semantic="VERTEX" source="#v" offset="0"/><vcount>4</vcount>
<p>0 1 2 3</p></polylist></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node id="a" name="left"><instance_geometry url="#g"/>
<node id="b" name="right"><translate>10 0 0</translate><instance_geometry url="#g"/></node></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>)";
    if (!io::has_assimp()) {
        CHECK(refusal(collada, "a.dae", ErrorCode::unsupported).find("lacks Assimp") !=
              std::string::npos);
        return;
    }
    const TempFolder folder;
    for (const io::Model& model :
         {io::load_bytes(collada, "a.dae"), io::load(folder.write("\xc3\xa9 a.DAE", collada))}) {
        const Hit hit = down(model, 12.5, 2);
        CHECK(model.name(hit.object) == "right");
        CHECK(model.face(hit.object, hit.triangle) == 0);
        CHECK_FALSE(down(model, 2, 0.5));
        CHECK(model.scene.mesh(first_object) == model.scene.mesh(hit.object));
    }
    CHECK(refusal(collada.substr(0, 600), "a.dae").starts_with("a.dae: Assimp "));
    CHECK(refusal(replaced(collada, "1 2 3</p>", "1 2 9</p>"), "a.dae")
              .starts_with("a.dae: Assimp "));
}

}  // namespace
}  // namespace raypick::test
