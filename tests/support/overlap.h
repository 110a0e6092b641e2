#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "geometry/grid.h"
#include "support/scenes.h"

namespace choron::test {

/// The share of all matter that lies in another piece too, by sampling. It asks only which elements
/// hold a point, so it needs no surface and no contact code. It is for pieces that are not cut.
inline double overlapping_share(const State& state, int samples = 400) {
    struct Elements {
        SolidMesh mesh;
        std::vector<Box> boxes;
    };
    std::vector<Elements> all;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            Elements& own = all.emplace_back(Elements{
                {piece.solid->at_finest(piece.positions()), piece.solid->finest().mesh.elements}});
            for (const Pentachoron& element : own.mesh.elements)
                own.boxes.push_back(Box::around(own.mesh.vertices(Eigen::all, element)));
        }
    }
    const auto holds = [](const Elements& own, const Vec4& point) {
        for (std::size_t e = 0; e < own.boxes.size(); ++e) {
            if (own.boxes[e].distance(point) > 0.0) continue;
            const Pentachoron& element = own.mesh.elements[e];
            const Vec4 weights = edge_matrix(own.mesh.vertices, element).inverse() *
                                 (point - own.mesh.vertices.col(element[0]));
            if (weights.minCoeff() >= 0.0 && weights.sum() <= 1.0) return true;
        }
        return false;
    };

    Random random;
    double total = 0.0;
    double shared = 0.0;
    for (const Elements& own : all) {
        const int count = own.mesh.element_count();
        for (int i = 0; i < samples; ++i) {
            const Pentachoron& element =
                own.mesh.elements[static_cast<int>(random.uniform(0.0, count))];
            Vec5 weights;
            for (double& weight : weights) weight = -std::log(random.uniform(1e-12, 1.0));
            const Vec4 point = own.mesh.vertices(Eigen::all, element) * weights / weights.sum();
            const double volume = count * signed_volume(own.mesh.vertices, element);
            total += volume;
            if (std::ranges::any_of(all, [&](const Elements& other) {
                    return &other != &own && holds(other, point);
                }))
                shared += volume;
        }
    }
    return shared / total;
}

/// The share of all solid matter that other matter has the place of, be that of the same piece. It
/// counts how often the drawn surfaces wind round each stretch of a slanting grid of lines.
inline double doubly_wound_share(const State& state, double spacing) {
    const Mat4 turn = Random().rotation() / spacing;
    std::map<std::array<int, 3>, std::map<double, int>> crossings;
    for (const Snapshot::Piece& piece : take_snapshot(state).pieces) {
        if (piece.skin->is_sheet) continue;
        const Points x = (turn * piece.positions).array() + 0.371;
        for (const Tetrahedron& corners : piece.skin->rest.elements) {
            const Box box = Box::around(x(Eigen::all, corners));
            const Eigen::Matrix<double, 4, 3> edges = edge_matrix(x, corners);
            const Eigen::Matrix3d inverse = edges.topRows<3>().inverse();
            Grid::Index low = box.min.array().ceil().cast<int>();
            Grid::Index high = box.max.array().floor().cast<int>();
            low.w() = high.w() = 0;
            if ((low.array() > high.array()).any() || !inverse.allFinite()) continue;
            for_each_index(low, high, [&](const Grid::Index& line) {
                const Vec3 weights = inverse * (line.cast<double>() - x.col(corners[0])).head<3>();
                if (weights.minCoeff() < 0.0 || weights.sum() > 1.0) return;
                crossings[{line[0], line[1], line[2]}]
                         [x(3, corners[0]) + edges.row(3).dot(weights)] +=
                    area_normal(x, corners).w() < 0.0 ? 1 : -1;
            });
        }
    }
    double total = 0.0;
    double surplus = 0.0;
    for (const auto& [line, along] : crossings) {
        int winding = 0;
        double last = 0.0;
        for (const auto& [place, change] : along) {
            total += std::max(0, winding) * (place - last);
            surplus += std::max(0, winding - 1) * (place - last);
            winding += change;
            last = place;
        }
    }
    return total > 0.0 ? surplus / total : 0.0;
}

}  // namespace choron::test
