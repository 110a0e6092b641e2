#include "dynamics/elasticity/simd_elasticity.h"

#include <algorithm>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"
#include "linalg/float_points.h"
#include "math/rotation.h"

namespace choron {
namespace {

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
    for (int e = 0; e < solid.mesh.element_count(); ++e)
        unit_weight_ = std::max(unit_weight_, element_weight(solid, materials, e));
    const std::vector<ChunkPlan> plans = plan_chunks(solid);
    chunks_.resize(plans.size());
    parallel_for(plans.size(),
                 [&](std::size_t i) { make_chunk({solid, materials, plastic}, i, plans[i]); });
}

void SimdElasticity::make_chunk(const Source& source, std::uint32_t index, const ChunkPlan& plan) {
    Chunk& chunk = chunks_[index];
    const std::vector<PlacedElement> elements = place_elements(source.solid.mesh, plan);
    for (const PlacedElement& own : elements)
        std::ranges::copy(own.corners, std::back_inserter(chunk.vertices));
    sort_unique(chunk.vertices);
    chunk.vertices.shrink_to_fit();

    chunk.blocks.resize((elements.size() + ElementBlock::kSize - 1) / ElementBlock::kSize);
    for (const PlacedElement& own : elements) {
        seats_[own.element] = {index, own.block, own.lane};
        write(source, own.element, own.corners);
    }
    for (std::size_t block = 0; block < chunk.blocks.size(); ++block)
        chunk.find_kept_corners(block);
}

void SimdElasticity::update(const Solid& solid, const std::vector<Material>& materials,
                            const PlasticStrains& plastic, std::span<const int> elements) {
    for (const int e : elements) {
        runs_.clear();
        Pentachoron corners = solid.mesh.elements[e];
        const bool is_new = e == std::ssize(seats_);
        if (is_new) seats_.push_back(add_seat());
        const auto [index, block, lane] = seats_[e];
        Chunk& chunk = chunks_[index];
        if (!is_new && !is_sheet_) {
            Pentachoron old;
            for (int i = 0; i < 5; ++i)
                old[i] = chunk.vertices[chunk.blocks[block].corners[i][lane]];
            corners = ordered_like(corners, old);
        }
        write({solid, materials, plastic}, e, corners);
        chunk.find_kept_corners(block);
        chunk.find_kept_corners(block + 1U);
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

void SimdElasticity::write(const Source& source, int e, const Pentachoron& corners) {
    const auto& [solid, materials, plastic] = source;
    const auto [chunk, block_index, lane] = seats_[e];
    ElementBlock& block = chunks_[chunk].blocks[block_index];
    block.weight[lane] = static_cast<float>(element_weight(solid, materials, e) / unit_weight_);
    block.material[lane] = static_cast<std::uint16_t>(solid.tags[e].material);

    // The kernel takes a sheet's rest normal to be the last axis.
    Mat4 Dm_inverse = elastic_inverse_edges(solid, plastic, e);
    if (is_sheet_) Dm_inverse *= rotation_from_w_to(solid.rest_normal(e));

    // Each row is the gradient of a corner's barycentric coordinate, so it follows its corner.
    const Pentachoron& own = solid.mesh.elements[e];
    for (int corner = 0; corner < 5; ++corner) {
        block.corners[corner][lane] = place_among(chunks_[chunk].vertices, corners[corner]);
        if (corner == 0) continue;
        const auto row =
            (is_sheet_ ? corner : std::ranges::find(own, corners[corner]) - own.begin()) - 1;
        const Vec4 gradient =
            row < 0 ? Vec4(-Dm_inverse.colwise().sum()) : Vec4(Dm_inverse.row(row));
        for (int j = 0; j < 4; ++j)
            block.Dm_inverse[corner - 1][j][lane] = static_cast<float>(gradient[j]);
    }
}

void SimdElasticity::Chunk::find_kept_corners(std::size_t block) {
    if (block == 0 || block >= blocks.size()) return;
    blocks[block].kept_corners = 0;
    for (int i = 0; i < 5; ++i) {
        if (blocks[block].corners[i] == blocks[block - 1].corners[i])
            blocks[block].kept_corners |= 1U << i;
    }
}

void SimdElasticity::Chunk::gather(const Points& positions) {
    for (const int vertex : vertices) __builtin_prefetch(&positions(0, vertex));
    const Vec4 origin = positions.col(vertices[vertices.size() / 2]);
    if (x.cols() != std::ssize(vertices)) x.resize(4, std::ssize(vertices));
    gather_floats(positions, vertices, origin, 1.0, x);
}

double SimdElasticity::stretch_bound(const Points& x) {
    std::vector<double> bounds(chunks_.size());
    parallel_for(chunks_.size(), [&](std::size_t index) {
        Chunk& chunk = chunks_[index];
        chunk.gather(x);
        bounds[index] = stretch_bound_of_blocks(chunk.blocks, chunk.x.data());
    });
    return std::ranges::max(bounds);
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
