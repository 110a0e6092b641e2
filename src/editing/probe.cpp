#include "editing/probe.h"

#include <algorithm>

#include "bodies/caged.h"

namespace choron {

Spot Spot::of(const Body& body, const Vec4& rest_point) {
    Spot spot;
    for (std::size_t i = 0; i < body.pieces.size(); ++i) {
        const Solid& solid = *body.pieces[i].solid;
        if (solid.rest_bounds.distance(rest_point) >= spot.distance) continue;
        NearestPoint nearest = locate_in(solid, solid.mesh.vertices, rest_point);
        if (nearest.distance < spot.distance)
            spot = {i, std::move(nearest.point), nearest.distance};
    }
    return spot;
}

Probe::Probe(const PieceEdit& edit, const Body& body,
             std::span<const Lineage::Descendant> descendants, const Spot& spot, double back) {
    const Basis& basis = *edit.basis;
    std::vector<Points> positions(descendants.size());
    std::ranges::transform(descendants, positions.begin(),
                           [&](const Lineage::Descendant& descendant) -> Points {
                               return body.pieces[descendant.piece].positions() -
                                      back * body.pieces[descendant.piece].velocities();
                           });
    const auto own = std::ranges::find(descendants, spot.piece, &Lineage::Descendant::piece);
    const Points& x = positions[own - descendants.begin()];
    place_ = spot.point.at(x);
    centre_ = centre_of(descendants, positions);

    std::vector<int> vertices(spot.point.terms.size());
    std::ranges::transform(spot.point.terms, vertices.begin(), &VertexWeight::vertex);
    const std::vector<Mat4> rotations =
        local_rotations(*body.pieces[spot.piece].solid, x, vertices);
    shapes_.setZero(4, basis.elastic_count());
    for (const auto& [vertex, weight] : spot.point.terms) {
        const int source = own->map->sources[vertex];
        const Mat4 turned = weight * rotations[vertex];
        shapes_ += turned * basis.shapes.middleRows<4>(4 * source).rightCols(basis.elastic_count());
        if (edit.warps) basis.warp.add_to(stencil_, source, turned);
        if (edit.gap.size() > 0) gap_ += weight * edit.gap.col(source);
    }
}

Vec4 Probe::position(const PieceEdit& edit, const PieceEdit::Amount& amount,
                     Eigen::Matrix4Xd* jacobian) const {
    const Basis& basis = *edit.basis;
    const Eigen::VectorXd elastic = amount.z.tail(basis.elastic_count());
    Eigen::Matrix4Xd by_elastic = shapes_;
    Vec4 bent = shapes_ * elastic;
    if (edit.warps)
        bent += basis.warp.evaluate(stencil_, elastic, jacobian != nullptr ? &by_elastic : nullptr);

    const auto [shift, turn] = edit.rigid_part(amount.z);
    const Mat4 carried = edit.warps ? turn : Mat4::Identity();
    const Vec4 arm = place_ - centre_;
    if (jacobian != nullptr) {
        jacobian->resize(4, basis.count());
        jacobian->rightCols(basis.elastic_count()) = carried * by_elastic;
    }
    if (jacobian != nullptr && basis.rigid_count() > 0) {
        // As in the warp, a change of the turn is taken to act halfway through it.
        const Mat4 half = edit.warps ? edit.rigid_part(amount.z / 2.0).turn : Mat4::Identity();
        const Vec4 lever = edit.attitude.transpose() * half * (edit.warps ? arm + bent : arm);
        Eigen::Matrix<double, 4, 10> J = rigid_jacobian(lever);
        J.rightCols<6>() = (half * edit.attitude * J.rightCols<6>()).eval();
        jacobian->leftCols<Modes::kRigid>() = J * basis.rigid_motions;
    }
    return centre_ + shift + turn * arm + carried * bent + amount.closed * gap_;
}

}  // namespace choron
