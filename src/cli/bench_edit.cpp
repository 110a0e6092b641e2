#include <cmath>

#include "base/parallel.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "editing/editor.h"
#include "scene/load.h"
#include "scene/simulation.h"

namespace choron::cli {
namespace {

/// The sapling's run, with five handles on its tip, which are dragged by a tenth of its height.
class EditedSapling {
public:
    explicit EditedSapling(int steps) : editor_(run(steps)) {
        for (int i = 1; i <= 5; ++i) {
            const int step = i * steps / 6;
            const Body& body = states_[step].bodies[0];
            const Vec4 tip(0.0, body.rest_box.max.y(), 0.0, 0.0);
            const Vec4 shift =
                0.1 * body.rest_box.size().y() * Vec4(std::cos(i), -0.1, std::sin(i), 0.3);
            plan_.handles.push_back(
                {step, body.id, tip, Spot::of(body, tip).point.at(body.pieces[0].x()) + shift});
        }
        editor_.solve(plan_);
    }

    double drag() {
        plan_.handles[2].position =
            plan_.handles[2].position.value_or(Vec4::Zero()) + 1e-3 * Vec4::UnitX();
        const Stopwatch stopwatch;
        editor_.solve(plan_);
        return stopwatch.ms();
    }

    /// On one thread, as the edit is.
    double simulate(int steps) {
        simulation_.world.state = states_[(states_.size() - 1 - steps) / 2];
        double ms = 0.0;
        with_threads(1, [&] {
            for (int i = 0; i < steps; ++i) ms += simulation_.step();
        });
        return ms;
    }

private:
    Original run(int steps) {
        for (; std::ssize(states_) <= steps; simulation_.step())
            states_.push_back(simulation_.world.state);
        return {steps, [this](int step) { return states_[step].time; },
                [this](int step) { return states_[step]; }};
    }

    Simulation simulation_{load_scene("sapling")};
    std::vector<State> states_;
    Editor editor_;
    EditPlan plan_;
};

}  // namespace

std::vector<BenchCase> bench_edit() {
    EditedSapling clip(600);
    EditedSapling longer(6000);
    const Trial drag = [&] { return clip.drag(); };
    std::vector cases{
        compare("edit/step", 15, drag, [&] { return clip.simulate(8) / 8.0; }),
        compare("edit/rerun", 3, drag, [&] { return clip.simulate(600); }),
        compare(
            "edit/tenfold", 15, [&] { return longer.drag(); }, [&] { return 10.0 * clip.drag(); })};
    cases[0].note =
        "moving one of 5 handles, with 30 modes and 600 steps, warped; against one step";
    cases[1].note = "the same; against simulating the 600 steps again";
    cases[2].note = "the same with 6,000 steps; against ten times that with 600";
    return cases;
}

}  // namespace choron::cli
