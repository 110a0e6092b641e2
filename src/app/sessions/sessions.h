#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "app/messages.h"
#include "app/sessions/live_session.h"
#include "app/sessions/replay.h"
#include "app/viewer.h"
#include "recording/recording_file.h"

namespace choron {

/// The live session, any replay that stands in front of it, and the ways between the two.
class Sessions {
public:
    Sessions(Document document, Viewer& viewer, Messages& messages);

    Session& current() { return replay_ ? *replay_ : static_cast<Session&>(live_); }
    const Session& current() const { return const_cast<Sessions&>(*this).current(); }
    LiveSession& live() { return live_; }
    const LiveSession& live() const { return live_; }

    /// Null while the world is live.
    Replay* replay() const { return replay_.get(); }

    /// `tools` is what they show now, which is recorded. Call it once a frame.
    void update(double seconds, const Gesture& tools);

    /// It ends any replay. One that is empty, or a lesson that says so, waits at its set-up.
    void open(Document document, bool keeps_view = false);

    /// Glides to the scene's view, or goes back to the recorded one.
    void go_home();

    /// Both pause the live world, and put something on the timeline: its last seconds, or a file.
    void rewind();
    void watch(const OpenedRecording& opened);
    void step_back();

    /// Both end the replay. One goes back to where the live world was, and the other makes it go on
    /// from the playhead. A file's world then takes the document's place, unasked.
    void go_live();
    void resume_here();

    /// Does it at once, unless the replay has edits that would be lost.
    void leaving_replay(const std::function<void()>& action);

    /// Saves the replay as a recording, and then does something.
    std::function<void(const std::function<void()>& then)> save_replay;

private:
    void begin_document();
    void begin_replay(Recording recording, int step);

    Viewer& viewer_;
    Messages& messages_;
    LiveSession live_;
    std::unique_ptr<Replay> replay_;
    std::optional<Viewpoint> live_viewpoint_;  ///< kept during a replay
};

}  // namespace choron
