#include "io/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "io/cancellable.hpp"
#include "io/encoding.hpp"
#include "io/printable.hpp"
#include "raypick/error.hpp"

namespace raypick::io {
namespace {

// The name is short, since the target's own may be as long as a name can be.
std::filesystem::path random_name_beside(const std::filesystem::path& target) {
    std::random_device random;
    return target.parent_path() / fmt::format(".raypick-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
    return lower_case(base::text_of(path.extension()));
}

void fail_with_errno(std::string_view name, std::string_view verb) {
    const std::string reason = std::generic_category().message(errno);
    throw Error(ErrorCode::io_failure,
                fmt::format("{}: cannot {}: {}", printable(name), verb, reason));
}

OutputFile::OutputFile(const std::filesystem::path& path) : name_(base::text_of(path)) {
    const std::optional<base::FileInfo> old = base::info_of(path);
    if (!old && (errno != ENOENT || path.empty())) fail();
    const std::filesystem::path target = base::follow_links(path);
    if (old && (old->kind != base::FileInfo::Kind::regular || base::names_descriptor(target))) {
        descriptor_ = base::open_in_place(path);
    } else {
        // A rename would get round a file's write protection.
        if (old && !base::may_write(path)) fail();
        replaces_ = old.has_value();
        target_ = target;
        temporary_ = random_name_beside(target);
        descriptor_ = base::create_file(temporary_);
    }
    if (descriptor_ == base::no_descriptor) fail();
    if (replaces_) base::copy_permissions(target_, temporary_);
}

OutputFile::~OutputFile() {
    if (descriptor_ != base::no_descriptor) base::close_file(descriptor_);
    if (!temporary_.empty()) base::remove_file(temporary_);
}

void OutputFile::write(std::string_view bytes) {
    if (!base::write_all(descriptor_, bytes)) fail();
}

void OutputFile::write_at(std::size_t offset, std::string_view bytes) {
    if (!base::seek(descriptor_, offset)) fail();
    write(bytes);
    if (!base::seek_to_end(descriptor_)) fail();
}

void OutputFile::commit() {
    // Without the flush, a power cut could leave neither the old contents nor the new.
    if (replaces_ && !base::flush_to_disk(descriptor_)) fail();
    if (!base::close_file(std::exchange(descriptor_, base::no_descriptor))) fail();
    if (!temporary_.empty() && !base::rename_over(temporary_, target_)) fail();
    temporary_.clear();
}

void OutputFile::fail() const { fail_with_errno(name_, "write"); }

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    for_each_piece(bytes, [&](std::string_view piece) { file.write(piece); });
    file.commit();
}

}  // namespace raypick::io
