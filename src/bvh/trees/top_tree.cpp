#include "bvh/trees/top_tree.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/cancel.hpp"
#include "bvh/kernel_table.hpp"

namespace raypick::bvh {
namespace {

bool holds(const Box& box, const Float3& point) {
    for (int axis = 0; axis < 3; ++axis) {
        if (point[axis] < box.lo[axis] || point[axis] > box.hi[axis]) return false;
    }
    return true;
}

// Gives a height that a sound tree of so many nodes stays well below.
int tolerated_height(std::size_t nodes) { return 4 + static_cast<int>(std::bit_width(nodes)); }

}  // namespace

struct TopTree::Contents {
    std::vector<Subtree> objects;
    std::size_t node_count = 0;
    double area = 0;
};

struct TopTree::Children {
    std::array<Link, node_width> links;
    std::array<Box, node_width> tight, bounds;
    unsigned count = 0;

    Subtree operator[](unsigned i) const { return {links[i], {tight[i], bounds[i]}}; }

    void add(const Subtree& child) {
        if (child.link == no_link) return;
        links[count] = child.link;
        tight[count] = child.boxes.tight;
        bounds[count++] = child.boxes.bounds;
    }

    void replace(unsigned i, const Subtree& child) {
        --count;
        links[i] = links[count];
        tight[i] = tight[count];
        bounds[i] = bounds[count];
        add(child);
    }
};

// `object_at` takes the number that the builder was given for an object.
template <class ObjectAt>
TopTree::Subtree TopTree::fit(const Topology& topology, Link link, int depth,
                              const ObjectAt& object_at) {
    if (link == no_link) return {};
    if (!is_node(link)) return object_at(instance_index(link));
    failed_ |= depth > max_depth;
    Children children;
    for (const Link child : topology.nodes[index_of(link)])
        children.add(fit(topology, child, depth + 1, object_at));
    return join(children);
}

template <class ObjectAt>
void TopTree::build(Primitive* primitives, std::size_t count, unsigned threads,
                    const ObjectAt& object_at) {
    const Topology topology = kernels().build_topology(primitives, count, Level::top, threads);
    reserve(topology.nodes.size());
    root_ = fit(topology, topology.root, 1, object_at);
    area_when_built_ = area_below_root();
}

TopTree::TopTree(std::span<const ObjectBoxes> boxes, unsigned threads) {
    const base::Buffer<Primitive> primitives(boxes.size());
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        if (!is_empty(boxes[i].tight)) primitives[count++] = make_primitive(boxes[i].tight, i);
    }
    build(primitives.data(), count, threads, [&](std::uint32_t i) {
        return Subtree{object_link(i), boxes[i]};
    });
}

TopTree::TopTree(std::span<const std::uint32_t> indices, std::span<const ObjectBoxes> boxes,
                 unsigned threads) {
    const base::Buffer<Primitive> primitives(boxes.size());
    for (std::uint32_t i = 0; i < boxes.size(); ++i)
        primitives[i] = make_primitive(boxes[i].tight, i);
    build(primitives.data(), boxes.size(), threads, [&](std::uint32_t i) {
        return Subtree{object_link(indices[i]), boxes[i]};
    });
}

std::vector<std::uint32_t> TopTree::indices() const {
    Contents contents;
    if (root_.link != no_link) gather(root_, contents);
    std::vector<std::uint32_t> indices;
    indices.reserve(contents.objects.size());
    for (const Subtree& object : contents.objects) indices.push_back(instance_index(object.link));
    return indices;
}

TopTree TopTree::refitted(std::span<const ObjectBoxes> boxes) const {
    TopTree tree;
    tree.reserve(node_count_);
    tree.root_ = tree.refit(*this, root_.link, boxes);
    tree.area_when_built_ = area_when_built_;
    return tree;
}

bool TopTree::remove(std::uint32_t index, const Float3& point) {
    const std::optional<Subtree> rest = without(root_, object_link(index), point);
    if (rest) root_ = *rest;
    return rest && !failed_;
}

bool TopTree::insert(std::uint32_t index, const ObjectBoxes& boxes) {
    int excessive_depth = 0;
    root_ = with(root_, {object_link(index), boxes}, 1, excessive_depth);
    return !failed_;
}

// The root is left out, as one far object would make its area dwarf the rest.
double TopTree::area_below_root() const {
    return area_ - (is_node(root_.link) ? half_area(box()) : 0);
}

bool TopTree::has_decayed() const {
    // A scene that has shrunk could hide any decay, so it is measured afresh too.
    return area_below_root() > 1.1 * area_when_built_ || area_below_root() < 0.7 * area_when_built_;
}

const std::byte* TopTree::tight_nodes() const {
    return memory_ ? reinterpret_cast<const std::byte*>(memory_->tight.data()) : nullptr;
}

const std::byte* TopTree::bounds_nodes() const {
    return memory_ ? reinterpret_cast<const std::byte*>(memory_->bounds.data()) : nullptr;
}

// Reserves as many nodes again to spare, so that the cost of running out is spread over many edits.
void TopTree::reserve(std::size_t nodes) {
    const std::size_t room = std::min(2 * nodes, max_tree_bytes / sizeof(Node));
    memory_ = std::make_shared<Memory>();
    memory_->tight = base::Buffer<Node>(room);
    memory_->bounds = base::Buffer<Node>(room);
    memory_->ranges = base::Buffer<LinkRange>(room);
}

TopTree::LinkRange TopTree::range_of(Link link) const {
    return is_node(link) ? memory_->ranges[offset_of(link) / sizeof(Node)] : LinkRange{link, link};
}

