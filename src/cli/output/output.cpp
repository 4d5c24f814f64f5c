#include "cli/output/output.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>

#include "base/system/files.hpp"
#include "base/system/program.hpp"
#include "raypick/error.hpp"

namespace raypick::cli {
namespace {

// The list is never freed, since a signal may walk it at any time.
struct TemporaryFile {
    std::filesystem::path path;
    const TemporaryFile* next;
};
std::atomic<const TemporaryFile*> temporary_files = nullptr;

void remove_temporary_files() {
    for (const TemporaryFile* file = temporary_files; file != nullptr; file = file->next) {
        base::remove_file(file->path);
    }
}

// Ctrl-C runs no destructor, and would leave the file behind.
void remove_if_interrupted(const std::filesystem::path& path) {
    temporary_files = new TemporaryFile{path, temporary_files};
    base::call_if_interrupted(remove_temporary_files);
}

}  // namespace

bool Output::is_standard(const std::filesystem::path& path) {
    return path.empty() || path == "-" || path == "/dev/stdout";
}

Output::Output(const std::filesystem::path& path) {
    if (!is_standard(path)) remove_if_interrupted(file_.emplace(path).temporary());
}

void Output::write(std::string_view bytes) {
    if (file_) return file_->write(bytes);
    if (closed_ || base::write_all(base::descriptor_of(stdout), bytes)) return;
    if (errno != EPIPE) io::fail_with_errno("standard output", "write");
    closed_ = true;
}

void Output::rewrite_start(std::string_view bytes) {
    if (!file_) throw Error(ErrorCode::io_failure, "standard output cannot be rewritten");
    file_->write_at(0, bytes);
}

void Output::commit() {
    if (file_) file_->commit();
}

bool Output::is_terminal() const { return !file_ && base::is_terminal(stdout); }

std::size_t Output::terminal_width() const { return file_ ? 0 : base::terminal_width(stdout); }

}  // namespace raypick::cli
