#include "cli/commands.h"
#include "cli/print_report.h"
#include "cli/simulate.h"
#include "scene/load.h"

namespace choron::cli {
namespace {

void run_and_report(const Scene& scene, int steps, bool json) {
    Simulation simulation(scene);
    const std::vector<double> step_ms = simulate(simulation, steps, scene.source);
    const TriangleMesh section =
        choron::slice(simulation.world.state.snapshot(), scene.view.frame());
    print_report(make_report(simulation.world, step_ms, section), json);
}

}  // namespace

void run(const SceneArguments& arguments, bool json) {
    run_and_report(load_scene(arguments.scene, {.mesh = arguments.mesh}), arguments.steps, json);
}

void info(const SceneArguments& arguments, bool json) {
    const LoadOptions options{.mesh = arguments.mesh, .keep_coordinates = true};
    run_and_report(load_scene(arguments.scene, options), 0, json);
}

}  // namespace choron::cli
