#include <algorithm>
#include <stdexcept>

#include "rows/rows.hpp"

namespace raypick::bench {
namespace {

Result time_table_row(const Context& context, const std::string& row) {
    const oracle::Timing timing = context.stages.benchmark(context.scene).run(row);
    const oracle::Comparison& checked = timing.comparison;
    if (!checked.passed()) throw std::runtime_error(checked.faults.front().description);
    // Embree loses a few rays at edges. Many more would mean that it did other work.
    if (checked.embree_errors > checked.rays / 200) {
        throw std::runtime_error("Embree differs on " + std::to_string(checked.embree_errors) +
                                 " of " + std::to_string(checked.rays) + " rays");
    }

    Result result = against_embree(timing);
    if (checked.rays > 0) {
        result.figures["hits"] =
            static_cast<double>(checked.hits) / static_cast<double>(checked.rays);
    }
    return result;
}

}  // namespace

std::vector<Row> table_rows() {
    std::vector<Row> rows;
    for (const std::string& name : oracle::benchmark_rows()) {
        rows.push_back({name, table_scenes(),
                        [name](const Context& context) { return time_table_row(context, name); }});
    }
    // A batch may improve a scene's trees, and a program that casts single rays would not have
    // those.
    std::stable_partition(rows.begin(), rows.end(),
                          [](const Row& row) { return row.name == "one_ray"; });
    return rows;
}

}  // namespace raypick::bench
