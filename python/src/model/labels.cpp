#include "model/labels.hpp"

#include <algorithm>
#include <cstdint>

namespace raypick::python {
namespace {

template <int DigitsLeft>
using Link = std::shared_ptr<Labels::Node<DigitsLeft>>;

std::size_t digit_of(ObjectId object, int digits_left) {
    const auto id = static_cast<std::uint32_t>(object);
    return (id >> (Labels::digit_bits * (digits_left - 1))) % (1U << Labels::digit_bits);
}

template <int DigitsLeft>
const io::ObjectSource* find_below(const Link<DigitsLeft>& link, ObjectId object) {
    if (!link) return nullptr;
    if constexpr (DigitsLeft == 0) {
        return &link->source;
    } else {
        return find_below(link->children[digit_of(object, DigitsLeft)], object);
    }
}

template <int DigitsLeft>
io::ObjectSource& edit_below(Link<DigitsLeft>& link, ObjectId object) {
    if (!link) link = std::make_shared<Labels::Node<DigitsLeft>>();
    if constexpr (DigitsLeft == 0) {
        return unshared(link).source;
    } else {
        return edit_below(unshared(link).children[digit_of(object, DigitsLeft)], object);
    }
}

// The object must have a label.
template <int DigitsLeft>
void erase_below(Link<DigitsLeft>& link, ObjectId object) {
    if constexpr (DigitsLeft > 0) {
        auto& children = unshared(link).children;
        erase_below(children[digit_of(object, DigitsLeft)], object);
        const auto exists = [](const auto& child) { return child != nullptr; };
        if (std::any_of(children.begin(), children.end(), exists)) return;
    }
    link.reset();
}

}  // namespace

const io::ObjectSource& Labels::operator[](ObjectId object) const {
    // It is never destroyed, since a daemon thread may still be reading labels at exit.
    static const auto* const none = new io::ObjectSource();
    const bool is_id = static_cast<std::size_t>(object) < max_objects;
    const io::ObjectSource* const found = is_id ? find_below(root_, object) : nullptr;
    return found != nullptr ? *found : *none;
}

io::ObjectSource& Labels::edit(ObjectId object) { return edit_below(root_, object); }

void Labels::erase(ObjectId object) {
    if (find_below(root_, object) != nullptr) erase_below(root_, object);
}

}  // namespace raypick::python
