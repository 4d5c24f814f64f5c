// Finding objects by their names and materials, with wildcards.

#include <utf8/cpp17.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/cancel.hpp"
#include "base/system/letter_case.hpp"
#include "io/encoding.hpp"
#include "raypick/io/model.hpp"

namespace raypick::io {
namespace {

std::u32string case_folded(std::string_view text) {
    std::u32string codes = utf8::utf8to32(as_utf8(text));
    for (char32_t& code : codes) code = base::fold_case(code);
    return codes;
}

// Only the latest star is ever given more text, since it can take whatever an earlier one could.
bool matches_folded(std::u32string_view pattern, std::u32string_view text) {
    std::size_t in_pattern = 0;
    std::size_t in_text = 0;
    std::size_t after_star = 0;
    std::size_t star_end = 0;  // The latest star has taken the text up to here.
    base::CancelCheck cancel;
    while (in_text < text.size()) {
        const bool has_more = in_pattern < pattern.size();
        if (has_more && pattern[in_pattern] == '*') {
            after_star = ++in_pattern;
            star_end = in_text;
        } else if (has_more &&
                   (pattern[in_pattern] == '?' || pattern[in_pattern] == text[in_text])) {
            ++in_pattern;
            ++in_text;
        } else if (after_star > 0) {
            cancel.step();
            in_pattern = after_star;
            in_text = ++star_end;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', in_pattern) == std::u32string_view::npos;
}

}  // namespace

bool matches_wildcards(std::string_view pattern, std::string_view text) {
    return matches_folded(case_folded(pattern), case_folded(text));
}

std::vector<ObjectId> find_all(const Model& model, const FindOptions& options) {
    const std::u32string name = case_folded(options.name.value_or(""));
    const std::u32string material = case_folded(options.material.value_or(""));
    const auto has_material = [&](std::size_t id) {
        return id < model.sources.size() &&
               std::ranges::any_of(model.sources[id].materials.names(), [&](std::string_view own) {
                   return matches_folded(material, case_folded(own));
               });
    };
    std::vector<ObjectId> found = model.scene.objects();
    base::CancelCheck cancel;
    std::erase_if(found, [&](ObjectId object) {
        cancel.step();
        return (options.name && !matches_folded(name, case_folded(model.name(object)))) ||
               (options.material && !has_material(static_cast<std::size_t>(object)));
    });
    return found;
}

}  // namespace raypick::io
