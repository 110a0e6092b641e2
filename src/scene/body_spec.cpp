#include "scene/body_spec.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>
#include <span>
#include <utility>

#include "geometry/adjacency.h"
#include "geometry/validate.h"

namespace choron {
namespace {

/// One for each connected part.
std::vector<Matter> make_matter(const ShapeSpec& shape) {
    std::vector<Matter> parts;
    if (shape.make_sheet) {
        parts.emplace_back(shape.make_sheet());
        return parts;
    }
    for (SolidMesh& mesh : connected_pieces(shape.make_mesh())) {
        if (const auto fault = find_flat_element(mesh)) {
            throw Error(shape.place, fmt::format("the shape is too thin: its element {} {}",
                                                 fault->element, fault->cause));
        }
        parts.emplace_back(std::move(mesh));
    }
    return parts;
}

void set_velocities(const BodySpec& spec, Body& body) {
    Vec4 moment = Vec4::Zero();
    double mass = 0.0;
    for (const Piece& piece : body.pieces) {
        const Eigen::VectorXd masses = lumped_masses(*piece.solid, body.materials);
        moment += piece.x.lazyProduct(masses);
        mass += masses.sum();
    }
    for (Piece& piece : body.pieces) {
        piece.v = spin_matrix(spec.spin).lazyProduct(piece.x.colwise() - Vec4(moment / mass));
        piece.v.colwise() += spec.velocity;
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
        const auto catches = [&](int vertex) {
            return spec.region.distance(piece.x.col(vertex)) <= rounding;
        };
        std::erase_if(piece.pinned, [&](const PinnedVertex& held) { return catches(held.vertex); });
        body_box.add(piece.x);
        for (int vertex = 0; vertex < piece.x.cols(); ++vertex) {
            if (!catches(vertex)) continue;
            piece.pinned.push_back({vertex, index, piece.x.col(vertex)});
            piece.v.col(vertex).setZero();
            caught.add(piece.x.col(vertex));
        }
    }
    if (!caught.min.allFinite()) {
        throw Error(spec.place,
                    fmt::format("this pin catches no vertex; the body spans {} to {}",
                                format_point(body_box.min), format_point(body_box.max)));
    }
    body.pins.push_back(spec.motion);
    body.pins.back().centre = spec.centre.value_or(caught.centre());
}

Body new_body(const BodySpec& spec) {
    Body body{.materials = {spec.material}};
    for (Matter& matter : make_matter(spec.shape)) {
        body.rest_box.add(matter.mesh.vertices);
        matter.shift_ids(0, body.next_vertex_id);
        body.next_vertex_id += matter.mesh.vertex_count();
        Piece& piece = body.pieces.emplace_back(Piece{.id = body.next_piece_id++});
        piece.x = spec.stretch.asDiagonal() * matter.mesh.vertices;
        spec.placement.move(piece.x);
        piece.solid = std::make_shared<Solid>(std::move(matter), spec.shape.crease_angle);
    }
    return body;
}

Body moved_by(Body body, const Vec4& shift) {
    for (Pin& pin : body.pins) pin.centre += shift;
    for (Piece& piece : body.pieces) {
        piece.x.colwise() += shift;
        for (PinnedVertex& held : piece.pinned) held.origin += shift;
    }
    return body;
}

}  // namespace

Body make_body(const BodySpec& spec) {
    Body body =
        spec.shape.saved ? moved_by(*spec.shape.saved, spec.placement.position) : new_body(spec);
    body.name = spec.name;
    body.materials.front() = spec.material;
    body.look = spec.look;
    for (const RegionSpec& region : spec.regions) add_region(region, body);
    if (!spec.shape.saved) set_velocities(spec, body);
    for (const PinSpec& pin : spec.pins) add_pin(pin, body);
    return body;
}

}  // namespace choron
