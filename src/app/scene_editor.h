#pragma once

#include <deque>
#include <functional>
#include <string>

#include "app/background_task.h"
#include "app/messages.h"
#include "app/selection.h"
#include "app/sessions/live_session.h"
#include "document/edits.h"

namespace choron {

/// Takes the edits that panels and tools send, and makes them in turn. Each is made on another
/// thread, since it may have a shape to mesh, and most are done within the frame.
class SceneEditor {
public:
    using Change = std::function<void(Transaction&)>;
    using ChangeInWorld = std::function<void(Transaction&, const State& world)>;

    /// What becomes of the running world.
    enum class Effect : std::uint8_t {
        kRearranges,   ///< bodies whose set-up has changed start again from that
        kKeepsMotion,  ///< they go on as they were moving
        kRestarts,     ///< it waits at the new set-up
    };

    SceneEditor(LiveSession& live, Selection& selection, Messages& messages)
        : live_(live), selection_(selection), messages_(messages) {}

    /// It stays as it is until the next `update`.
    const SetUp& set_up() const { return *live_.document().set_up(); }

    /// Edits with one label, made while a button or a field is held, are undone together. Bodies
    /// that an edit adds become the selection.
    void submit(std::string label, Change change);
    void submit(std::string label, ChangeInWorld change, Effect effect = Effect::kRearranges);

    /// Call it once a frame.
    void update(bool is_held);

    /// Waits for all that has been submitted; or drops it.
    void finish();
    void cancel();

    bool is_busy() const { return work_.is_busy() || !queue_.empty(); }
    WorkStage stage() const { return work_.stage(); }

private:
    struct Edit {
        std::string label;
        ChangeInWorld change;
        bool needs_world = false;
        Effect effect = Effect::kRearranges;
    };

    void start(Edit edit);
    void take(std::chrono::milliseconds timeout);

    LiveSession& live_;
    Selection& selection_;
    Messages& messages_;
    std::deque<Edit> queue_;
    std::shared_ptr<const SetUp> base_;  ///< that the edit under way started from
    std::string label_;                  ///< of the edit under way
    std::string held_label_;             ///< of the last edit, while its button or field is held
    bool resumes_ = false;               ///< the world was halted for the edit under way
    BackgroundTask<LiveSession::Outcome> work_;
};

}  // namespace choron
