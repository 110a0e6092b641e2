#include "app/panels/widgets.h"
#include "app/tools/hand.h"
#include "app/tools/tool.h"

namespace choron {
namespace {

/// In halves of the picture.
constexpr double kHandlePickRadius = 0.04;

/// Drags a point of a replay to where it should have been.
class HandleTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override {
        return hand_
                   ? "The motion before and after follows  ·  scroll or Shift: along w  ·  Ctrl: "
                     "nearer"
                   : "A replay: drag a body to edit its motion  ·  {resume} goes on from here  ·  "
                     "{go_live} goes back";
    }

    /// Takes the handle that is aimed at, or else a point of a body.
    bool press(const Aim& aim) override {
        MotionEditor& editing = replay().editing();
        unmoved_.reset();
        editing.selected = handle_under(aim);
        if (const Handle* handle = editing.selected_handle()) {
            unmoved_ = *handle;
        } else if (const std::optional<Pick> hit = pick_under(aim)) {
            unmoved_ = {replay().step(), hit->body, hit->rest_point + hit->inwards, hit->position};
        }
        if (!unmoved_) return false;
        replay().seek(unmoved_->step);
        hand_.emplace(viewpoint().frame().inverse() * unmoved_->position.value_or(Vec4::Zero()),
                      aim);
        return true;
    }

    void drag(const Aim& aim) override {
        if (hand_) hand_->drag(aim);
    }

    void release(const Aim& /*aim*/) override {
        update(0.0);
        cancel();
    }

    void cancel() override { hand_.reset(); }

    bool scroll(const Aim& aim, double notches) override {
        if (hand_) hand_->scroll(aim, notches);
        return hand_.has_value();
    }

    /// A point that has not been moved gets no handle.
    void update(double /*seconds*/) override {
        if (!hand_) return;
        MotionEditor& editing = replay().editing();
        const Vec4 goal = viewpoint().frame() * hand_->place();
        if (unmoved_) {
            if ((goal - unmoved_->position.value_or(goal)).norm() <= 1e-9 * (1.0 + goal.norm()))
                return;
            if (!editing.selected) {
                editing.selected = editing.plan.handles.size();
                editing.plan.handles.push_back(*unmoved_);
            }
            unmoved_.reset();
        }
        if (Handle* handle = editing.selected_handle()) handle->position = goal;
    }

    void sketch(Sketch& sketch, const std::optional<Aim>& aim) const override {
        const MotionEditor& editing = replay().editing();
        sketch.path(editing.path(), ui::kGold);
        for (std::size_t i = 0; i < editing.plan.handles.size(); ++i) {
            const Handle& handle = editing.plan.handles[i];
            const auto point = handle.position ? sketch.place_of(*handle.position) : std::nullopt;
            if (!point) continue;
            sketch.dot(*point, editing.selected == i ? ui::kGold : ui::kBlue, 0.36F);
            sketch.label(*point, fmt::format("step {}", handle.step));
        }
        if (hand_ && aim) hand_->label(sketch);
    }

    std::optional<Vec4> hand() const override {
        return hand_ ? std::optional(hand_->place()) : std::nullopt;
    }

private:
    Replay& replay() const { return *context().sessions.replay(); }

    std::optional<std::size_t> handle_under(const Aim& aim) const {
        const std::vector<Handle>& handles = replay().editing().plan.handles;
        for (std::size_t i = handles.size(); i-- > 0;) {
            const std::optional<Vec4>& place = handles[i].position;
            if (!place) continue;
            const auto seen = aim.lens.project((aim.pane.frame.inverse() * *place).head<3>());
            if (seen && (*seen - aim.point).norm() <= kHandlePickRadius) return i;
        }
        return std::nullopt;
    }

    std::optional<Hand> hand_;
    std::optional<Handle> unmoved_;
};

}  // namespace

std::unique_ptr<Tool> make_handle_tool(const ToolContext& context) {
    return std::make_unique<HandleTool>(context);
}

}  // namespace choron
