#pragma once

#include <cstdint>

#include "app/panels/time_scale.h"
#include "app/sessions/sessions.h"

namespace choron {

/// The recording's bar: seconds, cuts, restarts, keyframes, the trimmed part and the playhead.
/// Dragging it scrubs, or moves what is under the pointer.
class Track {
public:
    /// While the world is live it shows `recent`, and a click rewinds.
    void draw(Sessions& sessions, const Recording& recent);

private:
    enum class Part : std::uint8_t { kPlayhead, kFirst, kLast, kKeyframe, kHandle };

    void take_hold(Replay& replay, const TimeScale& scale);
    void drag(Replay& replay, const TimeScale& scale) const;

    Part held_ = Part::kPlayhead;
    std::size_t keyframe_ = 0;
};

}  // namespace choron
