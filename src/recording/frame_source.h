#pragma once

#include <functional>
#include <map>
#include <memory>

#include "editing/original.h"
#include "recording/recording.h"
#include "snapshot/annotations.h"

namespace choron {

/// All that one picture shows.
struct Still {
    Snapshot snapshot;
    View view;
    Gesture gesture;
    Display display;
    Annotations annotations;
};

/// Steps to look at or export: those of a recording, or of a scene that is run to get them.
class FrameSource {
public:
    static std::unique_ptr<FrameSource> of(Recording recording);

    /// Going back simulates again. `before_step` is told how many have been taken.
    static std::unique_ptr<FrameSource> of(const Scene& scene, int steps,
                                           std::function<void(int)> before_step = {});
    virtual ~FrameSource() = default;

    virtual int last_step() const = 0;
    virtual double time_of(int step) const = 0;

    /// The last step that is not after this time, or else the first.
    int step_at(double time) const;

    const RecordedStep& recorded(int step) { return load(step).record; }

    /// In place of a recording's own.
    void set_edits(Edits edits);

    /// At any time. Between two steps, bodies and the view move in straight lines.
    Still still(double time) { return still(time, Shot()); }

    /// At a second of a film, with its shot's view, overlays and captions.
    Still still(const Film& film, double time);

    /// Empty unless the shot has a view of its own.
    std::optional<View> view_in(const Shot& shot, double time) const;

    /// The shots that its author has given it, of which there may be none. A recording has its own,
    /// or else those of its scene, if it holds a run of that which is long enough for them.
    virtual Film authored_film() = 0;

    Keyframes keyframes;                           ///< if there are any, they replace the view
    std::function<void(View&)> adjust_view;        ///< if there is one, it has the last word
    std::function<void(Display&)> adjust_display;  ///< and so has this

private:
    struct Loaded {
        RecordedStep record;
        std::optional<Snapshot> snapshot;
        std::optional<Quantity> inside;  ///< what the snapshot was taken with
    };

    Still still(double time, const Shot& shot);
    virtual RecordedStep fetch(int step) = 0;
    virtual Display display_at(int step) { return recorded(step).scene->display; }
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
