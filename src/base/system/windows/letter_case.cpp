#include "base/system/letter_case.hpp"

#include <array>
#include <initializer_list>

#include "base/system/windows/api.hpp"

namespace raypick::base {

char32_t fold_case(char32_t code) {
    // A code from here on takes two units of UTF-16, with ten of its bits in each.
    constexpr char32_t first_pair = 0x10000;
    const int count = code < first_pair ? 1 : 2;
    std::array<wchar_t, 2> units = {static_cast<wchar_t>(code)};
    if (count == 2) {
        units = {static_cast<wchar_t>(0xd800 + ((code - first_pair) >> 10)),
                 static_cast<wchar_t>(0xdc00 + (code & 0x3ff))};
    }
    // Without linguistic casing, Windows goes by the rules for file names, which leave out final
    // sigma.
    for (const DWORD to : {LCMAP_UPPERCASE, LCMAP_LOWERCASE}) {
        const std::array<wchar_t, 2> from = units;
        if (LCMapStringEx(LOCALE_NAME_INVARIANT, to | LCMAP_LINGUISTIC_CASING, from.data(), count,
                          units.data(), count, nullptr, nullptr, 0) != count) {
            return code;
        }
    }
    return count == 1 ? units[0] : first_pair + ((units[0] & 0x3ffU) << 10 | (units[1] & 0x3ffU));
}

}  // namespace raypick::base
