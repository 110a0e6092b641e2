#include "app/tools/grab_tool.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

constexpr GrabId kPointerGrab = 0;

}  // namespace

bool GrabTool::begin(Sandbox& sandbox, const Aim& aim) {
    if (sandbox.replay) {
        HandleTool tool;
        const std::optional<Vec4> place = tool.begin(*sandbox.replay, aim);
        if (!place) return false;
        hand_ = sandbox.viewpoint.frame().inverse() * *place;
        handle_ = tool;
        return true;
    }
    const auto hit = pick(*sandbox.status().snapshot, aim.pane.frame, aim.ray());
    if (!hit) return false;
    Vec4 place = aim.pane.frame.inverse() * hit->position;
    place.w() = aim.pane.offset;
    hand_ = place;
    sandbox.selected = hit->body;
    sandbox.simulation.send(BeginGrab{kPointerGrab, hit->body, hit->rest_point + hit->inwards});
    return true;
}

void GrabTool::move(const Lens& lens, const Vec4& motion) {
    if (!hand_) return;
    const Vec3 place = hand_->head<3>();
    const double depth = lens.depth_of(place);
    const double unit = depth * lens.half_size().y();
    const Vec3 from_eye = place - lens.ray_through(Vec2::Zero()).origin;
    hand_->head<3>() += unit * (motion[0] * lens.right() + motion[1] * lens.up()) +
                        std::expm1(motion[2] * lens.half_size().y()) * from_eye;
    hand_->w() += unit * motion[3];
}

void GrabTool::turn(Sandbox& sandbox, Plane plane, double angle) const {
    if (!hand_ || handle_) return;
    const Mat4 axes = sandbox.viewpoint.frame().rotation;
    sandbox.simulation.send(
        TurnGrab{kPointerGrab, axes * plane_rotation(plane, angle) * axes.transpose()});
}

void GrabTool::update(Sandbox& sandbox, double seconds) {
    if (!hand_) return;
    if (handle_ && sandbox.replay)
        return handle_->move_to(*sandbox.replay, sandbox.viewpoint.frame() * *hand_);
    const Settings& settings = sandbox.scene().start.settings;
    Vec4 goal = sandbox.viewpoint.frame() * *hand_;
    if (settings.floor) goal.y() = std::max(goal.y(), *settings.floor);

    // The hand is still on its way when the next frame moves the goal, so it never stops dead,
    // and a throw has the pointer's speed however slow the frames are.
    const double steps = std::clamp(1.5 * seconds / settings.time_step, 4.0, 30.0);
    sandbox.simulation.send(MoveGrab{kPointerGrab, goal, static_cast<int>(steps)});
}

void GrabTool::end(Sandbox& sandbox) {
    if (!hand_) return;
    if (handle_) {
        update(sandbox, 0.0);
    } else {
        sandbox.simulation.send(EndGrab{kPointerGrab});
    }
    hand_.reset();
    handle_.reset();
}

}  // namespace choron
