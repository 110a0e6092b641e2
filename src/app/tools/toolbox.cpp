#include "app/tools/toolbox.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace choron {
namespace {

/// A stroke goes on in moves of at least this many halves of the picture. Shorter ones would take
/// their direction from single pixels.
constexpr double kShortestMove = 0.025;

}  // namespace

void Toolbox::choose(Tool tool) {
    cancel();
    current_ = tool;
}

bool Toolbox::press(const Aim& aim, Modifiers modifiers) {
    if (sandbox_.replay) return grab.begin(sandbox_, aim);
    ++stroke_id_;
    switch (current_) {
        case Tool::kGrab: return grab.begin(sandbox_, aim);
        case Tool::kGuillotine: return drop_guillotine(aim);
        case Tool::kPin: {
            const std::optional<Ball> ball = ball_under(aim);
            if (ball)
                sandbox_.simulation.send(modifiers.shift ? Command(Unpin{*ball}) : PinDown{*ball});
            return ball.has_value();
        }
        case Tool::kPoke: {
            const std::optional<Indenter> indenter = indenter_under(aim);
            if (!indenter) return false;
            sandbox_.simulation.send(*indenter);
            break;
        }
        case Tool::kEraser:
            if (!erase_under(aim)) return false;
            break;
        case Tool::kKnife:
        case Tool::kScalpel:
            if (modifiers.shift) return false;
    }
    stroke_ = {aim.point};
    return true;
}

void Toolbox::drag(const Aim& aim) {
    if (stroke_.empty()) return;
    if (current_ == Tool::kKnife) {
        stroke_ = {stroke_.front(), aim.point};
    } else if ((aim.point - stroke_.back()).norm() >= kShortestMove) {
        if (current_ == Tool::kScalpel) move_scalpel(aim);
        if (current_ == Tool::kEraser) erase_under(aim);
        stroke_.push_back(aim.point);
    }
}

void Toolbox::release(const Aim& aim) {
    if (current_ == Tool::kKnife && !stroke_.empty() &&
        (aim.point - stroke_.front()).norm() >= kShortestMove) {
        if (std::optional<Blade> blade = blade_between(stroke_.front(), aim)) {
            blade->seen_in = Hyperplane::of(aim.pane.frame);
            sandbox_.simulation.send(Cut{*blade, settings.part});
        }
    }
    cancel();
}

void Toolbox::cancel() {
    grab.end(sandbox_);
    if (current_ == Tool::kScalpel && !stroke_.empty())
        sandbox_.simulation.send(EndStroke{stroke_id_});
    if (current_ == Tool::kPoke && !stroke_.empty()) sandbox_.simulation.send(Withdraw{});
    stroke_.clear();
    bitten_depth_.reset();
}

void Toolbox::undo() {
    cancel();
    sandbox_.replay ? sandbox_.replay->editing().undo() : sandbox_.simulation.send(Undo{});
}

void Toolbox::redo() {
    cancel();
    sandbox_.replay ? sandbox_.replay->editing().redo() : sandbox_.simulation.send(Redo{});
}

Gesture Toolbox::gesture(const std::optional<Aim>& aim) const {
    if (const std::optional<Vec4>& hand = grab.hand())
        return {.cursors = {sandbox_.viewpoint.frame() * *hand}};
    if (!aim || sandbox_.replay) return {};

    // The pointer has no depth of its own. Near what the camera looks at, it suits any other view.
    const double depth = aim->lens.depth_of(sandbox_.viewpoint.camera().target);
    const auto in_world = [&](const Vec2& point) {
        return aim->pane.frame * in_slice(aim->lens.ray_through(point).at(depth));
    };
    Gesture shown{.cursors = {in_world(aim->point)}};
    if (draws_strokes() && !stroke_.empty()) {
        std::vector<Vec4>& stroke = shown.strokes.emplace_back(stroke_.size());
        std::ranges::transform(stroke_, stroke.begin(), in_world);
        stroke.push_back(shown.cursors.front());
    }
    if (current_ == Tool::kEraser || current_ == Tool::kPin) {
        if (const std::optional<Ball> ball = ball_under(*aim)) shown.balls.push_back(*ball);
    }
    if (current_ == Tool::kPoke && !sandbox_.status().state->indenter) {
        if (const auto indenter = indenter_under(*aim)) shown.balls.push_back(indenter->ball());
    }
    return shown;
}

