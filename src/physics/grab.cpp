#include "physics/grab.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/nearest_point.h"

namespace choron {
namespace {

/// How far a hand reaches round the point that it holds, in edges of a tesseract with the piece's
/// volume.
constexpr double kReach = 0.9;

using Vec5 = Eigen::Matrix<double, 5, 1>;

/// In 4D a pull on one point lifts no body: it draws out a needle, which only grows longer on a
/// finer mesh. So the point is written as a blend of all the vertices within reach, by moving
/// least squares. Under any affine motion, that blend is exactly the point.
Blend handful_round(const Solid& solid, const Eigen::VectorXd& masses, const NearestPoint& held) {
    const Points& rest = solid.mesh.vertices;
    const Vec4 centre = held.point.at(rest);
    double reach = kReach * std::pow(volume(solid.mesh), 0.25);
    for (const int vertex : solid.mesh.elements[held.element]) {
        reach = std::max(reach, 1.25 * (rest.col(vertex) - centre).norm());
    }
    const auto basis = [&](int vertex) -> Vec5 {
        return (Vec5() << 1.0, (rest.col(vertex) - centre) / reach).finished();
    };

    Blend handful;
    Mat5 moments = Mat5::Zero();
    for (int vertex = 0; vertex < rest.cols(); ++vertex) {
        const double closeness = 1.0 - basis(vertex).tail<4>().squaredNorm();
        if (closeness <= 0.0) continue;
        const double weight = closeness * closeness * masses[vertex] / masses[0];
        handful.terms.push_back({vertex, weight});
        moments += weight * basis(vertex) * basis(vertex).transpose();
    }
    const Vec5 correction = moments.inverse().col(0);
    for (auto& [vertex, weight] : handful.terms) weight *= correction.dot(basis(vertex));
    return handful;
}

}  // namespace

Grab Grab::take(const Body& body, const Vec4& rest_point) {
    Grab grab{.body = body.id};
    NearestPoint held;
    for (int piece = 0; piece < std::ssize(body.pieces); ++piece) {
        const SolidMesh& mesh = body.pieces[piece].solid->mesh;
        NearestPoint nearest = nearest_point(mesh.vertices, mesh.elements, rest_point);
        if (nearest.distance >= held.distance) continue;
        held = std::move(nearest);
        grab.piece = piece;
    }
    const Piece& piece = body.pieces[grab.piece];
    grab.handful = handful_round(*piece.solid, lumped_masses(*piece.solid, body.materials), held);
    grab.hand = grab.goal = grab.handful.at(piece.x);
    return grab;
}

}  // namespace choron
