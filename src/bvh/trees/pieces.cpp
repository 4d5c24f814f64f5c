#include "bvh/trees/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "bvh/kernel_table.hpp"
#include "bvh/trees/largest_first.hpp"

namespace raypick::bvh {
namespace {

// A split must leave less than this share of the area, as it also costs nodes.
constexpr double most_left = 0.9;

double area_of(const Box& box) { return is_empty(box) ? 0 : half_area(box); }

// Gives the roundest number in the middle half of a range. Neighbouring pieces then part at the
// same planes, and the builder can put them on either side.
float round_middle(double low, double high) {
    const double length = high - low;
    double step = std::ldexp(1.0, std::ilogb(length) + 1);
    while (std::ceil((low + length / 4) / step) * step > high - length / 4) step /= 2;
    return static_cast<float>(std::ceil((low + length / 4) / step) * step);
}

// A subtree stops rays in proportion to its `blocking` area, and they spend in proportion to its
// `cost`: the area of its leaves' boxes, and half that of its nodes'.
struct Subtree {
    Box box;
    Link link;
    double blocking, cost;
};

// What is not a leaf is taken to stop a quarter of its rays, at three times a leaf's cost.
Subtree subtree_of(const Piece& piece) {
    const double area = half_area(piece.box);
    if (piece.vertices == nullptr) return {piece.box, piece.link, area / 4, 3 * area};
    return {piece.box, piece.link, std::min<double>(area, piece.face_area), area};
}

// This is the order of Nah and Manocha ("SATO: surface area traversal order for shadow ray
// tracing", 2014), with the cost counted too.
bool blocks_sooner(const Subtree& a, const Subtree& b) {
    return a.blocking * b.cost > b.blocking * a.cost;
}

std::array<Box, 2> halves_of(const Piece& piece) {
    const auto& [lo, hi] = piece.box;
    const int axis = axes_along(Float3{hi[0] - lo[0], hi[1] - lo[1], hi[2] - lo[2]}).z;
    return kernels().split_piece(piece, axis, round_middle(lo[axis], hi[axis]));
}

double area_after_splitting(Piece piece, int levels) {
    const double area = area_of(piece.box);
    if (levels == 0 || area == 0) return area;
    double left = 0;
    for (const Box& half : halves_of(piece)) {
        piece.box = half;
        left += area_after_splitting(piece, levels - 1);
    }
    return std::min(area, left);
}

// `saving` is 0 if the piece is best left whole.
struct Halving {
    std::array<Box, 2> halves;
    std::size_t piece;
    double saving;
};

Halving halving_of(const Piece& piece, std::size_t index, double least_saving) {
    const double area = half_area(piece.box);
    if (piece.vertices == nullptr || area <= 2 * least_saving) return {};
    const std::array<Box, 2> halves = halves_of(piece);
    const double left = area_of(halves[0]) + area_of(halves[1]);
    const bool pays = left < most_left * area && area - left > least_saving &&
                      !is_empty(halves[0]) && !is_empty(halves[1]);
    return {halves, index, pays ? area - left : 0};
}

}  // namespace

// Each round spends a share of what is left, so that threads can try its new pieces together.
double split_pieces(std::vector<Piece>& pieces, std::size_t most, double least_saving,
                    unsigned threads) {
    constexpr std::size_t grain = 128;
    constexpr std::size_t most_per_round = 1 << 14;
    double largest = 0;
    for (const Piece& piece : pieces) largest = std::max(largest, half_area(piece.box));
    base::parallel_for(pieces.size(), 8 * grain, threads, [&](std::size_t begin, std::size_t end) {
        for (Piece& piece : std::span(pieces).subspan(begin, end - begin)) {
            if (piece.vertices != nullptr) piece.face_area = kernels().face_area(piece);
        }
    });
    std::vector<std::size_t> untried(pieces.size());
    std::iota(untried.begin(), untried.end(), 0);
    LargestFirst<Halving> queue;
    double saved = 0;
    while (!untried.empty() && most > 0) {
        const base::Buffer<Halving> tried(untried.size());
        base::parallel_for(tried.size(), grain, threads, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                tried[i] = halving_of(pieces[untried[i]], untried[i], least_saving);
        });
        for (const Halving& halving : std::span(tried.data(), tried.size()))
            queue.push(rank_of(halving.saving / largest), halving);
        untried.clear();
        const std::size_t kept = most - std::min(most / 8 + 1, most_per_round);
        for (Halving best{}; most > kept && queue.pop(best); --most) {
            pieces[best.piece].face_area /= 2;
            untried.insert(untried.end(), {best.piece, pieces.size()});
            pieces.push_back(pieces[best.piece]);
            pieces[best.piece].box = best.halves[0];
            pieces.back().box = best.halves[1];
            saved += best.saving;
        }
    }
    return saved;
}

double share_saved_by_splitting(const Piece& piece, int levels) {
    return 1 - area_after_splitting(piece, levels) / half_area(piece.box);
}

Topology topology_over(std::span<const Piece> pieces, unsigned threads) {
    const base::Buffer<Primitive> primitives(pieces.size());
    for (std::uint32_t i = 0; i < pieces.size(); ++i)
        primitives[i] = make_primitive(pieces[i].box, i);
    return kernels().build_topology(primitives.data(), pieces.size(), Level::top, threads);
}

Piece fit_over(std::span<const Piece> pieces, const Topology& topology, Kind kind_of_nodes,
               std::byte* tree, std::size_t nodes_at, unsigned threads) {
    const auto fill_node = kernels().fill_node;
    auto* nodes = reinterpret_cast<Node*>(tree + nodes_at);
    const base::Buffer<Subtree> subtrees(topology.nodes.size());
    const auto subtree_at = [&](Link link) {
        return is_node(link) ? subtrees[index_of(link)] : subtree_of(pieces[index_of(link)]);
    };
    for_each_node_upwards(topology, threads, [&](std::size_t i) {
        std::array<Subtree, node_width> children;
        Subtree whole{{}, link_at(nodes_at + i * sizeof(Node), kind_of_nodes), 0, 0};
        unsigned count = 0;
        for (; count < node_width && topology.nodes[i][count] != no_link; ++count) {
            const Subtree child = subtree_at(topology.nodes[i][count]);
            whole.blocking += child.blocking;
            whole.cost += child.cost;
            // A ray that wants any hit takes the slots in order.
            unsigned slot = count;
            for (; slot > 0 && blocks_sooner(child, children[slot - 1]); --slot)
                children[slot] = children[slot - 1];
            children[slot] = child;
        }
        std::array<Link, node_width> links{};
        std::array<Box, node_width> boxes;
        for (unsigned slot = 0; slot < count; ++slot) {
            links[slot] = children[slot].link;
            boxes[slot] = children[slot].box;
        }
        whole.box = fill_node(nodes[i], links.data(), boxes.data(), count);
        whole.cost += half_area(whole.box) / 2;
        subtrees[i] = whole;
    });
    const Subtree root = subtree_at(topology.root);
    return {root.box, root.link};
}

}  // namespace raypick::bvh
