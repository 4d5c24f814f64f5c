// The ways of asking that must not change an answer.
#pragma once

#include <algorithm>
#include <cfenv>
#include <vector>

#include "base/rounding.hpp"
#include "oracle/random.hpp"
#include "raypick/lists.hpp"
#include "support/routes.hpp"
#include "support/threads.hpp"

namespace raypick::test {

// How the answers are asked for.
struct Way {
    Route route = {};
    std::size_t batch = 1 << 20;
    bool shuffled = false;
    std::size_t copies = 1;  // Of each input, to make a batch large enough for threads.
    unsigned threads = 0;
};

// Has `answer` take the inputs in that way, and gives one answer for each, in order.
template <class Input, class Answer>
auto in_batches(const std::vector<Input>& inputs, const Way& way, const Answer& answer) {
    std::vector<std::size_t> order(inputs.size() * way.copies);
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = i / way.copies;
    oracle::Random random(1);
    for (std::uint32_t i = 1; way.shuffled && i < order.size(); ++i)
        std::swap(order[i], order[random.below(i + 1)]);

    decltype(answer(inputs)) answers(inputs.size());
    for (std::size_t from = 0; from < order.size(); from += way.batch) {
        std::vector<Input> batch;
        for (std::size_t i = from; i < std::min(from + way.batch, order.size()); ++i)
            batch.push_back(inputs[order[i]]);
        const auto some = answer(batch);
        for (std::size_t i = 0; i < batch.size(); ++i) answers[order[from + i]] = some[i];
    }
    return answers;
}

template <class T>
std::vector<std::vector<T>> rows_of(const Lists<T>& lists) {
    std::vector<std::vector<T>> rows(lists.size());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].assign(lists[i].begin(), lists[i].end());
    return rows;
}

// Each directed rounding, and then flushing denormals to zero. WebAssembly has none of them.
inline std::vector<base::RoundingMode> other_modes() {
    std::vector<base::RoundingMode> modes;
#if !defined(__wasm__)
    for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(rounding);
        modes.push_back(base::current_mode());
    }
    std::fesetround(FE_TONEAREST);
#endif
    if (base::flushing_mode != base::standard_mode) modes.push_back(base::flushing_mode);
    return modes;
}

}  // namespace raypick::test
