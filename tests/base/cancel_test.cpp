#include <doctest/doctest.h>

#include <atomic>
#include <thread>

#include "base/cancel.hpp"
#include "base/parallel.hpp"
#include "raypick/cancel.hpp"
#include "support/errors.hpp"
#include "support/threads.hpp"

namespace raypick::test {
namespace {

// Returns how many of the runs were started.
int run_ten_times() {
    int runs = 0;
    try {
        base::parallel_for(10, 1, 1, [&](std::size_t, std::size_t) { ++runs; });
    } catch (const Error& error) {
        CHECK(error.code() == ErrorCode::cancelled);
    }
    return runs;
}

}  // namespace

TEST_CASE("a scope cancels from the first time that it says so, and only while it lives") {
    {
        int asked = 0;
        const CancelScope scope([&] { return ++asked == 4; });
        CHECK(run_ten_times() == 3);
        CHECK(run_ten_times() == 0);
        CHECK(asked == 4);
    }
    CHECK(run_ten_times() == 10);
}

TEST_CASE("an outer scope cancels through an inner one, and an inner one ends with its life") {
    bool stop = false;
    const CancelScope outer([&] { return stop; });
    {
        const CancelScope inner([] { return true; });
        CHECK(run_ten_times() == 0);
    }
    const CancelScope empty({});
    CHECK(run_ten_times() == 10);
    stop = true;
    CHECK(run_ten_times() == 0);
}

TEST_CASE("a scope's function may throw, and may use the library itself") {
    const CancelScope scope([]() -> bool { throw run_ten_times(); });
    CHECK_THROWS_AS(base::check_cancelled(), int);
}

TEST_CASE("a scope leaves the calls of other threads alone") {
    const CancelScope scope([] { return true; });
    int runs = 0;
    std::thread([&] { runs = run_ten_times(); }).join();
    CHECK(runs == 10);
}

#if defined(RAYPICK_WITH_TBB)
TEST_CASE("a scope's thread stops a worker, even when it has no work left of its own") {
    with_threads(2, [] {
        const std::thread::id owner = std::this_thread::get_id();
        std::atomic<bool> worker_began = false;
        std::atomic<int> asked_elsewhere = 0;
        int asked_since = 0;
        const CancelScope scope([&] {
            if (std::this_thread::get_id() != owner) ++asked_elsewhere;
            return worker_began && ++asked_since > 5;
        });
        const auto work = [&](std::size_t, std::size_t) {
            if (std::this_thread::get_id() == owner) return worker_began.wait(false);
            worker_began = true;
            worker_began.notify_all();
            for (;;) base::check_cancelled();
        };
        check_error([&] { base::parallel_for(2, 1, 2, work); }, ErrorCode::cancelled, "cancelled");
        CHECK(asked_elsewhere == 0);
    });
}
#endif

}  // namespace raypick::test
