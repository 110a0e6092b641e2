#include "cli/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/notices.h"
#include "base/text.h"
#include "cli/progress.h"
#include "formats/mesh_file.h"

namespace choron::cli {
namespace {

/// A sweep or a full turn, which starts from the view at the first step and ends at the last.
Keyframes sweep_or_turn(FrameSource& frames, StepRange steps, const ViewArguments& options) {
    const double start = frames.time_of(steps.from);
    const double end = std::max(frames.time_of(steps.to), start + 1e-9);
    Still still = frames.still(start);
    const Camera camera = steady_camera_for(still.view, still.snapshot);
    still.view.camera = camera;
    const Keyframe first = Keyframe::of(start, centred_on_target(still.view, camera));
    const auto plane = find_name(options.turn, kPlaneNames);
    return plane ? full_turn(first, end, static_cast<Plane>(*plane))
                 : sweep(first, end, still.snapshot);
}

}  // namespace

LoadOptions load_options(const SceneArguments& arguments) {
    if (arguments.import != ImportOptions() && arguments.mesh.empty() &&
        !is_mesh_file(arguments.scene))
        Listener::warn({arguments.scene},
                       "the options for mesh files do not change a scene's own shapes");
    return {.mesh = arguments.mesh, .import = arguments.import};
}

OpenedRecording read_recording(const SceneArguments& arguments) {
    if (!arguments.mesh.empty())
        throw Error({arguments.scene}, "--mesh cannot change a recording's shapes");
    OpenedRecording opened = open_recording(arguments.scene);
    if (!opened.warning.empty()) fmt::print(stderr, "{}\n", opened.warning);
    return opened;
}

int step_of(const Recording& recording, std::optional<int> step) {
    if (!step || *step <= recording.last_step()) return step.value_or(recording.last_step());
    throw Error({recording.file}, no_such_step(*step, recording.last_step()));
}

void adjust(View& view, const ViewArguments& options) {
    if (options.normal) {
        const Vec4 normal = Vec4(options.normal->data()).stableNormalized();
        view = {.rotation = rotation_from_w_to(normal), .camera = view.camera};
    }
    if (options.offset) view.offset = *options.offset - view.normal().dot(view.pivot);
}

Source::Source(const SceneArguments& arguments, const ViewArguments& view, int usual_steps)
    : steps{arguments.from.value_or(0), arguments.steps.value_or(usual_steps)} {
    const bool wants_shots = view.follows_shots && !arguments.from && !arguments.steps &&
                             !view.sweeps && view.turn.empty();
    if (is_recording_file(arguments.scene)) {
        const Recording recording = read_recording(arguments).recording;
        steps.to = step_of(recording, arguments.steps);
        frames = FrameSource::of(recording);
    } else {
        const Scene scene = load_scene(arguments.scene, load_options(arguments));
        if (wants_shots && !scene.film.shots.empty()) steps.to = scene.steps_in_film();
        const auto progress = std::make_shared<Progress>("steps", steps.to);
        frames = FrameSource::of(scene, steps.to, [progress](int step) { progress->show(step); });
    }
    if (steps.from > steps.to) {
        throw Error({arguments.scene},
                    fmt::format("--from {} is after the last step, {}", steps.from, steps.to));
    }
    if (wants_shots) film = frames->authored_film();
    has_shots = !film.shots.empty();
    if (!has_shots) film = Film::plain(frames->time_of(steps.from), frames->time_of(steps.to));
    frames->adjust_view = [view](View& own) { adjust(own, view); };
    if (view.sweeps || !view.turn.empty()) {
        frames->keyframes = sweep_or_turn(*frames, steps, view);
        frames->adjust_view = nullptr;
    }
}

}  // namespace choron::cli
