#include "base/system/workers.hpp"

#if defined(RAYPICK_WITH_TBB)
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <new>
#if !defined(_WIN32)
#include <pthread.h>
#endif
#endif

namespace raypick::base {

#if defined(RAYPICK_WITH_TBB)
namespace {

std::atomic<bool> in_forked_child{false};

#if !defined(_WIN32)
// The handler is registered at load, as the program may have started TBB's workers before it first
// calls us.
[[maybe_unused]] const int fork_handler =
    pthread_atfork(nullptr, nullptr, [] { in_forked_child = true; });
#endif

}  // namespace

unsigned available_workers() {
    return in_forked_child ? 1 : static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
}

// The loop is isolated, so that a waiting caller never takes up the program's other tasks with our
// rounding mode set. It has a context of its own, so that cancelling those tasks cannot leave rows
// unwritten.
void run_workers(std::size_t count, FunctionRef<void(std::size_t)> work) {
    tbb::this_task_arena::isolate([&] {
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner(), context);
    });
}
#else
unsigned available_workers() { return 1; }

void run_workers(std::size_t count, FunctionRef<void(std::size_t)> work) {
    for (std::size_t worker = 0; worker < count; ++worker) work(worker);
}
#endif

// Windows kills a process's other threads as it exits. Under Wine, one that is still starting then
// prints an error, and may change the exit status.
void end_workers() {
#if defined(RAYPICK_WITH_TBB) && defined(_WIN32)
    tbb::task_scheduler_handle scheduler(tbb::attach{});
    tbb::finalize(scheduler, std::nothrow);
#endif
}

}  // namespace raypick::base
