#include <fmt/core.h>

#include "base/input_guard.h"
#include "cli/commands.h"
#include "cli/print_report.h"
#include "cli/progress.h"
#include "cli/simulate.h"
#include "cli/source.h"
#include "scene/load.h"
#include "scene/reading/table.h"
#include "scene/save.h"

namespace choron::cli {
namespace {

Simulation resumed(const SceneArguments& arguments) {
    const Recording recording = read_recording(arguments).recording;
    const int step = step_of(recording, arguments.from);
    const RecordedStep start = FrameSource::of(recording)->recorded(step);
    if (!start.is_checkpoint) {
        fmt::print(stderr,
                   "{}: note: step {} is not a checkpoint, so this run will drift from an unbroken "
                   "one; `info` lists those that are\n",
                   recording.file, step);
    }
    return {*start.scene, start.unattended()};
}

Simulation begun(const SceneArguments& arguments) {
    if (is_recording_file(arguments.scene)) return resumed(arguments);
    if (arguments.from) throw Error({arguments.scene}, "--from needs a recording to resume");
    return Simulation(load_scene(arguments.scene, load_options(arguments)));
}

/// A saved world may be saved again under its own name, if it has gained nothing that saving drops.
void require_savable(const Scene& scene, const std::filesystem::path& output) {
    toml_path(bodies_file_of(output).filename().string());  // throws now, and not after the run
    std::error_code absent;
    if (scene.events.empty() && scene.keyframes.empty() && scene.film.shots.empty() &&
        !scene.lesson && std::filesystem::equivalent(scene.source, output, absent)) {
        bool is_saved_world = InputGuard::remove(bodies_file_of(output));
        for (const std::filesystem::path& file : interim_bodies_files_of(output))
            is_saved_world |= InputGuard::remove(file);
        if (is_saved_world) InputGuard::remove(output);
    }
    require_writable(output);
    require_writable(bodies_file_of(output));
}

std::vector<double> record(Simulation& simulation, int steps, const std::string& source,
                           const std::string& output) {
    catch_interruptions();
    Recorder recorder(0.0);
    recorder.add(RecordedStep::of(simulation));
    recorder.start(output);
    std::vector<double> step_ms = simulate(simulation, steps, source, &recorder);
    recorder.stop();
    if (const auto failure = recorder.take_failure()) throw Error(*failure);
    return step_ms;
}

}  // namespace

void run(const SceneArguments& arguments, const RunArguments& options, bool json) {
    const InputGuard inputs;
    Simulation simulation = begun(arguments);
    if (!options.saved_scene.empty()) require_savable(*simulation.scene(), options.saved_scene);

    const int steps = arguments.steps.value_or(kUsualSteps);
    const std::vector<double> step_ms =
        options.recording.empty() ? simulate(simulation, steps, arguments.scene)
                                  : record(simulation, steps, arguments.scene, options.recording);

    const State& state = simulation.world.state;
    const Scene& scene = *simulation.scene();
    const View view = scene.view_at(state.time);
    if (!options.saved_scene.empty())
        save_as_scene(options.saved_scene, state, view, scene.display, scene.bookmarks);
    const TriangleMesh section = choron::slice(take_snapshot(state), view.frame());
    print_report(make_report(simulation.world, step_ms, section), json);
}

}  // namespace choron::cli
