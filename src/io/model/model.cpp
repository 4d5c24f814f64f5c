#include "raypick/io/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "raypick/error.hpp"

namespace raypick::io {
namespace {

const ObjectSource* source_of(const Model& model, ObjectId object) {
    const auto index = static_cast<std::size_t>(object);
    return index < model.sources.size() ? &model.sources[index] : nullptr;
}

}  // namespace

Numbering::Numbering(std::vector<std::uint32_t> numbers) {
    const auto skips = [](std::uint32_t a, std::uint32_t b) { return b != a + 1; };
    if (std::adjacent_find(numbers.begin(), numbers.end(), skips) != numbers.end()) {
        table_ = std::make_shared<const std::vector<std::uint32_t>>(std::move(numbers));
    } else if (!numbers.empty()) {
        first_ = numbers.front();
    }
}

std::uint32_t Numbering::operator[](std::uint32_t item) const {
    if (!table_) return first_ + item;
    if (item >= table_->size()) {
        throw Error(ErrorCode::out_of_range,
                    fmt::format("triangle or vertex {} is out of range: the object has {}", item,
                                table_->size()));
    }
    return (*table_)[item];
}

std::span<const std::uint32_t> Numbering::table() const {
    return table_ ? std::span(*table_) : std::span<const std::uint32_t>();
}

std::string_view Model::name(ObjectId object) const {
    const ObjectSource* source = source_of(*this, object);
    return source != nullptr ? source->name : std::string_view();
}

std::uint32_t Model::face(ObjectId object, std::uint32_t triangle) const {
    const ObjectSource* source = source_of(*this, object);
    return source != nullptr && triangle < cap_triangle ? source->faces[triangle] : triangle;
}

std::uint32_t Model::vertex(ObjectId object, std::uint32_t mesh_vertex) const {
    const ObjectSource* source = source_of(*this, object);
    return source != nullptr && mesh_vertex < cap_triangle ? source->vertices[mesh_vertex]
                                                           : mesh_vertex;
}

std::string_view Model::material(ObjectId object, std::uint32_t triangle) const {
    const ObjectSource* source = source_of(*this, object);
    return source != nullptr ? source->materials[triangle] : std::string_view();
}

}  // namespace raypick::io
