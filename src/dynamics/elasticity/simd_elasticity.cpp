#include "dynamics/elasticity/simd_elasticity.h"

#include <algorithm>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"
#include "linalg/float_points.h"
#include "math/rotation.h"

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

/// Finds a vertex in a chunk's list, or adds it. The list is sorted but for what was added.
std::uint16_t place_among(std::vector<int>& vertices, int vertex) {
    std::size_t place = 0;
    for (std::size_t count = vertices.size(); count > 1; count -= count / 2) {
        if (vertices[place + count / 2] <= vertex) place += count / 2;
    }
    if (vertices.empty() || vertices[place] != vertex) {
        place = std::ranges::find(vertices, vertex) - vertices.begin();
        if (place == vertices.size()) vertices.push_back(vertex);
    }
    return static_cast<std::uint16_t>(place);
}

}  // namespace

SimdElasticity::SimdElasticity(const Solid& solid, const std::vector<Material>& materials,
                               const PlasticStrains& plastic)
    : is_sheet_(solid.is_sheet()), seats_(solid.mesh.elements.size()) {
    if (!are_all_arap(materials)) {
        for (Material material : materials) {
            material.young /= material.stiffness();
            energies_.emplace_back(material);
        }
    }
    const SolidMesh& mesh = solid.mesh;
    Points centroids(4, mesh.element_count());
    for (int e = 0; e < mesh.element_count(); ++e) {
        centroids.col(e) = centroid(mesh.vertices, mesh.elements[e]);
        unit_weight_ = std::max(unit_weight_, element_weight(solid, materials, e));
    }
    std::vector<int> order = indices(mesh.elements.size());
    std::vector<std::span<int>> parts;
    divide(centroids, order, parts);

    chunks_.resize(parts.size());
    parallel_for(parts.size(),
                 [&](std::size_t i) { make_chunk(solid, materials, plastic, i, parts[i]); });
}

void SimdElasticity::make_chunk(const Solid& solid, const std::vector<Material>& materials,
                                const PlasticStrains& plastic, std::uint32_t index,
                                std::span<const int> elements) {
    Chunk& chunk = chunks_[index];
    for (const int e : elements) {
        std::ranges::copy(solid.corners(e), std::back_inserter(chunk.vertices));
    }
    sort_unique(chunk.vertices);
    chunk.vertices.shrink_to_fit();

    // Elements are dealt out like cards. Those of one block are then far apart, and their
    // additions to the gradient do not wait for each other.
    const std::size_t blocks = (elements.size() + ElementBlock::kSize - 1) / ElementBlock::kSize;
    chunk.blocks.resize(blocks);
    for (std::size_t i = 0; i < elements.size(); ++i) {
        seats_[elements[i]] = {index, static_cast<std::uint16_t>(i % blocks),
                               static_cast<std::uint16_t>(i / blocks)};
        write(solid, materials, plastic, elements[i]);
    }
}

void SimdElasticity::update(const Solid& solid, const std::vector<Material>& materials,
                            const PlasticStrains& plastic, std::span<const int> elements) {
    for (const int e : elements) {
        runs_.clear();
        if (e == std::ssize(seats_)) seats_.push_back(add_seat());
        write(solid, materials, plastic, e);
    }
}

SimdElasticity::Seat SimdElasticity::add_seat() {
    const std::size_t place = later_seats_++ % kChunkElements;
    if (place == 0) chunks_.emplace_back();
    if (place % ElementBlock::kSize == 0) chunks_.back().blocks.emplace_back();
    return {static_cast<std::uint32_t>(chunks_.size() - 1),
            static_cast<std::uint16_t>(place / ElementBlock::kSize),
            static_cast<std::uint16_t>(place % ElementBlock::kSize)};
}

void SimdElasticity::write(const Solid& solid, const std::vector<Material>& materials,
                           const PlasticStrains& plastic, int e) {
    const auto [chunk, block_index, lane] = seats_[e];
    ElementBlock& block = chunks_[chunk].blocks[block_index];
    block.weight[lane] = static_cast<float>(element_weight(solid, materials, e) / unit_weight_);
    block.material[lane] = static_cast<std::uint16_t>(solid.tags[e].material);

    // The kernel takes a sheet's rest normal to be the last axis.
    Mat4 Dm_inverse = elastic_inverse_edges(solid, plastic, e);
    if (is_sheet_) Dm_inverse *= rotation_from_w_to(solid.rest_normal(e));
    for (int k = 0; k < 16; ++k) {
        block.Dm_inverse[k / 4][k % 4][lane] = static_cast<float>(Dm_inverse(k / 4, k % 4));
    }
    for (int corner = 0; corner < 5; ++corner) {
        block.corners[corner][lane] =
            place_among(chunks_[chunk].vertices, solid.mesh.elements[e][corner]);
    }
}

void SimdElasticity::Chunk::gather(const Points& positions) {
    for (const int vertex : vertices) __builtin_prefetch(&positions(0, vertex));
    const Vec4 origin = positions.col(vertices[vertices.size() / 2]);
    x.resize(4, std::ssize(vertices));
    gather_floats(positions, vertices, origin, 1.0, x);
}

double SimdElasticity::stretch_bound(const Points& x) {
    double bound = 0.0;
    for (Chunk& chunk : chunks_) {
        chunk.gather(x);
        bound = std::max(bound, stretch_bound_of_blocks(chunk.blocks, chunk.x.data()));
    }
    return bound;
}

double SimdElasticity::evaluate(const Points& x, Points& gradient) {
    parallel_for(chunks_.size(), [&](std::size_t index) {
        Chunk& chunk = chunks_[index];
        chunk.gather(x);
        chunk.gradient.setZero(4, chunk.x.cols());
        float* const forces = chunk.gradient.data();
        chunk.energy = energies_.empty()
                           ? arap_blocks(chunk.blocks, is_sheet_, chunk.x.data(), forces)
                           : isotropic_blocks(chunk.blocks, energies_, chunk.x.data(), forces);
    });

    if (runs_.empty()) find_runs(x.cols());
    gradient.resize(4, x.cols());
    for_each_range(x.cols(), kPointsAtOnce, [&](Eigen::Index first, Eigen::Index end) {
        gradient.middleCols(first, end - first).setZero();
        for (const auto [index, start, count] : runs_[first / kPointsAtOnce]) {
            const Chunk& chunk = chunks_[index];
            const auto forces = chunk.gradient.middleCols(start, count);
            prefetch(forces);
            add_floats(forces.data(), unit_weight_, std::span(chunk.vertices).subspan(start, count),
                       gradient);
        }
    });
    double energy = 0.0;
    for (const Chunk& chunk : chunks_) energy += unit_weight_ * chunk.energy;
    return energy;
}

void SimdElasticity::find_runs(Eigen::Index vertices) {
    runs_.resize(vertices / kPointsAtOnce + 1);
    for (std::size_t index = 0; index < chunks_.size(); ++index) {
        for (int place = 0; const int vertex : chunks_[index].vertices) {
            std::vector<Run>& runs = runs_[vertex / kPointsAtOnce];
            if (runs.empty() || runs.back().chunk != index ||
                runs.back().first + runs.back().count != place)
                runs.push_back({index, place, 0});
            ++runs.back().count;
            ++place;
        }
    }
}

}  // namespace choron
