// The options that several commands share. A command's own are in its file under commands/.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command_line.hpp"
#include "cli/table_format.hpp"
#include "raypick/io/model.hpp"
#include "raypick/io/tables.hpp"
#include "raypick/query.hpp"

namespace raypick::cli {

enum class Backend { raypick, embree };

// Every command's arguments derive from these.
struct CommonArguments {
    std::vector<std::filesystem::path> models;
    std::vector<std::filesystem::path> other_inputs;  // Among these, "-" is standard input.
    bool allow_outside_files = false;
    bool keep_units_and_axes = false;
    std::uint32_t memory_limit_mib = 0;
    bool points_and_lines = false;
    bool cutouts = false;
    io::Split split = io::Split::none;
    std::optional<float> point_size_px;
    std::optional<float> line_width_px;
    bool with_material = false;  // Only the commands that call `add_material_option` set this.
    std::filesystem::path output;
    std::optional<TableFormat> format;
    unsigned threads = 0;
    Backend backend = Backend::raypick;
    bool quiet = false;
};

// Returns the option --output.
Option add_common_options(Options& options, CommonArguments& arguments,
                          const char* output_help = "Write to this file: .csv, .json or .npy");

Option add_material_option(Options& options, CommonArguments& arguments,
                           const char* help = "Add a column with the material's name");

// A query that Embree cannot answer calls this, which throws `UsageError` for --backend embree.
void refuse_embree(const CommonArguments& arguments);

// These choose what can be hit.
struct FilterArguments {
    Cull cull = Cull::none;
    std::vector<glm::dvec4> section_planes;
    std::vector<std::string> hidden;
    std::vector<std::string> hidden_materials;
    std::uint32_t mask = all_layers;
    bool bounds_only = false;
    bool cap_sections = false;
    bool from_surface = false;
    bool to_surface = false;
};

// Each adds those of the one before and more, and returns --section. A query by points has no
// direction, so it does without --cull, and the oracle has neither boxes nor caps.
Option add_point_filter_options(Options& options, FilterArguments& filters);
Option add_oracle_filter_options(Options& options, FilterArguments& filters);
Option add_ray_filter_options(Options& options, FilterArguments& filters);

// Calls `refuse_embree` if the filters ask for what Embree lacks.
void check_backend(const CommonArguments& arguments, const FilterArguments& filters);

// The query borrows the section planes.
Query make_query(const FilterArguments& filters, unsigned threads);

// The file holds rays, pixels, points or a lasso.
struct QueryFileArguments {
    std::filesystem::path path;
    io::DecimalMark decimal = io::DecimalMark::detect;
};

// Adds the option `name`, which it returns, and --decimal.
Option add_query_file_options(Options& options, QueryFileArguments& file, const char* name,
                              std::string_view contents);

struct AllHitsArguments {
    bool wanted = false;
    std::size_t max_hits = std::numeric_limits<std::size_t>::max();
};

// Adds --all, which it returns, and --max-hits.
Option add_all_hits_options(Options& options, AllHitsArguments& all);

inline constexpr std::size_t default_ray_count = 1'000'000;
Option add_ray_count_option(Options& options, std::size_t& count);

}  // namespace raypick::cli
