#include "meshing/implicit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "base/error.h"
#include "geometry/adjacency.h"
#include "geometry/edge_splitter.h"
#include "geometry/grid.h"
#include "math/box.h"
#include "math/segment.h"
#include "meshing/clip.h"

namespace choron {
namespace {

/// A vertex is warped onto the surface if that crosses one of its edges within this part of its
/// length.
constexpr double kWarpThreshold = 0.4;

/// The grid is made finer to show thin parts only while it has fewer elements inside than this.
constexpr double kAmpleGrid = 150'000;

/// Calls `visit(cell)` for the cells that may reach the shape, halving a cube of them in turn.
template <class Visit>
void for_each_near_cell(const Implicit& shape, const Grid& grid, const Grid::Index& low, int width,
                        const Visit& visit) {
    const double radius = width * grid.spacing[0];  // from its middle to its corners
    if (shape.level(grid.position(low).array() + radius / 2.0) > 1.5 * radius) return;
    if (width == 1) return visit(low);
    for_each_index(Grid::Index::Zero(), Grid::Index::Ones(), [&](const Grid::Index& half) {
        for_each_near_cell(shape, grid, low + width / 2 * half, width / 2, visit);
    });
}

/// A cube of cells round the shape, with a node at its centre.
struct EnclosingGrid {
    EnclosingGrid(const Implicit& shape, double spacing) {
        Box box;
        for (const auto& [from, to, radii] : shape.parts) {
            const Vec4 margin = Vec4::Constant(radii.maxCoeff() + shape.blend);
            for (const Vec4& end : {from, to}) {
                box.add(Vec4(end - margin));
                box.add(Vec4(end + margin));
            }
        }
        while (width * spacing < box.size().maxCoeff()) {
            width *= 2;
            if (width > Grid::kMostCells) throw Error("its parts are too far apart for their size");
        }
        grid = {box.centre().array() - width * spacing / 2.0, Vec4::Constant(spacing)};
    }

