#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/panels/fields.h"
#include "app/panels/widgets.h"
#include "app/tools/gizmo.h"
#include "app/tools/tool.h"

namespace choron {
namespace {

/// Selects bodies, and moves, turns and resizes them. A drag changes only the picture; the edit is
/// made when it ends.
class ArrangeTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override {
        if (!context().sessions.current().is_paused())
            return "Click a body to pause, and arrange it";
        if (drag_) return "Let go to put it there  ·  Escape leaves it as it was";
        return "Drag a body or a handle  ·  Shift+click selects more  ·  {set_down} sets it down"
               "  ·  the Bodies panel takes numbers";
    }

    void choose() override { context().sessions.current().set_paused(true); }

    bool press(const Aim& aim) override {
        std::optional<Gizmo::Handle> handle;
        if (const auto gizmo = gizmo_in(aim.pane, aim.lens)) handle = gizmo->handle_under(aim);
        const std::optional<Pick> hit = handle ? std::nullopt : pick_under(aim);
        if (!handle && !hit) return false;
        choose();
        Selection& selection = context().selection;
        if (hit && aim.modifiers.shift) {
            selection.toggle(hit->body);
            return true;
        }
        if (hit && !selection.has(hit->body)) selection.select({hit->body});
        const Vec4 middle = centre().value_or(Vec4::Zero());
        drag_ = {aim, handle, hit ? hit->position : middle, middle, own_axes()};
        return true;
    }

    void drag(const Aim& aim) override {
        if (!drag_) return;
        change_ =
            drag_->handle ? change_by_handle(*drag_, *drag_->handle, aim) : slide(*drag_, aim);
        shown_ = moved_snapshot();
    }

    void release(const Aim& /*aim*/) override {
        if (std::exchange(drag_, std::nullopt) && shown_ && !change_.map.matrix().isIdentity(0.0))
            submit();
        change_ = {};
    }

    void cancel() override {
        drag_.reset();
        change_ = {};
        shown_.reset();
    }

    void click_background(const Aim& /*aim*/) override { context().selection.select({}); }

    void update(double /*seconds*/) override {
        if (!drag_ && !context().editor.is_busy() &&
            context().sessions.current().status().is_current)
            shown_.reset();
    }

    bool is_busy() const override { return shown_ != nullptr; }

    ToolPreview preview(const std::optional<Aim>& /*aim*/) const override {
        return {.world = shown_};
    }

    void sketch(Sketch& sketch, const std::optional<Aim>& aim) const override {
        const std::optional<Gizmo> gizmo = gizmo_in(sketch.pane(), sketch.lens());
        if (!gizmo) return;
        const auto handle =
            drag_ ? drag_->handle : (aim ? gizmo->handle_under(*aim) : std::nullopt);
        gizmo->draw(sketch, handle ? std::optional(handle->index) : std::nullopt);
        if (drag_ && aim && !change_.words.empty()) sketch.label(aim->point, change_.words);
    }

    float settings_width() const override { return 17.0F; }

    void draw_settings() override {
        const float width = ui::share_of_line(3);
        for (int i = 0; const char* name : {"Move", "Turn", "Resize"}) {
            const auto mode = static_cast<Gizmo::Mode>(i++);
            if (i > 1) ImGui::SameLine();
            if (ui::toggle(name, mode_ == mode, "", width)) mode_ = mode;
        }
        ui::check("Snap to", snaps_, "Moves, turns and sizes go in whole steps.");
        ImGui::SameLine();
        ImGui::BeginDisabled(!snaps_);
        ImGui::SetNextItemWidth(ui::share_of_line(2));
        if (double step = grid_; ui::number("Grid", step, {0.01, "%.3g m", true}) && step > 0.0)
            grid_ = step;
        ui::same_line_shared();
        if (double step = angle_;
            ui::number("Angle step", step, {1.0, "%.3g°", true}) && step > 0.0)
            angle_ = step;
        ImGui::EndDisabled();
    }

private:
    struct Drag {
        Aim start;
        std::optional<Gizmo::Handle> handle;  ///< without one, the body itself is dragged
        Vec4 held;
        Vec4 centre;
        Mat4 axes;
    };

    struct Change {
        Frame map;  ///< affine
        std::optional<Vec4> growth;
        std::string words;
    };

    BodyIds selected() const { return context().selection.among(state()); }
    const Snapshot& shown() const { return shown_ ? *shown_ : snapshot(); }

    /// Only the active body is resized.
    BodyIds targets() const {
        return mode_ == Gizmo::Mode::kResize ? BodyIds{context().selection.active()} : selected();
    }

    /// A drag of the body itself moves the whole selection, whatever the mode.
    BodyIds changed_bodies() const { return change_.growth ? targets() : selected(); }

    std::optional<Vec4> centre() const {
        Box bounds;
        for (const BodyId body : targets())
            bounds = bounds.joined(shown().bounds_of(body, {}).value_or(Box()));
        return bounds.min.allFinite() ? std::optional(bounds.centre()) : std::nullopt;
    }

    Mat4 own_axes() const {
        const Body* body = state().find_body(context().selection.active());
        const BuiltBody* built = context().editor.set_up().find(context().selection.active());
        if (body == nullptr || built == nullptr || body->pieces.empty()) return Mat4::Identity();
        const std::optional<RigidPose>& pose = body->pieces.front().pose;
        return pose ? pose->rotation : built->spec.placement.rotation;
    }

