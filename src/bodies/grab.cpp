#include "bodies/grab.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bodies/caged.h"
#include "bodies/rigid_motion.h"

namespace choron {
namespace {

/// How far a hand reaches round the point that it holds, in edges of a tesseract or a cube with
/// the piece's volume. A sheet is only pinched.
constexpr double kReach = 0.9;
constexpr double kSheetReach = 0.25;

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

/// In 4D a pull on one point lifts no body: it draws out a needle, which only grows longer on a
/// finer mesh. So the point is written as a weighted mean of all the vertices within reach, by
/// moving least squares. Under any affine motion, that mean is exactly the point.
EmbeddedPoint weights_round(const Solid& solid, const Eigen::VectorXd& masses,
                            const NearestPoint& held) {
    const Points& rest = solid.mesh.vertices;
    const Vec4 centre = held.point.at(rest);
    const Eigen::VectorXd distances = (rest.colwise() - centre).colwise().norm();
    const double usual = solid.is_sheet() ? kSheetReach * std::cbrt(solid.rest_volume)
                                          : kReach * std::pow(solid.rest_volume, 0.25);
    const double reach =
        std::max(usual, 1.25 * distances(solid.mesh.elements[held.element]).maxCoeff());
    const auto basis = [&](int vertex) -> Vec5 {
        return (Vec5() << 1.0, (rest.col(vertex) - centre) / reach).finished();
    };

    EmbeddedPoint weights;
    Mat5 moments = Mat5::Zero();
    const double heaviest = masses.maxCoeff();
    const std::vector<bool> is_reached = within_reach(solid, held.element, distances, reach);
    for (int vertex = 0; vertex < rest.cols(); ++vertex) {
        if (!is_reached[vertex]) continue;
        const double closeness = 1.0 - basis(vertex).tail<4>().squaredNorm();
        const double weight = closeness * closeness * masses[vertex] / heaviest;
        weights.terms.push_back({vertex, weight});
        moments += weight * basis(vertex) * basis(vertex).transpose();
    }
    moments.diagonal().tail<4>().array() += 1e-14 * moments.trace();  // a sheet has no thickness
    const Vec5 correction = moments.inverse().col(0);
    for (auto& [vertex, weight] : weights.terms) weight *= correction.dot(basis(vertex));
    return weights;
}

Mat4 attitude_of(const Piece& piece, const std::vector<Material>& materials) {
    if (piece.pose) return piece.pose->rotation;
    return best_turn(piece.solid->mesh.vertices, piece.x, lumped_masses(*piece.solid, materials));
}

}  // namespace

std::optional<Grab> Grab::take_nearest(std::span<const Body> bodies, const Vec4& point) {
    const Body* holder = nullptr;
    std::span<const Piece> held;
    NearestPoint nearest;
    for (const Body& body : bodies) {
        if (body.kind == Kind::kStatic) continue;
        for (const Piece& piece : body.pieces) {
            const Points x = piece.positions();
            if (piece.solid->loose_bounds(x).distance(point) >= nearest.distance) continue;
            NearestPoint own = locate_in(*piece.solid, x, point);
            if (own.distance >= nearest.distance) continue;
            nearest = std::move(own);
            holder = &body;
            held = {&piece, 1};
        }
    }
    if (holder == nullptr) return std::nullopt;
    return take(*holder, held, nearest.point.at(held[0].solid->mesh.vertices));
}

double Grab::take_hold(std::span<const Piece> pieces, const std::vector<Material>& materials) {
    NearestPoint held;
    const Piece* holder = nullptr;
    for (const Piece& candidate : pieces) {
        const Solid& solid = *candidate.solid;
        if (solid.rest_bounds.distance(rest_point) >= held.distance) continue;
        NearestPoint nearest = locate_in(solid, solid.mesh.vertices, rest_point);
        if (nearest.distance >= held.distance) continue;
        held = std::move(nearest);
        holder = &candidate;
    }
    if (holder == nullptr) return held.distance;
    const Solid& solid = *holder->solid;
    piece = holder->id;
    rest_point = held.point.at(solid.mesh.vertices);
    weights = weights_round(solid, lumped_masses(solid, materials), held);
    return held.distance;
}

void Grab::turn(const Body& holder, const Mat4& rotation) {
    const Piece& held = *std::ranges::find(holder.pieces, piece, &Piece::id);
    if (!attitude) attitude = attitude_of(held, holder.materials);
    attitude = rotation * *attitude;
}

void Grab::twist(Body& holder, double time_step) const {
    if (!attitude) return;
    constexpr double kRate = 15.0;  // at which the lag shrinks, in 1/s
    Piece& held = *std::ranges::find(holder.pieces, piece, &Piece::id);
    const Bivector lag =
        wedge(Mat4(*attitude * attitude_of(held, holder.materials).transpose())) / 2.0;
    const Bivector spin = std::min(kRate, 0.5 / time_step) * lag;
    if (held.pose) {
        held.pose = held.pose->about(rest_point);
        held.pose->spin = spin;
        return;
    }

    const Eigen::VectorXd masses = lumped_masses(*held.solid, holder.materials);
    const RigidModes modes(held.x, masses);
    Vec10 kick = Vec10::Zero();
    kick.tail<6>() =
        inertia_tensor(modes.second_moment()) * spin - modes.momentum(held.v).tail<6>();
    const Points change = modes.velocities(kick);
    held.v += change.colwise() - weights.at(change);
}

std::optional<Grab> Grab::take(const Body& body, std::span<const Piece> pieces,
                               const Vec4& rest_point) {
    Grab grab{.body = body.id, .rest_point = rest_point};
    if (!std::isfinite(grab.take_hold(pieces, body.materials))) return std::nullopt;
    grab.hand = grab.goal = grab.held_point(*std::ranges::find(pieces, grab.piece, &Piece::id));
    return grab;
}

}  // namespace choron
