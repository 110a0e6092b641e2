#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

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

}  // namespace choron::test
