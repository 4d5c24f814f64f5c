// The queries whose rows have any number of answers: all hits, and selection.
#include <vector>

#include "c/handles.hpp"
#include "c/query.hpp"
#include "raypick/all_hits.hpp"

namespace raypick::c {
namespace {

// The caller gets the base, which points into the lists.
template <class View, class Item>
struct OwnedLists : View {
    Lists<Item> lists;
};

template <class Item, class View, class Find>
raypick_status create_lists(View** result, const Find& find) {
    return guarded([&] {
        required(result, "lists") = nullptr;
        auto* owner = new OwnedLists<View, Item>{{}, find()};
        owner->row_count = owner->lists.size();
        owner->offsets = owner->lists.offsets.data();
        owner->items = reinterpret_cast<decltype(owner->items)>(owner->lists.items.data());
        *result = owner;
    });
}

template <class Item, class View>
void destroy_lists(View* view) {
    delete static_cast<OwnedLists<View, Item>*>(view);
}

AllHitsOptions all_hits_options_of(const raypick_all_hits_options* options) {
    if (options == nullptr) return {};
    return {options_of(options, "options").max_hits};
}

SelectOptions select_options_of(const raypick_select_options* options) {
    if (options == nullptr) return {};
    const raypick_select_options& it = options_of(options, "options");
    return {.through = it.through != 0,
            .wholly_inside = it.wholly_inside != 0,
            .subpixel = it.subpixel != 0};
}

std::vector<Region> regions_of(raypick_region* const* regions, std::size_t count) {
    std::vector<Region> values;
    for (const raypick_region* region : span_of<raypick_region*>(regions, count, "regions"))
        values.push_back(value_of(region, "a region"));
    return values;
}

}  // namespace
}  // namespace raypick::c

using namespace raypick;
using namespace raypick::c;

void raypick_hit_lists_destroy(raypick_hit_lists* lists) { destroy_lists<Hit>(lists); }

void raypick_object_lists_destroy(raypick_object_lists* lists) { destroy_lists<ObjectId>(lists); }

void raypick_triangle_lists_destroy(raypick_triangle_lists* lists) {
    destroy_lists<SelectedTriangle>(lists);
}

raypick_status raypick_all_hits_options_init(raypick_all_hits_options* options,
                                             size_t struct_size) {
    return init_options(options, struct_size,
                        [](auto& it) { it.max_hits = AllHitsOptions{}.max_hits; });
}

raypick_status raypick_raycast_all(const raypick_scene* scene, const raypick_ray* rays,
                                   size_t count, raypick_hit_lists** lists,
                                   const raypick_all_hits_options* options,
                                   const raypick_query* query) {
    return create_lists<Hit>(lists, [&] {
        return raycast_all(value_of(scene, "scene"), span_of<Ray>(rays, count, "rays"),
                           all_hits_options_of(options), query_of(query));
    });
}

raypick_status raypick_pick_all(const raypick_scene* scene, const raypick_camera* camera,
                                const float* pixels, size_t count, raypick_hit_lists** lists,
                                const raypick_all_hits_options* options,
                                const raypick_query* query) {
    return create_lists<Hit>(lists, [&] {
        return pick_all(value_of(scene, "scene"), value_of(camera, "camera"),
                        span_of<glm::vec2>(pixels, count, "pixels"), all_hits_options_of(options),
                        query_of(query));
    });
}

raypick_status raypick_region_create_rectangle(const float* corner, const float* opposite,
                                               raypick_region** region) {
    return create(region, [&] {
        return Region::rectangle(span_of<glm::vec2>(corner, 1, "corner")[0],
                                 span_of<glm::vec2>(opposite, 1, "opposite")[0]);
    });
}

raypick_status raypick_region_create_lasso(const float* corners, size_t count,
                                           raypick_region** region) {
    return create(region,
                  [&] { return Region::lasso(span_of<glm::vec2>(corners, count, "corners")); });
}

void raypick_region_destroy(raypick_region* region) { destroy(region); }

raypick_status raypick_select_options_init(raypick_select_options* options, size_t struct_size) {
    return init_options(options, struct_size, [](auto&) {});
}

raypick_status raypick_select_objects(const raypick_scene* scene, const raypick_camera* camera,
                                      raypick_region* const* regions, size_t count,
                                      raypick_object_lists** lists,
                                      const raypick_select_options* options,
                                      const raypick_query* query) {
    return create_lists<ObjectId>(lists, [&] {
        return select_objects(value_of(scene, "scene"), value_of(camera, "camera"),
                              regions_of(regions, count), select_options_of(options),
                              query_of(query));
    });
}

raypick_status raypick_select_triangles(const raypick_scene* scene, const raypick_camera* camera,
                                        raypick_region* const* regions, size_t count,
                                        raypick_triangle_lists** lists,
                                        const raypick_select_options* options,
                                        const raypick_query* query) {
    return create_lists<SelectedTriangle>(lists, [&] {
        return select_triangles(value_of(scene, "scene"), value_of(camera, "camera"),
                                regions_of(regions, count), select_options_of(options),
                                query_of(query));
    });
}
