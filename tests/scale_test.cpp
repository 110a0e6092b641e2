#include <chrono>
#include <thread>

#include "base/disjoint_sets.h"
#include "base/indices.h"
#include "base/notices.h"
#include "base/parallel.h"
#include "base/timing.h"
#include "dynamics/sweep_schedule.h"
#include "linalg/dissection.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

TEST(Million, StandsOnTheFloorAndIsCutInTwo) {
    Simulation simulation(load_scene("million"));
    simulation.step();
    simulation.obey(Cut{{.plane = {Vec4::UnitX(), 0.11}}, 0.5});
    const BodyMeasures halves = run(simulation, 2);
    EXPECT_GT(halves.elements, 921'984);
    ASSERT_EQ(halves.piece_volumes.size(), 2);
    EXPECT_NEAR(halves.piece_volumes[0], 0.61, 1e-3);
    EXPECT_NEAR(halves.rest_volume, 1.0, 1e-9);
    EXPECT_GT(halves.bounds.min.y(), -1e-3);
    EXPECT_EQ(halves.inverted, 0);
}

TEST(SlowStart, TellsItsStagesAndGoesOnAfterAnInterruption) {
    std::vector<std::string> stages;
    bool stops = true;
    const Listener listener(
        [&](std::string_view stage, double part_done) {
            stages.emplace_back(stage);
            if (stops && part_done > 0.0) throw Error("stopped");
        },
        [](const std::string&) {});
    Simulation simulation(
        one_body(kFreeSpace, "shape = { type = 'box', cells = [10, 10, 10, 10] }"));
    EXPECT_EQ(error_of([&] { simulation.step(); }), "stopped");
    EXPECT_THAT(stages, testing::IsSupersetOf({"Making its mesh", "Preparing the solver"}));
    stops = false;
    simulation.step();
    EXPECT_EQ(simulation.world.state.step, 1);
    EXPECT_EQ(stages.back(), "");
}

TEST(SlowStart, ASceneThatCannotFitInMemoryIsRefusedAtOnce) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer reserves terabytes of addresses";
#endif
    const Scratch scratch;
    scratch.write("a.toml", "[[body]]\nshape = { type = 'box', cells = [21, 21, 21, 21] }");
    const Outcome outcome = scratch.shell("ulimit -v 1400000; $CHORON run a.toml");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, StartsWith("a.toml:2: 4667544 elements need more than 1.6 GB"));
}

// The diagonal through the middle of an n^3 grid has (3 n^2 + 1) / 4 points, where a plane has n^2.
TEST(Dissection, HalvesACubicGridByNoMoreThanItsDiagonal) {
    constexpr int kSide = 15;
    constexpr int kRows = kSide * kSide * kSide;
    MatrixBuilder builder(kRows);
    for (int i = 0; i < kRows; ++i) {
        builder.add(i, i, 7.0);
        for (const int stride : {1, kSide, kSide * kSide}) {
            if (i / stride % kSide > 0) builder.add(i, i - stride, -1.0);
        }
    }
    const SymmetricMatrix A = builder.build();
    const std::vector<int> sets = dissect(A);
    const int last = std::ranges::max(sets);
    EXPECT_LE(std::ranges::count(sets, last), (3 * kSide * kSide + 1) / 4);

    DisjointSets sides(kRows);
    A.for_each_entry([&](int i, int j, double) {
        if (sets[i] != last && sets[j] != last) sides.join(i, j);
    });
    const std::vector<int> side_of = sides.labels().of_item;
    for (const int side : {side_of.front(), side_of.back()})
        EXPECT_LT(std::ranges::count(side_of, side), 2 * kRows / 3);
}

TEST(Dissection, LeavesWholeWhatNothingSeparates) {
    MatrixBuilder clique(300);
    MatrixBuilder dust(300);
    for (int i = 0; i < 300; ++i) {
        for (int j = 0; j <= i; ++j) clique.add(i, j, 1.0);
        dust.add(i, i, 1.0);
    }
    EXPECT_THAT(dissect(clique.build()), testing::Each(0));
    EXPECT_EQ(dissect(dust.build()), indices(300));
}

TEST(SweepSchedule, GivesEachBodyItsRowsOnceAndInOneOrderOnAnyThreads) {
    constexpr int kBodies = 70;
    constexpr int kRows = 40'000;
    const auto ends = [](int row) { return std::pair(row % kBodies, row / kBodies % kBodies); };
    SweepSchedule schedule(kBodies, kRows);
    std::vector<std::vector<int>> expected(kBodies);
    const auto note = [&](int row, std::vector<std::vector<int>>& seen) {
        seen[ends(row).first].push_back(row);
        seen[ends(row).second].push_back(row);
        return static_cast<float>(row);
    };
    for (int row = 0; row < kRows; ++row) {
        schedule.add(row, ends(row).first, ends(row).second);
        note(row, expected);
    }
    const auto sweep_on = [&](int threads) {
        std::vector<std::vector<int>> seen(kBodies);
        with_threads(threads, [&] {
            EXPECT_EQ(schedule.sweep([&](int row) { return note(row, seen); }), kRows - 1);
        });
        return seen;
    };
    std::vector<std::vector<int>> seen = sweep_on(1);
    EXPECT_EQ(sweep_on(4), seen);
    EXPECT_NE(seen, expected) << "so many rows are shared out";
    for (std::vector<int>& rows : seen) std::ranges::sort(rows);
    EXPECT_EQ(seen, expected);
}

TEST(StateCopy, SharesItsMotionUntilAStepOrAToolChangesThat) {
    Simulation simulation(one_body(kFreeSpace, "shape.type = 'box'\nvelocity = [1, 0, 0, 0]"));
    const Piece kept = first_piece(simulation);
    const Points x = kept.x();
    EXPECT_EQ(kept.x().data(), first_piece(simulation).x().data());
    EXPECT_EQ(kept.v().data(), first_piece(simulation).v().data());
    first_piece(simulation).shift(Vec4::UnitY());
    simulation.step();
    EXPECT_EQ(kept.x(), x);
    const Points moves = first_piece(simulation).x() - x;
    EXPECT_LT((moves.colwise() - Vec4(1.0 / 60.0, 1, 0, 0)).cwiseAbs().maxCoeff(), 1e-6);
}

TEST(SerialMeter, CountsWhatIsOutsideLoopsAndAnItemThatIsTooLong) {
    const auto wait = [] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); };
    SerialMeter meter;
    wait();
    parallel_for(1, [&](std::size_t) { wait(); });
    EXPECT_EQ(meter.parallel_ms(), 0.0);

    // Whatever the items take, all but the longest of them is saved.
    std::array<double, 4> ms{};
    const Stopwatch whole;
    parallel_for(ms.size(), [&](std::size_t i) {
        const Stopwatch stopwatch;
        wait();
        ms[i] = stopwatch.ms();
    });
    EXPECT_GT(meter.parallel_ms(), 3 * 5.0);
    EXPECT_LT(meter.parallel_ms(), (whole.ms() - std::ranges::max(ms)) * 16.0 / 15.0);
}

}  // namespace
}  // namespace choron::test