TopTree::Children TopTree::children_of(Link link) const {
    const Node& tight = node_at(tight_nodes(), link);
    const Node& bounds = node_at(bounds_nodes(), link);
    Children children;
    for (int slot = 0; slot < node_width; ++slot) {
        children.add({tight.children[slot], {child_box(tight, slot), child_box(bounds, slot)}});
    }
    return children;
}

// Writes a node, unless there are too few children to need one.
TopTree::Subtree TopTree::join(const Children& children) {
    if (children.count == 0) return {};
    if (children.count == 1) return children[0];
    const std::size_t index = memory_ ? memory_->used++ : 0;
    if (!memory_ || index >= memory_->tight.size()) {
        failed_ = true;
        return children[0];
    }
    if (index % 4096 == 4095) base::check_cancelled();
    const auto fill_node = kernels().fill_node;
    const Subtree node{link_at(index * sizeof(Node), Kind::top_node),
                       {fill_node(memory_->tight[index], children.links.data(),
                                  children.tight.data(), children.count),
                        fill_node(memory_->bounds[index], children.links.data(),
                                  children.bounds.data(), children.count)}};
    LinkRange range = range_of(children.links[0]);
    for (unsigned i = 1; i < children.count; ++i) {
        const auto [least, greatest] = range_of(children.links[i]);
        range = {std::min(range.least, least), std::max(range.greatest, greatest)};
    }
    memory_->ranges[index] = range;
    ++node_count_;
    area_ += half_area(node.boxes.tight);
    return node;
}

TopTree::Subtree TopTree::refit(const TopTree& old, Link link, std::span<const ObjectBoxes> boxes) {
    if (link == no_link) return {};
    if (!is_node(link))
        return is_empty(boxes[instance_index(link)].tight)
                   ? Subtree{}
                   : Subtree{link, boxes[instance_index(link)]};
    Children children;
    for (const Link child : node_at(old.tight_nodes(), link).children)
        children.add(refit(old, child, boxes));
    return join(children);
}

// Gives nothing if the object is not in the subtree.
std::optional<TopTree::Subtree> TopTree::without(const Subtree& subtree, Link object,
                                                 const Float3& point) {
    if (subtree.link == object) return Subtree{};
    if (!is_node(subtree.link) || !holds(subtree.boxes.tight, point)) return std::nullopt;
    const auto [least, greatest] = range_of(subtree.link);
    if (object < least || object > greatest) return std::nullopt;
    Children children = children_of(subtree.link);
    for (unsigned i = 0; i < children.count; ++i) {
        const std::optional<Subtree> rest = without(children[i], object, point);
        if (!rest) continue;
        children.replace(i, *rest);
        --node_count_;
        area_ -= half_area(subtree.boxes.tight);
        return join(children);
    }
    return std::nullopt;
}

// Goes down where the area of nodes grows least, and takes a free slot rather than grow it at all.
//
// Objects that arrive in a row, or in one place, all go down the same way. When that gets too long,
// the lowest subtree on it that is too high for its size is built again (Galperin and Rivest,
// "Scapegoat trees", 1993). `excessive_depth` is the new object's until then, and otherwise 0.
TopTree::Subtree TopTree::with(const Subtree& subtree, const Subtree& object, int depth,
                               int& excessive_depth) {
    Children children;
    if (!is_node(subtree.link)) {
        failed_ |= depth > max_depth;
        if (depth > tolerated_height(node_count_)) excessive_depth = depth;
        children.add(subtree);
        children.add(object);
        return join(children);
    }
    children = children_of(subtree.link);
    std::array<double, node_width> growth{};
    for (unsigned i = 0; i < children.count; ++i) {
        growth[i] = half_area(box_around(children.tight[i], object.boxes.tight)) -
                    (is_node(children.links[i]) ? half_area(children.tight[i]) : 0);
    }
    const auto best = static_cast<unsigned>(
        std::min_element(growth.begin(), growth.begin() + children.count) - growth.begin());
    if (children.count < node_width && growth[best] > 0) {
        children.add(object);
    } else {
        children.replace(best, with(children[best], object, depth + 1, excessive_depth));
    }
    --node_count_;
    area_ -= half_area(subtree.boxes.tight);
    const Subtree joined = join(children);
    if (excessive_depth == 0 || failed_) return joined;

    Contents contents;
    gather(joined, contents);
    if (excessive_depth - depth + 1 <= tolerated_height(contents.node_count)) return joined;
    excessive_depth = 0;
    return rebuilt(contents, depth);
}

void TopTree::gather(const Subtree& subtree, Contents& contents) const {
    if (!is_node(subtree.link)) return contents.objects.push_back(subtree);
    ++contents.node_count;
    contents.area += half_area(subtree.boxes.tight);
    const Children children = children_of(subtree.link);
    for (unsigned i = 0; i < children.count; ++i) gather(children[i], contents);
}

TopTree::Subtree TopTree::rebuilt(Contents& contents, int depth) {
    node_count_ -= contents.node_count;
    area_ -= contents.area;
    // The builder keeps objects in one place in their order, so their ranges do not overlap.
    std::vector<Subtree>& objects = contents.objects;
    std::sort(objects.begin(), objects.end(),
              [](const Subtree& a, const Subtree& b) { return a.link < b.link; });
    const base::Buffer<Primitive> primitives(objects.size());
    for (std::uint32_t i = 0; i < objects.size(); ++i)
        primitives[i] = make_primitive(objects[i].boxes.tight, i);
    const Topology topology =
        kernels().build_topology(primitives.data(), objects.size(), Level::top, 1);
    return fit(topology, topology.root, depth, [&](std::uint32_t i) { return objects[i]; });
}

}  // namespace raypick::bvh
