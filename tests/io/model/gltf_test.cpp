#include <fmt/format.h>
#include <meshoptimizer.h>

#include <vector>

#include "io/model/gltf_file.hpp"
#include "io/temp_folder.hpp"
#include "raypick/surface.hpp"

namespace raypick::test {
namespace {

glm::vec3 normal_below(const io::Model& model, double x, double y) {
    return surface(model.scene, Ray{{x, y, 5}, {0, 0, -1}}, down(model, x, y)).normal;
}

TEST_CASE("glTF buffers may be in the GLB, in a data URI or beside the model") {
    const GltfFile file = gltf_triangle();
    CHECK(is_the_triangle(file.load()));
    CHECK(is_the_triangle(io::load_bytes(file.glb())));
    const std::string embedded = file.json(
        "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAQAAAAAAAAAAAAAAAAAAAgEAAAAAA");
    CHECK(is_the_triangle(io::load_bytes("\xef\xbb\xbf" + embedded, "A.GLTF")));

    const TempFolder folder;
    folder.write("m\xc3\xbc/sub/a b%.bin", file.binary());
    for (const char* uri : {"sub/a%20b%25.bin", "./sub/../sub/a b%.bin", "sub\\\\a b%.bin"}) {
        CHECK(is_the_triangle(io::load(folder.write("m\xc3\xbc/a.gltf", file.json(uri)))));
    }
}

TEST_CASE("a glTF buffer outside the model's folder needs permission") {
    const GltfFile file = gltf_triangle();
    const TempFolder folder;
    const std::filesystem::path outside = folder.write("model2/a.bin", file.binary());
    std::filesystem::create_directories(folder.path() / "model/folder");
    std::vector<std::string> uris = {"../model2/a.bin", "%2e%2e/model2/a.bin"};
    // Only an administrator may make links on Windows. A drive's letter would be a URI's scheme.
#if !defined(_WIN32)
    std::filesystem::create_symlink(outside, folder.path() / "model/link.bin");
    uris.emplace_back("link.bin");
#endif
    uris.push_back("/" + base::text_of(outside.relative_path()));
    std::ranges::replace(uris.back(), '\\', '/');
    const auto fault = [&](const std::string& uri, ErrorCode code = ErrorCode::bad_file) {
        return refusal([&] { io::load(folder.write("model/a.gltf", file.json(uri))); }, code);
    };
    for (const std::string& uri : uris) {
        CAPTURE(uri);
        CHECK(fault(uri).find("is outside the model's folder") != std::string::npos);
        CHECK(is_the_triangle(
            io::load(folder.path() / "model/a.gltf", {.allow_outside_files = true})));
    }
    CHECK(
        fault("scheme:a.bin")
            .ends_with("buffers[0].uri: 'scheme:a.bin' is neither a relative file nor a data URI"));
    CHECK(fault("no.bin", ErrorCode::io_failure)
              .ends_with("cannot open 'no.bin': No such file or directory"));
    CHECK(fault("folder", ErrorCode::io_failure).ends_with("it is not a regular file"));
    CHECK(fault("data:;base64,AAAA").ends_with("the data is truncated: it has 3 of 36 bytes"));
    CHECK(refusal(file.json("a.bin"), "a.gltf", ErrorCode::io_failure).ends_with("has no folder"));
}

TEST_CASE("quantised glTF positions are scaled, across a stride") {
    GltfFile file;
    file.array<std::int16_t>("VEC3", 3, {0, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9},
                             ",'normalized':true", ",'byteStride':8");
    file.nodes = "{'mesh':0,'scale':[4,4,4]}";
    file.more = "'extensionsRequired':['KHR_mesh_quantization','KHR_texture_basisu'],";
    CHECK(is_the_triangle(file.load()));

    GltfFile bytes;
    bytes.array<std::int8_t>("VEC3", 3, {0, 0, 0, -128, 0, 0, 0, -127, 0}, ",'normalized':true");
    bytes.nodes = "{'mesh':0,'scale':[-4,-4,1]}";
    CHECK(is_the_triangle(bytes.load()));
}

TEST_CASE("glTF strips and fans keep their winding") {
    GltfFile file;
    file.array<float>("VEC3", 4, {0, 0, 0, 4, 0, 0, 0, 4, 0, 4, 4, 0});
    file.array<std::uint8_t>("SCALAR", 4, {0, 1, 3, 2});
    file.meshes = primitive(",'mode':5");
    const Hit hit = down(file.load(), 3, 3, {.cull = Cull::back});
    CHECK(hit.triangle == 1);
    CHECK(hit.t == 5);
    CHECK(normal_below(file.load(), 3, 3) == glm::vec3(0, 0, 1));
    file.meshes = primitive(",'mode':6,'indices':1");
    CHECK(down(file.load(), 1, 3).triangle == 1);
    CHECK(normal_below(file.load(), 1, 3) == glm::vec3(0, 0, 1));
}

TEST_CASE("sparse glTF accessors are applied, with or without a base") {
    for (const std::string base : {"'bufferView':0,", ""}) {
        GltfFile file = gltf_triangle();
        file.view(file.store(bytes_of<std::uint16_t>({1, 2, 3})));
        file.view(file.store(bytes_of<float>({8, 0, 0, 0, 4, 0})));
        const std::string sparse =
            base +
            "'type':'VEC3','count':3,'componentType':5126,'sparse':{'values':{'bufferView':2},"
            "'indices':{'bufferView':1,'componentType':5123,'byteOffset':";
        file.accessor(sparse + (base.empty() ? "0},'count':2}" : "0},'count':1}"));
        file.accessor(sparse + "2},'count':2}");
        file.meshes = replaced(file.meshes, ":0", ":1");
        CHECK(down(file.load(), 5, 1) == Hit{5, 0.625F, 0.25F, 0, first_object});
        file.meshes = replaced(file.meshes, ":1", ":2");
        CHECK(file.fault() ==
              "a.glb: accessors[2].sparse: index 3 is out of range: the accessor has 3 elements");
    }
}

TEST_CASE("a glTF primitive needs no indices") {
    GltfFile file;
    file.array<float>("VEC3", 6, {0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 1, 4, 0, 1, 0, 4, 1});
    CHECK(down(file.load(), 1, 1) == Hit{4, 0.25F, 0.25F, 1, first_object});
}

TEST_CASE("glTF primitives join into one object, with the file's vertex numbers") {
    GltfFile file = gltf_triangle();
    file.array<float>("VEC3", 3, {0, 0, 1, 4, 0, 1, 0, 4, 1});
    file.array<std::uint32_t>("SCALAR", 3, {999, 5, 7});
    file.accessor("'type':'VEC3','count':1000,'componentType':5126");
    file.meshes =
        "{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':0},'mode':1},"
        "{'attributes':{'POSITION':1,'NORMAL':0}},{'attributes':{'POSITION':0}},"
        "{'attributes':{'POSITION':3},'indices':2}]}";
    const io::Model model = file.load();
    const Mesh mesh = model.scene.mesh(first_object);
    CHECK(down(model, 1, 1).triangle == 1);
    CHECK(mesh.vertex_count() == 12);
    CHECK(mesh.normals()[4] == glm::vec3(4, 0, 0));
    CHECK(model.vertex(first_object, mesh.triangles()[1].y) == 4);
    CHECK(model.vertex(first_object, mesh.triangles()[2].y) == 1);
    CHECK(model.vertex(first_object, mesh.triangles()[3].x) == 6 + 999);
    CHECK(model.notes.at(0) == "a.glb: skipped 1 primitive of points or lines" + marks_hint);
}

TEST_CASE("glTF objects are the default scene's nodes, depth first") {
    GltfFile file = gltf_triangle();
    file.meshes = replaced(file.meshes, "{'prim", "{'name':'sail','prim");
    file.nodes =
        "{'mesh':0,'name':'other scene'},{'mesh':0,'translation':[0,0,-1]},"
        "{'mesh':0,'name':'turret','translation':[2,0,0],'rotation':[0,0,0.70710678,0.70710678],'"
        "scale':[2,1,1]},"
        "{'name':'ship','children':[2,4],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,500000,0,0,1]},"
        "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}";
    file.more = "'scene':1,'scenes':[{'nodes':[0]},{'nodes':[3,1]}],";
    const io::Model model = file.load();
    REQUIRE(model.scene.object_count() == 3);
    CHECK(model.name(first_object) == "turret");
    CHECK(model.name(ObjectId{2}) == "sail");
    CHECK(down(model, 500001, 2) == Hit{5, 0.25F, 0.25F, 0, first_object});
    CHECK_FALSE(model.scene.is_visible(ObjectId{1}));
    CHECK(model.scene.mesh(first_object) == model.scene.mesh(ObjectId{2}));
    const NodeId turret = model.hierarchy.node_of(first_object);
    CHECK(model.hierarchy.parent(turret) == model.hierarchy.find("ship"));
    CHECK(model.hierarchy.world_transform(turret) == model.scene.transform(first_object));
}

TEST_CASE("a very deep glTF loads") {
    GltfFile file = gltf_triangle();
    constexpr int depth = 100000;
    file.nodes.clear();
    for (int i = 1; i <= depth; ++i) file.nodes += fmt::format("{{\"children\":[{}]}},", i);
    file.nodes += "{'mesh':0,'extras':" + std::string(depth, '[') + std::string(depth, ']') + "}";
    CHECK(is_the_triangle(file.load()));
}

TEST_CASE("each GPU instance is an object") {
    GltfFile file = gltf_triangle();
    file.array<float>("VEC3", 2, {10, 0, 0, 20, 0, 0});
    file.array<std::int16_t>("VEC4", 2, {0, 0, 0, 32767, 0, 0, 32767, 0}, ",'normalized':true");
    file.nodes =
        "{'mesh':0,'name':'tree','scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
        "{'attributes':{'TRANSLATION':1,'ROTATION':2}}}}";
    const io::Model model = file.load();
    CHECK(model.scene.object_count() == 2);
    CHECK(down(model, 22, 2) == Hit{5, 0.25F, 0.25F, 0, first_object});
    CHECK(down(model, 38, -2) == Hit{5, 0.25F, 0.25F, 0, ObjectId{1}});
    CHECK(model.name(ObjectId{1}) == "tree");
}

TEST_CASE("a skinned mesh is where its joints put it, whatever its node's transform") {
    GltfFile file = gltf_triangle();
    file.array<std::uint8_t>("VEC4", 3, {0, 1, 9, 9, 0, 1, 9, 9, 0, 1, 9, 9});
    file.array<float>("VEC4", 3, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    file.array<std::uint8_t>("VEC4", 3, {127, 127, 0, 0, 127, 127, 0, 0, 127, 127, 0, 0},
                             ",'normalized':true");
    file.array<float>("MAT4", 2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
    file.more = "'skins':[{'joints':[1,2],'inverseBindMatrices':4}],";
    for (const std::string own :
         {"", ",'translation':[7,7,7],'rotation':[0,0,1,1],'scale':[2,4,1]", ",'scale':[0,0,0]"}) {
        CAPTURE(own);
        file.nodes = "{'mesh':0,'skin':0" + own +
                     "},{'translation':[10,0,0],'children':[2]},{'translation':[0,22,0]}";
        file.meshes = primitive("", ",'JOINTS_0':1,'WEIGHTS_0':2");
        io::Model model = file.load();
        model.hierarchy.apply_to(model.scene);
        model.scene.commit();
        CHECK(down(model, 11, 1) == Hit{5, 0.25F, 0.25F, 0, first_object});
        CHECK_FALSE(down(model, 1, 1));
        file.meshes = primitive("", ",'JOINTS_0':1,'WEIGHTS_0':3");
        CHECK(down(file.load(), 11, 11) == Hit{5, 0.25F, 0.25F, 0, first_object});
    }
    file.more = "'skins':[{'joints':[1]}],";
    CHECK(file.fault() ==
          "a.glb: meshes[0].primitives[0]: joint 1 is out of range: the skin has 1 joints");
}

TEST_CASE("default morph weights are applied, and a node's override its mesh's") {
    GltfFile file = gltf_triangle();
    file.array<float>("VEC3", 3, {0, 0, 2, 0, 0, 2, 0, 0, 2});
    file.meshes =
        replaced(primitive(",'targets':[{'POSITION':1}]"), "{'prim", "{'weights':[0.5],'prim");
    file.nodes = "{'mesh':0},{'mesh':0,'weights':[-1],'translation':[10,0,0]}";
    CHECK(down(file.load(), 1, 1).t == 4);
    CHECK(down(file.load(), 11, 1).t == 7);
}

TEST_CASE("meshopt views are decoded") {
    const float positions[] = {0, 0, 0, 4, 0, 0, 0, 4, 0};
    const unsigned indices[] = {0, 1, 2};
    std::uint32_t filtered[9];
    meshopt_encodeFilterExp(filtered, 3, 12, 16, positions);
    const auto make = [&](const std::string& mode, const std::string& filter, int stride,
                          std::size_t cut,
                          const std::string& extension = "EXT_meshopt_compression") {
        GltfFile file;
        unsigned char packed[1024];
        const auto add = [&](std::size_t size, const std::string& members,
                             std::string_view accessor) {
            const int view =
                file.view("'buffer':1,'byteLength':36,'extensions':{'" + extension + "':{" +
                          file.store({packed, packed + size}) + ",'count':3," + members + "}}");
            file.accessor(fmt::format("'bufferView':{},'count':3,{}", view, accessor));
        };
        const void* vertices = filter == "NONE" ? static_cast<const void*>(positions) : filtered;
        add(meshopt_encodeVertexBuffer(packed, sizeof(packed), vertices, 3, 12) - cut,
            fmt::format("'mode':'ATTRIBUTES','byteStride':{},'filter':'{}'", stride, filter),
            "'type':'VEC3','componentType':5126");
        auto* encode = &meshopt_encodeIndexSequence<unsigned>;
        if (mode == "TRIANGLES") encode = &meshopt_encodeIndexBuffer<unsigned>;
        add(encode(packed, sizeof(packed), indices, 3), "'byteStride':2,'mode':'" + mode + "'",
            "'type':'SCALAR','componentType':5123");
        file.meshes = primitive(",'indices':1");
        file.more = "'extensionsRequired':['" + extension + "'],";
        return file;
    };
    CHECK(is_the_triangle(make("TRIANGLES", "NONE", 12, 0).load()));
    CHECK(is_the_triangle(make("INDICES", "EXPONENTIAL", 12, 0).load()));
    CHECK(
        is_the_triangle(make("TRIANGLES", "EXPONENTIAL", 12, 0, "KHR_meshopt_compression").load()));
    CHECK(make("INDICES", "NONE", 12, 9).fault().ends_with("the compressed data is damaged"));
    CHECK(make("INDICES", "NONE", 6, 0).fault().ends_with("cannot have 3 elements of 6 bytes"));
    CHECK(make("INDICES", "OCTAHEDRAL", 12, 0)
              .fault()
              .ends_with("cannot have 3 elements of 12 bytes"));
}

TEST_CASE("Draco is decoded, or the build says that it lacks it") {
    const std::filesystem::path file = RAYPICK_SOURCE_DIR "/tests/io/fixtures/draco.gltf";
    if (!io::has_draco()) {
        CHECK(refusal([&] { io::load(file); }, ErrorCode::unsupported).find("lacks Draco") !=
              std::string::npos);
        return;
    }
    // The square from (0,0,0) to (4,4,0), with texture coordinates as normalised bytes.
    const io::Model model = io::load(file);
    CHECK(model.scene.bounds() == Aabb{{0, 0, 0}, {4, 4, 0}});
    const Surface found = surface(model.scene, Ray{{3, 2, 5}, {0, 0, -1}}, down(model, 3, 2));
    CHECK(found.normal == glm::vec3(0, 0, 1));
    CHECK(found.texcoord == glm::vec2(0.75, 0.5));
}

TEST_CASE("a bad glTF is refused with its place and the cause") {
    const auto with = [](std::string GltfFile::*part, const std::string& text) {
        GltfFile file = gltf_triangle();
        file.array<std::uint8_t>("SCALAR", 3, {0, 1, 3});
        file.array<float>("VEC3", 4, {0, 0, 0});
        file.accessor("'type':'VEC3','count':4000000000,'componentType':5126");
        file.*part = text;
        return file;
    };
    const auto nodes = [&](const std::string& text) {
        return with(&GltfFile::nodes, text).fault();
    };
    const auto meshes = [&](const std::string& text) {
        return with(&GltfFile::meshes, text).fault();
    };
    CHECK(nodes("{'children':[1]},{'children':[0]}") ==
          "a.glb: nodes[0]: it is in, or below, a cycle of nodes");
    CHECK(nodes("{'children':[1]},{'children':[1]}").find("cycle") != std::string::npos);
    CHECK(nodes("{'mesh':1}") == "a.glb: nodes[0].mesh: 1 is out of range: there are 1 meshes");
    CHECK(nodes("{'mesh':'0'}") ==
          "a.glb: nodes[0].mesh: expected a whole number, but found a JSON string");
    CHECK(nodes("{'scale':[1,1]}") == "a.glb: nodes[0].scale: expected 3 numbers, but found 2");
    CHECK(nodes("{'matrix':[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}") ==
          "a.glb: nodes[0].matrix: its last row is not 0, 0, 0, 1");
    CHECK(meshes(primitive(",'indices':1")) ==
          "a.glb: meshes[0].primitives[0].indices: vertex 3, at offset 2 of the indices, is out of "
          "range: there are 3 vertices");
    CHECK(meshes(primitive("", ",'NORMAL':2")) ==
          "a.glb: accessors[2]: its 4 elements end at offset 48, but its view has 12 bytes");
    CHECK(with(&GltfFile::meshes, primitive("", ",'NORMAL':3")).fault(ErrorCode::limit_exceeded) ==
          "a.glb: accessors[3]: the model needs at least 45777 MiB of memory, and the limit for a "
          "file of its size is 258 MiB: raise it with memory_limit_mib (--memory-limit)");
    CHECK(with(&GltfFile::more, "'extensionsRequired':['ACME_warp'],")
              .fault(ErrorCode::unsupported) ==
          "a.glb: the file requires the extension 'ACME_warp', which raypick does not know");
    CHECK(refusal("{\n\"asset\": x}", "a.gltf") ==
          "a.gltf: line 2, column 10: this is not valid JSON: 'x}'");
    CHECK(refusal("{\n\"asset\": {", "a.gltf") ==
          "a.gltf: line 2, column 11: the file is truncated: its JSON does not end");
    CHECK(refusal("{}", "a.gltf") == "a.gltf: asset is missing");
    CHECK(refusal(R"({"asset":{"version":"1.0"}})", "a.gltf", ErrorCode::unsupported) ==
          "a.gltf: the file needs glTF '1.0', and raypick reads 2.0");
    const std::string glb = gltf_triangle().glb();
    check_truncations(glb, "a.glb", glb.size());
}

}  // namespace
}  // namespace raypick::test
