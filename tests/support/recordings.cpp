#include "support/recordings.h"

#include <algorithm>

namespace choron::test {
namespace {

double compare_pieces(const Piece& played, const Piece& live) {
    const Solid& a = *played.solid;
    const Solid& b = *live.solid;
    const bool is_same = played.id == live.id && a.mesh.elements == b.mesh.elements &&
                         a.fractions == b.fractions && a.rest_volume == b.rest_volume &&
                         a.skin->rest.elements == b.skin->rest.elements &&
                         a.skin->rest.vertices == b.skin->rest.vertices &&
                         played.pinned.size() == live.pinned.size();
    EXPECT_TRUE(is_same) << "piece " << live.id;
    return is_same ? (played.positions() - live.positions()).colwise().norm().maxCoeff() : 1e9;
}

}  // namespace

std::vector<State> record(const Scene& scene, int steps, const std::filesystem::path& file,
                          const std::function<void(State&)>& before_step) {
    Simulation simulation(scene);
    Recorder recorder(0.0);
    recorder.add(RecordedStep::of(simulation));
    recorder.start(file);
    std::vector<State> states{scene.start};
    for (int step = 0; step < steps; ++step) {
        if (before_step) before_step(simulation.world.state);
        simulation.step();
        recorder.add(RecordedStep::of(simulation));
        states.push_back(simulation.world.state);
    }
    recorder.stop();
    EXPECT_EQ(recorder.take_failure(), std::nullopt);
    return states;
}

double compare_states(const State& played, const State& live) {
    EXPECT_EQ(played.step, live.step);
    EXPECT_EQ(played.bodies.size(), live.bodies.size());
    double error = 0.0;
    for (std::size_t i = 0; i < std::min(played.bodies.size(), live.bodies.size()); ++i) {
        const Body& a = played.bodies[i];
        const Body& b = live.bodies[i];
        EXPECT_TRUE(a.name == b.name && a.materials == b.materials &&
                    a.look.pattern == b.look.pattern);
        EXPECT_EQ(a.pieces.size(), b.pieces.size());
        for (std::size_t k = 0; k < std::min(a.pieces.size(), b.pieces.size()); ++k)
            error = std::max(error, compare_pieces(a.pieces[k], b.pieces[k]));
    }
    return error;
}

}  // namespace choron::test
