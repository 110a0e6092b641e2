#include "snapshot/snapshot.h"

#include <algorithm>

#include "bodies/state.h"
#include "bodies/strain.h"
#include "snapshot/joint_lines.h"

namespace choron {
namespace {

Eigen::VectorXd surface_strain(const Piece& piece, const std::vector<Material>& materials) {
    const Solid& solid = piece.solid->finest();
    const Eigen::ArrayXd limits = tear_stretches(solid, materials);
    const Eigen::ArrayXd limit = limits.isFinite().select(limits, kUsualTearStretch);
    Points strains = Points::Zero(4, limits.size());
    strains.row(0) = (largest_stretches(vertex_strains(piece), 1.0).array() - 1.0) / (limit - 1.0);
    return solid.surface.points.at(strains).row(0);
}

Interior interior_of(const Piece& piece, const Box& rest_box, Quantity quantity) {
    const Solid& solid = *piece.solid;
    Interior interior{{piece.solid, &solid.finest()}, solid.at_finest(piece.positions()), quantity};
    switch (quantity) {
        case Quantity::kStrain:
            interior.values = largest_stretches(vertex_strains(piece), 1.0).array() - 1.0;
            break;
        case Quantity::kSpeed:
            interior.values = solid.at_finest(piece.velocities()).colwise().norm();
            break;
        case Quantity::kW:
            interior.values = (solid.finest().mesh.vertices.row(3).array() - rest_box.min.w()) /
                              std::max(rest_box.size().w(), 1e-9 * solid.size);
            break;
        case Quantity::kPiece: break;
    }
    return interior;
}

/// Unless a finish was chosen, a body looks like what it behaves like.
Look look_of(const Body& body, const Solid& solid) {
    constexpr double kSoftestRubber = 8e5;
    Look look = body.look;
    if (look.pattern == Pattern::kModel && !body.paint) look.pattern = Pattern::kPlain;
    if (look.finish != Finish::kAuto) return look;
    look.finish = body.materials.front().young < kSoftestRubber ? Finish::kJelly : Finish::kRubber;
    if (solid.is_sheet()) look.finish = Finish::kCloth;
    if (body.kind != Kind::kSoft) look.finish = Finish::kStone;
    if (look.pattern == Pattern::kModel)
        look.finish = Finish::kRubber;  // which leaves colours as they are
    return look;
}

Snapshot::Piece snapshot_piece(const Body& body, const Piece& piece,
                               std::optional<Quantity> inside) {
    const Solid& solid = *piece.solid;
    Snapshot::Piece result{.body = body.id,
                           .skin = solid.skin,
                           .positions = piece.pose
                                            ? piece.pose->positions(solid.skin->rest.vertices)
                                            : solid.surface.points.at(piece.x()),
                           .look = look_of(body, solid),
                           .pattern_box = body.rest_box,
                           .is_asleep = body.kind != Kind::kStatic && piece.cache.is_asleep};
    if (body.look.pattern == Pattern::kStrain)
        result.strain = surface_strain(piece, body.materials);
    if (body.look.pattern == Pattern::kModel) result.paint = body.paint;
    if (inside) result.interior = interior_of(piece, body.rest_box, *inside);
    return result;
}

}  // namespace

Snapshot take_snapshot(const State& state, std::optional<Quantity> inside) {
    Snapshot result{.step = state.step,
                    .time = state.time,
                    .floor = state.settings.floor,
                    .walls = state.settings.walls};
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            if (!body.look.is_hidden) result.pieces.push_back(snapshot_piece(body, piece, inside));
            for (const CachedContact& contact : piece.cache.contacts) {
                if (!contact.is_touch()) continue;
                // Which of a pair holds the contact is an accident, so all are shown upwards.
                const double sign = contact.normal.dot(state.settings.gravity) > 0.0 ? -1.0 : 1.0;
                result.contacts.push_back({contact.position, sign * contact.normal});
            }
        }
    }
    for (const Joint& joint : state.joints) result.joints.push_back(lines_of(joint, state));
    return result;
}

}  // namespace choron
