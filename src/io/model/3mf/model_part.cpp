#include "io/model/3mf/model_part.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "io/bad_file.hpp"
#include "io/model/3mf/base_materials.hpp"
#include "io/model/3mf/texcoords.hpp"
#include "io/printable.hpp"

namespace raypick::io::three_mf {
namespace {

// The first two are implemented. The others hold materials, and names for sets of triangles.
constexpr std::array<std::string_view, 4> supported_extensions = {
    "http://schemas.microsoft.com/3dmanufacturing/core/2015/02",
    "http://schemas.microsoft.com/3dmanufacturing/production/2015/06",
    "http://schemas.microsoft.com/3dmanufacturing/material/2015/02",
    "http://schemas.microsoft.com/3dmanufacturing/trianglesets/2021/07"};

// These are the elements by which the published extensions give an object its shape.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> extension_shapes = {{
    {"alternatives", "alternative models"},
    {"beamlattice", "beam lattice"},
    {"booleanshape", "boolean shape"},
    {"displacementmesh", "displacement mesh"},
    {"levelset", "level set"},
    {"mirrormesh", "mirrored mesh"},
}};

// These are the children of an object or a mesh that are known to leave its shape alone.
constexpr std::array<std::string_view, 6> shapeless_elements = {
    "metadata", "metadatagroup", "settings", "texturevertices", "trianglesets", "volumedata"};

// With any of these settings, Cura uses a mesh only to change how others are printed.
constexpr std::array<std::string_view, 3> cura_modifiers = {
    "cura:anti_overhang_mesh", "cura:cutting_mesh", "cura:infill_mesh"};

constexpr std::size_t most_unknown_elements = 8;

bool is_among(const auto& list, std::string_view word) {
    return std::find(list.begin(), list.end(), word) != list.end();
}

void check_required_extensions(const XmlElement& model) {
    std::map<std::string_view, std::string_view> namespaces;
    model.each_attribute([&](std::string_view name, const char* value) {
        if (name.starts_with("xmlns:")) namespaces.emplace(name.substr(6), value);
    });
    std::string_view list = model.find("requiredextensions").value_or("");
    for (std::string_view word; !(word = take_word(list)).empty();) {
        // Some writers list the namespace itself where its prefix belongs.
        const auto declared = namespaces.find(word);
        const std::string_view extension = declared == namespaces.end() ? word : declared->second;
        if (is_among(supported_extensions, extension)) continue;
        throw Error(ErrorCode::unsupported,
                    fmt::format("the file requires the extension '{}', which raypick does not have",
                                printable(extension.substr(0, 200))));
    }
}

// The 12 numbers are the images of the three axes, and then of the origin.
glm::dmat4 transform_of(const XmlElement& element) {
    const std::string_view whole = element.find("transform").value_or("");
    glm::dmat4 matrix(1);
    if (whole.empty()) return matrix;
    std::string_view rest = whole;
    for (int i = 0; i < 12; ++i) {
        const std::optional<double> value = parse_number(take_word(rest));
        if (!value || (i == 11 && !take_word(rest).empty())) {
            bad_file("the transform {} is not 12 numbers", excerpt(whole));
        }
        matrix[i / 3][i % 3] = *value;
    }
    return matrix;
}

class ModelHandler final : public XmlHandler {
public:
    ModelHandler(const Package& package, std::size_t part, bool attributes, MemoryBudget& budget,
                 Omissions& omissions)
        : package_(package),
          part_(part),
          attributes_(attributes),
          budget_(budget),
          omissions_(omissions),
          materials_(budget) {}

    void start(const XmlElement& element) override { open_.push_back(enter(element)); }

    void end() override {
        if (open_.back() == In::mesh) finish_mesh();
        if (open_.back() == In::cura_modifier && setting_ == "True") ++omissions_.unprinted_volumes;
        open_.pop_back();
    }

    void text(std::string_view piece) override {
        if (open_.back() == In::cura_modifier && setting_.size() < 8) setting_ += piece;
    }

    ModelPart take() {
        if (!has_resources_) bad_file("{}: <model> has no <resources>", package_.name(part_));
        materials_.finish();
        return std::move(result_);
    }

private:
    enum class In {
        document,
        model,
        resources,
        texture_group,
        material_group,
        object,
        metadata_group,
        cura_modifier,
        mesh,
        vertices,
        triangles,
        components,
        build,
        other
    };

