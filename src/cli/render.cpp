#include "base/files.h"
#include "cli/commands.h"
#include "cli/simulate.h"
#include "render/capture.h"
#include "render/context.h"
#include "scene/load.h"

namespace choron::cli {

void render(const SceneArguments& arguments, const RenderArguments& options) {
    const Scene scene = load_scene(arguments.scene, {.mesh = arguments.mesh});
    require_writable(options.output);
    const OffscreenContext context;

    Simulation simulation(scene);
    simulate(simulation, arguments.steps, scene.source);
    const Image image =
        capture(simulation.world.state.snapshot(), scene.view, {options.width, options.height});
    write_file(options.output, encode_png(image));
}

}  // namespace choron::cli
