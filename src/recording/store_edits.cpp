#include "recording/store_edits.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

template <class Matrix>
void store_numbers(Archive& archive, Matrix& matrix) {
    const std::size_t rows = archive.count(matrix.rows(), 0);
    const std::size_t columns =
        archive.count(matrix.cols(), std::max<std::size_t>(1, sizeof(double) * rows));
    archive.require(rows > 0 && (Matrix::ColsAtCompileTime != 1 || columns == 1));
    if (archive.is_reading())
        matrix.resize(static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns));
    archive.bytes(matrix.data(), sizeof(double) * matrix.size());
    archive.require(matrix.allFinite());
}

void store_modes(Archive& archive, Modes& modes) {
    archive(modes.solid, modes.materials, modes.pinned);
    store_numbers(archive, modes.eigenvalues);
    store_numbers(archive, modes.shapes);
    const Solid& solid = *modes.solid;
    const auto is_vertex = [&](int vertex) {
        return vertex >= 0 && vertex < solid.mesh.vertex_count();
    };
    const auto is_sound_tag = [&](const CutMesh::Tag& tag) {
        return tag.material >= 0 && tag.material < std::ssize(modes.materials) &&
               std::isnormal(tag.volume);
    };
    archive.require(modes.shapes.rows() == solid.mesh.vertices.size() &&
                    modes.shapes.cols() == modes.count() && modes.elastic_count() >= 0 &&
                    std::ranges::is_sorted(modes.pinned) &&
                    std::ranges::all_of(modes.pinned, is_vertex) &&
                    std::ranges::all_of(solid.tags, is_sound_tag));
}

}  // namespace

static void store(Archive& archive, Handle& handle) {
    archive(handle.step, handle.body, handle.rest_point, handle.position, handle.velocity);
    archive.require(handle.step >= 0 && handle.rest_point.allFinite());
}

static void store(Archive& archive, PieceEdit& edit) {
    Modes modes = archive.is_reading() ? Modes() : static_cast<const Modes&>(*edit.basis);
    store_modes(archive, modes);
    archive(edit.body, edit.attitude, edit.warps, edit.first, edit.gap);
    store_numbers(archive, edit.path);
    store_numbers(archive, edit.closing);
    archive.require(edit.first >= 0 && edit.path.rows() == modes.count() &&
                    edit.closing.size() == edit.path.cols() &&
                    (edit.gap.size() == 0 || edit.gap.size() == modes.shapes.rows()));
    if (archive.is_reading()) edit.basis = std::make_shared<Basis>(std::move(modes));
}

void store(Archive& archive, Edits& edits) {
    EditOptions& options = edits.plan.options;
    archive(options.holds_start, options.holds_end, options.loops, options.window,
            options.moves_rigidly, options.warps, options.modes, edits.plan.handles, edits.pieces);
    const auto [from, to] = options.window.value_or(std::array{0, 0});
    archive.require(options.modes >= 1 && options.modes <= Modes::kMost && from >= 0 && from <= to);
}

}  // namespace choron
