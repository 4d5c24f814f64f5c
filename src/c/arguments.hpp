// Checking what C passes, and viewing it as C++'s types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>

#include "c/status.hpp"

namespace raypick::c {

// Throws with `ErrorCode::invalid_argument`, saying "NAME PROBLEM".
[[noreturn]] void reject(const char* name, const std::string& problem);

// Throws unless `count` elements can lie at `data`.
void check_array(const void* data, std::size_t count, std::size_t size, std::size_t alignment,
                 const char* name);

// Views `count` elements in place. mirrors.cpp checks that C's structs are laid out as C++'s.
template <class T, class C>
auto span_of(C* data, std::size_t count, const char* name) {
    using Element = std::conditional_t<std::is_const_v<C>, const T, T>;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array may hold handles
    check_array(data, count, sizeof(T), alignof(T), name);
    return std::span<Element>(reinterpret_cast<Element*>(data), count);
}

template <class T>
T& required(T* pointer, const char* name) {
    check_array(pointer, 1, sizeof(T), alignof(T), name);  // NOLINT(bugprone-sizeof-expression)
    return *pointer;
}

void check_apart(std::span<const std::byte> output, std::span<const std::byte> input,
                 const char* name);

// Views an output. Kernels write answers in any order, so one over an input would spoil later rows.
template <class T, class C, class... Inputs>
std::span<T> output_of(C* data, std::size_t count, const char* name, Inputs... inputs) {
    const std::span<T> output = span_of<T>(data, count, name);
    (check_apart(std::as_bytes(output), std::as_bytes(inputs), name), ...);
    return output;
}

// C's constants have the values of C++'s enumerators, which run from 0 to `last`.
template <class Enum>
Enum enum_of(std::int32_t value, Enum last, const char* name) {
    const auto most = static_cast<std::int32_t>(last);
    if (value < 0 || value > most)
        reject(name,
               "is " + std::to_string(value) + ": it must be from 0 to " + std::to_string(most));
    return static_cast<Enum>(value);
}

// Reads a vector or a matrix from an array of its numbers.
template <class T, class Number, std::size_t count>
T from_array(const Number (&numbers)[count]) {
    static_assert(sizeof(T) == sizeof numbers);
    T value;
    std::memcpy(static_cast<void*>(&value), numbers, sizeof value);
    return value;
}

template <class T, class Number, std::size_t count>
void to_array(const T& value, Number (&numbers)[count]) {
    static_assert(sizeof(T) == sizeof numbers);
    std::memcpy(numbers, &value, sizeof value);
}

// No options struct has grown yet. When one does, the least size here must stay its first one, and
// `options_of` must give zeros for the fields that a caller lacks.
void check_struct_size(std::size_t struct_size, std::size_t least, const char* name);

// Throws if a caller that was built for a later release has set a field beyond the `known` bytes.
void check_later_fields(const void* options, std::size_t struct_size, std::size_t known,
                        const char* name);

template <class Options>
const Options& options_of(const Options* options, const char* name) {
    check_struct_size(required(options, name).struct_size, sizeof(Options), name);
    check_later_fields(options, options->struct_size, sizeof(Options), name);
    return *options;
}

// Clears the caller's struct, whatever its size, and has `fill` set the defaults that are not zero.
template <class Options, class Fill>
raypick_status init_options(Options* options, std::size_t struct_size, const Fill& fill) {
    return guarded([&] {
        Options& fields = required(options, "the struct");
        check_struct_size(struct_size, sizeof fields, "the struct");
        std::memset(options, 0, struct_size);
        fields.struct_size = static_cast<std::uint32_t>(struct_size);
        fill(fields);
    });
}

}  // namespace raypick::c
