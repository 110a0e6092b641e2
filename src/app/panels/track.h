#pragma once

#include <cstdint>

#include "app/sessions/sessions.h"

namespace choron {

/// The timeline's bar: seconds, cuts, keyframes, the trimmed part and the playhead. Dragging it
/// scrubs, or moves an end of the trimmed part.
class Track {
public:
    /// While the world is live it shows `recent`, and a click rewinds.
    void draw(Sessions& sessions, const Recording& recent);

private:
    enum class Held : std::uint8_t { kPlayhead, kFirst, kLast, kHandle };

    /// `reach` is how near to the time a handle or a keyframe must be.
    void take_hold(const Replay& replay, double time, double reach);
    void drag(Replay& replay, double time, double reach) const;

    Held held_ = Held::kPlayhead;
};

}  // namespace choron
