// The threads that `parallel_for` runs on: TBB's, or in a build without it, only the caller's.
#pragma once

#include <cstddef>

#include "base/function_ref.hpp"

namespace raypick::base {

// How many threads the caller's task arena has. A forked child has one.
unsigned available_workers();

// Calls `work` once for each number below `count`, perhaps on other threads, and waits for them.
void run_workers(std::size_t count, FunctionRef<void(std::size_t worker)> work);

// A program calls this last, so that no worker is cut off by its exit.
void end_workers();

}  // namespace raypick::base
