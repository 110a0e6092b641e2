#include "app/bodies.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/geodesic.h"
#include "scene/load.h"

namespace choron {
namespace {

/// The height, from `place` up, at which a box round it is above all that it would fall on.
double clear_height(const Box& own, Vec4 place, const Snapshot& snapshot) {
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        const Box other = Box::around(piece.positions);
        Box column{own.min + place, own.max + place};
        column.max.y() = std::max(column.max.y(), other.max.y());
        if (column.meets(other)) place.y() = other.max.y() + 0.2 - own.min.y();
    }
    return place.y();
}

int elements_of(const Body& body) {
    int count = 0;
    for (const Piece& piece : body.pieces) count += static_cast<int>(piece.solid->tags.size());
    return count;
}

Box bounds_of(const Body& body) {
    Box bounds;
    for (const Piece& piece : body.pieces)
        bounds = bounds.joined(piece.solid->loose_bounds(piece.positions()));
    return bounds;
}

/// Moves it by one of the shifts, inside any walls, and then up until it is clear of all else. It
/// takes the first shift that needs the least lifting.
void drop_in(Sandbox& sandbox, Body body, std::vector<Vec4> shifts) {
    int elements = elements_of(body);
    for (const Body& other : sandbox.status().state->bodies) elements += elements_of(other);
    if (elements > kMaxElements) {
        sandbox.problem = fmt::format("With {}, the world would have {} elements. The limit is {}.",
                                      body.name, elements, kMaxElements);
        return;
    }
    const Box bounds = bounds_of(body);
    for (Vec4& shift : shifts) {
        if (const auto& walls = sandbox.scene().start.settings.walls)
            shift = shift.cwiseMin(walls->max - bounds.max).cwiseMax(walls->min - bounds.min);
        shift.y() = clear_height(bounds, shift, *sandbox.status().snapshot);
    }
    const auto lift = [&](const Vec4& shift) { return std::abs(shift.y()); };
    const Vec4 shift = std::ranges::min(shifts, {}, lift);
    for (Piece& piece : body.pieces) piece.shift(shift);
    sandbox.selected = sandbox.scene().start.next_body_id;
    sandbox.edit(AddBody{std::move(body)});
}

}  // namespace

void add_body(Sandbox& sandbox, std::string_view name, std::string_view shape) {
    const std::string text = fmt::format("[[body]]\nshape = {}\nmaterial.young = 2e5", shape);
    Body body = parse_scene(text, std::string(name)).start.bodies.front();
    const State& start = sandbox.scene().start;
    body.name = name;
    body.look = default_look(start.next_body_id);

    // New ones come down in front, each at another spot, from above whatever is there.
    const Viewpoint& viewpoint = sandbox.viewpoint;
    const Vec3 right = Lens(viewpoint.camera(), 1.0).right();
    const Vec3 nearer(-right.z(), 0.0, right.x());
    const Vec3 aside = 1.2 * nearer + 1.3 * std::sin(2.0 * (start.next_body_id - 2)) * right;
    Vec4 place = viewpoint.frame() * in_slice(viewpoint.camera().target + aside);
    if (const auto floor = start.settings.floor) place.y() = *floor + 0.5 - body.rest_box.min.y();
    drop_in(sandbox, std::move(body), {place});
}

void duplicate_body(Sandbox& sandbox) {
    const Body* original = selected_body(sandbox);
    if (sandbox.replay || original == nullptr || original->pieces.empty()) return;
    if (original->is_half_space) return sandbox.announce("A half-space has no room for a copy.");
    Body copy = *original;
    if (!copy.name.ends_with(" copy")) copy.name += " copy";
    copy.pins.clear();
    for (Piece& piece : copy.pieces) {
        piece = {.id = piece.id,
                 .solid = piece.solid,
                 .x = piece.x,
                 .v = piece.v,
                 .pose = piece.pose,
                 .cuts = piece.cuts};
    }
    const Mat4 axes = nearest_axes(sandbox.viewpoint.view().rotation);
    const Vec4 room = 1.15 * bounds_of(copy).size();
    const Vec4 across = axes.col(0).cwiseProduct(room);
    const Vec4 nearer = axes.col(2).cwiseProduct(room);
    drop_in(sandbox, std::move(copy), {across, nearer, -across, -nearer});
}

void delete_body(Sandbox& sandbox) {
    if (selected_body(sandbox) == nullptr) return;
    const BodyId gone = sandbox.selected;
    select_next_body(sandbox);
    sandbox.edit(RemoveBody{gone});
}

void select_next_body(Sandbox& sandbox) {
    const std::vector<Body>& bodies = sandbox.status().state->bodies;
    const auto next = std::ranges::upper_bound(bodies, sandbox.selected, {}, &Body::id);
    if (!bodies.empty()) sandbox.selected = next == bodies.end() ? bodies.front().id : next->id;
}

const Body* selected_body(const Sandbox& sandbox) {
    const std::vector<Body>& bodies = sandbox.status().state->bodies;
    const auto body = std::ranges::find(bodies, sandbox.selected, &Body::id);
    return body == bodies.end() ? nullptr : &*body;
}

std::optional<Viewpoint::Focus> focus_of_selection(const Sandbox& sandbox) {
    const Points* largest = nullptr;
    for (const Snapshot::Piece& piece : sandbox.status().snapshot->pieces) {
        if (piece.body == sandbox.selected &&
            (largest == nullptr || piece.positions.cols() > largest->cols()))
            largest = &piece.positions;
    }
    if (largest == nullptr) return std::nullopt;
    return Viewpoint::Focus{Box::around(*largest).centre(), meets_slice(sandbox, sandbox.selected)};
}

std::vector<DepthRange> depth_ranges_of(const Sandbox& sandbox) {
    const Vec4 normal = sandbox.viewpoint.view().normal();
    const std::vector<Snapshot::Piece>& pieces = sandbox.status().snapshot->pieces;
    std::vector<DepthRange> reaches(pieces.size());
    std::ranges::transform(pieces, reaches.begin(), [&](const Snapshot::Piece& piece) {
        const Eigen::RowVectorXd levels = normal.transpose().lazyProduct(piece.positions);
        return DepthRange{piece.body, levels.minCoeff(), levels.maxCoeff()};
    });
    return reaches;
}

bool meets_slice(const Sandbox& sandbox, std::optional<BodyId> body) {
    const double level = sandbox.viewpoint.level();
    return std::ranges::any_of(depth_ranges_of(sandbox), [&](const DepthRange& reach) {
        return reach.body == body.value_or(reach.body) && reach.meets(level);
    });
}

}  // namespace choron
