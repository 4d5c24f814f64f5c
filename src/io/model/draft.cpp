#include "io/model/draft.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/linear.hpp"
#include "base/system/files.hpp"
#include "io/bad_file.hpp"
#include "io/encoding.hpp"

namespace raypick::io {

bool make_affine(glm::dmat4& matrix) {
    constexpr double tolerance = 64 * std::numeric_limits<float>::epsilon();
    for (int column = 0; column < 4; ++column) {
        const double exact = column == 3 ? 1 : 0;
        if (!(std::abs(matrix[column].w - exact) <= tolerance)) return false;
        matrix[column].w = exact;
    }
    return true;
}

std::optional<glm::dmat4> affine_inverse(const glm::dmat4& m) {
    const double determinant = linear::determinant3(m);
    if (!std::isnormal(determinant)) return std::nullopt;
    const linear::Basis rows = linear::inverse(linear::columns3(m));
    const linear::Basis cofactors = linear::cofactors(linear::columns3(m));
    glm::dmat4 inverse(1);
    for (int row = 0; row < 3; ++row) {
        for (int col = 0; col < 3; ++col) inverse[col][row] = rows[row][col];
        inverse[3][row] = -linear::dot(cofactors[row], linear::column(m, 3)) / determinant;
    }
    return inverse;
}

void Draft::add_object(std::string name, MeshDraft mesh) {
    nodes.push_back({std::move(name), static_cast<std::uint32_t>(meshes.size())});
    meshes.push_back(std::move(mesh));
}

void Draft::note_skipped(std::size_t count, std::string_view one, std::string_view many) {
    if (count > 0) notes.push_back(fmt::format("skipped {} {}", count, count == 1 ? one : many));
}

void Draft::note_marks(std::size_t count, std::string_view one, std::string_view many) {
    note_skipped(count, one, many);
    if (count > 0) notes.back() += how_to_get_marks;
}

void Draft::read_marks(const InputFile& file, base::FunctionRef<void()> read) {
    if (file.options.points_and_lines) return read();
    const auto has_faces = [](const MeshDraft& mesh) { return !mesh.triangles.empty(); };
    if (file.follows_faces || std::ranges::any_of(meshes, has_faces)) return;
    try {
        read();
    } catch (const Error& error) {
        if (error.code() == ErrorCode::cancelled) throw;
        marks_fault = std::current_exception();
    }
}

void Draft::note_padding(std::string_view text, std::string_view unpadded) {
    note_skipped(std::ranges::count(text.substr(unpadded.size()), '\0'), "zero byte at the end",
                 "zero bytes at the end");
}

std::string InputFile::default_name() const { return as_utf8(base::text_of(name.stem())); }

}  // namespace raypick::io
