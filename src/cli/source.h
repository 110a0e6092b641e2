#pragma once

#include <memory>

#include "cli/commands.h"
#include "output/export_job.h"
#include "recording/frame_source.h"
#include "recording/recording_file.h"
#include "scene/load.h"

// What a command's SCENE or RECORDING stands for.

namespace choron::cli {

LoadOptions load_options(const SceneArguments& arguments);

/// If the file is not whole, a warning goes to standard error.
OpenedRecording read_recording(const SceneArguments& arguments);

/// The step that was asked for, or else the last. Throws if the recording has no such step.
int step_of(const Recording& recording, std::optional<int> step);

/// Changes a view as --normal and --offset ask.
void adjust(View& view, const ViewArguments& options);

/// The steps from --from to --steps, seen as the options ask. Unless those ask for a range or a
/// path of the view, a source that has shots is shown by them.
struct Source {
    Source(const SceneArguments& arguments, const ViewArguments& view, int usual_steps);

    std::unique_ptr<FrameSource> frames;
    StepRange steps;
    Film film;
    bool has_shots = false;
};

}  // namespace choron::cli
