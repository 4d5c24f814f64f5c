// Running a test on a given number of threads.
#pragma once

#if defined(RAYPICK_WITH_TBB)
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#endif

namespace raypick::test {

// The action gets so many threads however few cores there are, or one in a build without TBB.
template <class Action>
void with_threads([[maybe_unused]] int count, const Action& action) {
#if defined(RAYPICK_WITH_TBB)
    const tbb::global_control control(tbb::global_control::max_allowed_parallelism, count);
    tbb::task_arena(count).execute(action);
#else
    action();
#endif
}

}  // namespace raypick::test
