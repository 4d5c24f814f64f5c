// Running without the GIL.
#pragma once

#include <unistd.h>

#include "casters.hpp"

namespace raypick::python {

// Releases the GIL for as long as it lives.
class Unlocked {
public:
    Unlocked() = default;
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() { lock(); }

    // Runs Python's signal handlers, and throws what they raise. Only for the thread that made
    // this.
    void check_signals() {
        lock();
        if (PyErr_CheckSignals() == 0) {
            thread_ = PyEval_SaveThread();
            return;
        }
        const nb::python_error raised;
        thread_ = PyEval_SaveThread();
        throw raised;  // NOLINT(misc-throw-by-value-catch-by-reference): fetched with the GIL held
    }

private:
    // Before 3.14, Python ends a daemon thread that asks for the GIL at shutdown by unwinding it,
    // which would abort the process from our destructor. It waits here for the exit instead.
    [[gnu::noinline]] void lock() {
        struct WaitIfUnwound {
            bool returned = false;
            ~WaitIfUnwound() {
                if (returned) return;
                for (;;) pause();
            }
        } guard;
        PyEval_RestoreThread(thread_);
        guard.returned = true;
    }

    PyThreadState* thread_ = PyEval_SaveThread();
};

}  // namespace raypick::python