    // Reads the element's attributes, and says what its children are in.
    In enter(const XmlElement& element) {
        const auto is = [&](std::string_view name) {
            return element.name() == name && element.prefix() == core_prefix_;
        };
        switch (open_.back()) {
            case In::document:
                start_model(element);
                return In::model;
            case In::model:
                has_resources_ = has_resources_ || is("resources");
                return is("resources") ? In::resources : is("build") ? In::build : In::other;
            case In::resources:
                if (is("object")) return start_object(element);
                if (is("basematerials") || element.name() == "multiproperties") {
                    materials_.start_group(element);
                    return In::material_group;
                }
                if (element.name() != "texture2dgroup" || !attributes_) break;
                budget_.charge(node_cost(0));
                texcoords_.start_group(element);
                return In::texture_group;
            case In::texture_group:
                if (element.name() == "tex2coord") texcoords_.add_coordinates(element);
                break;
            case In::material_group:
                materials_.add_property(element);
                break;
            case In::object:
                if (is("mesh")) return start_mesh();
                if (is("components")) return In::components;
                if (is("metadatagroup")) return In::metadata_group;
                skip_shape(element);
                break;
            case In::metadata_group:
                setting_.clear();
                if (!is_among(cura_modifiers, element.find("name").value_or(""))) break;
                return In::cura_modifier;
            case In::mesh:
                if (is("vertices")) return In::vertices;
                if (is("triangles")) return In::triangles;
                skip_shape(element);
                break;
            case In::vertices:
                if (is("vertex")) add_vertex(element);
                break;
            case In::triangles:
                if (is("triangle")) add_triangle(element);
                break;
            case In::components:
                if (is("component")) object_->components.push_back(reference(element));
                break;
            case In::build:
                if (is("item")) result_.build.push_back(reference(element));
                break;
            case In::cura_modifier:
            case In::other:
                break;
        }
        return In::other;
    }

    void start_model(const XmlElement& model) {
        if (model.name() != "model") bad_file("expected <model>, not {}", excerpt(model.name()));
        check_required_extensions(model);
        core_prefix_ = model.prefix();
        result_.unit = model.find("unit").value_or("millimeter");
    }

    In start_object(const XmlElement& element) {
        object_id_ = element.index("id");
        const auto [entry, is_new] = result_.objects.try_emplace(object_id_);
        if (!is_new) bad_file("two objects have the id {}", object_id_);
        object_ = &entry->second;
        object_->name = element.find("name").value_or("");
        budget_.charge(node_cost(object_->name.size()));
        if (element.find_prefixed("slicestackid")) ++omissions_.skipped["slice stack"];
        texcoords_.start_object(element);
        materials_.start_object(element, object_->mesh);
        return In::object;
    }

    In start_mesh() {
        if (!positions().empty()) bad_file("object {} has two meshes", object_id_);
        budget_.charge(mesh_cost(0, 0, 0));
        return In::mesh;
    }

    void add_vertex(const XmlElement& vertex) {
        budget_.charge(geometry_cost(0, 1, sizeof(glm::dvec3)));
        positions().push_back({vertex.number("x"), vertex.number("y"), vertex.number("z")});
    }

    void add_triangle(const XmlElement& triangle) {
        budget_.charge(geometry_cost(1, 0, 0));
        texcoords_.add_triangle(triangle, object_->mesh.triangles.size());
        materials_.add_triangle(triangle, object_->mesh.triangles.size());
        object_->mesh.triangles.push_back(
            {triangle.index("v1"), triangle.index("v2"), triangle.index("v3")});
    }

    void finish_mesh() {
        const std::vector<glm::uvec3>& triangles = object_->mesh.triangles;
        const std::size_t vertex_count = positions().size();
        for (std::size_t i = 0; i < triangles.size(); ++i) {
            const std::uint32_t last = std::max({triangles[i].x, triangles[i].y, triangles[i].z});
            if (last < vertex_count) continue;
            bad_file("object {}, triangle {}: vertex {} is out of range: the mesh has {} vertices",
                     object_id_, i, last, vertex_count);
        }
        texcoords_.apply_to(object_->mesh, budget_);
    }

    void skip_shape(const XmlElement& element) {
        for (const auto& [name, description] : extension_shapes) {
            if (element.name() != name) continue;
            ++omissions_.skipped[std::string(description)];
            return;
        }
        if (!is_among(shapeless_elements, element.name()) &&
            omissions_.unknown_elements.size() < most_unknown_elements) {
            omissions_.unknown_elements.insert(
                excerpt(fmt::format("{}{}", element.prefix(), element.name())));
        }
    }

    Reference reference(const XmlElement& element) {
        // A list that grows has its old and its new items at once.
        budget_.charge(3.0 * sizeof(Reference));
        const std::string_view path = element.find_prefixed("path").value_or("");
        return {path.empty() ? part_ : package_.require(path), element.index("objectid"),
                transform_of(element)};
    }

    std::vector<glm::dvec3>& positions() {
        return std::get<std::vector<glm::dvec3>>(object_->mesh.positions);
    }

    const Package& package_;
    std::size_t part_;
    bool attributes_;
    MemoryBudget& budget_;
    Omissions& omissions_;

    ModelPart result_;
    std::vector<In> open_{In::document};
    std::string core_prefix_;
    bool has_resources_ = false;
    Object* object_ = nullptr;
    std::uint32_t object_id_ = 0;
    Texcoords texcoords_;
    BaseMaterials materials_;
    std::string setting_;
};

}  // namespace

ModelPart read_model_part(Package& package, std::size_t part, bool attributes, MemoryBudget& budget,
                          Omissions& omissions) {
    ModelHandler handler(package, part, attributes, budget, omissions);
    package.read(part, handler);
    return handler.take();
}

}  // namespace raypick::io::three_mf
