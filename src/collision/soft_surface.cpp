#include "collision/soft_surface.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bodies/rigid_motion.h"
#include "bodies/tolerances.h"

namespace choron {
namespace {

/// The furthest that a point is from the affine copy of `from` that fits them best.
double distance_from_affine(const Points& from, const Points& to) {
    const Eigen::VectorXd ones = Eigen::VectorXd::Ones(from.cols());
    const RigidModes modes(from, ones);
    const Mat4 spread =
        modes.second_moment() + 1e-12 * modes.second_moment().trace() * Mat4::Identity();
    const auto [sum, products] = modes.moments(to);
    const Vec4 centre = sum / modes.mass();
    const Mat4 F = products * spread.inverse();
    return std::sqrt(largest_over_points(from.cols(), [&](Eigen::Index i) {
        return (to.col(i) - centre - F * (from.col(i) - modes.centre())).squaredNorm();
    }));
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

/// The vertices that a cut leaves outside swing far more than the matter does.
double largest_inner_speed(const Piece& piece) {
    std::array<double, 2> squares{-1.0, -1.0};
    for (int vertex = 0; vertex < piece.v().cols(); ++vertex) {
        double& own = squares[piece.solid->is_inside(vertex) ? 0 : 1];
        own = std::max(own, piece.v().col(vertex).squaredNorm());
    }
    return std::sqrt(squares[squares[0] < 0.0 ? 1 : 0]);
}

}  // namespace

SoftSurface::SoftSurface(const CollisionShape& shape, const Piece& piece, Points end)
    : shape_(shape),
      piece_(piece),
      end_(std::move(end)),
      is_pinned_(piece.pinned_flags()),
      speed_(largest_inner_speed(piece)) {
    if (!end_.allFinite()) end_ = piece.x();
    bounds_ = find_bounds();
}

bool SoftSurface::redirect(const Points& end, double fall) {
    const Solid& solid = *piece_.solid;
    const double allowed = 0.8 * std::max(kMeshMargin * solid.contact_scale, fall) + fall;
    const Points change = difference(end, end_);
    const double furthest = std::sqrt(largest_over_points(
        change.cols(), [&](Eigen::Index i) { return change.col(i).squaredNorm(); }));
    if (!std::isfinite(furthest) || furthest < allowed / solid.leverage) return false;
    if (!is_being_cut()) {
        const Embedding& points = shape_.mesh().embedding;
        std::vector<bool> redirected(points.size());
        for (int point = 0; point < points.size(); ++point)
            redirected[point] = points[point].at(change).squaredNorm() >= allowed * allowed;
        if (std::ranges::count(redirected, true) == 0) return false;
        redirected_ = std::move(redirected);
    }
    end_ = copy_of(end);
    bounds_ = find_bounds();
    swept_.reset();
    return true;
}

bool SoftSurface::is_being_cut() const {
    return piece_.solid->mesh.vertex_count() > 200 && !piece_.incisions.empty();
}

// A cut leaves vertices far outside a small piece, so they serve only while it has no samples.
Box SoftSurface::find_bounds() const {
    const Solid& solid = *piece_.solid;
    if (is_being_cut()) return solid.loose_bounds(piece_.x()).joined(solid.loose_bounds(end_));
    const Embedding& points = shape_.mesh().embedding;
    return Box::around(shape_.mesh().rest.cols(), [&](Eigen::Index point, Box& box) {
        box.add(points[static_cast<int>(point)].at(piece_.x()));
        box.add(points[static_cast<int>(point)].at(end_));
    });
}

const SweptMesh& SoftSurface::swept() {
    const std::scoped_lock lock(mutex_);
    if (!swept_) {
        in_isolation([&] {
            swept_ = std::make_unique<SweptMesh>(
                SweptMesh::soft(shape_.mesh(), piece_.x(), end_, redirected_));
            swept_->refit();
        });
    }
    return *swept_;
}

SweptMesh SoftSurface::seen_from(const Frame& frame, const Mat4& turn, const Vec4& shift) const {
    SweptMesh seen = SweptMesh::soft(shape_.mesh(), piece_.x(), end_, redirected_);
    seen.change_frame(frame, turn, shift);
    return seen;
}

// An affine copy of a shape touches itself no more than the shape does. One that flies apart would
// have every part near every other, and one that is tangled must pass through itself to recover.
bool SoftSurface::needs_search() {
    const Solid& solid = *piece_.solid;
    const auto has_slid = [&](const TwinPoints& twins) {
        const LipGap lips(solid, twins, piece_.x());
        return lips.gap < 0.0 && lips.slide > kLongestSlide * solid.cell_size;
    };
    if (!(deformation_ < 0.25 * solid.size) ||
        (deformation_ < piece_.cache.leeway &&
         std::ranges::none_of(shape_.twin_points(), has_slid)))
        return false;
    const double bend = distance_from_affine(solid.mesh.vertices, end_);
    is_bent_ = bend > std::max(solid.contact_scale, 0.5 * solid.cell_size);
    return (is_bent_ ||
            (bend > 0.1 * kMeshMargin * solid.contact_scale && !shape_.mesh().is_convex())) &&
           !is_tangled(solid, piece_.x());
}

bool SoftSurface::may_touch_itself() {
    if (piece_.solid->is_affine()) return false;
    deformation_ = distance_from_affine(piece_.x(), end_);
    is_searched_ = is_searched_ || needs_search();
    return is_searched_ || !shape_.twin_points().empty();
}

double SoftSurface::next_leeway(bool has_found, bool presses) const {
    if (!is_searched_) return std::max(0.0, piece_.cache.leeway - deformation_);
    return presses ? 0.0 : (has_found ? 0.3 : 1.0) * kMeshMargin * piece_.solid->contact_scale;
}

}  // namespace choron
