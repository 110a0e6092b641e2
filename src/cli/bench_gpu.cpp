#include <fmt/core.h>

#include <memory>

#include "base/timing.h"
#include "cli/bench.h"
#include "gl/context.h"
#include "gpu/gpu_log.h"
#include "render/gpu_slicer.h"
#include "scene/load.h"
#include "scene/simulation.h"

namespace choron::cli {

BenchCase bench_gpu() {
    const OffscreenContext context;
    Scene scene = load_scene("million");
    GpuSlicer slicer;
    const auto frame_of = [&](Simulation& simulation) {
        simulation.world.prepare();
        const Stopwatch stopwatch;
        simulation.step();
        slicer.upload(take_snapshot(simulation.world.state));
        slicer.slice(scene.view.frame());
        finish_gl();
        return stopwatch.ms();
    };
    Simulation on_cpu(scene);
    scene.start.settings.solver = Solver::kGpu;
    Simulation on_gpu(scene);

    // The first step sends the mesh and compiles the shaders. Software takes seconds for each.
    frame_of(on_gpu);
    frame_of(on_cpu);
    const GpuLog& log = *on_gpu.world.gpu_log();
    std::vector<double> host_ms;
    const Trial gpu_frame = [&] {
        const double waited = log.waited_ms;
        const double ms = frame_of(on_gpu);
        host_ms.push_back(ms - (log.waited_ms - waited));
        return ms;
    };
    BenchCase result = compare("scale/gpu", is_software_renderer() ? 1 : 31, gpu_frame,
                               [&] { return frame_of(on_cpu); });
    result.note = fmt::format(
        "a step and a slice of `million` on {}, against all cores; {:.0f} ms are outside its {} "
        "dispatches and {} read-backs",
        log.device, quantile(host_ms, 0.5), log.most.dispatches, log.most.read_backs);
    return result;
}

}  // namespace choron::cli
