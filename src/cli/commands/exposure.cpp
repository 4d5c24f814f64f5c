#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/linear.hpp"
#include "cli/arguments.hpp"
#include "cli/bad_queries.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/models.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/writer.hpp"
#include "cli/query_stream.hpp"
#include "raypick/visibility.hpp"

namespace raypick::cli {
namespace {

using Sensors = QueryStream<io::SensorRow>;

// A batch takes about a second, so that the progress bar moves.
constexpr std::size_t rays_per_batch = std::size_t{1} << 25;

struct ExposureArguments : CommonArguments {
    QueryFileArguments points;
    std::filesystem::path directions;
    bool cosine = false;
    double max_distance = std::numeric_limits<double>::infinity();
    FilterArguments filters;
};

void add_exposure_options(Options& options, ExposureArguments& arguments) {
    add_query_file_options(options, arguments.points, "--points", io::sensor_columns.synopsis)
        .required();
    options
        .input_file("--directions", "FILE",
                    "CSV or .npy of dx,dy,dz[,weight], towards the sun or the sky",
                    arguments.directions)
        .required();
    options.flag("--cosine", "Multiply each weight by its cosine to the normal", arguments.cosine);
    options.value("--max-distance", "D", "Nothing farther than this casts a shadow",
                  [&](auto text) { arguments.max_distance = parse_non_negative(text); });
    add_ray_filter_options(options, arguments.filters);
    add_common_options(options, arguments);
}

bool is_direction(const glm::vec3& v) { return linear::is_finite(v) && v != glm::vec3(0); }

struct Sky {
    std::vector<glm::vec3> directions;
    std::vector<double> weights;
};

// One bad row would spoil every sum, so it is an error.
Sky read_sky(const ExposureArguments& arguments) {
    QueryStream<io::DirectionRow> stream({arguments.directions, arguments.points.decimal},
                                         io::direction_columns, arguments.threads);
    Sky sky;
    for (const auto& [direction, weight] : stream.read_all()) {
        if (!is_direction(direction))
            stream.fail(fmt::format("direction {} is zero or not finite", sky.weights.size()));
        if (!std::isfinite(weight))
            stream.fail(
                fmt::format("the weight of direction {} is {}", sky.weights.size(), weight));
        sky.directions.push_back(direction);
        sky.weights.push_back(weight);
    }
    if (sky.weights.empty()) stream.fail("there are no directions");
    return sky;
}

// Either every point has a normal, or none has.
class Normals {
public:
    std::span<const glm::vec3> of(std::span<const io::SensorRow> rows, std::size_t done,
                                  const Sensors& file) {
        normals_.clear();
        for (const io::SensorRow& row : rows) {
            const int absent = int{std::isinf(row.normal.x)} + int{std::isinf(row.normal.y)} +
                               int{std::isinf(row.normal.z)};
            if (!are_given_) are_given_ = absent != 3;
            if (absent != (*are_given_ ? 0 : 3)) {
                file.fail(fmt::format("point {} has {}: give every point nx, ny and nz, or none",
                                      done + (&row - rows.data()),
                                      *are_given_ ? "no whole normal" : "a normal"));
            }
            if (*are_given_) normals_.emplace_back(row.normal);
        }
        return normals_;
    }

    [[nodiscard]] bool are_absent() const { return !are_given_.value_or(true); }

private:
    std::optional<bool> are_given_;
    std::vector<glm::vec3> normals_;
};

int run_exposure(const ExposureArguments& arguments) {
    refuse_embree(arguments);
    check_table_output(arguments);
    const Sky sky = read_sky(arguments);
    Sensors stream(arguments.points, io::sensor_columns, arguments.threads);
    Output output(arguments.output);
    const io::Model model = load_models(arguments, arguments.filters);
    const Query query = make_query(arguments.filters, arguments.threads);

    TableWriter writer(output, choose_format(arguments, output),
                       {{"query", CellType::count}, {"exposure", CellType::f64}}, {},
                       arguments.threads);
    BadQueries bad;
    Normals normals;
    std::vector<glm::dvec3> points;
    std::vector<double> sums;
    std::size_t done = 0;
    bool saw_any = false;
    const auto answer = [&](std::span<const io::SensorRow> rows) {
        const ExposureOptions options{normals.of(rows, done, stream), sky.weights, arguments.cosine,
                                      arguments.max_distance};
        if (options.cosine && options.normals.empty())
            stream.fail("--cosine needs the columns nx, ny and nz");
        bad.check(rows, [&](const io::SensorRow& row) {
            return !linear::is_finite(row.point) ||
                   !(options.normals.empty() || is_direction(row.normal));
        });
        points.clear();
        for (const io::SensorRow& row : rows) points.push_back(row.point);
        sums.resize(rows.size());
        exposure(model.scene, points, sky.directions, sums, options, query);
        writer.write(rows.size(), [&](std::size_t row, RowPrinter& printer) {
            printer.count(done + row);
            printer.f64(sums[row]);
        });
        done += rows.size();
        for (const double sum : sums) saw_any = saw_any || sum != 0;
        return !output.is_closed();
    };
    stream.for_each_batch(
        !output.is_terminal(), answer,
        std::clamp<std::size_t>(rays_per_batch / sky.weights.size(), 256, Sensors::max_batch));
    writer.finish();
    if (output.is_closed()) return 0;

    // A column with an unknown name is passed over, so the sums say what they were made of.
    if (std::ranges::all_of(sky.weights, [](double weight) { return weight == 1; }))
        print_note("each direction counts 1; a column named weight would change that");
    note_points_and_lines(model.scene, "points and lines cast no shadows");
    if (normals.are_absent())
        print_note("each point sees all round; columns named nx, ny and nz would change that");
    bad.warn("point", "with a value that is not finite, or a normal of zero,", "can see nothing");
    if (done > 0 && !saw_any) {
        print_note(
            "hint: no point sees any direction; directions go from the points towards the "
            "sky, and glass casts a shadow unless --hide-material leaves it out");
    }
    return 0;
}

}  // namespace

Command exposure_command() {
    return make_command(
        {.name = "exposure",
         .summary = "Sum the sun or the sky that each point sees",
         .examples =
             "  raypick exposure house.glb --points sensors.csv --directions sun.csv -o hours.csv"},
        add_exposure_options, run_exposure);
}

}  // namespace raypick::cli
