#include <fmt/format.h>

#include <optional>
#include <utility>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/load_models.hpp"
#include "cli/console.hpp"
#include "cli/models.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/report.hpp"
#include "cli/query_stream.hpp"
#include "cli/tracer.hpp"
#include "cli/view.hpp"
#include "oracle/rays.hpp"
#include "raypick/oracle/compare.hpp"

namespace raypick::cli {
namespace {

struct VerifyArguments : CommonArguments {
    std::size_t count = default_ray_count;
    std::uint64_t seed = 1;
    QueryFileArguments queries;
    CameraArguments camera;
    FilterArguments filters;
};

void add_verify_options(Options& options, VerifyArguments& arguments) {
    const Option count = add_ray_count_option(options, arguments.count);
    const Option seed =
        options.value("--seed", "N", "For the random rays (default: 1)",
                      [&](auto text) { arguments.seed = parse_whole(text, 0, UINT64_MAX); });
    Option rays =
        add_query_file_options(options, arguments.queries, "--rays", "rays to check instead");
    rays.excludes(count).excludes(seed);
    for (const Option option : add_camera_options(options, arguments.camera)) rays.excludes(option);
    add_oracle_filter_options(options, arguments.filters);
    add_common_options(options, arguments, "Write the table to this file");
}

// Puts sets of rays to both sides, and keeps the reference's judgements.
class Verifier {
public:
    Verifier(const VerifyArguments& arguments, const Scene& scene)
        : query_(make_query(arguments.filters, arguments.threads)),
          reference_(scene),
          ours_(scene, Backend::raypick, arguments.threads),
          theirs_(scene, oracle::has_embree() ? Backend::embree : Backend::raypick,
                  arguments.threads) {}

    void check_image(const Camera& camera) {
        check<Hit>("image", oracle::image_rays(camera), [&](const Tracer& tracer, auto& hits) {
            tracer.pick_image(camera, hits, query_);
        });
    }

    void check_nearest(const char* name, const std::vector<Ray>& rays) {
        check<Hit>(name, rays,
                   [&](const Tracer& tracer, auto& hits) { tracer.raycast(rays, hits, query_); });
    }

    void check_occluded(const std::vector<Ray>& rays) {
        check<std::uint8_t>("occluded", rays, [&](const Tracer& tracer, auto& blocked) {
            tracer.occluded(rays, blocked, query_);
        });
    }

    [[nodiscard]] const std::vector<ReportRow>& rows() const { return rows_; }
    [[nodiscard]] bool passed() const { return total_.passed(); }

    [[nodiscard]] std::string verdict() const {
        const std::string rays = counted(total_.rays, "ray");
        if (!passed()) {
            return fmt::format("FAILED: raypick ({}) is wrong on {} of {}", ours_.kernels(),
                               total_.raypick_errors, rays);
        }
        if (!oracle::has_embree()) {
            return fmt::format(
                "passed: raypick ({}) is right on a sample of {} of {}, by exact "
                "arithmetic; this build has no Embree to check the rest",
                ours_.kernels(), total_.checked_agreements, rays);
        }
        return fmt::format(
            "passed: raypick ({}) is wrong on none of {}; {} agrees on {}, and "
            "exact arithmetic finds {} and {}",
            ours_.kernels(), rays, theirs_.kernels(), total_.agreements,
            counted(total_.ties, "tie"), counted(total_.embree_errors, "Embree error"));
    }

private:
    template <class Answer, class Trace>
    void check(const std::string& name, const std::vector<Ray>& rays, const Trace& trace) {
        const Progress progress("checking " + name);
        std::vector<Answer> ours(rays.size());
        std::vector<Answer> theirs(rays.size());
        trace(ours_, ours);
        trace(theirs_, theirs);
        add(name, oracle::compare(reference_, rays, ours, theirs, query_));
    }

    void add(const std::string& name, const oracle::Comparison& result) {
        ReportRow row = {{"work", name}, {"rays", result.rays}, {"hits", result.hits}};
        if (oracle::has_embree()) {
            row.insert(row.end(), {{"agreements", result.agreements},
                                   {"ties", result.ties},
                                   {"embree_errors", result.embree_errors}});
        }
        row.insert(row.end(), {{"raypick_errors", result.raypick_errors},
                               {"sampled", result.checked_agreements}});
        rows_.push_back(std::move(row));

        total_.rays += result.rays;
        total_.agreements += result.agreements;
        total_.ties += result.ties;
        total_.embree_errors += result.embree_errors;
        total_.raypick_errors += result.raypick_errors;
        total_.checked_agreements += result.checked_agreements;
        for (const auto& [index, ray, description] : result.faults) {
            print_error(fmt::format("{} ray {} ({},{},{},{},{},{},{},{}): {}", name, index,
                                    ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x,
                                    ray.direction.y, ray.direction.z, ray.t_min, ray.t_max,
                                    description));
        }
    }

    Query query_;
    oracle::Reference reference_;
    Tracer ours_;
    Tracer theirs_;  // This is raypick too if the build has no Embree.
    std::vector<ReportRow> rows_;
    oracle::Comparison total_;
};

int run_verify(const VerifyArguments& arguments) {
    check_table_output(arguments);
    std::optional<std::vector<Ray>> given;
    if (!arguments.queries.path.empty()) {
        QueryStream<Ray> stream(arguments.queries, io::ray_columns, arguments.threads);
        given = stream.read_all();
        if (given->empty()) stream.fail("there are no rays to check");
    }
    Output output(arguments.output);
    const io::Model model = load_models(arguments, arguments.filters);
    const Scene triangles = without_points_and_lines(model.scene, arguments.threads);
    Verifier verifier(arguments, triangles);
    if (given) {
        verifier.check_nearest("rays", *given);
        verifier.check_occluded(*given);
    } else {
        const Aabb bounds = triangles.bounds();
        verifier.check_image(make_camera(arguments.camera, model.scene));
        verifier.check_nearest("random",
                               oracle::random_rays(bounds, arguments.count, arguments.seed));
        verifier.check_occluded(oracle::random_segments(bounds, arguments.count, arguments.seed));
    }

    write_report(output, choose_format(arguments, output), verifier.rows());
    verifier.passed() ? print_note(verifier.verdict()) : print_error(verifier.verdict());
    return verifier.passed() ? 0 : 1;
}

}  // namespace

Command verify_command() {
    return make_command(
        {.name = "verify",
         .summary = "Cross-check against Embree; exit 1 if raypick is wrong on any ray",
         .examples = "  raypick verify model.glb\n"
                     "  raypick verify model.glb --rays rays.csv"},
        add_verify_options, run_verify);
}

}  // namespace raypick::cli
