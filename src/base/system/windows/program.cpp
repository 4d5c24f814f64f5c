#include "base/system/program.hpp"

#include <atomic>
#include <memory>
#include <new>

#include "base/system/windows/api.hpp"

// This needs windows.h first.
#include <shellapi.h>

namespace raypick::base {
namespace {

std::atomic<void (*)()> before_stopping = nullptr;

BOOL WINAPI clean_up_and_stop(DWORD /*event*/) {
    before_stopping.load()();
    return FALSE;  // Windows' own handler then ends the process.
}

}  // namespace

std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
    int count = 0;
    const std::unique_ptr<wchar_t*, decltype(&LocalFree)> wide(
        CommandLineToArgvW(GetCommandLineW(), &count), &LocalFree);
    if (!wide) throw std::bad_alloc();
    std::vector<std::string> words;
    for (int i = 1; i < count; ++i) words.push_back(text_of(wide.get()[i]));
    return words;
}

// Windows sends no signal for either.
void survive_failed_writes() {}

void call_if_interrupted(void (*clean_up)()) {
    if (before_stopping.exchange(clean_up) == nullptr)
        SetConsoleCtrlHandler(clean_up_and_stop, TRUE);
}

// The C library's isatty is also true of NUL.
bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor_of(stream)), &mode) != 0;
}

std::size_t terminal_width(std::FILE* stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (GetConsoleScreenBufferInfo(handle_of(descriptor_of(stream)), &screen) == 0) return 0;
    return static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left + 1);
}

bool enable_escape_codes(std::FILE* stream) {
    HANDLE console = handle_of(descriptor_of(stream));
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != 0 &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace raypick::base
