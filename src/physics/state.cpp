#include "physics/state.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "physics/strain.h"

namespace choron {
namespace {

/// The 64-bit FNV-1a hash, which unlike std::hash is the same in every build.
class Fnv1a {
public:
    template <class Array>
    void add(const Array& array) {
        for (const std::byte byte : std::as_bytes(std::span(array.data(), array.size()))) {
            value = (value ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3U;
        }
    }

    std::uint64_t value = 0xcbf29ce484222325U;
};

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
    Interior interior{{piece.solid, &solid.finest()}, solid.at_finest(piece.x), quantity};
    switch (quantity) {
        case Quantity::kStrain:
            interior.values = largest_stretches(vertex_strains(piece), 1.0).array() - 1.0;
            break;
        case Quantity::kSpeed: interior.values = solid.at_finest(piece.v).colwise().norm(); break;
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
    if (look.finish != Finish::kAuto) return look;
    look.finish = body.materials.front().young < kSoftestRubber ? Finish::kJelly : Finish::kRubber;
    if (solid.is_sheet()) look.finish = Finish::kCloth;
    if (body.kind != Kind::kSoft) look.finish = Finish::kStone;
    return look;
}

}  // namespace

Body* State::find_body(BodyId id) {
    const auto body = std::ranges::find(bodies, id, &Body::id);
    return body == bodies.end() ? nullptr : &*body;
}

Snapshot State::snapshot(std::optional<Quantity> inside) const {
    Snapshot result{.step = step, .time = time, .floor = settings.floor};
    for (const Body& body : bodies) {
        for (const Piece& piece : body.pieces) {
            const Solid& solid = *piece.solid;
            result.pieces.push_back({body.id, solid.skin, solid.surface.points.at(piece.x),
                                     look_of(body, solid), body.rest_box});
            if (body.look.pattern == Pattern::kStrain) {
                result.pieces.back().strain = surface_strain(piece, body.materials);
            }
            if (inside) result.pieces.back().interior = interior_of(piece, body.rest_box, *inside);
        }
    }
    return result;
}

std::uint64_t State::hash() const {
    Fnv1a hash;
    for (const Body& body : bodies) {
        for (const Piece& piece : body.pieces) {
            hash.add(piece.x);
            hash.add(piece.v);
            hash.add(piece.solid->mesh.elements);
        }
    }
    return hash.value;
}

}  // namespace choron
