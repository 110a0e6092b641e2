#include "app/tools/handle_tool.h"

namespace choron {
namespace {

/// In halves of the picture.
constexpr double kHandleReach = 0.04;

}  // namespace

std::optional<Vec4> HandleTool::begin(Replay& replay, const Aim& aim) {
    EditSession& editing = replay.editing();
    unmoved_.reset();
    for (std::size_t i = editing.plan.handles.size(); i-- > 0;) {
        const std::optional<Vec4> place = editing.plan.handles[i].position;
        if (!place) continue;
        const auto seen = aim.lens.project((aim.pane.frame.inverse() * *place).head<3>());
        if (!seen || (*seen - aim.point).norm() > kHandleReach) continue;
        editing.selected = i;
        replay.seek(editing.plan.handles[i].step);
        unmoved_ = editing.plan.handles[i];
        return place;
    }
    const std::optional<Pick> hit = pick(*replay.status().snapshot, aim.pane.frame, aim.ray());
    if (!hit) return std::nullopt;
    editing.selected.reset();
    replay.seek(replay.step());
    unmoved_ = {replay.step(), hit->body, hit->rest_point + hit->inwards, hit->position};
    return hit->position;
}

void HandleTool::move_to(Replay& replay, const Vec4& goal) {
    EditSession& editing = replay.editing();
    if (unmoved_) {
        if ((goal - unmoved_->position.value_or(goal)).norm() <= 1e-9 * (1.0 + goal.norm())) return;
        if (!editing.selected) {
            editing.selected = editing.plan.handles.size();
            editing.plan.handles.push_back(*unmoved_);
        }
        unmoved_.reset();
    }
    if (Handle* handle = editing.selected_handle()) handle->position = goal;
}

}  // namespace choron
