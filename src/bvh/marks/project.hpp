// Projecting the boxes and the points of a tree of marks, in double.
#pragma once

#include <cmath>

#include "bvh/lanes.hpp"
#include "bvh/marks/tasks.hpp"

RAYPICK_SIMD_BEGIN
namespace raypick::bvh::RAYPICK_ISA {

RAYPICK_INLINE f64x4 value_at(const AffineFunction& f, const Vec3x4& p) {
    return dot_plus(Vec3x4{splat(f[0]), splat(f[1]), splat(f[2])}, p, splat(f[3]));
}

struct BoxHalf {
    Vec3x4 centre, half;

    [[nodiscard]] RAYPICK_INLINE f64x4 swing(const AffineFunction& f, double error) const {
        return value_at({std::fabs(f[0]), std::fabs(f[1]), std::fabs(f[2]), error}, half);
    }
};

// Pixels are measured from (x, y), which should be near those of interest: the bounds treat a
// pixel's numerator and its depth as unrelated, which costs the more the larger the quotient is.
inline void project_boxes(const MarkView& view, double x, double y, const Node& node,
                          BoxesOnScreen& out) {
    AffineFunction across[2] = {view.x, view.y};
    const AffineFunction w = view.parallel ? AffineFunction{0, 0, 0, 1} : view.depth;
    for (int i = 0; i < 4; ++i) {
        across[0][i] -= x * w[i];
        across[1][i] -= y * w[i];
    }
    const f64x4 zero = splat(0.0);
    f64x4 low[2][2], high[2][2], depth[2];
    unsigned gone = 0;
    RAYPICK_UNROLL(2)
    for (int part = 0; part < 2; ++part) {
        const auto side = [&](int which) RAYPICK_INLINE_LAMBDA {
            return Vec3x4{load_widened(node.planes[0][which] + 4 * part),
                          load_widened(node.planes[1][which] + 4 * part),
                          load_widened(node.planes[2][which] + 4 * part)};
        };
        const BoxHalf box{(side(0) + side(1)) * splat(0.5), (side(1) - side(0)) * splat(0.5)};
        const f64x4 middle = value_at(view.depth, box.centre);
        const f64x4 swing = box.swing(view.depth, view.depth_error);
        depth[part] = max(middle - swing, zero);
        f64x4 most_scale = splat(1.0), least_scale = splat(1.0);
        if (!view.parallel) {
            gone |= less_bits(middle + swing, zero) << 4 * part;
            most_scale = splat(1.0) / max(depth[part], splat(0x1p-500));
            least_scale = splat(1.0) / max(middle + swing, splat(0x1p-500));
        }
        for (int axis = 0; axis < 2; ++axis) {
            const f64x4 at = value_at(across[axis], box.centre);
            const f64x4 reach = box.swing(across[axis], view.pixel_error);
            high[axis][part] = max((reach + at) * most_scale, (reach + at) * least_scale);
            low[axis][part] = zero - max((reach - at) * most_scale, (reach - at) * least_scale);
        }
        for (std::size_t i = 0; i < view.cut_count; ++i) {
            const auto& [plane, slack] = view.cuts[i];
            const f64x4 give = value_at(slack, abs(box.centre) + box.half);
            gone |= less_bits(value_at(plane, box.centre) + box.swing(plane, 0) + give + give, zero)
                    << 4 * part;
        }
    }
    for (int axis = 0; axis < 2; ++axis) {
        store(out.low[axis], narrow(low[axis][0], low[axis][1]));
        store(out.high[axis], narrow(high[axis][0], high[axis][1]));
    }
    store(out.depth, select(mask_of(gone) | (load(node.children) == splat(no_link)),
                            splat(infinity), narrow(depth[0], depth[1])));
}

RAYPICK_INLINE f64x4 load_as_doubles(const float* p) { return load_widened(p); }
RAYPICK_INLINE f64x4 load_as_doubles(const double* p) { return load(p); }

// This formula alone decides where a point is drawn.
template <class Number>
RAYPICK_INLINE void project_numbers(const MarkView view, const Number* numbers, unsigned count,
                                    PointsOnScreen& out) {
    const f64x4 zero = splat(0.0);
    for (unsigned from = 0; from < count; from += lane_count) {
        f64x4 x[2], y[2], depth[2];
        unsigned gone = count - from < lane_count ? all_lanes << (count - from) : 0;
        RAYPICK_UNROLL(2)
        for (unsigned part = 0; part < 2; ++part) {
            const Number* at = numbers + from + 4 * part;
            const Vec3x4 p{load_as_doubles(at), load_as_doubles(at + count),
                           load_as_doubles(at + 2 * count)};
            x[part] = value_at(view.x, p);
            y[part] = value_at(view.y, p);
            depth[part] = value_at(view.depth, p);
            if (!view.parallel) {
                gone |= (less_bits(zero, depth[part]) ^ 0xf) << 4 * part;
                const f64x4 scale = splat(1.0) / max(depth[part], splat(0x1p-500));
                x[part] = x[part] * scale;
                y[part] = y[part] * scale;
            }
            for (std::size_t i = 0; i < view.cut_count; ++i) {
                const auto& [plane, slack] = view.cuts[i];
                gone |= less_bits(value_at(plane, p) + value_at(slack, abs(p)), zero) << 4 * part;
            }
        }
        store(out.x + from, select(mask_of(gone), splat(infinity), narrow(x[0], x[1])));
        store(out.y + from, select(mask_of(gone), splat(0.0f), narrow(y[0], y[1])));
        store(out.depth + from, max(narrow(depth[0], depth[1]), splat(0.0f)));
    }
}

inline void project_points(const MarkView& view, const PointLeaf& leaf, PointsOnScreen& out) {
    leaf.floats != nullptr ? project_numbers(view, leaf.floats, leaf.count, out)
                           : project_numbers(view, leaf.doubles, leaf.count, out);
}

}  // namespace raypick::bvh::RAYPICK_ISA
RAYPICK_SIMD_END
