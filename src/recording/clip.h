#pragma once

#include <optional>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "recording/motion.h"
#include "recording/recorded_step.h"

namespace choron {

/// Up to half a second of a recording. It can be read without those before it.
struct Clip {
    BlockPtr chunk;  ///< its steps, and more if it has been trimmed
    int first = 0;   ///< among those
    int count = 0;
    double time_step = 0.0;        ///< from each step's predecessor to it
    std::vector<int> cuts;         ///< the chunk's steps at which topology has changed
    std::vector<int> starts;       ///< those at which the world is at step 0
    std::vector<int> checkpoints;  ///< those that are `RecordedStep::is_checkpoint`
};

/// Packs steps into clips. Positions and velocities are rounded, but for a checkpoint's.
class ClipWriter {
public:
    /// Whether the clip so far must be finished before this step is added.
    bool is_full_for(const RecordedStep& step) const;

    /// A step that can be a checkpoint becomes one if none has been for a while, or if it is to
    /// be stored exactly anyway.
    void add(RecordedStep step, bool exactly);

    /// The next step does not follow from the last, so its new pieces are no cut.
    void break_off() { revisions_.clear(); }

    /// Empty if no step has been added since the last call.
    std::optional<Clip> finish();

private:
    /// Whether the pieces differ from the last step's.
    bool note_topology(const State& state);

    BlockCache block_cache_;
    Archive archive_{block_cache_};
    Clip clip_;
    std::vector<std::string> steps_;
    std::string motion_;
    MotionCoder coder_;
    int steps_to_checkpoint_ = 0;
    std::vector<Revision> revisions_;
};

/// Unpacks steps. Those of one clip are quick to get in any order.
class ClipReader {
public:
    /// `file` is what errors name.
    explicit ClipReader(std::string file) : block_cache_(std::move(file)) {}

    /// The index counts from the clip's first.
    RecordedStep read(const Clip& clip, int index);

private:
    BlockCache block_cache_;
    BlockPtr chunk_;
    std::optional<Archive> archive_;
    std::vector<std::string> steps_;
    std::vector<std::vector<MotionCoder::PieceMotion>> motions_;
};

}  // namespace choron
