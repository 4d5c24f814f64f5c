#include "c/query.hpp"

#include <bit>

#include "c/arguments.hpp"

raypick::Query raypick::c::query_of(const raypick_query* query) {
    if (query == nullptr) return {};
    const raypick_query& it = options_of(query, "query");
    Query result{.threads = it.threads,
                 .mask = it.mask,
                 .cull = enum_of(it.cull, Cull::front, "cull"),
                 .section_planes = span_of<glm::dvec4>(it.section_planes, it.section_plane_count,
                                                       "section_planes"),
                 .skips = span_of<Skip>(it.skips, it.skip_count, "skips"),
                 .bounds_only = it.bounds_only != 0,
                 .from_surface = it.from_surface != 0,
                 .to_surface = it.to_surface != 0,
                 .cap_sections = it.cap_sections != 0};
    if (it.filter != nullptr) {
        result.filter = [filter = it.filter, data = it.filter_data](size_t row, const Hit& hit) {
            const auto seen = std::bit_cast<raypick_hit>(hit);
            return filter(data, row, &seen);
        };
    }
    return result;
}

raypick_status raypick_query_init(raypick_query* query, size_t struct_size) {
    return raypick::c::init_options(query, struct_size,
                                    [](auto& it) { it.mask = raypick::all_layers; });
}
