#include "io/model/assimp/convert.hpp"

#include <assimp/scene.h>

#include <map>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>

#include "base/cancel.hpp"
#include "io/bad_file.hpp"
#include "io/encoding.hpp"
#include "io/model/elements.hpp"
#include "io/model/material_runs.hpp"
#include "io/model/polygon/polygons.hpp"
#include "io/printable.hpp"

namespace raypick::io {
namespace {

// A property that is missing, or of another type, keeps its default.
FbxProperties fbx_properties(const aiNode& node) {
    FbxProperties result;
    if (node.mMetaData == nullptr) return result;
    result.is_in_file = true;
    node.mMetaData->Get("Visibility", result.visibility);
    node.mMetaData->Get("Visibility Inheritance", result.inherits_visibility);
    node.mMetaData->Get("Show", result.show);
    node.mMetaData->Get("InheritType", result.inherit_type);
    return result;
}

// Importers make up a material for faces that have none, and it is given no name here.
MaterialNames material_names(const aiScene& scene) {
    std::vector<std::string> names;
    for (const aiMaterial* material :
         std::span(scene.mMaterials, scene.mMaterials != nullptr ? scene.mNumMaterials : 0)) {
        const std::string name = material != nullptr ? as_utf8(material->GetName().C_Str()) : "";
        const bool is_made_up =
            name == AI_DEFAULT_MATERIAL_NAME || name == "%%%DEFAULT" || name == "<IFCDefault>";
        names.push_back(is_made_up ? "" : name);
    }
    return share_names(std::move(names));
}

// Trusts nothing that Assimp returns: every pointer, index and link is checked.
class AssimpConverter {
public:
    AssimpConverter(const aiScene& scene, const InputFile& file)
        : scene_(scene),
          file_(file),
          attributes_(file.options.attributes),
          budget_(file.budget),
          material_names_(material_names(scene)) {}

    Imported convert() {
        std::vector<std::pair<const aiNode*, std::uint32_t>> stack{{scene_.mRootNode, no_index}};
        std::unordered_set<const aiNode*> seen;
        while (!stack.empty()) {
            cancel_.step();
            const auto [node, parent] = stack.back();
            stack.pop_back();
            if (node == nullptr || !seen.insert(node).second) bad_file("the nodes are not a tree");
            const auto index = static_cast<std::uint32_t>(draft_.nodes.size());
            add_node(*node, parent);
            for (unsigned i = node->mNumChildren; i-- > 0;)
                stack.emplace_back(node->mChildren[i], index);
        }
        draft_.read_marks(file_, [&] { add_marks(); });
        draft_.note_marks(points_and_lines_, "point or line", "points or lines");
        draft_.note_skipped(skins_, "skin, whose mesh is in its bind pose",
                            "skins, whose meshes are in their bind pose");
        draft_.note_skipped(morphs_, "morph target", "morph targets");
        return {std::move(draft_), std::move(fbx_nodes_)};
    }

private:
    // What a mesh's marks are made from, if they are wanted.
    struct MarksSource {
        ShortPolygons polygons;
        std::vector<MaterialRun> face_materials;
    };

    void add_node(const aiNode& node, std::uint32_t parent) {
        NodeDraft result{.name = as_utf8(node.mName.C_Str()), .parent = parent};
        for (int i = 0; i < 16; ++i) {
            result.parent_from_node[i / 4][i % 4] = node.mTransformation[i % 4][i / 4];
        }
        if (!make_affine(result.parent_from_node)) {
            bad_file("the node {} has a transform that is not affine", excerpt(result.name));
        }
        budget_.charge((node.mNumMeshes > 0 ? object_cost : node_cost)(result.name.size()));
        if (node.mNumMeshes > 0) {
            const auto [entry, is_new] =
                meshes_.try_emplace({node.mMeshes, node.mMeshes + node.mNumMeshes},
                                    static_cast<std::uint32_t>(draft_.meshes.size()));
            if (is_new) draft_.meshes.push_back(join_meshes(entry->first));
            result.mesh = entry->second;
        }
        draft_.nodes.push_back(std::move(result));
        fbx_nodes_.push_back(fbx_properties(node));
    }

