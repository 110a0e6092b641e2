#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "gl/objects.h"

namespace choron {

/// Times work by the GPU's own clock, and never waits for it: results come a few frames late.
class GpuTimer {
public:
    /// The work must not touch the window, whose images the display may hold back.
    void time(const std::function<void()>& work);

    /// The milliseconds of the oldest work that has not been taken, if it has ended.
    std::optional<double> take_ms();

    /// Forgets the work that has not been taken.
    void clear() { pending_.clear(); }

private:
    struct Timestamps {
        Query start;
        Query end;
    };

    std::deque<Timestamps> pending_;
};

}  // namespace choron
