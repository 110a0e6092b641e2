#include "scene/body_spec.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>
#include <span>
#include <utility>

#include "base/notices.h"
#include "bodies/caged.h"
#include "bodies/plasticity.h"
#include "bodies/set_kind.h"
#include "bodies/sleep.h"
#include "geometry/adjacency.h"

namespace choron {
namespace {

/// One for each connected part.
std::vector<std::shared_ptr<const Solid>> make_solids(const ShapeSpec& shape, Body& body) {
    const auto solid_of = [&](CutMesh cut_mesh) {
        body.rest_box.add(cut_mesh.mesh.vertices);
        cut_mesh.shift_ids(0, body.next_vertex_id);
        body.next_vertex_id += cut_mesh.mesh.vertex_count();
        Listener::tell_stage("Finding its surface");
        return std::make_shared<const Solid>(std::move(cut_mesh), shape.crease_angle);
    };
    if (shape.make_sheet) return {solid_of(CutMesh(shape.make_sheet()))};

    Listener::tell_stage("Making its mesh");
    BudgetedMesh whole = shape.meshed();
    Listener::tell_stage("Building the body");
    const std::optional<Grid> grid =
        whole.needs_cage() ? std::optional(grid_for(whole.mesh, whole.budget)) : std::nullopt;
    std::vector<std::shared_ptr<const Solid>> solids;
    for (SolidMesh& mesh : connected_pieces(std::exchange(whole.mesh, {}))) {
        if (const auto fault = grid ? std::nullopt : find_flat_element(mesh)) {
            throw Error(shape.place, fmt::format("the shape is too thin: its element {} {}",
                                                 fault->element, fault->cause));
        }
        const auto solid = solid_of(CutMesh(std::move(mesh)));
        solids.push_back(grid ? put_in_cage(solid, *grid, body) : solid);
    }
    return solids;
}

void set_velocities(const BodySpec& spec, Body& body) {
    Vec4 moment = Vec4::Zero();
    double mass = 0.0;
    for (const Piece& piece : body.pieces) {
        const Eigen::VectorXd masses = lumped_masses(*piece.solid, body.materials);
        moment += piece.positions().lazyProduct(masses);
        mass += masses.sum();
    }
    for (Piece& piece : body.pieces) {
        if (std::optional<RigidPose>& pose = piece.pose) {
            pose->spin = spec.spin;
            pose->velocity =
                spec.velocity + spin_matrix(spec.spin) * (pose->position - moment / mass);
            continue;
        }
        piece.v = spin_matrix(spec.spin).lazyProduct(piece.x().colwise() - Vec4(moment / mass));
        piece.v.edit().colwise() += spec.velocity;
    }
}

std::string format_point(const Vec4& x) {
    return fmt::format("[{:.4g}]", fmt::join(std::span(x.data(), 4), ", "));
}

/// A vertex that several pins catch follows the last of them.
void add_pin(const PinSpec& spec, Body& body) {
    const double rounding = 1e-9 * body.rest_box.size().norm();
    const int index = static_cast<int>(body.pins.size());
    Box body_box;
    Box caught;
    for (Piece& piece : body.pieces) {
        Points x = piece.solid->at_finest(piece.positions());
        spec.frame.inverse().move(x);
        body_box.add(x);
        const std::vector<int> vertices = vertices_holding(*piece.solid, [&](int vertex) {
            const bool is_caught =
                spec.ball ? (x.col(vertex) - spec.ball->centre).norm() <= spec.ball->radius &&
                                piece.solid->finest().is_inside(vertex)
                          : spec.region.distance(x.col(vertex)) <= rounding;
            if (is_caught) caught.add(x.col(vertex));
            return is_caught;
        });
        std::erase_if(piece.pinned, [&](const PinnedVertex& held) {
            return std::ranges::binary_search(vertices, held.vertex);
        });
        for (const int vertex : vertices) {
            piece.pinned.push_back({vertex, index, piece.position(vertex)});
            if (body.kind == Kind::kSoft) piece.v.edit().col(vertex).setZero();
        }
    }
    if (!caught.min.allFinite()) {
        throw Error(spec.place,
                    fmt::format("this pin catches no vertex; the body spans {} to {}",
                                format_point(body_box.min), format_point(body_box.max)));
    }
    Pin& pin = body.pins.emplace_back(spec.motion);
    pin.centre = spec.frame * spec.centre.value_or(caught.centre());
    pin.velocity = spec.frame.rotation * pin.velocity;
    pin.spin = turned(spec.frame.rotation, pin.spin);
}

Body new_body(const BodySpec& spec) {
    Body body = spec.shape.at_rest ? *spec.shape.at_rest : rest_body(spec.shape);
    body.kind = spec.kind;
    body.materials = {spec.material};
    for (Piece& piece : body.pieces) {
        if (spec.kind != Kind::kSoft) {
            piece.pose = {.rotation = spec.placement.rotation, .position = spec.placement.position};
            continue;
        }
        piece.x = spec.stretch.asDiagonal() * piece.solid->mesh.vertices;
        spec.placement.move(piece.x.edit());
    }
    return body;
}

/// It is woken, since what it slept on may not be in this scene.
Body saved_body(Body body, const BodySpec& spec) {
    if (!spec.turns.empty())
        move_rigidly(body,
                     Frame::about(pivot_of(spec.shape), spec.placement.rotation, Vec4::Zero()));
    for (Pin& pin : body.pins) pin.centre += spec.placement.position;
    for (Piece& piece : body.pieces) piece.shift(spec.placement.position);
    wake(body);
    return body;
}

}  // namespace

Body rest_body(const ShapeSpec& shape) {
    Body body{.is_half_space = shape.is_half_space, .paint = shape.paint};
    for (const auto& solid : make_solids(shape, body))
        body.pieces.push_back({.id = body.next_piece_id++, .solid = solid});
    return body;
}

Box bounds_of(const Body& body) {
    Box bounds;
    for (const Piece& piece : body.pieces)
        bounds = bounds.joined(piece.solid->bounds(piece.positions()));
    return bounds;
}

Vec4 pivot_of(const ShapeSpec& shape) {
    if (!shape.saved || shape.saved->pieces.empty()) return Vec4::Zero();
    return bounds_of(*shape.saved).centre();
}

Body make_body(const BodySpec& spec) {
    Body body = spec.shape.saved ? saved_body(*spec.shape.saved, spec) : new_body(spec);
    body.name = spec.name;
    body.materials.front() = spec.material;
    body.look = spec.look;
    body.restitution = spec.restitution;
    body.friction = spec.friction;
    set_kind(body, spec.kind);
    for (const RegionSpec& region : spec.regions) add_region(region, body);
    if (!spec.shape.saved) set_velocities(spec, body);
    for (Piece& piece : body.pieces) {
        if (!piece.pose && spec.stretch != Vec4::Ones()) flow(piece, body.materials);
    }
    for (const PinSpec& pin : spec.pins) add_pin(pin, body);
    return body;
}

}  // namespace choron
