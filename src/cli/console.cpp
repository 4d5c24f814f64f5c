#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <utility>

#include "base/system/files.hpp"
#include "base/system/program.hpp"
#include "io/printable.hpp"

namespace raypick::cli {
namespace {

struct Console {
    std::mutex mutex;
    bool quiet = false;
    bool shows_bar = false;

    // The text replaces the bar, if there is one. The caller holds the mutex.
    void put(const std::string& text) {
        const std::string line = (std::exchange(shows_bar, false) ? "\r\x1b[K" : "") + text;
        base::write_all(base::descriptor_of(stderr), line);
    }
};

Console& console() {
    static Console instance;
    return instance;
}

void print_line(std::string_view kind, std::string_view message) {
    const std::lock_guard lock(console().mutex);
    console().put(fmt::format("raypick: {}{}\n", kind, io::printable(message)));
}

}  // namespace

void set_quiet(bool quiet) { console().quiet = quiet; }

void print_error(std::string_view message) { print_line("error: ", message); }

void print_warning(std::string_view message) {
    if (!console().quiet) print_line("warning: ", message);
}

void print_note(std::string_view message) {
    if (!console().quiet) print_line("", message);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string rounded(const glm::dvec3& point) {
    // Six digits would lose the metres of survey coordinates, so those get two decimals.
    const auto digits = [](double value) {
        return std::abs(value) >= 1e4 && std::abs(value) < 1e12
                   ? fmt::format("{:.2f}", value)
                   : fmt::format("{:.6g}", value + 0.0);
    };
    return fmt::format("{},{},{}", digits(point.x), digits(point.y), digits(point.z));
}

std::string rounded(const Aabb& box) {
    return box.empty() ? "nothing" : rounded(box.min) + " to " + rounded(box.max);
}

Progress::Progress(std::string label, bool wanted) : label_(std::move(label)) {
    if (wanted && !console().quiet && base::enable_escape_codes(stderr)) {
        painter_ = std::thread([this] { keep_drawing(); });
    }
}

Progress::~Progress() {
    if (!painter_.joinable()) return;
    {
        const std::lock_guard lock(console().mutex);
        finished_ = true;
        console().put("");
    }
    wake_.notify_one();
    painter_.join();
}

void Progress::keep_drawing() {
    using namespace std::chrono_literals;
    const Stopwatch stopwatch;
    std::unique_lock lock(console().mutex);
    for (auto pause = 400ms; !wake_.wait_for(lock, pause, [&] { return finished_; });
         pause = 100ms) {
        std::string bar;
        if (const double fraction = std::min(fraction_.load(), 1.0); fraction >= 0) {
            constexpr std::size_t cells = 30;
            const std::string done(static_cast<std::size_t>(fraction * cells), '#');
            bar = fmt::format("[{:.<{}}] {:3.0f}% ", done, cells, 100 * fraction);
        }
        console().put(fmt::format("{} {}{:.1f} s", label_, bar, stopwatch.seconds()));
        console().shows_bar = true;
    }
}

}  // namespace raypick::cli
