// Turning exceptions into status codes.
#pragma once

#include "raypick/raypick.h"

namespace raypick::c {

// Keeps the message of the exception that is being handled, and gives its code.
raypick_status status_of_exception() noexcept;

// Every call that can fail runs its body in this, so that no exception reaches C.
template <class Body>
raypick_status guarded(const Body& body) noexcept {
    try {
        body();
        return RAYPICK_OK;
    } catch (...) {
        return status_of_exception();
    }
}

}  // namespace raypick::c