// It goes in square to the surface as the slice shows it, and so stays in the slice.
std::optional<Indenter> Toolbox::indenter_under(const Aim& aim) const {
    constexpr double kSeconds = 1.2;
    const std::optional<Pick> hit = pick_under(aim);
    if (!hit) return std::nullopt;
    const Mat4& axes = aim.pane.frame.rotation;
    const Vec3 normal = (axes.transpose() * hit->normal).head<3>().normalized();
    const double radius = settings.poke_radius * cell_size(hit->body);
    return Indenter{
        .tip = hit->position,
        .direction = axes * in_slice(normal.dot(aim.ray().direction) > 0.0 ? normal : -normal),
        .radius = radius,
        .full_depth = settings.poke_depth * radius,
        .steps = static_cast<int>(std::ceil(kSeconds / sandbox_.scene().start.settings.time_step)),
        .wait = Indenter::kUntilLetGo};
}

std::optional<Ball> Toolbox::ball_under(const Aim& aim) const {
    const std::optional<Pick> hit = pick_under(aim);
    if (!hit) return std::nullopt;
    return Ball{hit->position, settings.radius * cell_size(hit->body)};
}

double Toolbox::depth() const {
    return settings.cuts_all_of_w ? std::numeric_limits<double>::infinity()
                                  : settings.depth * sandbox_.viewpoint.reach();
}

std::optional<Pick> Toolbox::pick_under(const Aim& aim) const {
    return pick(*sandbox_.status().snapshot, aim.pane.frame, aim.ray());
}

double Toolbox::cell_size(BodyId body) const {
    for (const Body& candidate : sandbox_.status().state->bodies) {
        if (candidate.id == body) return candidate.pieces.front().solid->cell_size;
    }
    return 0.0;
}

std::optional<Blade> Toolbox::blade_between(const Vec2& from, const Aim& to) const {
    return Blade::under_stroke(to.pane.frame, to.ray().origin, to.lens.ray_through(from).at(1.0),
                               to.ray().at(1.0), depth());
}

void Toolbox::move_scalpel(const Aim& aim) {
    std::optional<Blade> blade = blade_between(stroke_.back(), aim);
    if (!blade) return;
    if (!settings.cuts_to_far_side) {
        // In its own gash the blade sees the far wall, so it sinks by at most half a cell a move.
        const Frame& frame = aim.pane.frame;
        if (const std::optional<Pick> hit = pick_under(aim)) {
            const double cell = cell_size(hit->body);
            const double wanted = aim.lens.depth_of((frame.inverse() * hit->position).head<3>()) +
                                  settings.bite * cell;
            bitten_depth_ = std::min(wanted, bitten_depth_.value_or(wanted) + 0.5 * cell);
        }
        blade->limits.push_back(
            Hyperplane::through(frame * in_slice(aim.ray().at(bitten_depth_.value_or(0.0))),
                                frame.rotation * in_slice(aim.lens.forward())));
    }
    sandbox_.simulation.send(Cut{*blade, 0.0, stroke_id_});
}

bool Toolbox::drop_guillotine(const Aim& aim) {
    const std::optional<Pick> hit = pick_under(aim);
    if (!hit) return false;
    const Blade blade{.plane = Hyperplane::of(aim.pane.frame)};
    sandbox_.simulation.send(Cut{blade, settings.part});
    const std::optional<Box> box = sandbox_.status().snapshot->bounds_of(hit->body, {});
    if (settings.turns_view && box) {
        sandbox_.viewpoint.offset += aim.pane.offset;
        sandbox_.viewpoint.swing_round(box->centre());
    }
    return true;
}

bool Toolbox::erase_under(const Aim& aim) {
    const std::optional<Ball> ball = ball_under(aim);
    if (ball) sandbox_.simulation.send(Erase{*ball, stroke_id_});
    return ball.has_value();
}

}  // namespace choron
