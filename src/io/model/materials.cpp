// The materials of one object, as runs of its triangles.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "io/cancellable.hpp"
#include "raypick/error.hpp"
#include "raypick/io/model.hpp"

namespace raypick::io {
namespace {

void check_material(std::uint32_t material, std::size_t name_count) {
    if (material < name_count) return;
    throw Error(
        ErrorCode::out_of_range,
        fmt::format("material {} is out of range: there are {} names", material, name_count));
}

}  // namespace

struct Materials::State {
    std::shared_ptr<const std::vector<std::string>> storage;
    std::vector<std::string_view> names;
    std::vector<MaterialRun> runs;
};

Materials::Materials(std::vector<std::string> names, std::span<const MaterialRun> runs)
    : Materials(std::make_shared<const std::vector<std::string>>(std::move(names)), runs) {}

Materials::Materials(std::shared_ptr<const std::vector<std::string>> names,
                     std::span<const MaterialRun> runs) {
    State state{std::move(names), {}, {}};
    const std::size_t name_count = state.storage ? state.storage->size() : 0;
    std::map<std::string_view, std::uint32_t> indices;
    const auto index_of = [&](std::uint32_t material) {
        if (material == no_material) return no_material;
        check_material(material, name_count);
        const std::string_view name = (*state.storage)[material];
        if (name.empty()) return no_material;
        const auto [entry, is_new] = indices.try_emplace(name, state.names.size());
        if (is_new) state.names.push_back(name);
        return entry->second;
    };
    if (!runs.empty() && runs[0].first_triangle > 0) state.runs.emplace_back();
    for_each_index(runs.size(), [&](std::size_t i) {
        if (i > 0 && runs[i].first_triangle <= runs[i - 1].first_triangle) {
            throw Error(
                ErrorCode::invalid_argument,
                fmt::format("run {} of the materials does not begin after run {}", i, i - 1));
        }
        const std::uint32_t material = index_of(runs[i].material);
        if (state.runs.empty() || state.runs.back().material != material)
            state.runs.push_back({runs[i].first_triangle, material});
    });
    if (!state.names.empty()) state_ = std::make_shared<const State>(std::move(state));
}

std::span<const std::string_view> Materials::names() const {
    return state_ ? state_->names : std::span<const std::string_view>();
}

std::span<const MaterialRun> Materials::runs() const {
    return state_ ? state_->runs : std::span<const MaterialRun>();
}

std::uint32_t Materials::index(std::uint32_t triangle) const {
    if (!state_ || (triangle >= cap_triangle && state_->runs.size() > 1)) return no_material;
    return std::prev(
               std::ranges::upper_bound(state_->runs, triangle, {}, &MaterialRun::first_triangle))
        ->material;
}

std::string_view Materials::operator[](std::uint32_t triangle) const {
    const std::uint32_t material = index(triangle);
    return material == no_material ? std::string_view() : state_->names[material];
}

Materials Materials::only(std::uint32_t material) const {
    Materials result;
    if (material == no_material) return result;
    check_material(material, names().size());
    result.state_ =
        std::make_shared<const State>(State{state_->storage, {state_->names[material]}, {{0, 0}}});
    return result;
}

}  // namespace raypick::io
