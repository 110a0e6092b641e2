#include "gpu/packed_piece.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/indices.h"
#include "base/parallel.h"
#include "linalg/aggregation.h"
#include "linalg/cholesky.h"

namespace choron::gpu {
namespace {

/// The coarse matrix is inverted, so aggregates grow with the piece: 80 rows at 14^4 cells.
int aggregate_rows_for(int rows) {
    return std::max(8, static_cast<int>(std::sqrt(rows) / 2.8));
}

/// Appends where each row starts, and then pairs of a column and a value. Row i becomes row
/// `rows[i]` of so many, and the columns likewise. Returns where it begins.
int append(std::vector<int>& words, const SparseRows& matrix, int row_count,
           std::span<const int> rows, std::span<const int> columns) {
    const auto starts = static_cast<int>(words.size());
    words.resize(starts + row_count + 1);
    for (int row = 0, i = 0; row <= row_count; ++row) {
        words[starts + row] = static_cast<int>(words.size());
        if (i == matrix.rows() || rows[i] != row) continue;
        for (const auto [column, value] : matrix.row(i++))
            words.insert(words.end(), {columns[column], word_of(value)});
    }
    return starts;
}

/// The same for the slots that elements leave their gradients in, by vertex.
int append_stars(std::vector<int>& words, const SolidMesh& mesh) {
    const auto starts = static_cast<int>(words.size());
    std::vector<int> next(mesh.vertex_count() + 1);
    next[0] = starts + static_cast<int>(next.size());
    for (const Pentachoron& element : mesh.elements) {
        for (const int vertex : element) ++next[vertex + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    words.insert(words.end(), next.begin(), next.end());
    words.resize(next.back());
    for (int slot = 0; const Pentachoron& element : mesh.elements) {
        for (const int vertex : element) words[next[vertex]++] = slot++;
    }
    return starts;
}

Element pack_element(const PieceSystem::Inputs& inputs, int e, double unit_weight) {
    const Solid& solid = *inputs.solid;
    const Material& material = inputs.materials[solid.tags[e].material];
    const double volume =
        element_weight(solid, inputs.materials, e) / (material.stiffness() * unit_weight);
    const Pentachoron& corners = solid.mesh.elements[e];
    return {solid.inverse_edges(e).cast<float>(),
            {corners[1], corners[2], corners[3], corners[4]},
            corners[0],
            static_cast<int>(material.model),
            static_cast<float>(volume * material.mu()),
            static_cast<float>(volume * material.lambda())};
}

}  // namespace

PackedPiece::PackedPiece(const PieceSystem& system) {
    const SolidMesh& mesh = system.inputs().solid->mesh;
    header.unit_weight = system.total_weight() / mesh.element_count();
    elements.resize(mesh.elements.size());
    for_each_range(mesh.element_count(), kPointsAtOnce,
                   [&](std::ptrdiff_t first, std::ptrdiff_t end) {
                       for (auto e = static_cast<int>(first); e < end; ++e)
                           elements[e] = pack_element(system.inputs(), e, header.unit_weight);
                   });

    const std::span<const int> free = system.free_vertices();
    const Aggregation levels(system.matrix(), aggregate_rows_for(static_cast<int>(free.size())));
    const int coarse_count = header.coarse_count = levels.coarse.size();
    const std::vector<int> aggregates = indices(coarse_count);
    header.matrix_scale = levels.scale;

    WordOffsets& offsets = header.offsets;
    const int vertices = mesh.vertex_count();
    offsets.matrix = append(words, levels.fine, vertices, free, free);
    offsets.smoother = append(words, levels.smoother, vertices, free, free);
    offsets.smoother_transposed = append(words, levels.smoother.transposed(), vertices, free, free);
    offsets.prolongation = append(words, levels.prolongation, vertices, free, aggregates);
    offsets.restriction = append(words, levels.restriction, coarse_count, aggregates, free);

    offsets.coarse_inverse = static_cast<int>(words.size());
    const Eigen::MatrixXd inverse =
        Cholesky(levels.coarse).solved(Eigen::MatrixXd::Identity(coarse_count, coarse_count));
    for (const double entry : inverse.reshaped()) words.push_back(word_of(entry));
    offsets.stars = append_stars(words, mesh);
}

}  // namespace choron::gpu
