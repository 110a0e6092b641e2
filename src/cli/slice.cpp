#include "base/files.h"
#include "cli/commands.h"
#include "cli/print_report.h"
#include "cli/simulate.h"
#include "cli/slice_on_gpu.h"
#include "formats/obj.h"
#include "scene/load.h"

namespace choron::cli {
namespace {

TriangleMesh slice_on_cpu(const Snapshot& snapshot, const Frame& frame) {
    return choron::slice(snapshot, frame);
}

/// The scene's own view, but for what the options change.
Frame slicing_frame(View view, const SliceArguments& options) {
    if (options.normal) {
        const Vec4 normal = Vec4(options.normal->data()).stableNormalized();
        return Hyperplane{normal, options.offset.value_or(0.0)}.frame();
    }
    if (options.offset) view.offset = *options.offset - view.normal().dot(view.pivot);
    return view.frame();
}

}  // namespace

void slice(const SceneArguments& arguments, const SliceArguments& options, bool json) {
    const Scene scene =
        load_scene(arguments.scene, {.mesh = arguments.mesh, .keep_coordinates = true});
    if (!options.output.empty()) require_writable(options.output);
    const SliceFunction slicer = options.gpu ? make_gpu_slicer() : slice_on_cpu;

    Simulation simulation(scene);
    const std::vector<double> step_ms = simulate(simulation, arguments.steps, scene.source);
    const TriangleMesh section =
        slicer(simulation.world.state.snapshot(), slicing_frame(scene.view, options));
    if (!options.output.empty()) write_file(options.output, format_obj(section));
    print_report(make_report(simulation.world, step_ms, section), json);
}

}  // namespace choron::cli
