#include "bodies/grip.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <utility>

#include "bodies/caged.h"

namespace choron {
namespace {

/// The vertices within reach that can be got to from the held element by going ever further from
/// the held point. That leaves out the far lip of a gash.
std::vector<bool> within_reach(const Solid& solid, int held, const Eigen::VectorXd& distances,
                               double reach) {
    struct Step {
        double distance;
        int from;
        int element;
    };
    std::vector<Step> steps;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const int from =
            std::ranges::min(solid.corners(e), {}, [&](int v) { return distances[v]; });
        if (distances[from] < reach) steps.push_back({distances[from], from, e});
    }
    std::ranges::sort(steps, {}, &Step::distance);

    std::vector<bool> is_reached(distances.size());
    for (const int vertex : solid.corners(held)) is_reached[vertex] = true;
    for (const Step& step : steps) {
        if (!is_reached[step.from]) continue;
        for (const int vertex : solid.corners(step.element))
            is_reached[vertex] = distances[vertex] < reach;
    }
    return is_reached;
}

Vec5 basis(const Grip& grip, const Vec4& rest) {
    return (Vec5() << 1.0, (rest - grip.centre) / grip.reach).finished();
}

}  // namespace

Grip Grip::round(const NearestPoint& held, double least_radius, const Solid& solid,
                 const Eigen::VectorXd& masses) {
    const Points& rest = solid.mesh.vertices;
    Grip grip{.centre = held.point.at(rest)};
    const Eigen::VectorXd distances = (rest.colwise() - grip.centre).colwise().norm();
    grip.reach =
        std::max(least_radius, 1.25 * distances(solid.mesh.elements[held.element]).maxCoeff());

    Mat5 moments = Mat5::Zero();
    const double heaviest = masses.maxCoeff();
    const std::vector<bool> is_reached = within_reach(solid, held.element, distances, grip.reach);
    for (int vertex = 0; vertex < rest.cols(); ++vertex) {
        if (!is_reached[vertex]) continue;
        const Vec5 own = basis(grip, rest.col(vertex));
        const double closeness = 1.0 - own.tail<4>().squaredNorm();
        grip.vertices.push_back(vertex);
        grip.shapes.emplace_back(closeness * closeness * masses[vertex] / heaviest * own);
        moments += grip.shapes.back() * own.transpose();
    }
    moments.diagonal().tail<4>().array() += 1e-14 * moments.trace();  // a sheet has no thickness
    const Mat5 correction = moments.inverse().transpose();
    for (Vec5& shape : grip.shapes) shape = correction * shape;
    return grip;
}

EmbeddedPoint Grip::point(const Vec4& rest) const {
    const Vec5 place = basis(*this, rest);
    EmbeddedPoint point;
    for (std::size_t i = 0; i < vertices.size(); ++i)
        point.terms.push_back({vertices[i], shapes[i].dot(place)});
    return point;
}

Mat4 Grip::gradient(const Points& x) const {
    Mat4 sum = Mat4::Zero();
    for (std::size_t i = 0; i < vertices.size(); ++i)
        sum += (x.col(vertices[i]) - x.col(vertices[0])) * shapes[i].tail<4>().transpose();
    return sum / reach;
}

double breadth_of(const Solid& solid) {
    return std::pow(solid.rest_volume, solid.is_sheet() ? 1.0 / 3.0 : 0.25);
}

Foothold nearest_at_rest(std::span<const Piece> pieces, const Vec4& rest_point) {
    Foothold found;
    for (const Piece& candidate : pieces) {
        const Solid& solid = *candidate.solid;
        if (solid.rest_bounds.distance(rest_point) >= found.nearest.distance) continue;
        NearestPoint nearest = locate_in(solid, solid.mesh.vertices, rest_point);
        if (nearest.distance < found.nearest.distance) found = {&candidate, std::move(nearest)};
    }
    return found;
}

Foothold nearest_now(std::span<const Piece> pieces, const Vec4& point, double within) {
    Foothold found{.nearest = {.distance = within}};
    for (const Piece& candidate : pieces) {
        const Points x = candidate.positions();
        if (candidate.solid->loose_bounds(x).distance(point) >= found.nearest.distance) continue;
        NearestPoint nearest = locate_in(*candidate.solid, x, point);
        if (nearest.distance < found.nearest.distance) found = {&candidate, std::move(nearest)};
    }
    return found;
}

}  // namespace choron
