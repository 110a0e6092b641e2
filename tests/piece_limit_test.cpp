#include "base/notices.h"
#include "support/bodies.h"
#include "support/cuts.h"

namespace choron::test {
namespace {

/// Two boxes that one blade meets, and as many obstacles as leave room for `room` more pieces.
Scene nearly_full(int room) {
    Scene scene = scene_of(
        fmt::format("{}\ncontact = false", kFreeSpace),
        body("soft", Vec4::Zero()) + body("rigid", {0, 3, 0, 0}) + body("static", {9, 0, 0, 0}));
    Body& obstacles = scene.start.bodies.back();
    while (std::ssize(obstacles.pieces) < 5000 - 2 - room) {
        obstacles.pieces.push_back(obstacles.pieces.front());
        obstacles.pieces.back().id = obstacles.next_piece_id++;
    }
    return scene;
}

TEST(PieceLimit, ACutMayFillTheWorld) {
    State state = nearly_full(2).start;
    execute(cut_along(Vec4::UnitX(), 0.1), state);
    EXPECT_EQ(state.bodies[0].pieces.size(), 2);
    EXPECT_EQ(state.bodies[1].pieces.size(), 2);
}

TEST(PieceLimit, OneThatWouldPassItChangesNoBody) {
    State state = nearly_full(1).start;
    const std::uint64_t hash = state.hash();
    EXPECT_THAT(error_of([&] { execute(cut_along(Vec4::UnitX(), 0.1), state); }),
                HasSubstr("the cut was not made: a world holds up to 5000 pieces"));
    EXPECT_EQ(state.hash(), hash);
    EXPECT_EQ(state.bodies[0].pieces.size(), 1);
}

TEST(PieceLimit, ARunWarnsAndGoesOn) {
    const Scalpel scalpel{Vec4::UnitX(), {{0.1, 1, 0, 0}, {0.1, -1, 0, 0}}, 4};
    for (const Command& command : {Command(cut_along(Vec4::UnitX(), 0.1)), Command(scalpel)}) {
        std::vector<std::string> warnings;
        const Listener listener([](std::string_view, double) {},
                                [&](const std::string& words) { warnings.push_back(words); });
        Scene scene = nearly_full(0);
        scene.events.push_back({1, command});
        Simulation simulation(scene);
        run(simulation, 8);
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("the cut was not made")));
        EXPECT_EQ(simulation.world.state.bodies[0].pieces.size(), 1);
        EXPECT_TRUE(simulation.world.state.scalpels.empty());
    }
}

}  // namespace
}  // namespace choron::test
