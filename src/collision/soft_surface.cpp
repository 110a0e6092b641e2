#include "collision/soft_surface.h"

#include <algorithm>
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

SoftSurface::SoftSurface(const CollisionShape& shape, const Piece& piece, Points end)
    : shape_(shape),
      piece_(piece),
      end_(std::move(end)),
      is_pinned_(piece.pinned_flags()),
      speed_(std::sqrt(piece.v.colwise().squaredNorm().maxCoeff())) {
    if (!end_.allFinite()) end_ = piece.x;
}

bool SoftSurface::redirect(Points end, double fall) {
    const Solid& solid = *piece_.solid;
    const double allowed = 0.8 * std::max(kMeshMargin * solid.contact_scale, fall) + fall;
    const Points change = end - end_;
    if (!end.allFinite() || change.colwise().squaredNorm().maxCoeff() < allowed * allowed)
        return false;

    // The vertices that a cut leaves outside swing far more than the surface does.
    std::vector<bool> strays(solid.contact_point_count());
    for (int point = 0; point < std::ssize(strays); ++point)
        strays[point] = solid.contact_point(point).at(change).norm() >= allowed;
    if (std::ranges::count(strays, true) == 0) return false;
    strays_ = std::move(strays);
    end_ = std::move(end);
    swept_.reset();
    return true;
}

// A cut leaves vertices far outside a small piece, so they serve only where the surface is dearer.
Box SoftSurface::bounds() const {
    if (piece_.solid->detail) return Box::around(piece_.x).joined(Box::around(end_));
    Box box;
    const Embedding& points = piece_.solid->surface.points;
    for (int point = 0; point < points.size(); ++point) {
        box.add(points[point].at(piece_.x));
        box.add(points[point].at(end_));
    }
    return box;
}

const SweptMesh& SoftSurface::swept() {
    const std::scoped_lock lock(mutex_);
    if (!swept_) {
        swept_ =
            std::make_unique<SweptMesh>(SweptMesh::soft(shape_.mesh(), piece_.x, end_, strays_));
        swept_->refit();
    }
    return *swept_;
}

SweptMesh SoftSurface::seen_from(const Frame& frame, const Mat4& turn, const Vec4& shift) const {
    SweptMesh seen = SweptMesh::soft(shape_.mesh(), piece_.x, end_, strays_);
    seen.change_frame(frame, turn, shift);
    return seen;
}

// An affine copy of a shape touches itself no more than the shape does. One that flies apart would
// have every part near every other, and one that is tangled must pass through itself to recover.
bool SoftSurface::needs_search() const {
    const Solid& solid = *piece_.solid;
    const auto has_slid = [&](const TwinPoints& twins) {
        const LipGap lips(solid, twins, piece_.x);
        return lips.gap < 0.0 && lips.slide > kLongestSlide * solid.cell_size;
    };
    if (!(deformation_ < 0.25 * solid.size) ||
        (deformation_ < piece_.cache.leeway &&
         std::ranges::none_of(shape_.twin_points(), has_slid)))
        return false;
    return distance_from_affine(solid.mesh.vertices, end_) >
               std::max(shape_.mesh().slack, 0.1 * kMeshMargin * solid.contact_scale) &&
           !is_tangled(solid, piece_.x);
}

bool SoftSurface::may_touch_itself() {
    deformation_ = distance_from_affine(piece_.x, end_);
    is_searched_ = is_searched_ || needs_search();
    return is_searched_ || !shape_.twin_points().empty();
}

double SoftSurface::next_leeway(bool has_found, bool presses) const {
    if (!is_searched_) return std::max(0.0, piece_.cache.leeway - deformation_);
    return presses ? 0.0 : (has_found ? 0.3 : 1.0) * kMeshMargin * piece_.solid->contact_scale;
}

}  // namespace choron
