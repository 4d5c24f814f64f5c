// The one place where work goes to other threads.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/function_ref.hpp"

namespace raypick::base {

// Calls `body(begin, end)` for each run of `grain` indices in [0, count), in any order, on at most
// `threads` threads of the caller's task arena (0: all). The runs do not depend on the thread
// count. Each call has the standard rounding mode, and the first exception is rethrown. A
// `CancelScope` is asked before each run.
//
// One run, one thread, a build without TBB, or a forked child (where TBB's workers no longer exist)
// makes it a plain loop.
void parallel_for(std::size_t count, std::size_t grain, unsigned threads,
                  FunctionRef<void(std::size_t begin, std::size_t end)> body);

// How many threads `parallel_for` may use.
unsigned thread_count(unsigned threads);

// Calls `body(i)` for each of some tasks. The largest go first, so that the threads finish
// together.
void parallel_by_size(std::size_t count, FunctionRef<std::uint32_t(std::size_t i)> size_of,
                      unsigned threads, FunctionRef<void(std::size_t i)> body);

}  // namespace raypick::base
