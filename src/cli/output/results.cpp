#include "cli/output/results.hpp"

#include <algorithm>
#include <utility>

#include "cli/models.hpp"
#include "cli/output/destination.hpp"

namespace raypick::cli {
namespace {

std::vector<ResultColumn> with_flags(std::vector<ResultColumn> columns, bool with_caps) {
    columns.insert(columns.begin(), {{"query", CellType::count}, {"hit", CellType::flag}});
    if (with_caps) columns.push_back({"is_cap", CellType::flag});
    return columns;
}

}  // namespace

void add_object_columns(std::vector<ResultColumn>& columns) {
    columns.insert(columns.end(), {{"object", CellType::id}, {"name", CellType::name}});
}

void print_object(RowPrinter& printer, ObjectId object) {
    printer.id(static_cast<std::uint32_t>(object));
    printer.name(static_cast<std::size_t>(object));
}

void add_triangle_columns(std::vector<ResultColumn>& columns) {
    add_object_columns(columns);
    columns.insert(columns.end(), {{"triangle", CellType::id}, {"face", CellType::id}});
}

void print_triangle(RowPrinter& printer, const io::Model& model, ObjectId object,
                    std::uint32_t triangle) {
    print_object(printer, object);
    if (triangle == cap_triangle) triangle = no_triangle;
    printer.id(triangle);
    printer.id(model.face(object, triangle));
}

TableNames::TableNames(const CommonArguments& arguments, const io::Model& model)
    : model_(&model), names_(object_names(model)) {
    if (!arguments.with_material) return;
    const auto add = [&](std::string_view name) {
        if (material_indices_.try_emplace(name, names_.size()).second) names_.push_back(name);
    };
    add("");
    for (const io::ObjectSource& source : model.sources) {
        for (const std::string_view name : source.materials.names()) add(name);
    }
}

std::vector<ResultColumn> TableNames::with_material(std::vector<ResultColumn> columns) const {
    if (!material_indices_.empty()) columns.push_back({"material", CellType::name});
    return columns;
}

void TableNames::print_material(RowPrinter& printer, ObjectId object,
                                std::uint32_t triangle) const {
    if (!material_indices_.empty())
        printer.name(material_indices_.at(model_->material(object, triangle)));
}

std::vector<ResultColumn> HitTable::hit_columns() {
    std::vector<ResultColumn> columns;
    add_triangle_columns(columns);
    columns.push_back({"t", CellType::f32, infinity});
    columns.push_back({"distance", CellType::f64, infinity});
    for (const char* title : {"x", "y", "z"}) columns.push_back({title, CellType::f64});
    for (const char* title : {"nx", "ny", "nz", "u", "v"})
        columns.push_back({title, CellType::f32});
    return columns;
}

void HitTable::print_hit(RowPrinter& printer, const Hit& hit, const Surface& surface) const {
    print_triangle(printer, *model_, hit.object, hit.triangle);
    printer.f32(hit.t);
    printer.f64(surface.distance);
    for (int axis = 0; axis < 3; ++axis) printer.f64(surface.point[axis]);
    for (int axis = 0; axis < 3; ++axis) printer.f32(surface.normal[axis]);
    printer.f32(hit.u);
    printer.f32(hit.v);
}

HitTable::HitTable(const CommonArguments& arguments, Output& output, const io::Model& model,
                   std::vector<ResultColumn> columns, bool with_caps)
    : model_(&model),
      names_(arguments, model),
      with_caps_(with_caps),
      writer_(output, choose_format(arguments, output),
              names_.with_material(with_flags(std::move(columns), with_caps)), names_.all(),
              arguments.threads) {}

void HitTable::add_any(std::span<const std::uint8_t> blocked) {
    writer_.write(blocked.size(), [&](std::size_t row, RowPrinter& printer) {
        printer.count(queries_ + row);
        printer.flag(blocked[row] != 0);
    });
    any_hit_ = any_hit_ || std::find(blocked.begin(), blocked.end(), 1) != blocked.end();
    queries_ += blocked.size();
}

void HitTable::print_row(RowPrinter& printer, std::size_t row, const Hit& hit,
                         PrintHit print) const {
    printer.count(queries_ + row);
    printer.flag(static_cast<bool>(hit));
    if (!hit) return;
    print(row, hit, printer);
    if (with_caps_) printer.flag(hit.triangle == cap_triangle);
    names_.print_material(printer, hit.object, hit.triangle);
}

void HitTable::add_nearest(std::span<const Hit> hits, PrintHit print) {
    writer_.write(hits.size(), [&](std::size_t row, RowPrinter& printer) {
        print_row(printer, row, hits[row], print);
    });
    any_hit_ = any_hit_ || std::any_of(hits.begin(), hits.end(),
                                       [](const Hit& hit) { return static_cast<bool>(hit); });
    queries_ += hits.size();
}

void HitTable::add_all(std::size_t count, FindAll find, PrintHit print) {
    // A ray may have thousands of hits, so these go in smaller parts.
    constexpr std::size_t part = 4096;
    std::vector<std::pair<std::size_t, Hit>> rows;
    for (std::size_t first = 0; first < count; first += part) {
        const Lists<Hit> lists = find(first, std::min(part, count - first));
        rows.clear();
        for (std::size_t i = 0; i < lists.size(); ++i) {
            if (lists[i].empty()) rows.emplace_back(first + i, Hit{});
            for (const Hit& hit : lists[i]) rows.emplace_back(first + i, hit);
        }
        writer_.write(rows.size(), [&](std::size_t i, RowPrinter& printer) {
            print_row(printer, rows[i].first, rows[i].second, print);
        });
        any_hit_ = any_hit_ || !lists.items.empty();
    }
    queries_ += count;
}

}  // namespace raypick::cli
