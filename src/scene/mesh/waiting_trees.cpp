#include "scene/mesh/waiting_trees.hpp"

#include <atomic>
#include <thread>

#include "base/parallel.hpp"

namespace raypick::detail {
namespace {

// A mesh of this many triangles can keep the threads busy by itself.
constexpr std::size_t least_shared = 1 << 15;

// Another thread that makes meshes is likely a loader, whose purpose is to spare this one the work.
// Only speed depends on it, so each library of a shared build may have its own.
std::atomic<std::thread::id> last_to_commit;

}  // namespace

bool tree_may_wait(std::size_t triangle_count, unsigned threads) {
    const std::thread::id committer = last_to_commit.load(std::memory_order_relaxed);
    return triangle_count < least_shared && base::thread_count(threads) > 1 &&
           (committer == std::thread::id() || committer == std::this_thread::get_id());
}

void build_waiting_trees(std::span<const MeshState* const> meshes, unsigned threads) {
    last_to_commit.store(std::this_thread::get_id(), std::memory_order_relaxed);
    const auto size_of = [&](std::size_t i) {
        return static_cast<std::uint32_t>(meshes[i]->triangles->size());
    };
    const unsigned threads_each = meshes.size() == 1 ? threads : 1;
    base::parallel_by_size(meshes.size(), size_of, threads,
                           [&](std::size_t i) { built_tree(*meshes[i], threads_each); });
}

}  // namespace raypick::detail
