#include "app/panels/picture_marks.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "app/panels/widgets.h"
#include "cutting/tools.h"
#include "render/palette.h"

namespace choron {
namespace {

constexpr std::size_t kMostOffscreenArrows = 3;

/// The way from the pane's middle to a box of the world, unless some of that shows. Its length is
/// 1 at the pane's edge.
std::optional<Vec2> offscreen_direction(const Sketch& sketch, const Box& bounds) {
    Eigen::AlignedBox2d seen;
    for (int corner = 0; corner < 16; ++corner) {
        Vec4 x;
        for (int axis = 0; axis < 4; ++axis)
            x[axis] = ((corner >> axis & 1) != 0 ? bounds.max : bounds.min)[axis];
        if (const std::optional<Vec2> point = sketch.place_of(x)) seen.extend(*point);
    }
    if (!seen.isEmpty() && seen.intersects({-Vec2::Ones(), Vec2::Ones()})) return std::nullopt;
    const Lens& lens = sketch.lens();
    const Vec3 centre = (sketch.pane().frame.inverse() * bounds.centre()).head<3>();
    const Vec3 arm = centre - sketch.pane().camera.eye;
    const Vec2 way =
        Vec2(arm.dot(lens.right()), arm.dot(lens.up())).cwiseQuotient(lens.half_size());
    return way.isZero() ? Vec2(0.0, -1e9) : Vec2(way / std::max(1e-9, lens.depth_of(centre)));
}

}  // namespace

// A pin that is off the slice shrinks with its distance.
void mark_pins(Sketch& sketch, const Body& body, const std::function<bool(int)>& shows) {
    const Hyperplane slice = Hyperplane::of(sketch.pane().frame);
    for (const Piece& piece : body.pieces) {
        const double range = 0.75 * piece.solid->cell_size;
        for (const PinnedVertex& held : piece.pinned) {
            const Vec4 x = piece.position(held.vertex);
            const double part = std::abs(slice.signed_distance(x)) / range;
            const std::optional<Vec2> point = sketch.place_of(x);
            if (point && part <= 1.0 && shows(held.pin))
                sketch.dot(*point, ui::kGold, static_cast<float>(0.24 - 0.14 * part));
        }
    }
}

void mark_tool_pins(Sketch& sketch, const State& state, const SetUp& set_up) {
    for (const Body& body : state.bodies) {
        const BuiltBody* built = set_up.find(body.id);
        if (built == nullptr || body.pins.empty() || body.look.is_hidden) continue;
        const std::vector<PinSpec>& specs = built->spec.pins;
        const auto first = std::ssize(built->body.pins) - std::ssize(specs);
        mark_pins(sketch, body, [&](int pin) {
            const bool has_spec = pin >= first && pin - first < std::ssize(specs);
            return has_spec ? specs[pin - first].ball.has_value() : is_tools_pin(body.pins[pin]);
        });
    }
}

void mark_offscreen_bodies(Sketch& sketch, const State& state, const Snapshot& snapshot,
                           BodyId selected) {
    std::map<BodyId, Box> bounds;
    for (const Snapshot::Piece& piece : snapshot.pieces) bounds[piece.body].add(piece.positions);
    std::vector<std::pair<Vec2, const Body*>> arrows;
    for (const auto& [id, box] : bounds) {
        const Body* body = state.find_body(id);
        if (body == nullptr || (body->kind == Kind::kStatic && id != selected)) continue;
        if (const std::optional<Vec2> way = offscreen_direction(sketch, box))
            arrows.emplace_back(*way, body);
    }
    std::ranges::sort(arrows, {}, [&](const auto& arrow) {
        return std::pair(arrow.second->id != selected, arrow.first.norm());
    });
    arrows.resize(std::min(arrows.size(), kMostOffscreenArrows));
    for (const auto& [way, body] : arrows) {
        const Vec2 tip = 0.985 * way / way.cwiseAbs().maxCoeff();
        sketch.arrow_head(Vec2::Zero(), tip, ui::pale_ink(to_vector(body->look.colour)));
        sketch.label(tip, body->name);
    }
}

}  // namespace choron
