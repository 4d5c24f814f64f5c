#include "base/system/program.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace raypick::base {
namespace {

std::atomic<void (*)()> before_stopping = nullptr;

void clean_up_and_stop(int signal) {
    before_stopping.load()();
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

}  // namespace

std::vector<std::string> program_arguments(int argc, char** argv) {
    return {argv + std::min(argc, 1), argv + argc};
}

void survive_failed_writes() {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

void call_if_interrupted(void (*clean_up)()) {
    before_stopping = clean_up;
    for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
        // A signal that the parent had us ignore, as nohup does, stays ignored.
        if (std::signal(signal, clean_up_and_stop) == SIG_IGN) {
            static_cast<void>(std::signal(signal, SIG_IGN));
        }
    }
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t terminal_width(std::FILE* stream) {
    winsize size{};
    return is_terminal(stream) && ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool enable_escape_codes(std::FILE* stream) {
    const char* const terminal = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): never set
    return is_terminal(stream) && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace raypick::base