    // Joins the parts of a node's mesh, which Assimp splits by material.
    MeshDraft join_meshes(const std::vector<unsigned>& parts) {
        MeshDraft mesh;
        Polygons polygons;
        MarksSource& marks = marks_.emplace_back();
        for (const unsigned part : parts) {
            if (part >= scene_.mNumMeshes || scene_.mMeshes[part] == nullptr) {
                bad_file("mesh {} is out of range: the file has {} meshes", part,
                         scene_.mNumMeshes);
            }
            base::check_cancelled();
            const unsigned material = scene_.mMeshes[part]->mMaterialIndex;
            start_run(marks.face_materials, polygons.sizes.size(),
                      material < material_names_->size() ? material : no_material);
            add_faces(*scene_.mMeshes[part], mesh.vertex_count(), polygons, marks.polygons);
            add_vertices(*scene_.mMeshes[part], mesh);
            if (scene_.mMeshes[part]->HasBones()) ++skins_;
            morphs_ += scene_.mMeshes[part]->mNumAnimMeshes;
        }
        if (!mesh.normals.empty()) mesh.normals.resize(mesh.vertex_count(), glm::vec3(0));
        if (!mesh.texcoords.empty()) mesh.texcoords.resize(mesh.vertex_count(), glm::vec2(0));
        points_and_lines_ += triangulate(polygons, mesh);
        mesh.materials = materials_by_face(material_names_, marks.face_materials, mesh.faces,
                                           mesh.triangles.size());
        budget_.charge(mesh_cost(mesh.triangles.size(), mesh.vertex_count(),
                                 attributes_ ? 8 * sizeof(float) : sizeof(glm::vec3)));
        return mesh;
    }

    void add_marks() {
        for (std::size_t i = 0; i < marks_.size(); ++i, cancel_.step()) {
            MeshDraft& mesh = draft_.meshes[i];
            MarksMaker maker(mesh.positions);
            for (Elements* elements : {&marks_[i].polygons.lines, &marks_[i].polygons.points}) {
                const std::size_t count = elements->numbers.size();
                if (count > 0)
                    budget_.charge(mesh_cost(count, elements->corners.size(), sizeof(glm::vec3)));
                if (!maker.add(std::move(*elements), mesh.marks)) continue;
                MarksDraft& made = mesh.marks.back();
                made.materials =
                    materials_by_face(material_names_, marks_[i].face_materials, made.faces, count);
            }
        }
    }

    void add_vertices(const aiMesh& part, MeshDraft& mesh) const {
        if (part.mNumVertices > 0 && part.mVertices == nullptr) bad_file("a mesh has no positions");
        const std::size_t first = mesh.vertex_count();
        const auto append = [&]<class Vector>(const aiVector3D* values, std::vector<Vector>& list) {
            if (values == nullptr) return;
            list.resize(first, Vector(0));
            for (const aiVector3D& v : std::span(values, part.mNumVertices)) {
                list.emplace_back(glm::vec3(v.x, v.y, v.z));
            }
        };
        append(part.mVertices, std::get<std::vector<glm::vec3>>(mesh.positions));
        if (attributes_) append(part.mNormals, mesh.normals);
        if (attributes_) append(part.mTextureCoords[0], mesh.texcoords);
    }

    static void add_faces(const aiMesh& part, std::size_t first_vertex, Polygons& polygons,
                          ShortPolygons& short_polygons) {
        if (part.mNumFaces > 0 && part.mFaces == nullptr) bad_file("a mesh has no faces");
        for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
            if (face.mNumIndices > 0 && face.mIndices == nullptr)
                bad_file("a face has no vertices");
            for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
                if (vertex >= part.mNumVertices) {
                    bad_file("vertex {} is out of range: its mesh has {} vertices", vertex,
                             part.mNumVertices);
                }
                polygons.corners.push_back(static_cast<std::uint32_t>(first_vertex + vertex));
            }
            if (face.mNumIndices < 3)
                short_polygons.add(std::span(polygons.corners).last(face.mNumIndices),
                                   polygons.sizes.size());
            polygons.sizes.push_back(face.mNumIndices);
        }
    }

    const aiScene& scene_;
    const InputFile& file_;
    bool attributes_;
    MemoryBudget& budget_;
    MaterialNames material_names_;
    std::vector<MarksSource> marks_;  // It has an item for each mesh of the draft.
    base::CancelCheck cancel_;
    Draft draft_;
    std::vector<FbxProperties> fbx_nodes_;
    std::map<std::vector<unsigned>, std::uint32_t> meshes_;
    std::size_t points_and_lines_ = 0;
    std::size_t skins_ = 0;
    std::size_t morphs_ = 0;
};

}  // namespace

Imported convert_scene(const aiScene& scene, const InputFile& file) {
    return AssimpConverter(scene, file).convert();
}

}  // namespace raypick::io
