#include "support/scenes.h"

namespace choron::test {
namespace {

Scene cantilever(std::string_view solver, double young) {
    return one_body(
        fmt::format("floor = false\nsolver = '{}'", solver),
        fmt::format(
            "shape = {{ type = 'box', size = [1.5, 0.1, 0.1, 0.1], cells = [20, 2, 1, 1] }}\n"
            "material.young = {}\npin = [{{ min = [-9, -9, -9, -9], max = [-0.749, 9, 9, 9] }}]",
            young));
}

TEST(StiffBeam, ComesToNewtonsSagAtTheUsualIterationsAndStaysThere) {
    for (const double young : {3e9, 3e10, 3e11, 3e13}) {
        const double sag = run(cantilever("newton", young), 20).centre.y();
        Simulation simulation(cantilever("projective", young));
        for (int step = 1; step <= 90; ++step) {
            const double share = run(simulation, 1).centre.y() / sag;
            ASSERT_LT(share, 1.25) << young << " at step " << step;
            if (step <= 30) continue;
            ASSERT_NEAR(share, 1.0, 0.03) << young << " at step " << step;
        }
    }
}

}  // namespace
}  // namespace choron::test
