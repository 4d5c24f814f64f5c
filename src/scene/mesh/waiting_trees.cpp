#include "scene/mesh/waiting_trees.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>
#include <vector>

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
    // The largest go first, so that the threads finish together.
    std::vector<std::pair<std::size_t, const MeshState*>> by_size;
    by_size.reserve(meshes.size());
    for (const MeshState* mesh : meshes) by_size.emplace_back(mesh->triangles->size(), mesh);
    std::sort(by_size.rbegin(), by_size.rend());
    by_size.erase(std::unique(by_size.begin(), by_size.end()), by_size.end());
    const unsigned threads_each = by_size.size() == 1 ? threads : 1;
    base::parallel_for(by_size.size(), 1, threads, [&](std::size_t i, std::size_t /*end*/) {
        built_tree(*by_size[i].second, threads_each);
    });
}

}  // namespace raypick::detail
