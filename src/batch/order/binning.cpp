#include "batch/order/binning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "bvh/kernel_table.hpp"

namespace raypick::detail {
namespace {

using bvh::face_count;
using bvh::step_bits;

// A cell is sized to hold about as many rows as the curve has steps in it.
constexpr unsigned cell_side = 1U << step_bits;
constexpr unsigned curve_bits = 2 * step_bits;
constexpr unsigned curve_length = 1U << curve_bits;

// A sorted entry is a place on the curve, and above it a row within the block.
constexpr std::size_t rows_per_block = 1 << 14;

// A crowded cell is traced in parts of this many rows.
constexpr std::size_t rows_per_part = 2 * rows_per_block;

constexpr auto hilbert_curve = [] {
    std::array<std::uint16_t, curve_length> places{};
    for (unsigned cell = 0; cell < curve_length; ++cell) {
        unsigned x = cell % cell_side;
        unsigned y = cell / cell_side;
        unsigned place = 0;
        for (unsigned bit = step_bits; bit-- > 0;) {
            const unsigned right = x >> bit & 1;
            const unsigned up = y >> bit & 1;
            place = place * 4 + ((3 * right) ^ up);
            if (up != 0) continue;
            // The two lower quadrants are mirrored about a diagonal, to join their neighbours.
            const unsigned old_x = x;
            x = right != 0 ? ~y : y;
            y = right != 0 ? ~old_x : old_x;
        }
        places[cell] = static_cast<std::uint16_t>(place);
    }
    return places;
}();

struct Rectangle {
    float x_low = bvh::infinity, y_low = bvh::infinity, x_high = -bvh::infinity,
          y_high = -bvh::infinity;

    [[nodiscard]] float width() const { return std::max(x_high - x_low, 0.0f); }
    [[nodiscard]] float height() const { return std::max(y_high - y_low, 0.0f); }
};

using Faces = std::array<Rectangle, face_count>;

template <std::size_t most_samples>
Faces sample_faces(std::size_t first, std::size_t count, BinPointSource points_of) {
    // An odd step does not fall in with rows whose length is a power of two.
    const std::size_t step = count / most_samples | 1;
    const std::size_t samples = std::min(most_samples, (count + step - 1) / step);
    std::array<BinPoint, most_samples> points;
    points_of(first, step, samples, points.data());
    Faces faces;
    for (std::size_t i = 0; i < samples; ++i) {
        const auto [x, y, face] = points[i];
        if (!(std::fabs(x) + std::fabs(y) < 0x1p60f)) continue;
        Rectangle& bounds = faces[face];
        bounds = {std::min(bounds.x_low, x), std::min(bounds.y_low, y), std::max(bounds.x_high, x),
                  std::max(bounds.y_high, y)};
    }
    return faces;
}

// The side of the squares, if `count` of them are to cover the faces.
float square_side(const Faces& faces, float count) {
    double area = 0;  // A float could underflow.
    float length = 0;
    for (const Rectangle& face : faces) {
        area += double{face.width()} * face.height();
        length += std::max(face.width(), face.height());
    }
    return std::max(static_cast<float>(std::sqrt(area / count)), length / count);
}

// Sets one axis of a face, and returns its number of cells.
float set_axis(bvh::BinAxis& axis, unsigned face, float low, float length, float side) {
    const float cells = std::max(1.0f, std::round(length / side));
    // Samples fall a little short of the ends. A thin face keeps its steps nearly square.
    const float covered = std::max(1.02f * length, side / 2);
    axis.start[face] = low - (covered - length) / 2;
    axis.scale[face] = cells * cell_side / covered;
    axis.last[face] = cells * cell_side - 1;
    return cells;
}

struct Cells {
    bvh::BinGrid grid{};
    unsigned count = 0;
};

Cells cells_for(const Faces& faces, std::size_t rows) {
    const float side =
        std::max(square_side(faces, std::ceil(static_cast<float>(rows) / curve_length)), 0x1p-100f);
    Cells cells;
    for (unsigned i = 0; i < face_count; ++i) {
        const float columns = set_axis(cells.grid.x, i, faces[i].x_low, faces[i].width(), side);
        cells.grid.columns[i] = columns;
        cells.grid.first_cell[i] = cells.count;
        cells.count += static_cast<unsigned>(
            columns * set_axis(cells.grid.y, i, faces[i].y_low, faces[i].height(), side));
    }
    return cells;
}

// The entries of all the blocks, sorted by cell within each.
struct Blocks {
    std::size_t count;
    unsigned cell_count;
    base::Buffer<std::uint32_t> entries;
    base::Buffer<bvh::Pixel> pixels;  // There is one for each entry, or none.
    base::Buffer<std::uint32_t> ends;

