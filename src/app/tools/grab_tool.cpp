#include <algorithm>

#include "app/tools/hand.h"
#include "app/tools/tool.h"

namespace choron {
namespace {

constexpr GrabId kPointerGrab = 0;

/// How far one press of a key turns a held body.
constexpr double kHeldTurn = radians(15.0);

/// Drags and throws bodies.
class GrabTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override {
        if (!hand_)
            return "Drag a body to move it  ·  Shift+scroll slides the slice  ·  Ctrl+drag turns "
                   "it through w";
        if (context().sessions.current().is_paused())
            return "Paused: {arrange} arranges bodies now  ·  or press {pause}, and this one will "
                   "follow";
        return "Scroll or Shift: along w  ·  {slide_down} {slide_up}: take the slice along  ·  "
               "{turn_xw_back} {turn_xw}: turn it  ·  Ctrl: nearer  ·  let go to throw";
    }

    bool press(const Aim& aim) override {
        const std::optional<Pick> hit = pick_under(aim);
        if (!hit) return false;
        Vec4 place = aim.pane.frame.inverse() * hit->position;
        place.w() = aim.pane.offset;
        hand_.emplace(place, aim);
        body_ = hit->body;
        context().selection.select({body_});
        send(BeginGrab{kPointerGrab, body_, hit->rest_point + hit->inwards});
        return true;
    }

    void drag(const Aim& aim) override {
        if (hand_) hand_->drag(aim);
    }

    /// The body keeps its speed.
    void cancel() override {
        if (std::exchange(hand_, std::nullopt)) send(EndGrab{kPointerGrab});
    }

    bool scroll(const Aim& aim, double notches) override {
        if (hand_) hand_->scroll(aim, notches);
        return hand_.has_value();
    }

    bool turn(Plane plane, double sign) override {
        if (!hand_) return false;
        const Mat4 axes = viewpoint().frame().rotation;
        send(TurnGrab{kPointerGrab,
                      axes * plane_rotation(plane, sign * kHeldTurn) * axes.transpose()});
        return true;
    }

    void update(double seconds) override {
        if (!hand_) return;
        const Settings& settings = state().settings;
        Vec4 goal = viewpoint().frame() * hand_->place();
        if (settings.floor) goal.y() = std::max(goal.y(), *settings.floor);
        // The hand is still on its way when the next frame moves the goal, so it never stops dead,
        // and a throw has the pointer's speed however slow the frames are.
        const double simulated = seconds * context().sessions.current().speed();
        const double steps = std::clamp(1.5 * simulated / settings.time_step, 4.0, 30.0);
        send(MoveGrab{kPointerGrab, goal, static_cast<int>(steps)});
    }

    ToolPreview preview(const std::optional<Aim>& /*aim*/) const override {
        if (!hand_) return {};
        return {{.cursors = {viewpoint().frame() * hand_->place()}}, {body_}};
    }

    void sketch(Sketch& sketch, const std::optional<Aim>& aim) const override {
        if (hand_ && aim) hand_->label(sketch);
    }

    std::optional<Vec4> hand() const override {
        return hand_ ? std::optional(hand_->place()) : std::nullopt;
    }

private:
    std::optional<Hand> hand_;
    BodyId body_ = 0;
};

}  // namespace

std::unique_ptr<Tool> make_grab_tool(const ToolContext& context) {
    return std::make_unique<GrabTool>(context);
}

}  // namespace choron
