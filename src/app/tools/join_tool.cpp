#include "app/panels/joint_options.h"
#include "app/panels/widgets.h"
#include "app/tools/tool.h"

namespace choron {
namespace {

/// Joins the body that is clicked first to the one that is clicked next, or to the world.
class JoinTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override {
        if (!first_) return "Choose a joint, and click the first body";
        return joint_.is_strand()
                   ? "Click another body, or the background to hang it there  ·  Escape starts "
                     "again"
                   : "Click where the joint is to be: on another body, or anywhere to "
                     "tie it to the world  ·  Escape starts again";
    }

    void choose() override { context().sessions.current().set_paused(true); }

    bool press(const Aim& aim) override {
        const std::optional<Pick> hit = pick_under(aim);
        if (!hit) return false;
        choose();
        if (!first_) {
            first_ = hit;
        } else {
            join(*first_, hit->body == first_->body ? std::nullopt : hit, hit->position);
        }
        return true;
    }

    void release(const Aim& /*aim*/) override {}
    void cancel() override { first_.reset(); }

    void click_background(const Aim& aim) override {
        if (first_) join(*first_, std::nullopt, anchor_under(aim, first_->position));
    }

    ToolPreview preview(const std::optional<Aim>& aim) const override {
        ToolPreview shown;
        if (first_) shown.lit.push_back(first_->body);
        if (const auto hit = aim ? pick_under(*aim) : std::nullopt) shown.lit.push_back(hit->body);
        return shown;
    }

    void sketch(Sketch& sketch, const std::optional<Aim>& aim) const override {
        const std::optional<Vec2> from = first_ ? sketch.place_of(first_->position) : std::nullopt;
        if (!from) return;
        if (aim) sketch.line({*from, aim->point}, ui::kGold);
        sketch.dot(*from, ui::kGold, 0.3F);
    }

    float settings_width() const override { return 19.0F; }
    void draw_settings() override { edit_joint_options(joint_, axes_); }

private:
    /// Upright, in line with the first point as the camera sees it, and along the world's axes. So
    /// a pendulum hangs in a plane that a hinge can be given.
    static Vec4 anchor_under(const Aim& aim, const Vec4& first) {
        const Vec4 eye = aim.eye();
        const Vec4 way = aim.direction();
        int facing = 0;
        (aim.pane.frame.rotation * in_slice(aim.lens.forward())).cwiseAbs().maxCoeff(&facing);
        const double distance = (first[facing] - eye[facing]) / way[facing];
        return distance > 0.0 && std::isfinite(distance) ? Vec4(eye + distance * way)
                                                         : aim.at_depth_of(first);
    }

    void join(const Pick& first, const std::optional<Pick>& second, const Vec4& anchor) {
        context().editor.submit(
            "join", [=, options = joint_, axes = axes_](Transaction& edit, const State& world) {
                restate(edit, second ? BodyIds{first.body, second->body} : BodyIds{first.body},
                        world, kAnyDeformation);
                const auto now = edit.built();
                const auto place_of = [&](const Pick& hit) {
                    return point_in_set_up(*now, hit.body, hit.rest_point);
                };
                Joint joint = options;
                joint.ends[0].body = first.body;
                joint.ends[1].body = second ? second->body : JointEnd::kWorld;
                JointFrames frames{
                    {{axes, place_of(first)}, {axes, second ? place_of(*second) : anchor}}};
                // A rigid body can be joined from afar, and a soft one only where it is.
                if (!joint.is_strand() && now->body(first.body).kind != Kind::kSoft)
                    frames[0] = frames[1];
                joint.length = (frames[1].origin - frames[0].origin).norm();
                add_joint(edit, suited_to_load(joint, now->scene.start), frames);
            });
        first_.reset();
    }

    Joint joint_{.type = JointType::kHinge};
    Mat4 axes_ = Mat4::Identity();
    std::optional<Pick> first_;
};

}  // namespace

std::unique_ptr<Tool> make_join_tool(const ToolContext& context) {
    return std::make_unique<JoinTool>(context);
}

}  // namespace choron