    [[nodiscard]] std::span<const std::uint32_t> of_cell(std::size_t block,
                                                         std::size_t cell) const {
        const std::uint32_t* end = &ends[block * cell_count + cell];
        const std::uint32_t* all = &entries[block * rows_per_block];
        return {all + (cell == 0 ? 0 : end[-1]), all + *end};
    }
};

// Sorts the entries of the block that starts `begin` rows after `first`, and sets its cells' ends.
void sort_block(const Cells& cells, std::size_t first, std::size_t begin, std::size_t count,
                BinPointSource points_of, const bvh::Pixel* pixels, const Blocks& blocks) {
    const base::Buffer<std::uint32_t> buffer(count + bvh::packet_size);
    std::uint32_t* keys = buffer.data();
    std::array<BinPoint, 128> points{};
    for (std::size_t done = 0; done < count; done += points.size()) {
        const std::size_t some = std::min(points.size(), count - done);
        points_of(first + begin + done, 1, some, points.data());
        bvh::kernels().find_bin_keys(cells.grid, points.data(), some, keys + done);
    }
    std::uint32_t* const ends = &blocks.ends[begin / rows_per_block * cells.count];
    std::fill_n(ends, cells.count, 0);
    for (std::size_t row = 0; row < count; ++row) ++ends[keys[row] >> curve_bits];
    std::exclusive_scan(ends, ends + cells.count, ends, 0U);
    std::uint32_t* const entries = &blocks.entries[begin];
    const bvh::Pixel* const from = pixels != nullptr ? pixels + first + begin : nullptr;
    bvh::Pixel* const to = pixels != nullptr ? &blocks.pixels[begin] : nullptr;
    for (std::uint32_t row = 0; row < count; ++row) {
        const std::uint32_t key = keys[row];
        const std::uint32_t place = ends[key >> curve_bits]++;
        entries[place] = row << curve_bits | hilbert_curve[key % curve_length];
        if (from != nullptr) to[place] = from[row];
    }
}

// A cell's rows in some of the blocks.
struct CellPart {
    std::size_t cell, first_block, end_block, rows;
};

std::vector<CellPart> parts_of(const Blocks& blocks) {
    std::vector<CellPart> parts;
    for (std::size_t cell = 0; cell < blocks.cell_count; ++cell) {
        for (std::size_t block = 0; block < blocks.count;) {
            CellPart part{cell, block, block, 0};
            for (; block < blocks.count && part.rows + rows_per_block <= rows_per_part;
                 part.end_block = ++block) {
                part.rows += blocks.of_cell(block, cell).size();
            }
            if (part.rows != 0) parts.push_back(part);
        }
    }
    return parts;
}

// Writes the part's rows in the order of the curve, which is followed no finer than they need.
void sort_part(const Blocks& blocks, const CellPart& part, std::uint32_t* rows,
               bvh::Pixel* pixels) {
    unsigned shift = 0;
    while (curve_length >> shift > part.rows) shift += 1;
    std::array<std::uint16_t, curve_length> places;
    std::fill_n(places.begin(), curve_length >> shift, 0);
    const auto pixel_of = [&](const std::uint32_t* entry) {
        return blocks.pixels.data() + (entry - blocks.entries.data());
    };
    for (std::size_t block = part.first_block; block < part.end_block; ++block) {
        if (block + 2 < part.end_block) {
            const auto later = blocks.of_cell(block + 2, part.cell);
            bvh::kernels().prefetch_bytes(later.data(), later.size_bytes());
            if (pixels != nullptr)
                bvh::kernels().prefetch_bytes(pixel_of(later.data()),
                                              later.size() * sizeof *pixels);
        }
        for (const std::uint32_t entry : blocks.of_cell(block, part.cell))
            ++places[entry % curve_length >> shift];
    }
    std::exclusive_scan(places.begin(), places.begin() + (curve_length >> shift), places.begin(),
                        std::uint16_t{0});
    for (std::size_t block = part.first_block; block < part.end_block; ++block) {
        const auto first = static_cast<std::uint32_t>(block * rows_per_block);
        for (const std::uint32_t& entry : blocks.of_cell(block, part.cell)) {
            const std::size_t place = places[entry % curve_length >> shift]++;
            rows[place] = first + (entry >> curve_bits);
            if (pixels != nullptr) pixels[place] = *pixel_of(&entry);
        }
    }
}

}  // namespace

void trace_binned(std::size_t first, std::size_t count, unsigned threads, BinPointSource points_of,
                  const bvh::Pixel* pixels, TraceBinned trace) {
    const Cells cells = cells_for(sample_faces<256>(first, count, points_of), count);
    const std::size_t block_count = (count + rows_per_block - 1) / rows_per_block;
    const Blocks blocks{block_count, cells.count, base::Buffer<std::uint32_t>(count),
                        base::Buffer<bvh::Pixel>(pixels != nullptr ? count : 0),
                        base::Buffer<std::uint32_t>(block_count * cells.count)};
    base::parallel_for(count, rows_per_block, threads, [&](std::size_t begin, std::size_t end) {
        sort_block(cells, first, begin, end - begin, points_of, pixels, blocks);
    });
    const std::vector<CellPart> parts = parts_of(blocks);
    base::parallel_for(
        parts.size(), 1, count > curve_length ? threads : 1,
        [&](std::size_t i, std::size_t /*end*/) {
            const base::Buffer<std::uint32_t> rows(parts[i].rows);
            const base::Buffer<bvh::Pixel> sorted(pixels != nullptr ? rows.size() : 0);
            sort_part(blocks, parts[i], rows.data(), sorted.data());
            trace({first, rows.data(), static_cast<unsigned>(rows.size())}, sorted.data());
        });
}

bool is_in_order(std::size_t first, std::size_t count, BinPointSource points_of) {
    constexpr std::size_t samples = 16;
    const float near = 32 * typical_spacing(first, count, points_of);
    std::size_t close_pairs = 0;
    for (std::size_t i = 0; i < samples; ++i) {
        std::array<BinPoint, 2> pair;
        points_of(first + (count - 2) / samples * i, 1, 2, pair.data());
        if (std::fabs(pair[0].x - pair[1].x) + std::fabs(pair[0].y - pair[1].y) <= near)
            ++close_pairs;
    }
    return 4 * close_pairs >= 3 * samples;
}

float typical_spacing(std::size_t first, std::size_t count, BinPointSource points_of) {
    const Faces faces = count <= 256 ? sample_faces<6>(first, count, points_of)
                                     : sample_faces<32>(first, count, points_of);
    return square_side(faces, static_cast<float>(count));
}

}  // namespace raypick::detail
