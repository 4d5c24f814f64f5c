// A scene's hierarchy, whose edits reach the scene at once. Ids are signed, so that none is -1.
#include "raypick/hierarchy.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "model/live_model.hpp"
#include "module.hpp"

namespace raypick::python {
namespace {

using Number = std::int32_t;
using Tags = std::vector<std::string>;

// It borrows the model, which Python keeps alive for it.
struct Tree {
    LiveModel* live;

    const Hierarchy* operator->() const { return (*live)->hierarchy.get(); }
    [[nodiscard]] Hierarchy& edit() const { return live->edit_hierarchy(); }

    // Sets a node's property, and puts the old value back if the scene refuses what follows.
    template <class Getter, class Setter, class Value>
    void change(NodeId node, Getter get, Setter set, const Value& value) const {
        live->detach_removed();
        live->edit([&](Snapshot& model) {
            Hierarchy& hierarchy = unshared(model.hierarchy);
            const Value old_value = (hierarchy.*get)(node);
            (hierarchy.*set)(node, value);
            try {
                hierarchy.apply_to(model.scene, node);
            } catch (...) {
                (hierarchy.*set)(node, old_value);
                throw;
            }
        });
    }
};

void attach(const Tree& tree, Number object_number, Number node_number) {
    const auto object = ObjectId(object_number);
    const auto node = NodeId(node_number);
    tree.live->edit([&](Snapshot& model) {
        (void)model.scene.mask(object);  // It throws if there is no such object.
        Hierarchy& hierarchy = unshared(model.hierarchy);
        if (node != no_node) {
            const bool is_active = hierarchy.is_active(node);
            model.scene.set_transform(object, hierarchy.world_transform(node));
            model.scene.set_visible(object, is_active);
        }
        hierarchy.attach(object, node);
    });
}

template <class Id>
nb::bytes ids_in(const Tree& tree, std::size_t id_count) {
    std::vector<Id> ids;
    for (std::uint32_t id = 0; id < id_count; ++id) {
        if (tree->contains(Id{id})) ids.push_back(Id{id});
    }
    return bytes_of(ids);
}

void bind_nodes(nb::class_<Tree>& trees) {
    using Self = const Tree&;
    trees
        .def("add_node",
             [](Self tree, const std::string& name, Number parent, const glm::dmat4& transform) {
                 return Number(tree.edit().add_node(name, NodeId(parent), transform));
             })
        .def("remove_node",
             [](Self tree, Number node) { return bytes_of(tree.edit().remove_node(NodeId(node))); })
        .def("set_name", [](Self tree, Number node,
                            const std::string& name) { tree.edit().set_name(NodeId(node), name); })
        .def("set_parent",
             [](Self tree, Number node, Number parent) {
                 tree.change(NodeId(node), &Hierarchy::parent, &Hierarchy::set_parent,
                             NodeId(parent));
             })
        .def("set_local_transform",
             [](Self tree, Number node, const glm::dmat4& transform) {
                 tree.change(NodeId(node), &Hierarchy::local_transform,
                             &Hierarchy::set_local_transform, transform);
             })
        .def("set_enabled",
             [](Self tree, Number node, bool enabled) {
                 tree.change(NodeId(node), &Hierarchy::is_enabled, &Hierarchy::set_enabled,
                             enabled);
             })
        .def("attach", attach)
        .def("node_count", [](Self tree) { return tree->node_count(); })
        .def("nodes", [](Self tree) { return ids_in<NodeId>(tree, tree->node_id_count()); })
        .def("find", [](Self tree, const std::string& name) { return Number(tree->find(name)); })
        .def("name", [](Self tree, Number node) { return text_of(tree->name(NodeId(node))); })
        .def("parent", [](Self tree, Number node) { return Number(tree->parent(NodeId(node))); })
        .def("children",
             [](Self tree, Number node) { return bytes_of(tree->children(NodeId(node))); })
        .def("objects",
             [](Self tree, Number node) { return bytes_of(tree->objects(NodeId(node))); })
        .def("local_transform",
             [](Self tree, Number node) { return tree->local_transform(NodeId(node)); })
        .def("world_transform",
             [](Self tree, Number node) { return tree->world_transform(NodeId(node)); })
        .def("is_enabled", [](Self tree, Number node) { return tree->is_enabled(NodeId(node)); })
        .def("is_active", [](Self tree, Number node) { return tree->is_active(NodeId(node)); })
        .def("node_of_object",
             [](Self tree, Number object) { return Number(tree->node_of(ObjectId(object))); });
}

void bind_entities(nb::class_<Tree>& trees) {
    using Self = const Tree&;
    trees
        .def("add_entity",
             [](Self tree, Number node, const Tags& tags) {
                 return Number(tree.edit().add_entity(NodeId(node), tags));
             })
        .def("remove_entity",
             [](Self tree, Number entity) { tree.edit().remove_entity(EntityId(entity)); })
        .def("move_entity",
             [](Self tree, Number entity, Number node) {
                 tree.edit().move_entity(EntityId(entity), NodeId(node));
             })
        .def("set_tags", [](Self tree, Number entity,
                            const Tags& tags) { tree.edit().set_tags(EntityId(entity), tags); })
        .def("entity_count", [](Self tree) { return tree->entity_count(); })
        .def("entities", [](Self tree) { return ids_in<EntityId>(tree, tree->entity_id_count()); })
        .def("tags", [](Self tree, Number entity) { return list_of(tree->tags(EntityId(entity))); })
        .def("node_of_entity",
             [](Self tree, Number entity) { return Number(tree->node_of(EntityId(entity))); })
        .def("entity_of",
             [](Self tree, Number node) { return Number(tree->entity_of(NodeId(node))); })
        .def("owner",
             [](Self tree, Number object) { return Number(tree->owner(ObjectId(object))); });
}

}  // namespace

void bind_hierarchy(nb::module_& module) {
    nb::class_<Tree> trees(module, "Hierarchy");
    trees.def(
        "__init__", [](Tree* tree, LiveModel& model) { new (tree) Tree{&model}; },
        nb::keep_alive<1, 2>());
    bind_nodes(trees);
    bind_entities(trees);
}

}  // namespace raypick::python
