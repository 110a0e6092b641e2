#include "app/panels/joints_panel.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/panels/fields.h"
#include "app/panels/joint_options.h"
#include "app/panels/widgets.h"
#include "bodies/joining.h"

namespace choron {
namespace {

std::string describe_joint(const Joint& joint, const State& state) {
    const auto name = [&](int side) {
        const Body* body = state.find_body(joint.ends[side].body);
        return body == nullptr ? "the world" : body->name;
    };
    return fmt::format("{}: {} to {}", name_of(joint.type, kJointNames), name(0), name(1));
}

bool edit_strengths(Joint& joint) {
    bool changed = false;
    if (joint.motor) {
        changed |= ui::slider_row(
            "Strength", joint.motor->max_force,
            {0.1, 1e6, joint.type == JointType::kSlider ? "%.4g N" : "%.4g N m", true},
            "The most that the motor can give");
    }
    if (joint.is_strand())
        changed |= ui::number_row("Length", joint.length, {0.01, "%.4g m"}, "With no pull on it");
    joint.length = std::max(joint.length, 0.0);
    if (joint.type == JointType::kSpring) {
        changed |= ui::slider_row("Stiffness", joint.stiffness, {1.0, 1e6, "%.0f N/m", true},
                                  "The spring constant");
        changed |=
            ui::slider_row("Calming", joint.damping, {0.0, 1e4, "%.3g N s/m", true}, "Its damping");
    }
    bool breaks = std::isfinite(joint.breaks_at);
    if (ui::switch_row("Breaks", breaks, "At this force, as a mean over a step")) {
        joint.breaks_at = breaks ? 1e4 : Joint().breaks_at;
        changed = true;
    }
    if (breaks) {
        ui::same_line_shared();
        changed |= ui::slider("Breaks at", joint.breaks_at, {1.0, 1e7, "at %.0f N", true});
    }
    return ui::check_row("", "its bodies collide", joint.collides, "") || changed;
}

void edit_joint(SceneEditor& editor, std::size_t index) {
    const State& start = editor.set_up().scene.start;
    Joint joint = start.joints[index];
    const std::optional<JointFrames> old = frames_of(joint, start);
    if (!old) return;
    JointFrames frames = *old;
    const int lead = joint.is_strand() ? 0 : leading_end(joint, start);
    const JointType type = joint.type;
    bool changed = edit_joint_options(joint, frames[lead].axes);
    changed |=
        ui::vector_row("At", frames[lead].origin, 0.01, "Where it is at the start, in metres");
    if (joint.is_strand())
        changed |= ui::vector_row("To", frames[1].origin, 0.01, "Its other end, in metres");
    changed |= edit_strengths(joint);
    if (!changed) return;

    const auto is_same = [](const JointFrame& a, const JointFrame& b) {
        return a.origin == b.origin && a.axes == b.axes;
    };
    const bool has_moved = joint.type != type || !std::ranges::equal(frames, *old, is_same);
    editor.submit("joint", [=](Transaction& edit) {
        const Joint suited = suited_to_load(joint, edit.built()->scene.start);
        set_joint(edit, index, suited, has_moved ? std::optional(frames) : std::nullopt);
    });
}

}  // namespace

void JointsPanel::draw(SceneEditor& editor, const State& running) {
    const State& start = editor.set_up().scene.start;
    const std::size_t count = start.joints.size();
    if (std::exchange(count_, count) + 1 == count || chosen_ >= count) chosen_ = count - 1;
    if (count == 0)
        return ui::paragraph(
            "There are no joints. Take the Join tool, and click two bodies, or a body and the "
            "background.");

    ui::list("joints", count, [&](std::size_t i) {
        const bool is_broken = i < running.joints.size() && running.joints[i].is_broken;
        if (ui::list_entry(describe_joint(start.joints[i], start), is_broken ? "broken" : "",
                           i == chosen_))
            chosen_ = i;
    });
    edit_joint(editor, chosen_);
    if (chosen_ < running.joints.size()) {
        ui::row("Force now");
        ui::dim_text(fmt::format("{:.4g} N", running.joints[chosen_].force.norm()));
    }
    if (ui::button("Delete this joint", "Undo brings it back", ui::share_of_line(1)))
        editor.submit("delete",
                      [index = chosen_](Transaction& edit) { remove_joint(edit, index); });
}

}  // namespace choron
