#include "physics/contact/party.h"

#include <algorithm>
#include <utility>

namespace choron {
namespace {

/// The blend that is at this place when a rigid solid's vertices are at x.
Blend fixed_to(const Solid& solid, const Points& x, const Vec4& place) {
    const Pentachoron& element = solid.mesh.elements.front();
    const Vec4 along = edge_matrix(x, element).inverse() * (place - x.col(element[0]));
    Blend blend{{{element[0], 1.0 - along.sum()}}};
    for (int i = 0; i < 4; ++i) blend.terms.push_back({element[i + 1], along[i]});
    return blend;
}

/// The furthest that a point is from the affine copy of `from` that fits them best.
double distance_from_affine(const Points& from, const Points& to) {
    const Eigen::VectorXd ones = Eigen::VectorXd::Ones(from.cols());
    const RigidModes modes(from, ones);
    const Mat4 spread =
        modes.second_moment() + 1e-12 * modes.second_moment().trace() * Mat4::Identity();
    const Vec4 centre = to.rowwise().mean();
    const Mat4 F = modes.moments(to.colwise() - centre).products * spread.inverse();
    double furthest = 0.0;
    for (Eigen::Index i = 0; i < from.cols(); ++i) {
        furthest = std::max(
            furthest, (to.col(i) - centre - F * (from.col(i) - modes.centre())).squaredNorm());
    }
    return std::sqrt(furthest);
}

/// Whether more than a few of a sample of its elements are inside out.
bool is_tangled(const Solid& solid, const Points& x) {
    const int stride = 1 + solid.mesh.element_count() / 1000 * 2;
    int tried = 0;
    int inverted = 0;
    for (int e = 0; e < solid.mesh.element_count(); e += stride, ++tried)
        inverted += solid.volume_of(e, x) < 0.0 ? 1 : 0;
    return inverted > 0.02 * tried;
}

}  // namespace

Hyperplane top_of(const Solid& slab, const Points& x) {
    const Vec4 top = fixed_to(slab, slab.mesh.vertices, Vec4::Zero()).at(x);
    const Vec4 above = fixed_to(slab, slab.mesh.vertices, slab.size * Vec4::UnitY()).at(x);
    return Hyperplane::through(top, (above - top).normalized());
}

Party::Party(Mover& its_mover)
    : mover(its_mover),
      body(mover.body()),
      piece(mover.piece()),
      guess_(mover.positions()),
      is_pinned_(piece.pinned_flags()),
      speed_(std::sqrt(piece.v.colwise().squaredNorm().maxCoeff())) {
    if (!guess_.allFinite()) guess_ = piece.x;
    if (is_ball()) first_guess_ = guess_;
}

bool Party::look_again(double fall) {
    if (!yields()) return false;
    Points now = mover.positions();
    const double allowed = 0.8 * kContactMargin * scale() + fall;
    const Points change = now - guess_;
    if (!now.allFinite() || change.colwise().squaredNorm().maxCoeff() < allowed * allowed)
        return false;

    // The vertices that a cut leaves outside swing far more than the surface does.
    std::vector<bool> strays(piece.solid->contact_point_count());
    for (int point = 0; point < std::ssize(strays); ++point)
        strays[point] = piece.solid->contact_point(point).at(change).norm() >= allowed;
    if (std::ranges::count(strays, true) == 0) return false;
    strays_ = std::move(strays);
    guess_ = std::move(now);
    swept_.reset();
    return true;
}

void Party::put_to_sleep() {
    is_asleep_ = true;
    first_guess_ = guess_ = piece.x;
    piece.v.setZero();
}

Box Party::reach() const {
    Box box;
    double room = kContactMargin * scale();
    if (is_ball()) {
        const SweptBall own = ball();
        box.add(own.centre);
        box.add(Vec4(own.centre + own.shift));
        room += own.radius;
    } else if (piece.solid->detail) {
        box.add(piece.x);
        box.add(guess_);
    } else {
        // A cut leaves vertices far outside a small piece.
        for (int point = 0; point < piece.solid->surface.points.size(); ++point) {
            box.add(piece.solid->surface.points[point].at(piece.x));
            box.add(piece.solid->surface.points[point].at(guess_));
        }
    }
    return {box.min.array() - room, box.max.array() + room};
}

// An affine copy of a shape touches itself no more than the shape does. One that flies apart would
// have every part near every other, and one that is tangled must pass through itself to recover.
bool Party::may_touch_itself() {
    if (!is_soft()) return false;
    deformation_ = distance_from_affine(piece.x, guess_);
    if (deformation_ < piece.leeway || !(deformation_ < 0.25 * piece.solid->size)) return false;
    return distance_from_affine(piece.solid->mesh.vertices, guess_) >
               std::max(hull().slack, 0.1 * kContactMargin * scale()) &&
           !is_tangled(*piece.solid, piece.x);
}

void Party::keep_leeway(bool has_searched, bool has_found) const {
    const double renewed =
        piece.touches_itself(body.id) ? 0.0 : (has_found ? 0.3 : 1.0) * kContactMargin * scale();
    piece.leeway = has_searched ? renewed : std::max(0.0, piece.leeway - deformation_);
}

void Party::sweep(bool wraps) {
    if (!swept_) swept_ = std::make_unique<SweptHull>(*piece.solid, piece.x, guess_, strays_);
    if (wraps) swept_->wrap();
}

SweptBall Party::ball() const {
    const Ball rest = hull().ball.value_or(Ball{Vec4::Zero(), 0.0});
    const Blend centre = fixed_to(*piece.solid, piece.solid->mesh.vertices, rest.centre);
    return {{centre.at(piece.x), rest.radius}, centre.at(guess_) - centre.at(piece.x)};
}

std::array<Hyperplane, 2> Party::planes() const {
    return {top_of(*piece.solid, piece.x), top_of(*piece.solid, guess_)};
}

Party::Side Party::side_of(Blend point) const {
    Side side{.start = point.at(piece.x),
              .end = point.at(guess_),
              .velocity = point.at(piece.v),
              .is_pinned = is_pinned_[main_vertex({point.terms})]};
    side.point = std::move(point);
    return side;
}

Party::Side Party::side_at(std::span<const BlendTerm> contact_points) const {
    Blend point;
    point.terms.reserve(5);
    for (const auto [index, share] : contact_points) {
        if (share != 0.0) mix_in(point, share, piece.solid->contact_point(index));
    }
    return side_of(std::move(point));
}

Party::Side Party::side_near(const Vec4& place) const {
    if (!is_soft() && !piece.solid->is_sheet())
        return side_of(fixed_to(*piece.solid, piece.x, place));
    int nearest = 0;
    (swept_->start.colwise() - place).colwise().squaredNorm().minCoeff(&nearest);
    return side_at({{{nearest, 1.0}}});
}

// A ball touches with another point at each moment. The one that touches at the end stands for them
// all, and is taken to have come there in a straight line, at the speed of the ball's rim.
Party::Side Party::side_of_ball(const Vec4& outward, double time_step) const {
    const Solid& solid = *piece.solid;
    const SweptBall own = ball();
    const Blend centre = fixed_to(solid, piece.x, own.centre);
    const Vec4 arm = own.radius * outward;
    const Vec4 rim = fixed_to(solid, piece.x, own.centre + arm).at(piece.v);
    const Vec4 end = centre.at(first_guess_) + arm;
    return {.point = fixed_to(solid, first_guess_, end),
            .start = own.centre + arm - time_step * (rim - centre.at(piece.v)),
            .end = end,
            .velocity = rim};
}

}  // namespace choron
