#include "cli/commands/names.hpp"

#include <fmt/format.h>

#include <utility>

#include "cli/values.hpp"
#include "io/printable.hpp"
#include "raypick/hierarchy.hpp"

namespace raypick::cli {
namespace {

// `refuse(name)` throws.
template <class Refuse>
NameSet choose_names(const NameSet& known, std::span<const std::string> names,
                     const Refuse& refuse) {
    NameSet chosen;
    for (const std::string& name : names) {
        if (const auto exact = known.find(name); exact != known.end()) {
            chosen.insert(*exact);
            continue;
        }
        bool is_found = false;
        for (const std::string_view candidate : known) {
            if (!io::matches_wildcards(name, candidate)) continue;
            chosen.insert(candidate);
            is_found = true;
        }
        if (!is_found) refuse(io::excerpt(name));
    }
    return chosen;
}

}  // namespace

// It visits each object and node twice, however many exact names there are and however they nest.
std::vector<ObjectId> objects_named(const io::Model& model, std::span<const std::string> names,
                                    std::string_view option) {
    if (names.empty()) return {};
    const Hierarchy& nodes = model.hierarchy;
    std::vector<ObjectId> objects = model.scene.objects();
    NameSet known;
    for (const ObjectId object : objects) known.insert(model.name(object));
    for (std::vector<NodeId> pending = nodes.children(no_node); !pending.empty();) {
        const NodeId node = pending.back();
        pending.pop_back();
        known.insert(nodes.name(node));
        for (const NodeId child : nodes.children(node)) pending.push_back(child);
    }
    const NameSet chosen = choose_names(known, names, [&](const std::string& name) {
        throw UsageError(fmt::format("{}: no object or node is named {}", option, name));
    });

    std::erase_if(objects, [&](ObjectId object) { return !chosen.contains(model.name(object)); });
    for (std::vector<std::pair<NodeId, bool>> pending = {{no_node, false}}; !pending.empty();) {
        const auto [node, is_chosen] = pending.back();
        pending.pop_back();
        for (const NodeId child : nodes.children(node)) {
            pending.emplace_back(child, is_chosen || chosen.contains(nodes.name(child)));
        }
        if (!is_chosen) continue;
        for (const ObjectId object : nodes.objects(node)) {
            if (model.scene.contains(object)) objects.push_back(object);
        }
    }
    return objects;
}

NameSet materials_named(const io::Model& model, std::span<const std::string> names,
                        std::string_view option) {
    NameSet known;
    for (const io::ObjectSource& source : model.sources) {
        known.insert(source.materials.names().begin(), source.materials.names().end());
    }
    return choose_names(known, names, [&](const std::string& name) {
        throw UsageError(
            fmt::format("{}: no material is named {}; {}", option, name,
                        known.empty() ? "the model has none" : "info --material lists them"));
    });
}

}  // namespace raypick::cli
