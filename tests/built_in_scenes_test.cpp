#include <algorithm>
#include <set>

#include "support/bodies.h"

namespace choron::test {
namespace {

class BuiltInScene : public testing::TestWithParam<std::string_view> {};

TEST_P(BuiltInScene, RunsCleanly) {
    const std::set<std::string_view> cuts_in_two{"cloth-cut", "melon", "swing"};
    // Wringing turns a few elements inside out, and StVK gives way under a blow.
    const std::set<std::string_view> may_invert{"alien-twist",   "hug",           "knot",
                                                "noodles",       "octopus-twist", "thick-wringing",
                                                "thin-wringing", "lesson-10"};
    const Scene scene = load_scene(std::string(GetParam()));
    Simulation simulation(scene);
    const BodyMeasures first = run(simulation, 600);
    EXPECT_LE(first.inverted, may_invert.contains(GetParam()) ? first.elements / 50 : 0);

    State state = simulation.world.state;
    EXPECT_LT(max_penetration(state), 0.05 * mean_edge_length(state));
    state.settings.contact = false;
    EXPECT_LT(max_penetration(state), 1e-3) << "it is in the floor or a wall";

    const TriangleMesh section = slice(take_snapshot(state), scene.view.frame());
    const bool is_sheet = first_piece(simulation).solid->is_sheet();
    EXPECT_NE(is_closed(section), is_sheet);
    const double least = GetParam() == "knot" || GetParam() == "lesson-10" ? 0.01 : 0.1;
    EXPECT_GT(is_sheet ? area(section) / 10.0 : volume(section), least)
        << "its bodies have left the slice";
    if (cuts_in_two.contains(GetParam())) {
        EXPECT_EQ(first.piece_volumes.size(), 2);
    }
}

TEST(Taffy, WaitsToBePulledAndThenTearsInTwo) {
    Simulation simulation(load_scene("taffy"));
    const BodyMeasures waiting = run(simulation, 300);
    EXPECT_EQ(waiting.piece_volumes.size(), 1);
    EXPECT_NEAR(waiting.bounds.size().x(), 1.2, 1e-3);
    simulation.obey(Drag{{0.55, 0.9, 0, 0}, {1.8, 0.9, 0, 0}, 150});
    EXPECT_EQ(run(simulation, 200).piece_volumes.size(), 2);
}

/// `million` has a shorter test of its own.
std::vector<std::string_view> real_time_scenes() {
    std::vector<std::string_view> names = built_in_scene_names();
    std::erase(names, "million");
    return names;
}

INSTANTIATE_TEST_SUITE_P(All, BuiltInScene, testing::ValuesIn(real_time_scenes()),
                         [](const auto& scene) {
                             std::string name(scene.param);
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

}  // namespace
}  // namespace choron::test
