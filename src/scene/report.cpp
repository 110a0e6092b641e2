#include "scene/report.h"

#include <algorithm>

#include "base/timing.h"

namespace choron {

Report make_report(World& world, const std::vector<double>& step_ms, const TriangleMesh& section) {
    const double residual = world.residual();
    const State& state = world.state;
    Report report{
        .steps = state.step,
        .time = state.time,
        .state_hash = state.hash(),
        .step_ms = {quantile(step_ms, 0.5), quantile(step_ms, 0.99), quantile(step_ms, 1.0)},
        .stage_ms = world.stage_ms(),
        .recoveries = state.recoveries,
        .max_penetration = max_penetration(state),
        .contacts = count_contacts(state),
        .solver = {world.factor_log().factorisations, world.factor_log().updates, residual,
                   world.unconverged_steps()},
        .slice = {enclosed_volume(section), area(section),
                  static_cast<int>(section.triangles.size()), is_closed(section)},
        .indenter = state.indenter,
    };
    for (double& ms : report.stage_ms)
        ms /= static_cast<double>(std::max<std::size_t>(1, step_ms.size()));
    if (const GpuLog* log = world.gpu_log()) report.gpu = *log;
    for (const Body& body : state.bodies) {
        const auto [on_gpu, on_cpu] = report.gpu ? report.gpu->bodies[body.id] : GpuLog::Places();
        report.bodies.push_back({body.name, measure(body),
                                 on_gpu == 0   ? "cpu"
                                 : on_cpu == 0 ? "gpu"
                                               : "both"});
    }
    for (const Joint& joint : state.joints) report.joints.push_back(measure(joint, state));
    return report;
}

}  // namespace choron
