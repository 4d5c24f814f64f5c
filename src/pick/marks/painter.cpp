#include "pick/marks/painter.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/parallel.hpp"
#include "batch/row_call.hpp"
#include "batch/trace.hpp"
#include "bvh/intersect/contact.hpp"
#include "pick/camera/sight_ray.hpp"
#include "pick/marks/group_pixels.hpp"
#include "pick/object_triangles.hpp"
#include "scene/object_space.hpp"
#include "scene/section_entry.hpp"

namespace raypick::detail {
namespace {

// A face that is steeper than this, at 88 degrees, counts as this steep.
constexpr double least_cosine = 1.0 / 32;

constexpr std::size_t most_lines_tried = 16;

float largest_size(const Call& call) {
    return std::max(call.state.marks.largest_point, call.state.marks.widest_line);
}

}  // namespace

// Across a mark's radius r, a plane falls back by less than r / cosine. As much again allows for a
// surface that curves away.
double Painter::last_t(const Hit& face, float size_px, double cosine) const {
    if (face.triangle == no_triangle) return face.t;
    const double tolerance =
        call_.state.objects.instance(index_in(call_.state, face.object)).contact.tolerance +
        2 * bvh::t_error * face.t;
    return face.t + (size_px * search.depths().pixel_size(face.t) + tolerance) /
                        std::max(cosine, least_cosine);
}

// No depth is more than its t.
float Painter::most_depth(const Hit& face) const {
    return face ? static_cast<float>(last_t(face, largest_size(call_), 0) * (1 + 0x1p-20))
                : bvh::largest_float;
}

double Painter::cosine_at(const Pixel& pixel) const {
    using namespace linear;
    glm::dvec3 normal{0, 0, 0};
    if (pixel.face.triangle == cap_triangle) {
        if (const auto entry = section_entry(from_kernels(pixel.ray), call_.query.section_planes))
            normal = normalised(normal_of(entry->plane));
    } else if (pixel.face.triangle != no_triangle) {
        const auto [a, b, c] =
            world_triangle(object_in(call_.state, pixel.face.object), pixel.face.triangle);
        normal =
            normalised(cross(sub(vector_of(b), vector_of(a)), sub(vector_of(c), vector_of(a))));
    }
    return std::abs(dot(normal, vector_of(pixel.ray.direction)));
}

bool Painter::lies_on(const Hit& face, const Ray& to_mark) const {
    const std::uint32_t index = index_in(call_.state, face.object);
    const bvh::Instance& instance = call_.state.objects.instance(index);
    if (face.triangle != cap_triangle)
        return bvh::touches(instance, world_triangle(call_.state.objects[index], face.triangle),
                            *for_kernels(&to_mark), to_mark.t_max);
    const auto entry = section_entry(to_mark, call_.query.section_planes);
    return entry && ends_on_cap(instance, to_mark, entry->plane);
}

// Tries every triangle of the face's object that is near the mark.
bool Painter::lies_on_object(const Hit& face, const Ray& to_mark) const {
    if (face.triangle == cap_triangle) return lies_on(face, to_mark);
    const ObjectSpace space = object_space(call_.scene, face.object);
    const bvh::Instance& instance = *space.instance;
    const bvh::Float3 point = move_ray(space, {.origin = to_mark.at(to_mark.t_max)}).origin;
    const double length = to_mark.t_max * linear::length(linear::in_double(to_mark.direction));
    const double margin =
        2 * (instance.contact.tolerance + bvh::contact_per_length * length) * instance.contact.gain;
    const auto classify = [&](const bvh::Box& box) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (!(std::max(box.lo[axis] - point[axis], point[axis] - box.hi[axis]) <= margin))
                return Containment::outside;
        }
        return Containment::crossing;
    };
    return !walk_facets(triangles_of(call_.scene, face.object, false), classify,
                        [&](const Facet& facet, bool /*inside*/) {
                            return !lies_on({.triangle = facet.triangle, .object = face.object},
                                            to_mark);
                        });
}

// The first face on the way to the mark either has the mark on it, or hides it. On an outline the
// way may pass beside the mark's own face, so the pixel's object is tried too.
bool Painter::lies_in_view(const Pixel& pixel, const Fragment& fragment) {
    const std::optional<Ray> to_mark = sight_ray(
        camera_, world_position_of_mark(search.object_of(fragment), fragment.mark, fragment.along));
    if (!to_mark) return false;
    if (call_.job.conditions != nullptr || fragment.rank() != last_seen_.rank()) {
        RowCall sight(call_, pixel.row);
        sight.call.job.contacts.to_surface = false;
        Ray onward = *to_mark;
        onward.t_max = infinity;
        const Hit first = nearest_hit(sight.call, *for_kernels(&onward));
        last_seen_ = fragment;
        was_on_face_ = first && lies_on(first, *to_mark);
        was_hidden_ = first.t < to_mark->t_max && !was_on_face_;
    }
    return was_on_face_ || (!was_hidden_ && lies_on_object(pixel.face, *to_mark));
}

