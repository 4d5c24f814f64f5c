// Each operation of WebAssembly's lanes has the bits of the portable one, which defines it.
#include <doctest/doctest.h>

#include <array>
#include <bit>
#include <limits>

#include "simd/portable.hpp"
#undef RAYPICK_ISA
#undef RAYPICK_ISA_NAME
#undef RAYPICK_INLINE
#include "simd/wasm.hpp"
#include "support/tie_numbers.hpp"

namespace raypick::test {
namespace {

namespace plain = simd::portable;
namespace wasm = simd::wasm;

template <class T>
using Lanes = std::array<T, 32 / sizeof(T)>;

// Arithmetic may give any NaN.
template <class T, class Found, class Expected>
bool is_same(const Found& found, const Expected& expected) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const auto a = std::bit_cast<Lanes<T>>(found), b = std::bit_cast<Lanes<T>>(expected);
    for (std::size_t i = 0; i < a.size(); ++i) {
        const bool both_nan = a[i] != a[i] && b[i] != b[i];
        if (!both_nan && std::bit_cast<Bits>(a[i]) != std::bit_cast<Bits>(b[i])) return false;
    }
    return true;
}

template <class T>
class Numbers : public TieNumbers<T> {
public:
    using Limits = std::numeric_limits<T>;
    using TieNumbers<T>::between, TieNumbers<T>::number;

    Numbers() : TieNumbers<T>(1) {}

    Lanes<T> awkward() {
        const T special[] = {
            0, 1, Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::denorm_min()};
        Lanes<T> lanes;
        for (T& lane : lanes) {
            const int kind = between(0, 9);
            lane = kind < 6 ? special[kind] * static_cast<T>(2 * between(0, 1) - 1)
                            : number(between(-9, 9));
        }
        return lanes;
    }
};

}  // namespace

#define SAME(T, ...)               \
    REQUIRE(is_same<T>(            \
        [&] {                      \
            using namespace wasm;  \
            return __VA_ARGS__;    \
        }(),                       \
        [&] {                      \
            using namespace plain; \
            return __VA_ARGS__;    \
        }()))
#define SAME_BITS(...) SAME(std::uint32_t, splat(std::uint32_t{__VA_ARGS__}))

TEST_CASE_TEMPLATE("the multiply-add rounds once", T, float, double) {
    using Source = Numbers<T>;
    constexpr int digits = Source::digits, least = Source::least;
    constexpr int most = Source::Limits::max_exponent;
    Source numbers;
    const int ranges[][2] = {{-40, 40},
                             {least - digits, least + 2 * digits},
                             {least, least + 4 * digits},
                             {most - 2 * digits, most}};
    for (int trial = 0; trial < 1'000'000; ++trial) {
        // Only one lane is hard, so that no other can send it the exact way by chance.
        Lanes<T> a, b, c;
        a.fill(T(0.3)), b.fill(T(0.7)), c.fill(T(0.11));
        const std::size_t i = trial / 4 % a.size();
        const int exponent = numbers.between(ranges[trial % 4][0], ranges[trial % 4][1]);
        const int of_a = exponent / 2 + numbers.between(-20, 20);
        a[i] = numbers.number(of_a), b[i] = numbers.number(exponent - of_a);
        const T addends[] = {numbers.number(exponent + numbers.between(-3 * digits, 2 * digits)),
                             numbers.number(exponent + digits + numbers.between(-8, 2)),
                             numbers.number(exponent - digits) - a[i] * b[i], 0};
        c[i] = addends[numbers.between(0, 3)];
        if (trial % 50 == 0) a = numbers.awkward(), b = numbers.awkward(), c = numbers.awkward();
        if (is_same<T>(fma(wasm::load(a.data()), wasm::load(b.data()), wasm::load(c.data())),
                       fma(plain::load(a.data()), plain::load(b.data()), plain::load(c.data()))))
            continue;
        FAIL("trial ", trial, " differs");
    }
}

TEST_CASE("a sum just short of a tie between denormals rounds down") {
    // The product falls short of half the least denormal by less than a double can show beside c.
    const wasm::f32x8 a = wasm::splat(0x1.000002p-75f), b = wasm::splat(0x0.fffffep-75f);
    for (const std::uint32_t odd : {0x1001U, 0x400001U, 0x7fffffU}) {
        CHECK(first(as_bits(fma(a, b, as_floats(wasm::splat(odd))))) == odd);
        CHECK(first(as_bits(abs(fms(-a, b, as_floats(wasm::splat(odd)))))) == odd);
    }
}

TEST_CASE("the other operations agree, on NaN and on zeros of either sign too") {
    Numbers<float> floats;
    Numbers<double> doubles;
    for (int trial = 0; trial < 2000; ++trial) {
        CAPTURE(trial);
        const Lanes<float> first_floats = floats.awkward(), second_floats = floats.awkward();
        const Lanes<double> first_doubles = doubles.awkward(), second_doubles = doubles.awkward();
        Lanes<std::uint32_t> counts;
        for (std::uint32_t& count : counts) count = floats.between(0, 31);
        const float *a = first_floats.data(), *b = second_floats.data();
        const double *c = first_doubles.data(), *d = second_doubles.data();
        const std::uint32_t* n = counts.data();

        SAME(float, min(load(a), load(b)));
        SAME(float, max(load(a), load(b)));
        SAME(float, fms(floor(load(a)), sqrt(abs(load(b))), load(a) / load(b)));
        SAME(float, select(and_not(load(a) <= load(b), load(a) == load(b)), load(a), -load(b)));
        SAME(float, permute(load(a), load(n)));
        SAME(float, blend<0x69>(swap_pairs(load(a)), swap_neighbours(load(b))));
        SAME(float, blend<0x96>(swap_halves(load(a)), splat_in_halves<2>(load(b))));
        SAME(float, zip_low(load(a), load_twice(b)));
        SAME(float, zip_high(load(a), load(b)));
        SAME(float, narrow(load(c), load(d)));
        SAME(float, narrow(load(c)));
        SAME(std::uint32_t, as_bits(load(a)) << load(n));
        SAME(std::uint32_t, as_bits(load(a)) >> load(n));
        SAME(std::uint32_t, min(as_bits(load(a)), as_bits(load(b))));
        SAME(std::uint32_t, truncate(to_floats(load(n) << splat(26U)) * splat(0.9f)));
        SAME(double, max(load(c), load(d)));
        SAME(double, fms(load_widened(a), abs(load(c)), load(d)));
        SAME(double, rotate_axes(load(c)));
        SAME(double, zip_low(load(c), three_lanes(d[0], d[1], d[2])));
        SAME(double, zip_high(load(c), load_halves(d + 2, d)));
        SAME_BITS(lane_bits(load(a) < load(b)) | sign_bits(load(a)) << 8);
        SAME_BITS(less_bits(load(c), load(d)) | equal_bits(load(c), load(d)) << 4);
    }
}

}  // namespace raypick::test
