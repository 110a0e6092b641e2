#include <fmt/core.h>

#include <limits>
#include <memory>

#include "base/parallel.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "dynamics/island.h"

namespace choron::cli {
namespace {

constexpr double kWantedError = 0.01;

/// The step that follows a scene's start, one iteration at a time. What a solver keeps from step to
/// step is made beforehand: the one's factor, and the other's ordering.
class Iterations {
public:
    Iterations(const Scene& scene, Solver solver) : start_(scene.start) {
        start_.settings.solver = solver;
        start_.settings.iterations = 40;
        Body& body = start_.bodies.front();
        for (Pin& pin : body.pins) pin.time_moved += start_.settings.time_step;
        body.pieces.front().cache.takes_whole_steps = true;
        system_ = std::make_shared<PieceSystem>(
            PieceSystem::Inputs(body.pieces.front(), body.materials, start_.settings));
        if (solver == Solver::kNewton) system_->newton();
    }

    struct Iterate {
        double ms;
        Points x;
    };

    /// The first guess, and at most so many iterations.
    std::vector<Iterate> run(std::size_t most = std::numeric_limits<int>::max()) const {
        State state = start_;
        Body& body = state.bodies.front();
        std::vector<Iterate> iterates;
        with_threads(1, [&] {
            const Stopwatch stopwatch;
            const auto step = SoftStep::make(state.settings, body, body.pieces.front(), *system_);
            step->predict();
            step->begin(TimeStage::kWhole);
            Island island(state.settings, state.settings.time_step);
            island.add(*step);
            island.begin();
            iterates.push_back({stopwatch.ms(), step->positions()});
            while (iterates.size() <= most && step->wants(static_cast<int>(iterates.size()) - 1)) {
                island.find_directions();
                island.advance();
                iterates.push_back({stopwatch.ms(), step->positions()});
            }
        });
        return iterates;
    }

private:
    State start_;
    std::shared_ptr<PieceSystem> system_;
};

BenchCase against_newton(const std::string& name, const Scene& scene) {
    const Iterations tuned(scene, Solver::kProjective);
    const Iterations newton(scene, Solver::kNewton);
    const std::vector<Iterations::Iterate> truth = newton.run();
    const Points& converged = truth.back().x;
    const double displacement = (converged - scene.start.bodies.front().pieces.front().x()).norm();
    const auto errors_of = [&](const std::vector<Iterations::Iterate>& iterates) {
        ErrorCurve curve;
        for (const auto& [ms, x] : iterates)
            curve.push_back({ms, (x - converged).norm() / displacement});
        return curve;
    };
    const auto iterations_needed = [](const ErrorCurve& curve) {
        std::size_t count = curve.size() - 1;
        while (count > 0 && curve[count - 1][1] <= kWantedError) --count;
        return count;
    };

    tuned.run();  // so that its memory is as warm as Newton's
    const ErrorCurve errors = errors_of(tuned.run());
    const ErrorCurve newtons_errors = errors_of(truth);
    const std::size_t own = iterations_needed(errors);
    const std::size_t newtons = iterations_needed(newtons_errors);
    BenchCase result = compare(
        name, 5, [&] { return tuned.run(own).back().ms; },
        [&] { return newton.run(newtons).back().ms; });
    result.note = fmt::format(
        "to within 1%, one thread: iteration {} leaves {:.2g}%, and Newton's iteration {} {:.2g}%",
        own, 100.0 * errors[own][1], newtons, 100.0 * newtons_errors[newtons][1]);
    result.errors = errors;
    result.baseline_errors = newtons_errors;
    return result;
}

}  // namespace

std::vector<BenchCase> bench_materials() {
    std::vector<BenchCase> cases;
    cases.reserve(kModelNames.size() + 2);
    for (std::size_t i = 0; i < kModelNames.size(); ++i) {
        cases.push_back(against_reference(fmt::format("materials/{}", kModelNames[i]),
                                          twisted_block(6, static_cast<Model>(i)), 3));
    }
    Scene block = twisted_block(6, Model::kStableNeoHookean);
    cases.push_back(against_newton("materials/newton", block));

    // While it twists steadily, coasting is a good guess. From a standstill it is none.
    block.start.bodies.front().pieces.front().v.edit().setZero();
    cases.push_back(against_newton("materials/newton-cold", block));
    return cases;
}

}  // namespace choron::cli
