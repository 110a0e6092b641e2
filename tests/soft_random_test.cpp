#include <cmath>

#include "support/bodies.h"
#include "support/cuts.h"
#include "support/overlap.h"
#include "support/setting.h"

namespace choron::test {
namespace {

/// Each fits in a ball of diameter 1.3, and the last can only be soft.
constexpr std::array kVictims{
    "{ type = 'box', size = [0.65, 0.65, 0.65, 0.65], cells = [2, 2, 2, 2] }",
    "{ type = 'box', size = [1.1, 0.35, 0.35, 0.35], cells = [5, 2, 1, 1] }",
    "{ type = 'ball', radius = 0.45, elements = 400 }",
    "{ type = 'polytope', name = '24-cell', edge = 0.5, elements = 200 }",
    "{ type = 'sheet', size = [0.75, 0.75, 0.75], cells = [3, 3, 3] }"};

std::string random_victim(Random& random, const Vec4& place) {
    const auto shape = static_cast<std::size_t>(random.uniform(0.0, kVictims.size()));
    const bool is_rigid = shape + 1 < kVictims.size() && random.uniform(0.0, 1.0) < 0.3;
    std::string more = fmt::format("velocity = {}\nmaterial.young = {}\n", toml(random.points(1)),
                                   std::pow(10.0, random.uniform(5.0, 6.5)));
    more += random_rotation(random);
    if (random.uniform(0.0, 1.0) < 0.25) more += "\nmaterial.tear_stretch = 1.2";
    return body(is_rigid ? "rigid" : "soft", place, more, kVictims[shape]);
}

std::string random_tool(Random& random) {
    const Vec4 place = Vec4(0.0, 0.45, 0.0, 0.0) + 0.25 * random.points(1);
    const Mat4 axes = random.rotation();
    const std::string normal = toml(axes.col(0));
    switch (static_cast<int>(random.uniform(0.0, 5.0))) {
        case 0: return fmt::format("erase = {{ centre = {}, radius = 0.25 }}", toml(place));
        case 1:
            return fmt::format("cut = {{ normal = {}, centre = {}, radius = 0.45 }}", normal,
                               toml(place));
        case 2:
            return fmt::format("scalpel = {{ normal = {}, path = [{}, {}], steps = 15 }}", normal,
                               toml(place + axes.col(1)),
                               toml(place - random.uniform(0.0, 1.0) * axes.col(1)));
        default:
            return fmt::format("cut = {{ normal = {}, offset = {} }}", normal,
                               axes.col(0).dot(place));
    }
}

/// One to three bodies fall into a pen, and three tools work on them there.
std::string random_kitchen(unsigned seed) {
    Random random(seed);
    std::string text = fmt::format(
        "[world]\nfriction = {}\nwalls = {{ min = [-1, 0, -1, -1], max = [1, 9, 1, 1] }}\n",
        random.uniform(0.0, 1.0));
    const int count = static_cast<int>(random.uniform(1.0, 4.0));
    for (int i = 0; i < count; ++i) {
        Vec4 place = 0.2 * random.points(1);
        place.y() = 0.7 + 1.35 * i;
        text += random_victim(random, place);
    }
    for (const int step : {5, 30, 55})
        text += fmt::format("[[event]]\nstep = {}\n{}\n", step, random_tool(random));
    return text;
}

class RandomCuts : public testing::TestWithParam<int> {};

TEST_P(RandomCuts, GainNoEnergyStayInTheirPenAndDoNotOverlap) {
    const std::string text = random_kitchen(GetParam());
    SCOPED_TRACE(text);
    Simulation simulation(parse_scene(text, "kitchen.toml"));
    const State& state = simulation.world.state;
    const Box pen = state.settings.walls.value_or(Box()).grown(0.02);
    const double start = energies_of(state).total();
    for (int step = 1; step <= 120; ++step) {
        simulation.step();
        ASSERT_EQ(state.recoveries, 0) << "at step " << step;
        ASSERT_LT(energies_of(state).total(), 1.02 * start) << "at step " << step;
        if (step % 20 != 0) continue;
        ASSERT_LT(doubly_wound_share(state, 0.04), 0.02) << "at step " << step;
        for (const Body& own : state.bodies) {
            if (own.pieces.empty()) continue;
            const Box bounds = measure(own).bounds;
            ASSERT_TRUE(pen.holds(bounds))
                << "at step " << step << toml(bounds.min) << toml(bounds.max);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomCuts, testing::Range(0, setting("CHORON_CUT_SEEDS", 6)));

TEST(DoublyWoundShare, OfTwoCutBoxesHasItsClosedForm) {
    State state = scene_of("", body("rigid", Vec4::Zero()) + body("soft", {0.5, 0.2, 0, 0})).start;
    execute(cut_along({1, 2, 3, 4}, 0.3), state);
    EXPECT_NEAR(doubly_wound_share(state, 0.04), 0.5 * 0.8 / 2.0, 0.002);
}

}  // namespace
}  // namespace choron::test
