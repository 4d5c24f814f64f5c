#include "c/arguments.hpp"

#include <algorithm>
#include <limits>

#include "raypick/error.hpp"

namespace raypick::c {
namespace {

// No struct will grow this far, so a larger size was never set.
constexpr std::size_t max_struct_size = 1024;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

void reject(const char* name, const std::string& problem) {
    throw Error(ErrorCode::invalid_argument, name + (" " + problem));
}

void check_array(const void* data, std::size_t count, std::size_t size, std::size_t alignment,
                 const char* name) {
    if (count == 0) return;
    if (data == nullptr) reject(name, "is null");
    if ((address_of(data) & (alignment - 1)) != 0)
        reject(name, "is not aligned to " + std::to_string(alignment) + " bytes");
    // A negative count arrives as a huge one.
    if (count > 1 && count > std::numeric_limits<std::ptrdiff_t>::max() / size)
        reject(name, "cannot have " + std::to_string(count) + " elements");
}

void check_apart(std::span<const std::byte> output, std::span<const std::byte> input,
                 const char* name) {
    const std::uintptr_t a = address_of(output.data());
    const std::uintptr_t b = address_of(input.data());
    if (a < b ? b - a < output.size() : a - b < input.size()) reject(name, "overlaps an input");
}

void check_struct_size(std::size_t struct_size, std::size_t least, const char* name) {
    if (struct_size >= least && struct_size <= max_struct_size) return;
    reject(name, "has a struct_size of " + std::to_string(struct_size) + ", not " +
                     std::to_string(least) + ": give its sizeof to its init function");
}

void check_later_fields(const void* options, std::size_t struct_size, std::size_t known,
                        const char* name) {
    const auto* bytes = static_cast<const unsigned char*>(options);
    if (std::all_of(bytes + known, bytes + struct_size, [](int byte) { return byte == 0; })) return;
    throw Error(
        ErrorCode::unsupported,
        std::string(name) + " sets a field that is newer than raypick " + raypick_version());
}

}  // namespace raypick::c
