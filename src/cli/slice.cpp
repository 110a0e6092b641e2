#include "base/files.h"
#include "base/input_guard.h"
#include "cli/commands.h"
#include "cli/print_report.h"
#include "cli/simulate.h"
#include "cli/slice_on_gpu.h"
#include "cli/source.h"
#include "formats/triangle_files.h"
#include "scene/load.h"

namespace choron::cli {
namespace {

TriangleMesh slice_on_cpu(const Snapshot& snapshot, const Frame& frame) {
    return choron::slice(snapshot, frame);
}

/// The world at the step that was asked for, and what else the report needs.
struct SlicedWorld {
    World world;
    View view;
    std::vector<double> step_ms;
    std::optional<Report::Recorded> recording;
};

SlicedWorld recorded_world(const SceneArguments& arguments) {
    const Recording recording = read_recording(arguments).recording;
    const int step = step_of(recording, arguments.steps);
    const std::unique_ptr<FrameSource> source = FrameSource::of(recording);
    return {World(source->recorded(step).state),
            source->still(recording.time_of(step)).view,
            {},
            Report::Recorded{recording.last_step(), recording.duration(), recording.cut_steps(),
                             recording.checkpoint_steps()}};
}

SlicedWorld simulated_world(const SceneArguments& arguments) {
    LoadOptions options = load_options(arguments);
    options.keep_coordinates = true;
    Simulation simulation(load_scene(arguments.scene, options));
    std::vector<double> step_ms =
        simulate(simulation, arguments.steps.value_or(0), arguments.scene);
    const View view = simulation.scene()->view_at(simulation.world.state.time);
    return {std::move(simulation.world), view, std::move(step_ms)};
}

}  // namespace

void slice(const SceneArguments& arguments, const ViewArguments& view,
           const SliceArguments& options, bool json) {
    const InputGuard inputs;
    if (!options.output.empty()) require_writable(options.output);
    const SliceFunction slicer = options.gpu ? make_gpu_slicer() : slice_on_cpu;
    SlicedWorld sliced =
        is_recording_file(arguments.scene) ? recorded_world(arguments) : simulated_world(arguments);
    adjust(sliced.view, view);
    const TriangleMesh section = slicer(take_snapshot(sliced.world.state), sliced.view.frame());
    if (!options.output.empty())
        write_file(options.output, format_triangles(section, options.output));

    Report report = make_report(sliced.world, sliced.step_ms, section);
    report.recording = sliced.recording;
    print_report(report, json);
}

}  // namespace choron::cli