    std::optional<Gizmo> gizmo_in(const Pane& pane, const Lens& lens) const {
        const std::optional<Vec4> middle = centre();
        if (!middle || !context().sessions.current().is_paused()) return std::nullopt;
        return Gizmo(mode_, *middle, mode_ == Gizmo::Mode::kResize ? own_axes() : Mat4::Identity(),
                     pane, lens);
    }

    /// Adding zero turns -0 into 0, for the label.
    double snapped_to(double step, double value) const {
        return snaps_ ? step * std::round(value / step) + 0.0 : value;
    }

    /// Level, unless the floor is seen nearly edge on.
    Change slide(const Drag& drag, const Aim& aim) const {
        const std::optional<Vec4> from = drag.start.at_height(drag.held.y());
        const std::optional<Vec4> to = aim.at_height(drag.held.y());
        if (from && !to) return change_;
        Vec4 shift = from && to ? Vec4(*to - *from) : aim.at_depth_of(drag.held) - drag.held;
        std::string words;
        for (int axis = 0; axis < 4; ++axis) {
            shift[axis] = snapped_to(grid_, shift[axis]);
            if (std::abs(shift[axis]) > 1e-9)
                words += fmt::format("{}{} {:+.3g} m", words.empty() ? "" : ",  ", "xyzw"[axis],
                                     shift[axis]);
        }
        return {{.position = shift}, std::nullopt, words};
    }

    Change change_by_handle(const Drag& drag, const Gizmo::Handle& handle, const Aim& aim) const {
        const double amount = Gizmo::amount(handle, drag.start, aim);
        if (mode_ == Gizmo::Mode::kResize) return growth(drag, handle.index, amount);
        if (mode_ == Gizmo::Mode::kMove) {
            const double metres = snapped_to(grid_, amount);
            return {{.position = metres * Vec4::Unit(handle.index)},
                    std::nullopt,
                    fmt::format("{} {:+.3g} m", handle.label, metres)};
        }
        const double angle = snapped_to(angle_, degrees(amount));
        const Mat4 turn = plane_rotation(static_cast<Plane>(handle.index), radians(angle));
        return {Frame::about(drag.centre, turn, Vec4::Zero()), std::nullopt,
                fmt::format("{} {:+.3g}°", handle.label, angle)};
    }

    /// It keeps its foot at the height where it was.
    Change growth(const Drag& drag, int axis, double amount) const {
        const BodyId id = context().selection.active();
        const BuiltBody* built = context().editor.set_up().find(id);
        const std::optional<Box> bounds = snapshot().bounds_of(id, {});
        if (built == nullptr || !bounds || built->spec.shape.dimensions.empty())
            return {.words = "A body that is cut or bent keeps its size"};
        const Vec4 size = built->body.rest_box.size();
        const double length = axis == Gizmo::kEveryWay ? size.maxCoeff() : size[axis];
        if (length == 0.0) return {.words = "A sheet has no thickness"};
        const double least = std::min(1.0, snaps_ ? grid_ / length : 0.02);
        const double factor = std::max(least, 1.0 + snapped_to(grid_, amount * length) / length);
        const Vec4 factors = axis == Gizmo::kEveryWay
                                 ? Vec4::Constant(factor)
                                 : growth_along(built->spec.shape, axis, factor);

        Frame map = Frame::about(
            drag.centre, drag.axes * factors.asDiagonal() * drag.axes.transpose(), Vec4::Zero());
        Box grown;
        for (Snapshot::Piece piece : snapshot().pieces) {
            if (piece.body != id) continue;
            map.move(piece.positions);
            grown.add(piece.positions);
        }
        map.position.y() += bounds->min.y() - grown.min.y();
        return {map, factors, fmt::format("{:.3g} m", factor * length)};
    }

    std::shared_ptr<const Snapshot> moved_snapshot() const {
        auto moved = std::make_shared<Snapshot>(snapshot());
        const BodyIds bodies = changed_bodies();
        for (Snapshot::Piece& piece : moved->pieces) {
            if (std::ranges::count(bodies, piece.body) == 0) continue;
            change_.map.move(piece.positions);
            if (piece.interior) change_.map.move(piece.interior->positions);
        }
        return moved;
    }

    void submit() const {
        const BodyIds bodies = changed_bodies();
        context().editor.submit("arrange", [bodies, change = change_](Transaction& edit,
                                                                      const State& world) {
            restate(edit, bodies, world, kAnyDeformation);
            if (!change.growth) return move_bodies(edit, bodies, change.map);
            const auto foot = [&] { return bounds_of(edit.built()->body(bodies.front())).min.y(); };
            const double old_foot = foot();
            resize_body(edit, bodies.front(), *change.growth);
            move_bodies(edit, bodies, {.position = (old_foot - foot()) * Vec4::UnitY()});
        });
    }

    Gizmo::Mode mode_ = Gizmo::Mode::kMove;
    bool snaps_ = true;
    double grid_ = 0.1;    ///< metres
    double angle_ = 15.0;  ///< degrees
    std::optional<Drag> drag_;
    Change change_;
    std::shared_ptr<const Snapshot> shown_;  ///< until the world has caught up with the edit
};

}  // namespace

std::unique_ptr<Tool> make_arrange_tool(const ToolContext& context) {
    return std::make_unique<ArrangeTool>(context);
}

}  // namespace choron
