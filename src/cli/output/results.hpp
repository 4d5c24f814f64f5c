// The tables that commands print.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/function_ref.hpp"
#include "cli/arguments.hpp"
#include "cli/output/writer.hpp"
#include "raypick/io/model.hpp"
#include "raypick/lists.hpp"
#include "raypick/surface.hpp"

namespace raypick::cli {

// The columns are object,name.
void add_object_columns(std::vector<ResultColumn>& columns);
void print_object(RowPrinter& printer, ObjectId object);

// The columns are object,name,triangle,face.
void add_triangle_columns(std::vector<ResultColumn>& columns);
void print_triangle(RowPrinter& printer, const io::Model& model, ObjectId object,
                    std::uint32_t triangle);

// A table's names: the objects' by id and then, with --material, those of that last column.
class TableNames {
public:
    // It borrows the model.
    TableNames(const CommonArguments& arguments, const io::Model& model);

    [[nodiscard]] const std::vector<std::string_view>& all() const { return names_; }

    // Without --material, these do nothing.
    [[nodiscard]] std::vector<ResultColumn> with_material(std::vector<ResultColumn> columns) const;
    void print_material(RowPrinter& printer, ObjectId object, std::uint32_t triangle) const;

private:
    const io::Model* model_;
    std::vector<std::string_view> names_;
    std::unordered_map<std::string_view, std::size_t> material_indices_;  // Into `names_`.
};

// Answers to rays or picks, with the queries numbered and counted as they come.
class HitTable {
public:
    // `row` and `first` count from the batch's start. PrintHit prints the cells after `query,hit`.
    using PrintHit = base::FunctionRef<void(std::size_t row, const Hit&, RowPrinter&)>;
    using FindAll = base::FunctionRef<Lists<Hit>(std::size_t first, std::size_t count)>;

    // The columns are object,name,triangle,face,t,distance,x,y,z,nx,ny,nz,u,v.
    static std::vector<ResultColumn> hit_columns();
    void print_hit(RowPrinter& printer, const Hit& hit, const Surface& surface) const;

    // The table has `query,hit`, then `columns`, and then any `is_cap` and `material`. It borrows
    // `output` and `model`.
    HitTable(const CommonArguments& arguments, Output& output, const io::Model& model,
             std::vector<ResultColumn> columns, bool with_caps);

    // Each adds a batch of queries.
    void add_any(std::span<const std::uint8_t> blocked);
    void add_nearest(std::span<const Hit> hits, PrintHit print);
    void add_all(std::size_t count, FindAll find, PrintHit print);

    void finish() { writer_.finish(); }

    [[nodiscard]] bool all_missed() const { return queries_ > 0 && !any_hit_; }

private:
    void print_row(RowPrinter& printer, std::size_t row, const Hit& hit, PrintHit print) const;

    const io::Model* model_;
    TableNames names_;
    bool with_caps_;
    TableWriter writer_;
    std::size_t queries_ = 0;
    bool any_hit_ = false;
};

}  // namespace raypick::cli
