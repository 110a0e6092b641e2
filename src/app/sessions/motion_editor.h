#pragma once

#include <optional>
#include <vector>

#include "app/background_task.h"
#include "editing/editor.h"
#include "recording/recording.h"

namespace choron {

/// Keeps a replay's edits in step with the plan that a person is changing, in the background.
class MotionEditor {
public:
    /// `own_plan` starts as the recording's.
    MotionEditor(const Recording& recording, EditPlan& own_plan);

    /// Call it once a frame. Returns the edits when there are new ones. A plan that cannot be
    /// carried out is taken back, and the reason thrown, but only once it is no longer held.
    std::optional<Edits> update(bool is_held);

    /// Null if there is none.
    Handle* selected_handle() {
        return selected && *selected < plan.handles.size() ? &plan.handles[*selected] : nullptr;
    }
    void remove_selected();

    /// Where the selected handle's point goes.
    const std::vector<Vec4>& path() const { return path_; }

    bool is_busy() const { return work_.is_busy() || Request{plan, selected} != asked_; }
    WorkStage stage() const { return work_.stage(); }

    EditPlan& plan;
    std::optional<std::size_t> selected;
    bool shows_original = true;

private:
    using Request = std::pair<EditPlan, std::optional<std::size_t>>;

    struct Answer {
        Edits edits;
        std::vector<Vec4> path;
    };

    void take_back_failure();

    Editor editor_;  ///< belongs to the work while that is busy
    Request asked_;
    EditPlan solved_;
    std::optional<std::string> failure_;
    std::vector<Vec4> path_;
    BackgroundTask<Answer> work_;
};

}  // namespace choron