    Grid grid;
    int width = 4;
};

/// The parts' volumes, as if they did not overlap, give a grid on which to measure it.
double rough_volume(const Implicit& shape) {
    double most = 0.0;
    for (const auto& [from, to, radii] : shape.parts) {
        const double radius = radii.maxCoeff() + shape.blend / 4.0;
        // The unit balls in 4D and 3D have the volumes 4.94 and 4.19.
        most += std::pow(radius, 3) * (4.94 * radius + 4.19 * (to - from).norm());
    }
    const EnclosingGrid round(shape, std::pow(most / 3000.0, 0.25));
    const Grid& grid = round.grid;
    const double spacing = grid.spacing[0];
    double cells = 1.0;
    for_each_near_cell(shape, grid, Grid::Index::Zero(), round.width, [&](const Grid::Index& cell) {
        cells += std::clamp(
            0.5 - shape.level(grid.position(cell).array() + spacing / 2.0) / spacing, 0.0, 1.0);
    });
    return cells * grid.spacing.prod();
}

double spacing_for(const Implicit& shape, int elements) {
    const double volume = rough_volume(shape);
    const auto with = [&](double count) { return std::pow(24.0 * volume / count, 0.25); };
    const auto thickness = [](const Implicit::Capsule& part) { return part.radii.mean(); };
    const auto thinnest = std::ranges::min_element(shape.parts, {}, thickness);
    const double spacing = std::min(with(std::clamp(1.5 * elements, 10'000.0, 0.3 * kMaxElements)),
                                    std::max(thickness(*thinnest) / 1.5, with(kAmpleGrid)));
    if (thickness(*thinnest) >= 0.75 * spacing) return spacing;
    throw Error(
        fmt::format("part {} is too thin beside the rest; give it a radius of {:.2g} or more",
                    thinnest - shape.parts.begin() + 1, 0.8 * spacing));
}

SolidMesh background_mesh(const Implicit& shape, double spacing, std::vector<double>& levels) {
    const EnclosingGrid round(shape, spacing);
    std::unordered_map<std::int64_t, int> vertex_of;
    std::vector<Vec4> vertices;
    std::vector<Pentachoron> elements;
    for_each_near_cell(
        shape, round.grid, Grid::Index::Zero(), round.width, [&](const Grid::Index& cell) {
            std::array<int, 16> corners{};
            for (int corner = 0; corner < 16; ++corner) {
                const Grid::Index node = Grid::node_of(cell, corner);
                const auto [entry, is_new] =
                    vertex_of.try_emplace(Grid::key(node), vertices.size());
                if (is_new)
                    levels.push_back(shape.level(vertices.emplace_back(round.grid.position(node))));
                corners[corner] = entry->second;
            }
            for (Pentachoron element : Grid::pentachora(cell)) {
                for (int& vertex : element) vertex = corners[vertex];
                if (std::ranges::any_of(element, [&](int vertex) { return levels[vertex] < 0.0; }))
                    elements.push_back(element);
            }
        });
    return {to_points(vertices), std::move(elements)};
}

/// What part of the way from a to b the surface is, given that it is between them.
double surface_between(const Implicit& shape, const Vec4& a, const Vec4& b) {
    const bool starts_inside = shape.level(a) < 0.0;
    double part = 0.5;
    for (int i = 2; i < 16; ++i)
        part +=
            std::ldexp((shape.level(a + part * (b - a)) < 0.0) == starts_inside ? 1.0 : -1.0, -i);
    return part;
}

/// Moves vertices that are near the surface onto it, as in isosurface stuffing (Labelle and
/// Shewchuk 2007), so that trimming leaves few slivers. No element is flattened by it.
void warp_onto_surface(const Implicit& shape, SolidMesh& mesh, std::vector<double>& levels,
                       double least_volume) {
    EdgeSplitter<5> grid(std::move(mesh));
    struct Warp {
        double part;
        int from;
        int to;
    };
    std::vector<Warp> warps;
    for (int b = 0; b < grid.vertex_count(); ++b) {
        for (const int a : grid.older_neighbours(b)) {
            if (levels[a] * levels[b] >= 0.0) continue;
            const double part = surface_between(shape, grid.x.col(a), grid.x.col(b));
            if (part < kWarpThreshold) warps.push_back({part, a, b});
            if (1.0 - part < kWarpThreshold) warps.push_back({1.0 - part, b, a});
        }
    }
    std::ranges::sort(warps, {},
                      [](const Warp& warp) { return std::tuple(warp.part, warp.from, warp.to); });
    for (const auto [part, from, to] : warps) {
        if (levels[from] == 0.0 || levels[to] == 0.0) continue;
        const Vec4 start = grid.x.col(from);
        grid.x.col(from) += part * (grid.x.col(to) - start);
        if (std::ranges::all_of(grid.stars[from], [&](int e) {
                return signed_volume(grid.x, grid.elements[e]) > least_volume;
            })) {
            levels[from] = 0.0;
        } else {
            grid.x.col(from) = start;
        }
    }
    mesh = std::move(grid).finish();
}

/// Moves each surface vertex out by the mean gap over its facets. Where the true surface is a
/// paraboloid, that is 4/5 of the gap at their middles.
void make_up_for_facets(const Implicit& shape, SolidMesh& mesh) {
    Points normals = Points::Zero(4, mesh.vertex_count());
    Eigen::VectorXd gaps = Eigen::VectorXd::Zero(mesh.vertex_count());
    for (const Tetrahedron& facet : outer_facets(mesh).elements) {
        const Vec4 normal = area_normal(mesh.vertices, facet);
        const double gap = -0.8 * shape.level(centroid(mesh.vertices, facet));
        for (const int vertex : facet) {
            normals.col(vertex) += normal;
            gaps[vertex] += gap * normal.norm();
        }
    }
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        if (const double area = normals.col(vertex).squaredNorm(); area > 0.0)
            mesh.vertices.col(vertex) += gaps[vertex] / area * normals.col(vertex);
    }
}

}  // namespace

// The parts are joined one by one, with the quadratic smooth minimum.
double Implicit::level(const Vec4& x) const {
    double least = std::numeric_limits<double>::infinity();
    for (const auto& [from, to, radii] : parts) {
        const double along = nearest_along(from, to, x);
        const double own =
            (x - from - along * (to - from)).norm() - std::lerp(radii[0], radii[1], along);
        const double nearness = blend - std::abs(own - least);
        least = std::min(own, least) - (nearness > 0.0 ? nearness * nearness / (4.0 * blend) : 0.0);
    }
    return least;
}

SolidMesh implicit_mesh(const Implicit& shape, int elements) {
    const double spacing = spacing_for(shape, elements);
    std::vector<double> levels;
    SolidMesh mesh = background_mesh(shape, spacing, levels);
    warp_onto_surface(shape, mesh, levels, 0.05 * std::pow(spacing, 4) / 24.0);

    const Points x = mesh.vertices;
    mesh = clipped(std::move(mesh), levels,
                   [&](int a, int b) { return surface_between(shape, x.col(a), x.col(b)); });
    std::erase_if(mesh.elements, [&](const Pentachoron& element) {
        return std::ranges::all_of(element, [&](int vertex) { return levels[vertex] == 0.0; }) &&
               shape.level(centroid(mesh.vertices, element)) > 0.0;
    });
    drop_unused_vertices(mesh);
    make_up_for_facets(shape, mesh);
    return mesh;
}

}  // namespace choron
