#include "meshing/grid_fill.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/indices.h"
#include "base/notices.h"
#include "base/parallel.h"
#include "geometry/adjacency.h"
#include "geometry/grid.h"
#include "meshing/clip.h"

namespace choron {
namespace {

/// A piece with the volume of a cube of so many cells a side is a part of the model, however small.
constexpr double kCrumbCells = 3.0;

/// In batches, between which it can be cancelled.
void for_each_with_progress(std::size_t count, const std::function<void(std::size_t)>& work) {
    constexpr std::size_t kBatch = 2048;
    for (std::size_t first = 0; first < count; first += kBatch) {
        Listener::tell_stage("Finding its inside",
                             static_cast<double>(first) / static_cast<double>(count));
        parallel_for(std::min(kBatch, count - first), [&](std::size_t i) { work(first + i); });
    }
}

/// Kuhn's simplices in those cells of a grid that reach inside. `levels` are -1 there, and 1
/// outside.
template <std::size_t N>
Mesh<N + 1> grid_over(const Box& box, double spacing, const IsInside& is_inside,
                      std::vector<double>& levels) {
    Grid::Index last = Grid::Index::Zero();
    last.head<N>() = (box.size().head<N>() / spacing).template cast<int>().array() + 2;
    const Grid grid{box.centre() - spacing / 2.0 * last.cast<double>(), Vec4::Constant(spacing)};
    const Grid::Index strides(1, last[0] + 1, (last[0] + 1) * (last[1] + 1),
                              (last[0] + 1) * (last[1] + 1) * (last[2] + 1));
    Mesh<N + 1> mesh{Points(4, strides.dot(last) + 1)};
    for_each_index(Grid::Index::Zero(), last, [&](const Grid::Index& node) {
        mesh.vertices.col(strides.dot(node)) = grid.position(node);
    });
    levels.resize(mesh.vertex_count());
    for_each_with_progress(levels.size(), [&](std::size_t i) {
        const Vec4 x = mesh.vertices.col(static_cast<int>(i));
        levels[i] = box.distance(x) == 0.0 && is_inside(x) ? -1.0 : 1.0;
    });
    for_each_index(Grid::Index::Zero(), (last.array() - 1).max(0), [&](const Grid::Index& cell) {
        std::vector<int> axes = indices(N);
        for (bool is_new = true; is_new; is_new = std::ranges::next_permutation(axes).found) {
            Simplex<N + 1> element{strides.dot(cell)};
            for (std::size_t i = 0; i < N; ++i) element[i + 1] = element[i] + strides[axes[i]];
            if (std::ranges::none_of(element, [&](int vertex) { return levels[vertex] < 0.0; }))
                continue;
            if (signed_volume(mesh.vertices, element) < 0.0) reverse(element);
            mesh.elements.push_back(element);
        }
    });
    return mesh;
}

/// For each edge that leaves the inside, by its lower end and its higher, how far along it does.
template <std::size_t N>
std::map<std::pair<int, int>, double> find_crossings(const Mesh<N>& mesh,
                                                     const std::vector<double>& levels,
                                                     const IsInside& is_inside) {
    std::map<std::pair<int, int>, double> parts;
    std::vector<decltype(parts)::iterator> edges;
    for (const Simplex<N>& element : mesh.elements) {
        for (std::size_t pair = 0; pair < N * N; ++pair) {
            const int a = element[pair / N];
            const int b = element[pair % N];
            if (a >= b || levels[a] == levels[b]) continue;
            if (const auto [edge, is_new] = parts.try_emplace({a, b}, 0.5); is_new)
                edges.push_back(edge);
        }
    }
    for_each_with_progress(edges.size(), [&](std::size_t i) {
        auto& [ends, part] = *edges[i];
        for (const double step : {0.25, 0.125, 0.0625, 0.03125, 0.015625}) {
            const Vec4 x = (1.0 - part) * mesh.vertices.col(ends.first) +
                           part * mesh.vertices.col(ends.second);
            part += is_inside(x) == (levels[ends.first] < 0.0) ? step : -step;
        }
    });
    return parts;
}

/// Where a thin part happens to meet a few nodes, it leaves a crumb: a piece of less than this
/// volume, with under 1% of the elements of the largest.
template <std::size_t N>
Mesh<N> without_crumbs(const Mesh<N>& mesh, double crumb_volume) {
    const std::vector<Mesh<N>> pieces = connected_pieces(mesh);
    std::size_t largest = 0;
    for (const Mesh<N>& piece : pieces) largest = std::max(largest, piece.elements.size());

    Mesh<N> kept;
    for (const Mesh<N>& piece : pieces) {
        if (100 * piece.elements.size() < largest && volume(piece) < crumb_volume) continue;
        for (Simplex<N> element : piece.elements) {
            for (int& vertex : element) vertex += kept.vertex_count();
            kept.elements.push_back(element);
        }
        kept.vertices.conservativeResize(4, kept.vertex_count() + piece.vertex_count());
        kept.vertices.rightCols(piece.vertex_count()) = piece.vertices;
    }
    return kept;
}

}  // namespace

// Roberts's sequence, whose steps are powers of the root of x^5 = x + 1.
std::vector<Vec4> samples_in(const Box& box, int count) {
    const Eigen::Array4d step = Eigen::pow(1.1673039782614187, -Eigen::Array4d(1, 2, 3, 4));
    std::vector<Vec4> samples(count);
    for (int i = 0; Vec4 & sample : samples) {
        const Eigen::Array4d turns = 0.5 + i++ * step;
        sample = box.min.array() + (turns - turns.floor()) * box.size().array();
    }
    return samples;
}

template <std::size_t N>
Mesh<N + 1> fill_on_grid(const Box& box, const IsInside& is_inside, int elements) {
    const std::vector<Vec4> samples = samples_in(box);
    const double share = static_cast<double>(std::ranges::count_if(samples, is_inside)) /
                         static_cast<double>(samples.size());
    const double volume = std::max(share, 0.05) * box.size().head<N>().prod();
    const double spacing = std::max(std::pow((N == 3 ? 6.0 : 24.0) * volume / elements, 1.0 / N),
                                    box.size().maxCoeff() / 200.0);

    std::vector<double> levels;
    Mesh<N + 1> mesh = grid_over<N>(box, spacing, is_inside, levels);
    const auto crossings = find_crossings(mesh, levels, is_inside);
    mesh = clipped(std::move(mesh), levels, [&](int a, int b) { return crossings.at({a, b}); });
    return without_crumbs(mesh, std::pow(kCrumbCells * spacing, N));
}

template TetMesh fill_on_grid<3>(const Box&, const IsInside&, int);
template SolidMesh fill_on_grid<4>(const Box&, const IsInside&, int);

}  // namespace choron
