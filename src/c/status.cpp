#include "c/status.hpp"

#include <new>
#include <stdexcept>
#include <string_view>

#include "c/arguments.hpp"
#include "raypick/error.hpp"
#include "raypick/system.hpp"

namespace raypick::c {
namespace {

// The buffer is fixed, so that running out of memory can be reported too.
thread_local char last_error[512] = "";

raypick_status record(raypick_status status, std::string_view message) {
    last_error[message.copy(last_error, sizeof last_error - 1)] = 0;
    return status;
}

constexpr raypick_status status_of(ErrorCode code) { return static_cast<raypick_status>(code) + 1; }

static_assert(status_of(ErrorCode::invalid_argument) == RAYPICK_ERROR_INVALID_ARGUMENT &&
              status_of(ErrorCode::size_mismatch) == RAYPICK_ERROR_SIZE_MISMATCH &&
              status_of(ErrorCode::out_of_range) == RAYPICK_ERROR_OUT_OF_RANGE &&
              status_of(ErrorCode::not_committed) == RAYPICK_ERROR_NOT_COMMITTED &&
              status_of(ErrorCode::limit_exceeded) == RAYPICK_ERROR_LIMIT_EXCEEDED &&
              status_of(ErrorCode::unsupported) == RAYPICK_ERROR_UNSUPPORTED &&
              status_of(ErrorCode::cancelled) == RAYPICK_ERROR_CANCELLED);

}  // namespace

raypick_status status_of_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return record(status_of(error.code()), error.what());
    } catch (const std::bad_alloc&) {
        return record(RAYPICK_ERROR_OUT_OF_MEMORY, "out of memory");
    } catch (const std::length_error&) {
        return record(RAYPICK_ERROR_OUT_OF_MEMORY, "out of memory: an array would be too long");
    } catch (const std::exception& error) {
        return record(RAYPICK_ERROR_UNKNOWN, error.what());
    } catch (...) {
        return record(RAYPICK_ERROR_UNKNOWN, "an unknown exception was thrown");
    }
}

}  // namespace raypick::c

using namespace raypick::c;

const char* raypick_last_error() { return last_error; }

// Both of these view string literals, which end in a zero.
const char* raypick_version() { return raypick::version().data(); }

raypick_status raypick_instruction_set(const char** name) {
    return guarded([&] { required(name, "name") = raypick::instruction_set().data(); });
}
