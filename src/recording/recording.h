#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "editing/edits.h"
#include "recording/clip.h"

namespace choron {

/// A run of steps. It is a value, and cheap to copy: its clips' bytes are shared.
///
/// It counts its own steps and time from 0, whatever the world's were, and goes on counting when
/// the world is started again.
class Recording {
public:
    bool is_empty() const { return clips_.empty(); }
    int last_step() const;
    double time_of(int step) const;
    double duration() const { return is_empty() ? 0.0 : time_of(last_step()); }

    /// Those at which topology changes, and those from which a run can be resumed exactly.
    std::vector<int> cut_steps() const { return steps_in(&Clip::cuts); }
    std::vector<int> checkpoint_steps() const { return steps_in(&Clip::checkpoints); }

    /// Those at which the world is at its set-up.
    std::vector<int> start_steps() const { return steps_in(&Clip::starts); }

    /// The step's clip, and its index in that.
    std::pair<const Clip&, int> locate(int step) const;

    std::vector<Clip> clips() const;
    void append(Clip clip);

    /// With both ends included. The keyframes, edits and shots keep their places among the steps.
    Recording trimmed(int from, int to) const;

    /// Drops whole clips from the start, but keeps at least these seconds if they fit in the bytes.
    void keep_last(double seconds, std::size_t bytes);

    std::string file;          ///< if it was read from one
    Keyframes keyframes;       ///< if there are any, they replace the recorded view
    Edits edits;               ///< they change the motion as it is played, and never the clips
    std::optional<Film> film;  ///< in place of its scene's

private:
    struct Entry {
        Clip clip;
        int step;     ///< at which it begins
        double time;  ///< the same
    };

    const Entry& entry_of(int step) const;
    std::vector<int> steps_in(std::vector<int> Clip::* list) const;

    std::vector<Entry> clips_;
};

}  // namespace choron
