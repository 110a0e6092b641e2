#include "meshing/lift.h"

#include <fmt/core.h>

#include <Eigen/IterativeLinearSolvers>
#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "geometry/adjacency.h"
#include "geometry/budgeted_mesh.h"
#include "geometry/edge_splitter.h"
#include "geometry/refine.h"
#include "meshing/clip.h"
#include "meshing/sweep.h"

namespace choron {
namespace {

/// Layers are added for looks only while the solid has no more elements than this.
constexpr double kAmpleElements = 300'000;

/// A layer twists by no more degrees than this, or its thinner elements would turn inside out.
constexpr double kMostTwist = 8.0;

/// An inflation keeps this part of its height at the model's surface. With a sharp rim it would
/// roll over in w, and its thin parts would fray as soon as they left the slice.
constexpr double kRimHeight = 0.25;

int layers_for(double wanted, double tetrahedra, double most_elements) {
    return static_cast<int>(std::max(
        1.0, std::min(std::round(wanted), std::floor(most_elements / (4.0 * tetrahedra)))));
}

void check_layers(const TetMesh& model, int layers) {
    const double elements = 4.0 * model.element_count() * layers;
    if (elements <= kMaxElements) return;
    throw Error(
        fmt::format("{} tetrahedra in {} layers make {:.0f} elements; the limit is 5 million",
                    model.element_count(), layers, elements));
}

/// The edge of a grid's cell, if a solid of this volume had so many elements.
double cell_for(double volume, int elements) {
    return std::pow(24.0 * volume / elements, 0.25);
}

/// A model that is to be embedded in a cage must also be able to bend with it.
void refine_model(TetMesh& model, int elements, int layers, double cell) {
    const int wanted = elements / (4 * layers);
    refine(model, wanted);
    if (model.element_count() > kBudgetSlack * wanted || worst_quality(model) < kLeastQuality)
        refine(model, std::max(4 * wanted, 3 * model.element_count() / 2), 1.5 * cell);
}

SolidMesh extruded(TetMesh model, const Lift& lift, int elements, bool may_refine) {
    const Box box = Box::around(model.vertices);
    const double model_volume = volume(model);
    const double depth =
        lift.depth.value_or(std::max(std::cbrt(model_volume), 0.25 * box.size().maxCoeff()));
    const double count = model.element_count();
    const double cell = may_refine ? cell_for(model_volume * depth, elements)
                                   : std::cbrt(6.0 * model_volume / count);
    const int for_shape = layers_for(depth / cell, may_refine ? std::max(count, 6.0) : count,
                                     may_refine ? kAmpleElements : kBudgetSlack * elements);
    const int for_twist = static_cast<int>(std::ceil(std::abs(lift.twist) / kMostTwist));
    const int for_taper = lift.taper == 1.0 ? 1 : layers_for(4.0, count, kAmpleElements);
    const int layers = lift.layers.value_or(std::max({for_shape, for_twist, for_taper}));
    check_layers(model, layers);
    if (may_refine) refine_model(model, elements, layers, cell);
    check_layers(model, layers);

    const auto place = [&](int vertex, double along) {
        Vec4 x = model.vertices.col(vertex);
        if (lift.taper != 1.0 || lift.twist != 0.0) {
            const Vec4 arm =
                std::lerp(2.0, 2.0 * lift.taper, along) / (1.0 + lift.taper) * (x - box.centre());
            const double c = std::cos((along - 0.5) * radians(lift.twist));
            const double s = std::sin((along - 0.5) * radians(lift.twist));
            x = box.centre() +
                Vec4(c * arm.x() - s * arm.z(), arm.y(), s * arm.x() + c * arm.z(), 0.0);
        }
        x.w() = (along - 0.5) * depth;
        return x;
    };
    return swept(model, {layers, place});
}

SolidMesh revolved(TetMesh model, const Lift& lift, int elements) {
    const Box box = Box::around(model.vertices);
    model.vertices.row(0).array() += lift.radius - box.centre().x();
    std::vector<double> levels;
    for (double& x : model.vertices.row(0)) {
        if (std::abs(x) < 1e-6 * box.size().x()) x = 0.0;
        levels.push_back(-x);
    }
    model = clipped(std::move(model), levels,
                    [&](int a, int b) { return levels[a] / (levels[a] - levels[b]); });

    // An even number of segments puts the model itself on both sides of the slice.
    const int layers = lift.layers.value_or(
        2 * std::max(6, layers_for(16.0, 2.0 * model.element_count(), kAmpleElements)));
    if (layers < 3) throw Error("it takes at least 3 layers to go round");
    check_layers(model, layers);
    const double lap = 2.0 * std::numbers::pi * std::max(lift.radius, box.size().x() / 4.0);
    refine_model(model, elements, layers, cell_for(volume(model) * lap, elements));
    check_layers(model, layers);

    Sweep sweep{.layers = layers, .is_closed = true};
    for (const double x : model.vertices.row(0)) sweep.stays.push_back(x < 1e-9 * box.size().x());
    sweep.place = [&](int vertex, double along) {
        const Vec4 x = model.vertices.col(vertex);
        const double radius = sweep.stays[vertex] ? 0.0 : equal_area_scale(layers) * x.x();
        const double angle = 2.0 * std::numbers::pi * along;
        return Vec4(radius * std::cos(angle), x.y(), x.z(), radius * std::sin(angle));
    };
    return swept(model, sweep);
}

/// Splits each inner edge that has both ends on the surface, so that all the inside can swell.
/// Returns which vertices are on the surface.
std::vector<bool> add_inner_vertices(TetMesh& model) {
    std::vector<bool> is_outer(model.vertex_count());
    std::vector<std::pair<int, int>> outer_edges;
    for (const Triangle& face : outer_facets(model).elements) {
        for (int i = 0; i < 3; ++i) {
            is_outer[face[i]] = true;
            outer_edges.emplace_back(face[i], face[(i + 1) % 3]);
        }
    }
    std::ranges::sort(outer_edges);
    EdgeSplitter<4> splitter(std::move(model));
    for (int b = 0; b < std::ssize(is_outer); ++b) {
        for (const int a : splitter.older_neighbours(b)) {
            if (is_outer[a] && is_outer[b] &&
                !std::ranges::binary_search(outer_edges, std::pair(a, b)))
                splitter.split(a, b);
        }
    }
    model = std::move(splitter).finish();
    is_outer.resize(model.vertex_count());
    return is_outer;
}

/// The u that is 0 on the surface and has the Laplacian -6. In a ball of radius R, u = R^2 - r^2.
/// Slivers are taken to be thicker than they are.
Eigen::VectorXd solve_poisson(const TetMesh& model, const std::vector<bool>& is_outer) {
    std::vector<Eigen::Triplet<double>> entries;
    Eigen::VectorXd loads = Eigen::VectorXd::Zero(model.vertex_count());
    for (const Tetrahedron& element : model.elements) {
        Mat4 normals;
        for (int i = 0; i < 4; ++i) normals.col(i) = area_normal(model.vertices, facet(element, i));
        const double volume =
            std::max(signed_volume(model.vertices, element), 1e-3 * std::pow(normals.norm(), 1.5));
        const Mat4 stiffness = normals.transpose() * normals / (9.0 * volume);
        for (int pair = 0; pair < 16 && volume > 0.0; ++pair) {
            const int i = element[pair / 4];
            const int j = element[pair % 4];
            if (is_outer[i] || is_outer[j]) continue;
            entries.emplace_back(i, j, stiffness(pair / 4, pair % 4));
            if (i == j) loads[i] += 1.5 * volume;
        }
    }
    Eigen::SparseMatrix<double> laplacian(loads.size(), loads.size());
    laplacian.setFromTriplets(entries.begin(), entries.end());
    Eigen::ConjugateGradient<Eigen::SparseMatrix<double>, Eigen::Lower | Eigen::Upper> solver(
        laplacian);
    solver.setTolerance(1e-6);
    return solver.solve(loads).cwiseMax(0.0);
}

SolidMesh inflated(TetMesh model, const Lift& lift, int elements) {
    check_layers(model, lift.layers.value_or(2));
    const double cell = cell_for(lift.fullness * std::pow(volume(model), 4.0 / 3.0), elements);
    refine(model, std::max(elements / 4, 3 * model.element_count() / 2), 0.5 * cell);
    const std::vector<bool> is_outer = add_inner_vertices(model);
    const int layers = lift.layers.value_or(2);
    check_layers(model, layers);
    const Eigen::VectorXd u = solve_poisson(model, is_outer);
    const double rim = kRimHeight * kRimHeight * u.maxCoeff();
    const auto place = [&](int vertex, double along) {
        Vec4 x = model.vertices.col(vertex);
        x.w() = (2.0 * along - 1.0) * lift.fullness * std::sqrt(rim + u[vertex]);
        return x;
    };
    return swept(model, {layers, place});
}

}  // namespace

SolidMesh lifted(TetMesh model, const Lift& lift, int elements, bool may_refine) {
    switch (lift.kind) {
        case Lift::Kind::kInflate: return inflated(std::move(model), lift, elements);
        case Lift::Kind::kRevolve: return revolved(std::move(model), lift, elements);
        default: return extruded(std::move(model), lift, elements, may_refine);
    }
}

Paint lifted(Paint paint, const Lift& lift, const Box& model, double depth) {
    paint.is_revolved = lift.kind == Lift::Kind::kRevolve;
    if (paint.is_revolved) paint.centre.x() += lift.radius - model.centre().x();
    if (lift.kind != Lift::Kind::kExtrude) return paint;
    paint.growth = 2.0 * (lift.taper - 1.0) / (lift.taper + 1.0) / depth;
    paint.twist = radians(lift.twist) / depth;
    return paint;
}

}  // namespace choron
