#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/parallel.hpp"
#include "oracle/embree/blocks.hpp"
#include "oracle/embree/forms.hpp"
#include "oracle/embree/tree.hpp"
#include "pick/camera/camera_state.hpp"

namespace raypick::oracle::embree {
namespace {

using Form = Mode::Form;

// A run of blocks, for one thread.
struct Task {
    RTCScene scene;
    const Mode& mode;
    const Blocks& blocks;
    std::size_t begin;
    std::size_t end;
    Answers& answers;
};

template <bool any_hit, class Rays>
void trace_blocks(const Task& task, const Rays& rays) {
    in_mode<any_hit>(task.scene, task.mode, [&task, rays](auto& tracer) {
        Block block;
        for (std::size_t index = task.begin; index < task.end; ++index) {
            task.blocks.get(index, block);
            tracer.trace(
                block.count, [&](std::size_t i) { return rays(block, i); },
                [&](std::size_t i, const auto& slot, std::size_t lane) {
                    if constexpr (any_hit) {
                        task.answers.blocked[block.rows[i]] = is_blocked(slot, lane) ? 1 : 0;
                    } else {
                        task.answers.hits[block.rows[i]] = hit_in(slot, lane);
                    }
                });
        }
    });
}

void trace_task(const Task& task, const Workload& work, const glm::dvec3& centre) {
    const bvh::RayGrid& grid = detail::grid_of(work.camera);
    if (work.call == Workload::Call::occluded) {
        trace_blocks<true>(task, ArrayRays{work.rays.data(), centre});
    } else if (!work.rays.empty()) {
        trace_blocks<false>(task, ArrayRays{work.rays.data(), centre});
    } else if (grid.parallel) {
        trace_blocks<false>(task, CameraRays<true>(grid, centre));
    } else {
        trace_blocks<false>(task, CameraRays<false>(grid, centre));
    }
}

// Blocks would only be overhead here.
void trace_one_by_one(const Task& task, const Workload& work, const glm::dvec3& centre) {
    Caller caller(false);
    RTCRayHit slot{};
    for (std::size_t row = task.begin; row < task.end; ++row) {
        put(slot, 0, to_embree(work.rays[row], centre));
        caller.trace(task.scene, slot);
        task.answers.hits[row] = hit_in(slot, 0);
    }
}

}  // namespace

std::vector<Mode> modes_for(const Workload& work) {
    if (!simd::cpu_has_wide_target()) return {};
    std::vector<Mode> modes{{Form::single, false, "single rays"}};
    if (work.call_size == 1) return modes;
    const auto add = [&](Form form, const std::string& name) {
        modes.push_back({form, false, name});
        modes.push_back({form, true, name + ", coherent"});
    };
    add(Form::packet8, "packets of 8");
    add(Form::packet16, "packets of 16");
    if (Caller::has_streams) {
        add(Form::stream, "stream of rays");
        add(Form::packet_stream, "stream of packets");
    }
    return modes;
}

void trace(const Tree& tree, const Mode& mode, const Workload& work, Answers& answers,
           unsigned threads, std::size_t stride, std::size_t first) {
    const Blocks blocks(work);
    const std::size_t run = work.call_size == 1 ? 1024 : 16;
    const std::size_t runs = (blocks.count() + run - 1) / run;
    const std::size_t chosen = runs > first ? (runs - first + stride - 1) / stride : 0;
    base::parallel_for(chosen, 4, threads, [&](std::size_t begin, std::size_t end) {
        const base::ScopedRounding flush(base::flushing_mode);
        for (std::size_t i = begin; i < end; ++i) {
            const std::size_t start = (first + i * stride) * run;
            const Task task{
                tree.scene.get(), mode, blocks, start, std::min(start + run, blocks.count()),
                answers};
            (work.call_size == 1 ? trace_one_by_one : trace_task)(task, work, tree.input->centre);
        }
    });
}

}  // namespace raypick::oracle::embree
