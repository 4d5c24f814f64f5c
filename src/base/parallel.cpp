#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "base/cancel.hpp"
#include "base/rounding.hpp"
#include "base/system/workers.hpp"

namespace raypick::base {
namespace {

// Only the thread that made a `CancelScope` can ask it, so that thread keeps asking until the
// others are done. Nearly every wait is short, and a sleep would lengthen those.
void check_cancelled_while(const std::atomic<unsigned>& busy) {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    while (busy != 0) {
        check_cancelled();
        if (std::chrono::steady_clock::now() - start < 20ms) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(1ms);
        }
    }
}

}  // namespace

unsigned thread_count(unsigned threads) {
    if (threads == 1) return 1;
    const unsigned available = available_workers();
    return threads == 0 ? available : std::min(threads, available);
}

void parallel_for(std::size_t count, std::size_t grain, unsigned threads,
                  FunctionRef<void(std::size_t, std::size_t)> body) {
    const std::size_t runs = (count + grain - 1) / grain;
    const std::size_t workers = runs <= 1 ? 1 : std::min<std::size_t>(runs, thread_count(threads));

    // Each thread has one task, and all draw runs from a counter. That caps the threads without an
    // arena of our own, and balances uneven runs.
    std::atomic<std::size_t> next_run{0};
    std::atomic<unsigned> busy{0};
    detail::CancelState* const scope = current_cancel_state();
    const auto work = [&](std::size_t /*worker*/) {
        const StandardRounding rounding;
        const AdoptedCancelState adopted(scope);
        ++busy;
        try {
            for (std::size_t run = next_run++; run < runs; run = next_run++) {
                if (scope != nullptr) check_cancelled();
                body(run * grain, std::min(count, (run + 1) * grain));
            }
        } catch (...) {
            next_run = runs;
            --busy;
            throw;
        }
        if (--busy != 0 && scope != nullptr && scope->owner == std::this_thread::get_id())
            check_cancelled_while(busy);
    };
    if (workers == 1) return work(0);
    run_workers(workers, work);
}

void parallel_by_size(std::size_t count, FunctionRef<std::uint32_t(std::size_t)> size_of,
                      unsigned threads, FunctionRef<void(std::size_t)> body) {
    std::vector<std::uint64_t> keys(count);
    for (std::size_t i = 0; i < count; ++i) keys[i] = std::uint64_t{~size_of(i)} << 32 | i;
    std::sort(keys.begin(), keys.end());
    parallel_for(count, 1, threads, [&](std::size_t i, std::size_t /*end*/) {
        body(static_cast<std::uint32_t>(keys[i]));
    });
}

}  // namespace raypick::base
