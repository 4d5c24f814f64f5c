#include "base/system/letter_case.hpp"

#include <clocale>
#include <cwctype>
#include <initializer_list>
#if defined(__APPLE__)
#include <xlocale.h>
#endif

namespace raypick::base {
namespace {

// The locale is a fixed one, so that no answer depends on the user's. macOS knows it as "UTF-8".
locale_t unicode_locale() {
    for (const char* name : {"C.UTF-8", "UTF-8"}) {
        if (const locale_t locale = newlocale(LC_CTYPE_MASK, name, nullptr)) return locale;
    }
    return newlocale(LC_CTYPE_MASK, "C", nullptr);
}

}  // namespace

char32_t fold_case(char32_t code) {
    static const locale_t locale = unicode_locale();
    return towlower_l(towupper_l(code, locale), locale);
}

}  // namespace raypick::base
