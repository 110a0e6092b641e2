#include "physics/rigid_shape.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/decompositions.h"
#include "math/rotation.h"

namespace choron {
namespace {

/// Tumbling is cut into parts that turn by no more than this many radians.
constexpr double kLargestTurn = 0.25;
constexpr int kMostTurns = 64;

/// The mean of r r^T over a simplex with these corners.
Mat4 mean_square(const Points& corners) {
    const auto count = static_cast<double>(corners.cols());
    const Vec4 sum = corners.rowwise().sum();
    return (corners.lazyProduct(corners.transpose()) + sum * sum.transpose()) /
           (count * (count + 1.0));
}

/// The same over an element's cell. One that has been cut is taken for a smaller copy of it.
Mat4 mean_square(const Solid& solid, int e, const Vec4& centre) {
    const Filling& filling = solid.filling(e);
    const Vec4 own_centre =
        solid.mesh.vertices(Eigen::all, solid.mesh.elements[e]) * filling.corners / filling.share();
    Points corners = solid.mesh.vertices(Eigen::all, solid.corners(e));
    corners.colwise() -= Vec4(corners.rowwise().mean());
    const Vec4 arm = own_centre - centre;
    return std::sqrt(filling.share()) * mean_square(corners) + arm * arm.transpose();
}

// A solid is the signed sum of the cones from its centre over its surface, whatever cuts have done
// to it. Regions, and sheets, are added element by element.
Mat4 second_moment_of(const Solid& solid, const std::vector<Material>& materials,
                      const Vec4& centre) {
    const double usual = solid.is_sheet() ? 0.0 : materials.front().density;
    const SurfaceMesh& surface = solid.skin->rest;
    Mat4 sum = Mat4::Zero();
    Points cone = Points::Zero(4, 5);
    for (const Tetrahedron& base : surface.elements) {
        cone.leftCols<4>() = surface.vertices(Eigen::all, base).colwise() - centre;
        sum +=
            usual * area_normal(surface.vertices, base).dot(cone.col(0)) / 4.0 * mean_square(cone);
    }
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const double more = materials[solid.tags[e].material].density - usual;
        if (more != 0.0 && solid.volume_of(e) > 0.0)
            sum += more * solid.volume_of(e) * mean_square(solid, e, centre);
    }
    return sum;
}

Bivector turned(const Mat4& rotation, const Bivector& bivector) {
    return wedge(Mat4(rotation * spin_matrix(bivector) * rotation.transpose())) / 2.0;
}

}  // namespace

RigidShape::RigidShape(std::shared_ptr<const Solid> solid, const std::vector<Material>& materials)
    : solid_(std::move(solid)), materials_(materials) {
    const Eigen::VectorXd masses = lumped_masses(*solid_, materials);
    mass_ = masses.sum();
    centre_ = solid_->mesh.vertices.lazyProduct(masses) / mass_;
    second_moment_ = positive_part(second_moment_of(solid_->finest(), materials, centre_));
    mobility_ = rigid_mobility(mass_, second_moment_).bottomRightCorner<6, 6>();
}

Bivector RigidShape::angular_momentum(const RigidPose& pose) const {
    return wedge(Mat4(spin_matrix(pose.spin) * second_moment(pose.rotation)));
}

Bivector RigidShape::spin(const Mat4& rotation, const Bivector& angular_momentum) const {
    return turned(rotation, mobility_ * turned(rotation.transpose(), angular_momentum));
}

// It turns steadily, with the mean of its own spins before and after. The energy changes by that
// spin times the change of its own angular momentum, which a turn with that spin leaves at zero.
Mat4 RigidShape::tumbled(Mat4 rotation, const Bivector& angular_momentum, double time) const {
    const double angle = time * spin(rotation, angular_momentum).norm();
    if (!(angle > 0.0)) return rotation;
    const int parts =
        static_cast<int>(std::min<double>(kMostTurns, std::ceil(angle / kLargestTurn)));
    for (int part = 0; part < parts; ++part) {
        const Bivector before = turned(rotation.transpose(), angular_momentum);
        Bivector after = before;
        Mat4 turn;
        for (int i = 0; i < 30; ++i) {
            turn = exp_rotation(time / parts * mobility_ * (before + after) / 2.0);
            const Bivector last = std::exchange(after, turned(turn.transpose(), before));
            if (after.isApprox(last, 1e-14)) break;
        }
        rotation *= turn;
    }
    return rotation;
}

// Any weights fit a rigid motion exactly, and equal ones do so well even for a sliver.
RigidPose RigidShape::pose_of(const Piece& piece) const {
    const Eigen::VectorXd ones = Eigen::VectorXd::Ones(piece.x.cols());
    const RigidModes rest(solid_->mesh.vertices, ones);
    const RigidModes now(piece.x, ones);
    const Mat4 rotation = nearest_rotation(rest.moments(piece.x.colwise() - now.centre()).products);
    const Vec4 arm = rotation * (centre_ - rest.centre());

    const RigidModes::Moments motion = now.moments(piece.v);
    const Bivector spin = inertia_tensor(now.second_moment()).inverse() * wedge(motion.products);
    return {rotation, now.centre() + arm, motion.sum / now.mass() + spin_matrix(spin) * arm, spin};
}

Points RigidShape::positions(const Mat4& rotation, const Vec4& centre) const {
    Points x = solid_->mesh.vertices;
    Frame::about(centre_, rotation, centre - centre_).move(x);
    return x;
}

void RigidShape::place(const RigidPose& pose, Piece& piece) const {
    const Mat4 W = spin_matrix(pose.spin);
    piece.x = positions(pose.rotation, pose.centre);
    piece.v.resizeLike(piece.x);
    for (Eigen::Index i = 0; i < piece.x.cols(); ++i)
        piece.v.col(i) = pose.velocity + W * (piece.x.col(i) - pose.centre);
}

void RigidShape::stiffen(Piece& piece) const {
    const Eigen::VectorXd masses = lumped_masses(*solid_, materials_);
    const RigidModes now(piece.x, masses);
    const Vec10 momentum = now.momentum(piece.v);
    const Mat4 rotation = pose_of(piece).rotation;
    place({rotation, now.centre(), momentum.head<4>() / mass_, spin(rotation, momentum.tail<6>())},
          piece);
}

void set_kind(Body& body, Kind kind) {
    if (kind == body.kind || body.is_half_space) return;
    for (Piece& piece : body.pieces) {
        if (body.kind == Kind::kSoft) RigidShape(piece.solid, body.materials).stiffen(piece);
        if (kind == Kind::kStatic) piece.v.setZero();
        piece.contact_forces.clear();
        piece.indenter_forces.clear();
        piece.touches.clear();
        piece.crack.reset();
    }
    body.kind = kind;
}

}  // namespace choron
