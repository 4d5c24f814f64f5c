// The library's way into the state of its public classes.
#pragma once

#include "raypick/config.hpp"

namespace raypick::detail {

struct Access {
    template <class T>
    static auto& state(T& x) {
        return x.state_;
    }

    template <class T, class State>
    static T with_state(const State& state) {
        return T(state);
    }

    template <class T>
    static auto& innermost() {
        return T::innermost();
    }
};

}  // namespace raypick::detail