// `front` is behind the face, and is not drawn.
Fragment Painter::first_over_face(const Pixel& pixel, const WhichMarks& which,
                                  const Fragment& front, float deepest,
                                  base::FunctionRef<bool(const Fragment&)> is_over_face) {
    const auto counts = [&](const Fragment& fragment) { return stops_at(pixel, fragment); };
    Fragment best{.depth = deepest};
    if (which.points && search.object_of(front).marks->set->is_lines) {
        const Fragment point =
            search.front(pixel.place, {true, false, which.layers}, deepest, counts);
        if (point && is_over_face(point)) best = point;
    }
    std::array<Fragment, most_lines_tried + 1> lines;
    lines.fill(best);
    search.for_each(pixel.place, {false, which.lines, which.layers}, lines[most_lines_tried - 1],
                    [&](const Fragment& line) {
                        if (!counts(line)) return;
                        lines.back() = line;
                        std::rotate(std::ranges::upper_bound(lines.begin(), lines.end() - 1,
                                                             line.rank(), {}, &Fragment::rank),
                                    lines.end() - 1, lines.end());
                    });
    for (const Fragment& line : std::span(lines).first(most_lines_tried)) {
        if (line.rank() == best.rank()) break;
        if (line.rank() != front.rank() && is_over_face(line)) return line;
    }
    return best;
}

Hit Painter::mark_at(const Pixel& pixel, const WhichMarks& which, const Fragment* known_front) {
    if (!is_drawn(pixel.ray)) return {};
    const auto counts = [&](const Fragment& fragment) { return stops_at(pixel, fragment); };
    const Fragment front = known_front != nullptr && counts(*known_front)
                               ? *known_front
                               : search.front(pixel.place, which, most_depth(pixel.face), counts);
    if (!front) return {};
    const Hit hit = search.hit_of(front, pixel.ray);
    if (hit.t <= pixel.face.t) return hit;

    const double cosine = cosine_at(pixel);
    const double farthest = last_t(pixel.face, largest_size(call_), cosine);
    if (hit.t > farthest) return {};
    const auto is_over_face = [&](const Fragment& fragment) {
        return search.hit_of(fragment, pixel.ray).t <=
                   last_t(pixel.face, search.object_of(fragment).marks->size_px, cosine) &&
               lies_in_view(pixel, fragment);
    };
    if (is_over_face(front)) return hit;
    const auto deepest = static_cast<float>(
        farthest * search.depths().depth_per_t(pixel.ray.direction) * (1 + 0x1p-20));
    const Fragment found = first_over_face(pixel, which, front, deepest, is_over_face);
    return found ? search.hit_of(found, pixel.ray) : Hit{};
}

void paint_marks(const Call& call, const Camera& camera, std::span<const glm::vec2> pixels,
                 std::span<Hit> hits) {
    if (call.state.marks.empty()) return;
    const auto most_depth = [&](const Painter& painter, std::size_t row) {
        return painter.most_depth(hits[row]);
    };
    for_each_front<Painter>(
        call, camera, pixels, {}, most_depth,
        [&](Painter& painter, std::size_t row, const Fragment* front) {
            const bvh::Ray ray = ray_of_pixel(call, camera, pixels[row]);
            if (const Hit mark = painter.mark_at({pixels[row], ray, row, hits[row]}, {}, front))
                hits[row] = mark;
        });
}

void paint_image(const Call& call, const Camera& camera, std::span<Hit> hits) {
    if (call.state.marks.empty()) return;
    constexpr int side = bvh::Canvas::side;
    const int width = camera.width(), height = camera.height();
    const int columns = (width + side - 1) / side;
    const auto row_at = [&](int x, int y) {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) +
               static_cast<std::size_t>(x);
    };
    const auto paint_square = [&](std::size_t square, std::size_t /*end*/) {
        const glm::ivec2 first(static_cast<int>(square) % columns * side,
                               static_cast<int>(square) / columns * side);
        const glm::ivec2 last(std::min(first.x + side, width) - 1,
                              std::min(first.y + side, height) - 1);
        Painter painter(call, camera);
        const bvh::Canvas* canvas = painter.search.draw(first, last, {}, [&](bvh::Canvas& empty) {
            for (int y = 0; y < empty.height; ++y) {
                const Hit* faces = &hits[row_at(first.x, first.y + y)];
                for (int x = 0; x < empty.width; ++x)
                    empty.depth[y][x] = painter.most_depth(faces[x]);
            }
        });
        if (canvas == nullptr) return;
        std::array<bvh::Ray, side> rays;
        for (int y = 0; y < canvas->height; ++y) {
            const std::uint32_t* objects = canvas->object[y];
            if (std::count(objects, objects + canvas->width, bvh::no_id) == canvas->width) continue;
            const std::size_t start = row_at(first.x, first.y + y);
            call.route.kernels->make_rays(grid_of(camera), nullptr,
                                          {start, nullptr, static_cast<unsigned>(canvas->width)},
                                          true, rays.data());
            for (int x = 0; x < canvas->width; ++x) {
                const Fragment front = fragment_at(*canvas, x, y);
                if (!front) continue;
                const std::size_t row = start + static_cast<std::size_t>(x);
                Hit mark = painter.search.hit_of(front, rays[x]);
                if (!(mark.t <= hits[row].t) || call.job.conditions != nullptr ||
                    !is_drawn(rays[x]))
                    mark = painter.mark_at(
                        {glm::vec2(first.x + x, first.y + y), rays[x], row, hits[row]}, {}, &front);
                if (mark) hits[row] = mark;
            }
        }
    };
    base::parallel_for(
        static_cast<std::size_t>(columns) * static_cast<std::size_t>((height + side - 1) / side), 1,
        call.threads, paint_square);
}

}  // namespace raypick::detail
