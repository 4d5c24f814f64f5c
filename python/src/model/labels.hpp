// The objects' names and their numbers in files, which snapshots share.
#pragma once

#include <array>
#include <memory>

#include "raypick/io/model.hpp"

namespace raypick::python {

// Takes a shared part for one owner to edit, by copying it if another has it too.
template <class T>
T& unshared(std::shared_ptr<T>& part) {
    if (part.use_count() > 1) part = std::make_shared<T>(*part);
    return *part;
}

// A persistent trie over the digits of an id. A copy takes constant time, an edit copies one path,
// and an erased id leaves nothing behind.
class Labels {
public:
    // An object that has no label gets an empty name and its mesh's own numbers.
    const io::ObjectSource& operator[](ObjectId object) const;

    // The object must be one that a scene has given out.
    io::ObjectSource& edit(ObjectId object);
    void erase(ObjectId object);

    static constexpr int digit_bits = 4;
    static constexpr int digits = 7;
    static_assert(max_objects == std::size_t{1} << (digits * digit_bits));

    template <int DigitsLeft>
    struct Node {
        std::array<std::shared_ptr<Node<DigitsLeft - 1>>, 1 << digit_bits> children;
    };

private:
    std::shared_ptr<Node<digits>> root_;
};

template <>
struct Labels::Node<0> {
    io::ObjectSource source;
};

}  // namespace raypick::python
