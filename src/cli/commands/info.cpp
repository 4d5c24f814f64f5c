#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/console.hpp"
#include "cli/models.hpp"
#include "cli/output/cell_text.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/results.hpp"
#include "io/files.hpp"
#include "io/printable.hpp"
#include "raypick/hierarchy.hpp"
#include "raypick/oracle/embree.hpp"
#include "raypick/system.hpp"

namespace raypick::cli {
namespace {

void add_info_options(Options& options, CommonArguments& arguments) {
    add_material_option(options, arguments, "Instead, a row for each material of each object");
    add_common_options(options, arguments, "Write to this file");
}

struct ModelFacts {
    std::size_t meshes = 0;
    // These three count a mesh once for each object that shows it.
    PartCounts parts;
    std::size_t bad_triangles = 0;
    std::size_t open_edges = 0;
    // These four count each mesh once. The bytes include those of points and lines.
    std::size_t mesh_triangles = 0;
    std::size_t mesh_vertices = 0;
    std::size_t tree_bytes = 0;
    std::size_t source_bytes = 0;
    std::vector<std::size_t> bad_by_object;
};

ModelFacts gather_facts(const Scene& scene) {
    ModelFacts facts;
    facts.bad_by_object.resize(scene.id_count());
    std::unordered_map<Mesh, std::size_t> bad_by_mesh;
    std::unordered_set<Points> points;
    std::unordered_set<Lines> lines;
    const auto add_bytes = [&](const auto& geometry) {
        facts.tree_bytes += geometry.tree_bytes();
        facts.source_bytes += geometry.source_bytes();
    };
    facts.parts = count_parts(scene);
    for (const ObjectId object : scene.objects()) {
        const ObjectKind kind = scene.kind(object);
        if (kind == ObjectKind::points && points.insert(scene.points(object)).second)
            add_bytes(scene.points(object));
        if (kind == ObjectKind::lines && lines.insert(scene.lines(object)).second)
            add_bytes(scene.lines(object));
        if (kind != ObjectKind::triangles) continue;
        const Mesh mesh = scene.mesh(object);
        const auto [bad, is_new] = bad_by_mesh.try_emplace(mesh);
        if (is_new) {
            bad->second = mesh.count_bad_triangles();
            ++facts.meshes;
            facts.mesh_triangles += mesh.triangle_count();
            facts.mesh_vertices += mesh.vertex_count();
            add_bytes(mesh);
        }
        facts.bad_triangles += bad->second;
        facts.open_edges += mesh.count_open_edges();
        facts.bad_by_object[static_cast<std::size_t>(object)] = bad->second;
    }
    return facts;
}

// Lists every node with its depth, parents first.
std::vector<std::pair<NodeId, std::size_t>> nodes_in_order(const Hierarchy& hierarchy) {
    std::vector<std::pair<NodeId, std::size_t>> order;
    std::vector<std::pair<NodeId, std::size_t>> pending;
    const auto push_children = [&](NodeId parent, std::size_t depth) {
        const std::vector<NodeId> children = hierarchy.children(parent);
        for (auto child = children.rbegin(); child != children.rend(); ++child) {
            pending.emplace_back(*child, depth);
        }
    };
    push_children(no_node, 0);
    while (!pending.empty()) {
        order.push_back(pending.back());
        pending.pop_back();
        push_children(order.back().first, order.back().second + 1);
    }
    return order;
}

std::string describe_objects(const io::Model& model, const ModelFacts& facts,
                             const std::vector<ObjectId>& objects) {
    if (objects.empty()) return "";
    PartCounts parts;
    std::size_t bad = 0;
    bool shown = false;
    for (const ObjectId object : objects) {
        parts += count_parts(model.scene, object);
        bad += facts.bad_by_object[static_cast<std::size_t>(object)];
        shown = shown || model.scene.is_visible(object);
    }
    const auto first = static_cast<std::uint32_t>(objects[0]);
    return fmt::format(
        "  ({}, {}{}{})",
        objects.size() == 1 ? fmt::format("object {}", first)
                            : fmt::format("{} objects from {}", objects.size(), first),
        parts.text(), bad > 0 ? fmt::format(", {} bad", bad) : "", shown ? "" : ", hidden");
}

// Lists the objects that a node holds, less those that a pack's scene has removed.
std::vector<ObjectId> live_objects(const io::Model& model, NodeId node) {
    std::vector<ObjectId> objects = model.hierarchy.objects(node);
    std::erase_if(objects, [&](ObjectId object) { return !model.scene.contains(object); });
    return objects;
}

std::string tree_text(const io::Model& model, const ModelFacts& facts) {
    std::string text;
    const auto add_line = [&](std::size_t depth, std::string_view name,
                              const std::vector<ObjectId>& objects) {
        // Without a limit, a long chain of nodes would print the square of its length.
        constexpr std::size_t deepest = 40;
        text += std::string(2 * std::min(depth, deepest), ' ') +
                (name.empty() ? "(no name)" : io::printable(name)) +
                describe_objects(model, facts, objects) + '\n';
    };
    for (const auto& [node, depth] : nodes_in_order(model.hierarchy)) {
        add_line(depth, model.hierarchy.name(node), live_objects(model, node));
    }
    for (const ObjectId object : model.scene.objects()) {
        if (model.hierarchy.node_of(object) == no_node) add_line(0, model.name(object), {object});
    }
    return text;
}

std::string byte_text(std::size_t bytes) {
    const auto size = static_cast<double>(bytes);
    return size < 1e6 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

// The totals come last, where they stay on screen below a long tree.
std::string info_text(const io::Model& model, const ModelFacts& facts) {
    std::string text = tree_text(model, facts);
    if (!text.empty()) text += '\n';
    const auto add = [&](std::string_view title, const std::string& value) {
        text += fmt::format("{:<17}{}\n", title, value);
    };
    add("objects", std::to_string(model.scene.object_count()));
    add("triangles", std::to_string(facts.parts.triangles));
    if (facts.parts.has_points_or_lines()) {
        add("segments", std::to_string(facts.parts.segments));
        add("points", std::to_string(facts.parts.points));
    }
    add("bad triangles",
        std::to_string(facts.bad_triangles) +
            (facts.bad_triangles > 0 ? " (no area, or not finite: never hit)" : ""));
    add("open edges",
        std::to_string(facts.open_edges) +
            (facts.open_edges > 0 ? " (each mesh by itself; see nearest --rule)" : ""));
    add("meshes", fmt::format("{}, with {} and {} vertices", facts.meshes,
                              counted(facts.mesh_triangles, "triangle"), facts.mesh_vertices));
    add("bounds", rounded(model.scene.bounds()));
    add("memory", fmt::format("{} of trees, {} of source arrays", byte_text(facts.tree_bytes),
                              byte_text(facts.source_bytes)));
    add("instruction set", std::string(instruction_set()));
    add("Embree", oracle::has_embree() ? oracle::embree_version() : "not in this build");
    return text;
}

std::string nodes_json(const io::Model& model) {
    std::string text;
    for (const auto& [node, depth] : nodes_in_order(model.hierarchy)) {
        std::string objects;
        for (const ObjectId object : live_objects(model, node)) {
            objects += fmt::format("{}{}", objects.empty() ? "" : ", ",
                                   static_cast<std::uint32_t>(object));
        }
        const auto parent = static_cast<std::uint32_t>(model.hierarchy.parent(node));
        text += fmt::format(R"({}    {{"node": {}, "name": {}, "parent": {}, "objects": [{}]}})",
                            text.empty() ? "\n" : ",\n", static_cast<std::uint32_t>(node),
                            json_text(model.hierarchy.name(node)),
                            depth == 0 ? "null" : std::to_string(parent), objects);
    }
    return "[" + text + (text.empty() ? "]" : "\n  ]");
}

std::string info_json(const io::Model& model, const ModelFacts& facts) {
    std::string text;
    const auto add = [&](std::string_view key, const auto& value) {
        text += fmt::format("{}\n  \"{}\": {}", text.empty() ? "{" : ",", key, value);
    };
    const Aabb box = model.scene.bounds();
    std::string names;
    for (const std::string_view name : object_names(model)) {
        names += (names.empty() ? "" : ", ") + json_text(name);
    }
    add("objects", model.scene.object_count());
    add("triangles", facts.parts.triangles);
    add("bounds", box.empty() ? "null"
                              : fmt::format("[[{}, {}, {}], [{}, {}, {}]]", box.min.x, box.min.y,
                                            box.min.z, box.max.x, box.max.y, box.max.z));
    add("bad_triangles", facts.bad_triangles);
    add("open_edges", facts.open_edges);
    add("meshes", facts.meshes);
    add("mesh_triangles", facts.mesh_triangles);
    add("mesh_vertices", facts.mesh_vertices);
    add("tree_bytes", facts.tree_bytes);
    add("source_bytes", facts.source_bytes);
    add("version", json_text(version()));
    add("instruction_set", json_text(instruction_set()));
    add("embree", oracle::has_embree() ? json_text(oracle::embree_version()) : "null");
    add("names", "[" + names + "]");
    add("nodes", nodes_json(model));
    if (facts.parts.has_points_or_lines()) {
        add("segments", facts.parts.segments);
        add("points", facts.parts.points);
    }
    return text + "\n}\n";
}

void write_object_table(Output& output, TableFormat format, const io::Model& model,
                        const ModelFacts& facts, unsigned threads) {
    std::vector<ResultColumn> columns;
    add_object_columns(columns);
    for (const char* title : {"triangles", "bad_triangles"})
        columns.push_back({title, CellType::count});
    for (const char* title : {"min_x", "min_y", "min_z", "max_x", "max_y", "max_z"}) {
        columns.push_back({title, CellType::f64});
    }
    const bool with_marks = facts.parts.has_points_or_lines();
    if (with_marks)
        columns.insert(columns.end(), {{"segments", CellType::count}, {"points", CellType::count}});
    const std::vector<ObjectId> objects = model.scene.objects();
    TableWriter writer(output, format, columns, object_names(model), threads);
    writer.write(objects.size(), [&](std::size_t row, RowPrinter& printer) {
        print_object(printer, objects[row]);
        const PartCounts parts = count_parts(model.scene, objects[row]);
        printer.count(parts.triangles);
        printer.count(facts.bad_by_object[static_cast<std::size_t>(objects[row])]);
        const Aabb box = model.scene.world_bounds(objects[row]);
        for (int i = 0; i < 6; ++i)
            box.empty() ? printer.empty() : printer.f64(i < 3 ? box.min[i] : box.max[i - 3]);
        if (!with_marks) return;
        printer.count(parts.segments);
        printer.count(parts.points);
    });
    writer.finish();
}

void write_material_table(Output& output, const CommonArguments& arguments,
                          const io::Model& model) {
    // Each row is an object, and the first triangle with one of its materials.
    std::vector<std::pair<ObjectId, std::uint32_t>> rows;
    for (const ObjectId object : model.scene.objects()) {
        const auto id = static_cast<std::size_t>(object);
        if (id >= model.sources.size()) break;
        std::uint32_t next = 0;  // The materials are numbered in the order of their first runs.
        for (const io::MaterialRun& run : model.sources[id].materials.runs()) {
            if (run.material != next) continue;
            rows.emplace_back(object, run.first_triangle);
            ++next;
        }
    }
    std::vector<ResultColumn> columns;
    add_object_columns(columns);
    const TableNames names(arguments, model);
    TableWriter writer(output, choose_format(arguments, output), names.with_material(columns),
                       names.all(), arguments.threads);
    writer.write(rows.size(), [&](std::size_t row, RowPrinter& printer) {
        print_object(printer, rows[row].first);
        names.print_material(printer, rows[row].first, rows[row].second);
    });
    writer.finish();
}

int run_info(const CommonArguments& arguments) {
    check_table_output(arguments);
    Output output(arguments.output);
    const io::Model model = load_models(arguments, {}, Attributes::keep);
    if (arguments.with_material) {
        write_material_table(output, arguments, model);
        return 0;
    }
    const ModelFacts facts = gather_facts(model.scene);

    TableFormat format = choose_format(arguments, output);
    // A report is for reading through `less` or `grep` too, so CSV has to be asked for.
    if (format == TableFormat::csv && !arguments.format &&
        io::extension_of(arguments.output) != ".csv") {
        format = TableFormat::table;
    }
    if (format == TableFormat::csv || format == TableFormat::npy) {
        write_object_table(output, format, model, facts, arguments.threads);
    } else {
        output.write(format == TableFormat::json ? info_json(model, facts)
                                                 : info_text(model, facts));
        output.commit();
    }
    return 0;
}

}  // namespace

Command info_command() {
    return make_command(
        {.name = "info",
         .summary = "Show a model's node tree, bounds, bad triangles, open edges and memory",
         .examples = "  raypick info model.glb\n"
                     "  raypick info model.glb --format json\n"
                     "  raypick info model.glb --format csv    # a row for each object"},
        add_info_options, run_info);
}

}  // namespace raypick::cli
