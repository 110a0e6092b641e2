#include "app/sessions/motion_editor.h"

#include <utility>

#include "recording/frame_source.h"

namespace choron {
namespace {

/// Moving a handle takes less, so the picture follows within the same frame.
constexpr std::chrono::milliseconds kSolveWait{6};

}  // namespace

MotionEditor::MotionEditor(const Recording& recording, EditPlan& own_plan)
    : plan(own_plan),
      editor_(original_of(recording), recording.edits),
      asked_(plan, selected),
      solved_(plan) {}

std::optional<Edits> MotionEditor::update(bool is_held) {
    if (selected_handle() == nullptr) selected.reset();
    if (!work_.is_busy() && is_busy()) {
        asked_ = {plan, selected};
        failure_.reset();
        work_.start("", [this, request = asked_] {
            Answer answer{editor_.solve(request.first)};
            if (request.second) answer.path = editor_.path_of(answer.edits, *request.second);
            return answer;
        });
    }
    std::optional<Answer> answer;
    try {
        answer = work_.take(kSolveWait);
    } catch (const std::exception& exception) {
        failure_ = describe(exception);
    }
    if (!answer) {
        if (!is_held && !is_busy()) take_back_failure();
        return std::nullopt;
    }
    path_ = std::move(answer->path);
    if (std::exchange(solved_, answer->edits.plan) == answer->edits.plan) return std::nullopt;
    return std::move(answer->edits);
}

void MotionEditor::take_back_failure() {
    if (const auto failure = std::exchange(failure_, std::nullopt)) {
        if (plan == solved_) selected.reset();
        plan = solved_;
        asked_ = {plan, std::nullopt};
        throw Error("This edit was taken back: " + *failure + ".");
    }
}

void MotionEditor::remove_selected() {
    if (const Handle* handle = selected_handle())
        plan.handles.erase(plan.handles.begin() + (handle - plan.handles.data()));
    selected.reset();
}

}  // namespace choron
