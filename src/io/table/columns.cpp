#include "io/table/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace raypick::io {
namespace {

// Names are matched as whole sets, so that "row" is y beside "col" but not beside "x".
constexpr std::array<Naming, 6> ray_namings = {{
    {"ox", "oy", "oz", "dx", "dy", "dz", "tmin", "tmax"},
    {"originx", "originy", "originz", "directionx", "directiony", "directionz", "tmin", "tmax"},
    {"originx", "originy", "originz", "dirx", "diry", "dirz", "tmin", "tmax"},
    {"originx", "originy", "originz", "dx", "dy", "dz", "tmin", "tmax"},
    {"orgx", "orgy", "orgz", "dirx", "diry", "dirz", "tmin", "tmax"},
    {"x", "y", "z", "dx", "dy", "dz", "tmin", "tmax"},
}};
constexpr std::array<Naming, 9> pixel_namings = {{
    {"x", "y"},
    {"px", "py"},
    {"pixelx", "pixely"},
    {"xpx", "ypx"},
    {"clickx", "clicky"},
    {"screenx", "screeny"},
    {"u", "v"},
    {"col", "row"},
    {"column", "row"},
}};
constexpr std::array<Naming, 4> point_namings = {{
    {"x", "y", "z"},
    {"px", "py", "pz"},
    {"pointx", "pointy", "pointz"},
    {"easting", "northing", "elevation"},
}};

constexpr std::array<Naming, 6> sensor_namings = {{
    {"x", "y", "z", "nx", "ny", "nz"},
    {"x", "y", "z", "normalx", "normaly", "normalz"},
    {"px", "py", "pz", "nx", "ny", "nz"},
    {"pointx", "pointy", "pointz", "normalx", "normaly", "normalz"},
    {"easting", "northing", "elevation", "nx", "ny", "nz"},
    {"x", "y", "z", "dx", "dy", "dz"},
}};
constexpr std::array<Naming, 6> direction_namings = {{
    {"dx", "dy", "dz", "weight"},
    {"directionx", "directiony", "directionz", "weight"},
    {"dirx", "diry", "dirz", "weight"},
    {"x", "y", "z", "weight"},
    {"dx", "dy", "dz", "w"},
    {"x", "y", "z", "w"},
}};

std::string plain_column_name(std::string_view name) {
    constexpr std::string_view full_width_bracket = "\uff08";
    name = name.substr(0, std::min(name.find_first_of("([", 1), name.find(full_width_bracket)));
    std::string plain;
    for (std::size_t i = 0; i < name.size(); ++i) {
        // Pasted text and joined files bring no-break spaces and byte-order marks with them.
        for (const std::string_view unseen : {"\u00a0", "\u200b", "\ufeff"}) {
            if (i < name.size() && name[i] == unseen[0] && name.substr(i).starts_with(unseen)) {
                i += unseen.size();
            }
        }
        if (i == name.size()) break;
        const auto c = static_cast<unsigned char>(name[i]);
        if (c >= 'A' && c <= 'Z') plain += static_cast<char>(c - 'A' + 'a');
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c > 0xa0) plain += name[i];
    }
    if (plain == "weights") return "weight";
    // These are Embree's names. If they were unknown, a ray's limits would be dropped in silence.
    if (plain == "tnear") return "tmin";
    return plain == "tfar" ? "tmax" : plain;
}

ColumnMatch match_naming(const Columns& columns, const Naming& naming,
                         const std::vector<std::string>& names) {
    ColumnMatch match;
    match.fields.fill(no_field);
    for (std::size_t column = 0; column < columns.count; ++column) {
        const auto first = std::find(names.begin(), names.end(), naming[column]);
        if (first == names.end()) {
            if (column < columns.required && match.missing.empty()) match.missing = naming[column];
            continue;
        }
        match.fields[column] = first - names.begin();
        if (column < columns.required) ++match.found;
        if (std::count(first, names.end(), naming[column]) > 1) match.repeated = naming[column];
    }
    return match;
}

}  // namespace

constinit const Columns ray_columns = {
    .what = "rays",
    .synopsis = "ox,oy,oz,dx,dy,dz[,tmin,tmax]",
    .required = 6,
    .count = 8,
    .defaults = {0, 0, 0, 0, 0, 0, 0, std::numeric_limits<double>::infinity()},
    .namings = ray_namings,
};
constinit const Columns pixel_columns = {"pixels", "x,y", 2, 2, {}, pixel_namings};
constinit const Columns point_columns = {"points", "x,y,z", 3, 3, {}, point_namings};
constinit const Columns cloud_columns = {"points", "x,y,z", 3, 3, {}, point_namings, true};
constinit const Columns sensor_columns = {
    "points", "x,y,z[,nx,ny,nz]", 3, 6, {0, 0, 0, HUGE_VAL, HUGE_VAL, HUGE_VAL}, sensor_namings};
constinit const Columns direction_columns = {"directions", "dx,dy,dz[,weight]", 3, 4,
                                             {0, 0, 0, 1}, direction_namings};

std::string ColumnMatch::fault(const Columns& columns) const {
    if (!missing.empty()) {
        return fmt::format("no column is named {}: {} are {}", missing, columns.what,
                           columns.synopsis);
    }
    return repeated.empty() ? "" : fmt::format("two columns are named {}", repeated);
}

ColumnMatch match_columns(const Columns& columns, std::span<const std::string_view> header) {
    std::vector<std::string> names(header.size());
    std::transform(header.begin(), header.end(), names.begin(), plain_column_name);

    const auto absent_in = [](const ColumnMatch& match) {
        return std::count(match.fields.begin(), match.fields.end(), no_field);
    };
    ColumnMatch best = match_naming(columns, columns.namings[0], names);
    for (const Naming& naming : columns.namings.subspan(1)) {
        const ColumnMatch match = match_naming(columns, naming, names);
        // Of two namings of the same required columns, the one with more of the others is meant.
        const bool is_fuller =
            std::equal(best.fields.begin(), best.fields.begin() + columns.required,
                       match.fields.begin()) &&
            absent_in(match) < absent_in(best);
        if (match.found > best.found || is_fuller) best = match;
    }
    return best;
}

}  // namespace raypick::io
