#pragma once

#include <functional>
#include <map>
#include <memory>

#include "editing/piece_problem.h"
#include "recording/recording.h"
#include "snapshot/tracers.h"

namespace choron {

/// All that one picture shows.
struct Shot {
    Snapshot snapshot;
    View view;
    Gesture gesture;
    Display display;
    Tracers tracers;
};

/// Steps to look at or export: those of a recording, or of a scene that is run to get them.
class Footage {
public:
    static std::unique_ptr<Footage> of(Recording recording);

    /// Its steps must be asked for in order. `before_step` is told how many have been taken.
    static std::unique_ptr<Footage> of(const Scene& scene, int steps,
                                       std::function<void(int)> before_step = {});
    virtual ~Footage() = default;

    virtual int last_step() const = 0;
    virtual double time_of(int step) const = 0;

    /// The last step that is not after this time, or else the first.
    int step_at(double time) const;

    const Moment& moment(int step) { return load(step).moment; }

    /// In place of a recording's own.
    void set_edits(Edits edits);

    /// At any time. Between two steps, bodies and the view move in straight lines.
    Shot shot(double time);

    Keyframes keyframes;                           ///< if there are any, they replace the view
    std::function<void(View&)> adjust_view;        ///< if there is one, it has the last word
    std::function<void(Display&)> adjust_display;  ///< and so has this

private:
    struct Loaded {
        Moment moment;
        std::optional<Snapshot> snapshot;
        std::optional<Quantity> inside;  ///< what the snapshot was taken with
    };

    virtual Moment fetch(int step) = 0;
    virtual Display display_at(int step) { return moment(step).scene->display; }
    void follow_trails(int step);
    Loaded& load(int step);
    const Snapshot& snapshot(int step, std::optional<Quantity> inside);

    std::map<int, Loaded> loaded_;    ///< the step that was last asked for, and its neighbours
    std::map<int, Loaded> outdated_;  ///< kept so that their topology is not unpacked again
    EditPlayer player_;
    Trails trails_;
    int trailed_step_ = -1;
};

/// A recording's motion without its edits.
Original original_of(Recording recording);

}  // namespace choron
