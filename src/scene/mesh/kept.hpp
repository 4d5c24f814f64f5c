// A value that is worked out when it is first needed, and then kept.
#pragma once

#include <atomic>
#include <memory>

namespace raypick::detail {

// Threads may work it out at once, so that none waits for a call that may be cancelled. They all
// keep the first that is finished.
template <class T>
class Kept {
public:
    Kept() = default;
    Kept(const Kept&) = delete;
    Kept& operator=(const Kept&) = delete;
    ~Kept() { delete value_.load(); }

    template <class Make>
    const T& get(const Make& make) const {
        const T* known = value_.load();
        if (known != nullptr) return *known;
        auto made = std::make_unique<const T>(make());
        return value_.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
    }

    [[nodiscard]] bool is_known() const { return value_.load() != nullptr; }

private:
    mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace raypick::detail
