#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "snapshot/keyframes.h"

namespace choron {

/// Words that show for a part of a shot, in its own seconds.
struct Caption {
    std::string text;
    std::string body;  ///< that they follow as a label; with none, they stand under the picture
    double start = 0.0;
    double end = std::numeric_limits<double>::infinity();

    bool shows_at(double time) const { return start <= time && time < end; }
    bool operator==(const Caption&) const = default;
};

/// A stretch of film, which shows a stretch of simulated time. If that has no length, it is a hold.
struct Shot {
    static constexpr std::size_t kMost = 1000;  ///< in a film
    static constexpr double kShortest = 0.01;   ///< seconds

    /// One that plays at this speed between its ramps.
    static Shot at_speed(double from, double to, double speed, double ramp = 0.0);

    /// The simulated time so many seconds in. Over the first and last `ramp` seconds the speed
    /// eases between 1 and `speed()`, by the smoothstep b:
    ///
    ///     ds/dt = v + (1 - v) (1 - b(t / r)),    so    to - from = v (duration - r) + r.
    double simulated_at(double time) const;
    double speed() const;

    /// The run's display, with its own mode and overlays.
    Display shown_as(Display display) const;

    bool operator==(const Shot&) const = default;

    double from = 0.0;
    double to = 0.0;
    double duration = 1.0;
    double ramp = 0.0;    ///< as much of it is used as there is room for
    Keyframes keyframes;  ///< in its own seconds; with none, the view is the run's
    std::optional<ViewMode> mode;
    Overlays overlays;  ///< in addition to the run's
    std::vector<Caption> captions;
};

/// Shots, one after another.
struct Film {
    struct Place {
        std::size_t shot;
        double time;  ///< from its start
    };

    /// All between two simulated times, as it happened.
    static Film plain(double from, double to) { return {{{from, to, to - from}}}; }

    double duration() const { return start_of(shots.size()); }
    double start_of(std::size_t shot) const;

    /// There must be a shot. A time that is outside the film goes to its nearer end.
    Place at(double time) const;

    /// The first second at which it passes a simulated time, if it ever does.
    std::optional<double> first_showing(double simulated) const;

    /// The earliest and the latest simulated time that it shows.
    std::pair<double, double> span() const;

    /// For a run whose clock is so much further on.
    Film shifted(double seconds) const;

    bool operator==(const Film&) const = default;

    std::vector<Shot> shots;
};

}  // namespace choron
