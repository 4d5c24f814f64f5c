// The software multiply-add, against the CPU's own instruction.
#include "base/exact/fma.hpp"

#include <doctest/doctest.h>

#include <limits>
#include <sstream>
#include <type_traits>
#include <vector>

#include "simd/cpu.hpp"
#include "support/tie_numbers.hpp"

#if defined(__x86_64__) || defined(__aarch64__)
namespace raypick::test {
namespace {

#if defined(__x86_64__)
float hardware_fma(float a, float b, float c) {
    asm volatile("vfmadd231ss %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
    return c;
}
double hardware_fma(double a, double b, double c) {
    asm volatile("vfmadd231sd %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
    return c;
}
#else
float hardware_fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
double hardware_fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
#endif

template <class T>
class FmaTrial : public TieNumbers<T> {
public:
    using Numbers = TieNumbers<T>;
    using Numbers::between, Numbers::number, Numbers::digits, Numbers::least, Numbers::most;

    FmaTrial() : Numbers(1) {}

    void check(T a, T b, T c) {
        const T expected = hardware_fma(a, b, c);
        const T found = base::software_fma(a, b, c);
        if (std::isnan(expected)
                ? !std::isnan(found)
                : found != expected || std::signbit(found) != std::signbit(expected)) {
            std::ostringstream text;
            text << std::hexfloat << a << " * " << b << " + " << c << " is " << expected << ", not "
                 << found;
            FAIL(text.str());
        }
    }

    // Tries products with exponents in a range, and addends that overlap, cancel or barely touch
    // them.
    void check_products(int low, int high) {
        for (int i = 0; i < 200'000; ++i) {
            const int exponent = between(low, high);
            const int of_a =
                between(std::max(least, exponent - most + 1), std::min(most - 1, exponent - least));
            const T a = number(of_a);
            const T b = number(exponent - of_a);
            check(a, b, number(exponent + between(-3 * digits, 2 * digits)));
            check(a, b, number(exponent + digits + between(-2, 2)));
            check(a, b, number(between(least, most)));
            check(a, b, number(exponent - between(digits - 3, digits + 1)) - a * b);
            check(a, b, -(a * b));
            check(a, b, 0);
        }
    }
};

}  // namespace

TEST_CASE_TEMPLATE("the software multiply-add has the hardware's bits" *
                       doctest::skip(!simd::cpu_has_fast_isa()),
                   T, float, double) {
    using Trial = FmaTrial<T>;
    using Limits = std::numeric_limits<T>;
    Trial trial;
    SUBCASE("for ordinary products") { trial.check_products(-40, 40); }
    SUBCASE("for any product") { trial.check_products(2 * Trial::least, 2 * Trial::most - 2); }
    SUBCASE("near the denormals") {
        trial.check_products(Trial::least - 4, Trial::least + Trial::digits + 4);
        trial.check_products(Trial::least, Trial::least + 4 * Trial::digits);
    }
    SUBCASE("near overflow") { trial.check_products(Trial::most - Trial::digits - 4, Trial::most); }
    SUBCASE("for zeros, infinities, NaN and the ends of the range") {
        std::vector<T> values;
        for (const T size : {T{0}, Limits::denorm_min(), 3 * Limits::denorm_min(), Limits::min(),
                             Limits::min() - Limits::denorm_min(), T{0.5}, T{1},
                             1 - Limits::epsilon() / 2, 1 + Limits::epsilon(), T{2}, Limits::max(),
                             Limits::infinity(), Limits::quiet_NaN()}) {
            values.insert(values.end(), {size, -size});
        }
        for (const T a : values) {
            for (const T b : values) {
                for (const T c : values) trial.check(a, b, c);
            }
        }
    }
}

}  // namespace raypick::test
#endif
