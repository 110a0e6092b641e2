#pragma once

#include <cstdint>

#include "app/panels/time_scale.h"
#include "app/sessions/replay.h"

namespace choron {

/// The film's bar. A shot is moved by its name and stretched by its end, a keyframe is moved by its
/// diamond, and a drag anywhere else scrubs.
class ShotTrack {
public:
    /// The film must have a shot.
    void draw(Replay& replay);

private:
    enum class Part : std::uint8_t { kPlayhead, kName, kEnd, kKeyframe };

    struct Target {
        Part part = Part::kPlayhead;
        std::size_t shot = 0;
        std::size_t keyframe = 0;
    };

    static Target pointed(const Film& film, const TimeScale& scale);
    void drag(Replay& replay, const TimeScale& scale);

    Target held_;
    double length_ = 1.0;  ///< of the bar, which holds still during a drag
};

/// Such as "hold" or "0.25×", and its first caption.
std::string name_of(const Shot& shot);

}  // namespace choron
