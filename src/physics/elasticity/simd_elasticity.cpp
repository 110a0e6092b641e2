#include "physics/elasticity/simd_elasticity.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "base/sort_unique.h"
#include "linalg/float_points.h"

namespace choron {
namespace {

/// Five vertices for each of these still fit the blocks' 16-bit indices.
constexpr std::size_t kChunkElements = 2048;

/// Halves a set of elements across its longest side until each part can be a chunk.
void divide(const Points& centroids, std::span<int> elements, std::vector<std::span<int>>& parts) {
    if (elements.size() <= kChunkElements) {
        std::ranges::sort(elements);
        parts.push_back(elements);
        return;
    }
    Box box;
    for (const int e : elements) box.add(centroids.col(e));
    // Grids number their vertices along x first, so a cut across a later axis leaves each half's
    // vertices together in memory.
    int axis = 0;
    box.size().cwiseProduct(Vec4(1.0, 1.01, 1.02, 1.03)).maxCoeff(&axis);

    const std::span<int> lower = elements.first(elements.size() / 2);
    std::ranges::nth_element(elements, lower.end(), {},
                             [&](int e) { return std::pair(centroids(axis, e), e); });
    divide(centroids, lower, parts);
    divide(centroids, elements.subspan(lower.size()), parts);
}

}  // namespace

SimdElasticity::SimdElasticity(const Solid& solid, const std::vector<Material>& materials) {
    const SolidMesh& mesh = solid.mesh;
    Points centroids(4, mesh.element_count());
    for (int e = 0; e < mesh.element_count(); ++e) {
        centroids.col(e) = centroid(mesh.vertices, mesh.elements[e]);
    }
    std::vector<int> order(mesh.elements.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<std::span<int>> parts;
    divide(centroids, order, parts);

    chunks_.resize(parts.size());
    parallel_for(parts.size(),
                 [&](std::size_t i) { chunks_[i] = make_chunk(solid, materials, parts[i]); });
}

SimdElasticity::Chunk SimdElasticity::make_chunk(const Solid& solid,
                                                 const std::vector<Material>& materials,
                                                 std::span<const int> elements) {
    const auto weight_of = [&](int e) { return element_weight(solid, materials, e); };
    Chunk chunk;
    for (const int e : elements) {
        std::ranges::copy(solid.mesh.elements[e], std::back_inserter(chunk.vertices));
        chunk.unit_weight = std::max(chunk.unit_weight, weight_of(e));
    }
    sort_unique(chunk.vertices);
    chunk.vertices.shrink_to_fit();
    chunk.x.resize(4, std::ssize(chunk.vertices));
    chunk.gradient.resizeLike(chunk.x);

    // Elements are dealt out like cards. Those of one block are then far apart, and their
    // additions to the gradient do not wait for each other.
    const std::size_t blocks = (elements.size() + ElementBlock::kSize - 1) / ElementBlock::kSize;
    chunk.blocks.resize(blocks);
    for (std::size_t i = 0; i < blocks * ElementBlock::kSize; ++i) {
        ElementBlock& block = chunk.blocks[i % blocks];
        const std::size_t lane = i / blocks;
        const int e = elements[i % elements.size()];
        const Pentachoron& corners = solid.mesh.elements[e];

        const double weight = i < elements.size() ? weight_of(e) / chunk.unit_weight : 0.0;
        block.weight[lane] = static_cast<float>(weight);
        const Mat4 Dm_inverse = edge_matrix(solid.mesh.vertices, corners).inverse();
        for (int k = 0; k < 16; ++k) {
            block.Dm_inverse[k / 4][k % 4][lane] = static_cast<float>(Dm_inverse(k / 4, k % 4));
        }
        for (int corner = 0; corner < 5; ++corner) {
            const auto own = std::ranges::lower_bound(chunk.vertices, corners[corner]);
            block.corners[corner][lane] = static_cast<std::uint16_t>(own - chunk.vertices.begin());
        }
    }
    return chunk;
}

double SimdElasticity::evaluate(const Points& x, Points& gradient) {
    parallel_for(chunks_.size(), [&](std::size_t index) {
        Chunk& chunk = chunks_[index];
        for (const int vertex : chunk.vertices) __builtin_prefetch(&x(0, vertex));
        const Vec4 origin = x.col(chunk.vertices[chunk.vertices.size() / 2]);
        gather_floats(x, chunk.vertices, origin, 1.0, chunk.x);
        chunk.gradient.setZero();
        chunk.energy = arap_blocks(chunk.blocks, chunk.x.data(), chunk.gradient.data());
    });

    double energy = 0.0;
    gradient.setZero(4, x.cols());
    for (std::size_t index = 0; index < chunks_.size(); ++index) {
        if (index + 1 < chunks_.size()) prefetch(chunks_[index + 1].gradient);
        const Chunk& chunk = chunks_[index];
        energy += chunk.unit_weight * chunk.energy;
        add_floats(chunk.gradient, chunk.unit_weight, chunk.vertices, gradient);
    }
    return energy;
}

}  // namespace choron
