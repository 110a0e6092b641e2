#include <bit>
#include <memory>
#include <set>

#include "geometry/slicer.h"
#include "support/cuts.h"

namespace choron::test {
namespace {

/// Of the tesseract [-1/2, 1/2]^4, the volume where n . x < d, or its derivative by d. Each corner
/// adds or takes away one orthant's simplex. Needs n > 0.
double tesseract_below(const Vec4& n, double d, bool derivative = false) {
    double sum = 0.0;
    for (unsigned corner = 0; corner < 16; ++corner) {
        double height = d + n.sum() / 2.0;
        for (int i = 0; i < 4; ++i) height -= (corner >> i & 1U) * n[i];
        const double term = derivative ? std::pow(height, 3) / 6.0 : std::pow(height, 4) / 24.0;
        if (height > 0.0) sum += std::popcount(corner) % 2 == 0 ? term : -term;
    }
    return sum / n.prod();
}

std::string box_of(int cells, double size = 1.0) {
    return fmt::format(
        "shape = {{ type = 'box', size = [{1}, {1}, {1}, {1}], cells = [{0}, {0}, {0}, {0}] }}\n",
        cells, size);
}

class Cutting : public ::testing::Test {
protected:
    void start(std::string_view body, std::string_view world = kFreeSpace) {
        simulation = Simulation(one_body(world, body));
    }

    State& state() { return simulation.world.state; }
    const Body& body() { return state().bodies.front(); }

    BodyMeasures after(const Command& command) {
        execute(command, state());
        expect_valid(body());
        return measure(body());
    }

    Simulation simulation{Scene()};
    Random random;
};

TEST_F(Cutting, AnObliqueCutOfABoxGivesTwoExactPiecesWithFlatFaces) {
    for (const int cells : {1, 2, 3, 6}) {
        for (const double scale : {1e-3, 1.0, 1e3}) {
            start(box_of(cells, scale));
            const Vec4 n = (random.direction().cwiseAbs() + Vec4::Constant(0.05)).normalized();
            const double d = random.uniform(-0.4, -0.01);
            const BodyMeasures cut = after(cut_along(n, scale * d));
            const double smaller = tesseract_below(n, d);
            ASSERT_EQ(cut.piece_volumes.size(), 2);
            EXPECT_NEAR(cut.piece_volumes[1] / std::pow(scale, 4) / smaller, 1.0, 1e-3);
            EXPECT_NEAR(cut.rest_volume / std::pow(scale, 4), 1.0, 1e-11);
            EXPECT_NEAR(
                (cut.boundary_volume / std::pow(scale, 3) - 8.0) / tesseract_below(n, d, true), 2.0,
                2e-3);
            EXPECT_LE(cut.elements, 2 * 24 * std::pow(cells, 4));
            EXPECT_LT(cut.centre.norm(), 1e-11 * scale);
        }
    }
}

// The volume on one side is the integral of the sections, which the slicer measures before the cut.
TEST_F(Cutting, AnObliqueCutOfEachPolytopeMatchesItsSections) {
    for (const char* name : {"5-cell", "16-cell", "24-cell", "120-cell", "600-cell"}) {
        start(fmt::format("shape = {{ type = 'polytope', name = '{}', elements = 1 }}", name));
        const Vec4 n = random.direction();
        const BodyMeasures whole = measure(body());
        const SurfaceMesh surface = body().pieces.front().solid->skin->rest;
        const auto section = [&](double d) {
            return volume(slice(surface, Hyperplane{n, d}.frame()));
        };
        const double lowest = (n.transpose() * surface.vertices).minCoeff();
        const double d = 0.2 * lowest;
        double below = 0.0;
        for (int i = 0; i < 50; ++i)
            below += section(lowest + (i + 0.5) / 50 * (d - lowest)) * (d - lowest) / 50;

        const BodyMeasures cut = after(cut_along(n, d));
        ASSERT_EQ(cut.piece_volumes.size(), 2) << name;
        EXPECT_NEAR(cut.piece_volumes[1] / below, 1.0, 2e-3) << name;
        EXPECT_NEAR((cut.boundary_volume - whole.boundary_volume) / section(d), 2.0, 2e-3) << name;
    }
}

TEST_F(Cutting, AnUnstressedBarStaysStillWhateverCutsIt) {
    start(
        "shape = { type = 'box', size = [2, 0.5, 0.5, 0.5], cells = [8, 2, 2, 2] }\n"
        "rotation = [{ plane = 'xw', degrees = 30 }, { plane = 'yz', degrees = 50 }, { plane = "
        "'xy', degrees = 20 }]");
    const BodyMeasures before = measure(body());
    after(cut_along({1, 0.2, 0.3, 0.1}, 0.13));
    after(gash({1, 0.1, -0.2, 0.4}, {-0.4, 0, 0, -0.2}, 0.3));
    const BodyMeasures still = run(simulation, 60);
    EXPECT_EQ(still.piece_volumes.size(), 2);
    EXPECT_LT(still.max_speed, 1e-5);
    EXPECT_LT((still.bounds.min - before.bounds.min).norm() +
                  (still.bounds.max - before.bounds.max).norm(),
              1e-5);
}

TEST_F(Cutting, CutsThatGrazeVerticesAndFacetsLeaveNoSpecks) {
    struct Case {
        Vec4 normal;
        double offset;
        std::vector<double> volumes;
    };
    for (const auto& [normal, offset, volumes] : {Case{Vec4::UnitX(), 0.25, {0.75, 0.25}},
                                                  {Vec4::UnitX(), 0.25 + 1e-7, {0.75, 0.25}},
                                                  {Vec4::UnitX(), 0.5, {1.0}},
                                                  {Vec4::UnitX(), 0.5 - 1e-7, {1.0}},
                                                  {Vec4::Ones(), 2.0 - 1e-7, {1.0}},
                                                  {{1, -1, 0, 0}, 0.0, {0.5, 0.5}},
                                                  {Vec4::Ones(), 1e-7, {0.5, 0.5}},
                                                  {Vec4::Ones(), 1.0, {23.0 / 24.0, 1.0 / 24.0}},
                                                  {Vec4::UnitW(), 0.1, {0.6, 0.4}},
                                                  {Vec4::UnitX(), 0.499, {0.999, 0.001}},
                                                  {Vec4::Ones(), 1.998, {1.0}}}) {
        start(box_of(4));
        for (int repeat = 0; repeat < 2; ++repeat) {
            EXPECT_THAT(after(cut_along(normal, offset)).piece_volumes,
                        ::testing::Pointwise(::testing::DoubleNear(1e-6), volumes))
                << normal.transpose() << ' ' << offset;
            EXPECT_LT(run(simulation, 5).max_speed, 1e-4) << normal.transpose() << ' ' << offset;
        }
    }
}

TEST_F(Cutting, ABladeThatMissesChangesNothing) {
    start(kSmallBox);
    simulation.step();
    const std::uint64_t hash = state().hash();
    const Revision skin = body().pieces.front().solid->skin->revision;
    for (const Command& miss :
         {Command(cut_along(Vec4::UnitX(), 0.6)), Command(gash(Vec4::UnitX(), {0, 2, 0, 0}, 1.0)),
          Command(Erase{{{2, 0, 0, 0}, 1.0}}), Command(PinDown{{{2, 0, 0, 0}, 1.0}}),
          Command(Undo{})}) {
        execute(miss, state());
    }
    EXPECT_EQ(state().hash(), hash);
    EXPECT_EQ(body().pieces.front().solid->skin->revision, skin);
    EXPECT_TRUE(state().history.empty());
    simulation.step();
    EXPECT_EQ(simulation.world.factor_log().latest.size(), 1);
}

TEST_F(Cutting, APartialCutOpensIntoAGashAndASecondFinishesIt) {
    start(box_of(4) + "pin = [{ min = [-9, -9, -9, -9], max = [-0.49, 9, 9, 9] }]",
          "floor = false\ndamping = 10");
    const double sag = run(simulation, 40).bounds.min.y();
    Cut notch = cut_along(Vec4::UnitX(), -0.1);
    notch.blade.limits = {{-Vec4::UnitY(), 0.1}};
    EXPECT_EQ(after(notch).piece_volumes.size(), 1);
    EXPECT_LT(run(simulation, 60).bounds.min.y(), sag - 0.05);
    EXPECT_GT(simulation.world.factor_log().latest.size(), 1);

    const TriangleMesh section = slice(take_snapshot(state()), Frame());
    EXPECT_TRUE(is_closed(section));
    const Ray down_the_gash{{-0.03, 2.0, 0.01}, -Vec3::UnitY()};
    EXPECT_LT(down_the_gash.at(first_hit(section, down_the_gash).value_or(0.0)).y(), 0.2);

    EXPECT_EQ(after(cut_along(Vec4::UnitY(), 0.2)).piece_volumes.size(), 3);
}

TEST_F(Cutting, WhatIsCutFromAPinFallsFreelyThoughTheCutIsInThePinnedCells) {
    start(box_of(2) + "pin = [{ min = [-9, 0.49, -9, -9], max = [9, 9, 9, 9] }]", "floor = false");
    const double mass = after(cut_along(Vec4::UnitY(), 0.4)).mass;
    EXPECT_NEAR(run(simulation, 60).momentum.y(), -0.9 * mass * 9.81, 1e-3 * mass);
}

TEST_F(Cutting, PartingGivesTheRelativeSpeedAndKeepsMomentum) {
    start(kSmallBox);
    Cut cut = cut_along(Vec4::UnitW(), 0.25);
    cut.part = 2.0;
    const BodyMeasures parted = after(cut);
    EXPECT_LT(parted.momentum.norm(), 1e-9);
    EXPECT_NEAR(parted.max_speed, 1.5, 1e-9);
    EXPECT_NEAR(run(simulation, 60).bounds.size().w(), 3.0, 1e-4);
}

TEST_F(Cutting, AScalpelPartsABodyThatMovesUnderIt) {
    for (const double x : {0.0, 0.07}) {
        start(box_of(4) +
              (x == 0.0 ? "" : "spin = { xy = 0.3, xw = 0.2 }\nstretch = [1.2, 1, 1, 0.9]"));
        after(Scalpel{
            .normal = Vec4::UnitX(), .path = {{x, 0.8, 0, 0}, {x, -0.8, 0, 0}}, .steps = 60});
        const BodyMeasures half_way = run(simulation, 30);
        expect_valid(body());
        EXPECT_EQ(half_way.piece_volumes.size(), 1);
        EXPECT_NEAR(half_way.boundary_volume, 9.0, 0.2);

        const BodyMeasures done = run(simulation, 30);
        expect_valid(body());
        ASSERT_EQ(done.piece_volumes.size(), 2);
        EXPECT_NEAR(done.piece_volumes[0], 0.5 + x, x == 0.0 ? 1e-9 : 0.04);
        EXPECT_TRUE(state().scalpels.empty() && body().pieces.front().incisions.empty());
        EXPECT_GT(simulation.world.factor_log().updates, 1);
        EXPECT_EQ(state().history.size(), 1);
    }
}

// The core is a disc of radius 0.3 times a unit square. The blade settles vertices a little
// ahead of its edge, and so runs wide of a bend, by less than a fifth of a cell.
TEST_F(Cutting, AScalpelThatGoesRoundACircleCutsOutACore) {
    start("shape = { type = 'box', cells = [10, 10, 1, 1] }");
    Scalpel scalpel{.normal = Vec4::UnitX(), .steps = 50};
    for (int i = 0; i <= 66; ++i)
        scalpel.path.emplace_back(0.3 * std::cos(0.1 * i), 0.3 * std::sin(0.1 * i), 0, 0);
    after(scalpel);
    const BodyMeasures cored = run(simulation, 50);
    expect_valid(body());
    ASSERT_EQ(cored.piece_volumes.size(), 2);
    EXPECT_NEAR(std::sqrt(cored.piece_volumes[1] / std::numbers::pi), 0.3, 0.02);
}

TEST_F(Cutting, AKnifeCutsAllOfWOrToItsDepth) {
    const auto stroke = [&](double bottom, double depth) {
        start("shape = { type = 'box', size = [1, 1, 1, 2], cells = [3, 4, 3, 8] }");
        const auto blade =
            Blade::under_stroke(Frame(), {0.1, 0, 100}, {0.1, 0.6, 0}, {0.1, bottom, 0}, depth);
        return after(Cut{blade.value_or(Blade())});
    };
    const double all = std::numeric_limits<double>::infinity();
    EXPECT_THAT(stroke(-0.6, all).piece_volumes,
                ::testing::Pointwise(::testing::DoubleNear(1e-9), {1.2, 0.8}));
    EXPECT_NEAR(stroke(0.0, all).boundary_volume, 14.0 + 2 * 1.0, 1e-6);
    EXPECT_NEAR(stroke(-0.6, 0.25).boundary_volume, 14.0 + 2 * 0.5, 1e-6);
}

TEST_F(Cutting, AStrokeRightAcrossTheSlicePartsABallThatIsWiderElsewhere) {
    start("shape = { type = 'ball', radius = 1, elements = 6144 }\nposition = [0, 0, 0, 0.9]");
    Blade blade = Blade::under_stroke(Frame(), {0, 0, 5}, {0.1, 0.7, 0}, {0.1, -0.7, 0}, 1e9)
                      .value_or(Blade());
    blade.seen_in = Hyperplane();
    EXPECT_EQ(after(Cut{blade}).piece_volumes.size(), 2);
}

TEST_F(Cutting, AHandKeepsThePieceThatHasItsPoint) {
    start(kSmallBox);
    state().settings.contact = false;  // or the one piece would brush the other along
    execute(BeginGrab{0, 0, {0.12, 0, 0, 0}}, state());
    after(cut_along(Vec4::UnitX(), 0.1));
    execute(MoveGrab{0, {0.12, 2, 0, 0}, 30}, state());
    EXPECT_NEAR(run(simulation, 30).momentum.y(), 400 * 4.0, 600);
    EXPECT_LT(body().pieces[0].v().norm(), 1e-3);
}

TEST_F(Cutting, APickOnACutFaceTakesThatSide) {
    for (const double side : {-1.0, 1.0}) {
        start(kSmallBox);
        Cut cut = cut_along(Vec4::UnitX(), 0.1);
        cut.part = 1.0;
        after(cut);
        run(simulation, 30);
        const auto hit =
            pick(take_snapshot(state()), Frame(), {{0.1, 0.1, 0.2}, side * Vec3::UnitX()})
                .value_or(Pick{0, Vec4::Ones(), Vec4::Zero()});
        execute(BeginGrab{0, 0, hit.rest_point + hit.inwards}, state());
        EXPECT_LT((state().grabs.at(0).hand - hit.position).norm(), 1e-5);
    }
}

TEST_F(Cutting, TheEraserCarvesABallAwayAndCanTakeEverything) {
    start(box_of(8));
    const double ball = std::numbers::pi * std::numbers::pi / 2.0 * std::pow(0.45, 4);
    EXPECT_NEAR(1.0 - after(Erase{{Vec4::Zero(), 0.45}}).rest_volume, ball, 0.15 * ball);

    start(box_of(4), "");
    execute(BeginGrab{0, 0, Vec4::Zero()}, state());
    after(PinDown{{Vec4::Zero(), 0.01}});
    run(simulation, 2);
    EXPECT_LT(after(Erase{{body().pieces[0].x().col(312), 0.55}}).vertices, 625);
    EXPECT_TRUE(state().grabs.empty() && body().pieces[0].pinned.empty());
    run(simulation, 5);
    EXPECT_LT(simulation.world.residual(), 1e-5);

    after(Erase{{Vec4::Zero(), 10.0}});
    after(Drag{Vec4::Zero(), Vec4::Ones(), 5});
    execute(BeginGrab{0, 0, Vec4::Zero()}, state());
    const BodyMeasures nothing = run(simulation, 5);
    EXPECT_EQ(nothing.mass + nothing.vertices + nothing.bounds.size().norm(), 0.0);
}

TEST_F(Cutting, UndoGoesBackOneToolAtATime) {
    start(box_of(3) + "position = [0, 0.6, 0, 0]", "");
    std::vector<std::uint64_t> hashes;
    for (const Command& tool :
         {Command(cut_along(Vec4::Ones(), 0.5)), Command(Erase{{{0.5, 1, 0, 0}, 0.4}}),
          Command(gash(Vec4::UnitZ(), {0, 0, 0.1, 0}, 0.6))}) {
        run(simulation, 5);
        hashes.push_back(state().hash());
        after(tool);
    }
    for (; !hashes.empty(); hashes.pop_back()) {
        run(simulation, 5);
        after(Undo{});
        EXPECT_EQ(state().hash(), hashes.back());
        EXPECT_LT(simulation.world.residual(), 1e-5);
    }
}

TEST_F(Cutting, PiecesThatAnUndoBringsBackIntoAReplacedBodyKeepTheirIdsAndMaterials) {
    start(box_of(3));
    const auto set_up = std::make_shared<State>(state());
    state().bodies.front().materials.emplace_back();
    after(cut_along(Vec4::UnitX(), 0.1));
    after(cut_along(Vec4::UnitY(), 0.1));
    after(Rearrange{set_up, {body().id}});
    EXPECT_THAT(after(Undo{}).piece_volumes,
                testing::UnorderedElementsAre(testing::DoubleNear(0.6, 1e-9),
                                              testing::DoubleNear(0.4, 1e-9)));
    EXPECT_EQ(body().materials.size(), 2);

    after(cut_along(Vec4::UnitZ(), 0.1));
    std::set<PieceId> ids;
    for (const Piece& piece : body().pieces) ids.insert(piece.id);
    EXPECT_EQ(ids.size(), 4);
}

TEST_F(Cutting, AFactorSolvesLikeAFreshOneAfterEachKindOfChange) {
    using enum FactorChange::Method;
    for (const int cells : {2, 8}) {
        start(box_of(cells));
        simulation.step();
        const double cell = 1.0 / cells;
        const std::vector<std::pair<Command, FactorChange::Method>> changes{
            {gash(Vec4::UnitX(), {0.1 * cell, 0.5, 0.5, 0.5}, 1.1 * cell), kBorder},
            {PinDown{{Vec4::Constant(-0.5), 0.1 * cell}}, kRankUpdate},
            {Unpin{{Vec4::Zero(), 2.0}}, kBorder},
            {Erase{{{0.5, -0.5, -0.5, 0.5}, 0.9 * cell}}, kRankUpdate}};
        for (const auto& [command, method] : changes) {
            after(command);
            EXPECT_LT(simulation.world.residual(), 1e-6);
            EXPECT_EQ(simulation.world.factor_log().latest.front().change.method, method)
                << cells << ' ' << command.index();
        }
        EXPECT_EQ(simulation.world.factor_log().updates, 4);
    }
}

TEST_F(Cutting, StrokesAtOnceTakeOneUndoEach) {
    for (int strokes = 2; strokes <= 4; ++strokes) {
        start("shape = { type = 'box', cells = [3, 3, 1, 1] }");
        for (int i = 0; i < strokes; ++i) {
            const double x = 0.21 * i - 0.3;
            after(Scalpel{.normal = Vec4::UnitX(),
                          .path = {{x, 0.7, 0, 0}, {x, -0.7, 0, 0}},
                          .steps = 8 + i});
        }
        EXPECT_EQ(run(simulation, 12).piece_volumes.size(), strokes + 1);
        ASSERT_EQ(state().history.size(), strokes);
        for (int i = 1; i < strokes; ++i) execute(Undo{}, state());
        EXPECT_EQ(after(Undo{}).elements, 3 * 3 * 24);
        EXPECT_NEAR(measure(body()).boundary_volume, 8.0, 1e-6);
        for (int i = 1; i < strokes; ++i) execute(Redo{}, state());
        EXPECT_EQ(after(Redo{}).piece_volumes.size(), strokes + 1);
    }
}

TEST_F(Cutting, AStrokeThatGoesOnAfterAnUndoLeavesNothingToRedo) {
    start(box_of(2));
    after(Erase{{{0.5, 0.5, 0.5, 0.5}, 0.3}, 1});
    after(PinDown{{{-0.5, 0.5, 0.5, 0.5}, 0.1}});
    after(Undo{});
    after(Erase{{{0.5, -0.5, 0.5, 0.5}, 0.3}, 1});
    EXPECT_TRUE(state().future.empty());
    EXPECT_NEAR(after(Undo{}).rest_volume, 1.0, 1e-12);
}

// The body was pinned while it was soft, and gets its pin back if it is made so again.
TEST_F(Cutting, NoToolActsOnAStaticBody) {
    const Ball ball{{0.5, 0.5, 0, 0}, 0.8};
    for (const Command& tool :
         {Command(PinDown{ball}), Command(Unpin{{Vec4::Zero(), 9.0}}), Command(Erase{ball}),
          Command(cut_along(Vec4::UnitX(), 0.1)), Command(Drag{ball.centre, {0, 3, 0, 0}, 5}),
          Command(BeginGrab{0, 0, ball.centre}),
          Command(Indenter{.tip = {0, 0.5, 0, 0}, .radius = 2.0, .full_depth = 0.4, .steps = 5}),
          Command(Scalpel{
              .normal = Vec4::UnitX(), .path = {{0, 1, 0, 0}, {0, -1, 0, 0}}, .steps = 5})}) {
        SCOPED_TRACE(tool.index());
        start(box_of(1) + "pin = { min = [-9, -9, -9, -9], max = [-0.4, 9, 9, 9] }");
        after(SetKind{0, Kind::kStatic, 0.0});
        first_piece(simulation).pose = RigidPose{.velocity = Vec4::UnitX()};
        after(tool);
        const BodyMeasures moved = run(simulation, 30);
        EXPECT_LT((moved.centre - Vec4(0.5, 0, 0, 0)).norm(), 1e-9);
        EXPECT_EQ(moved.elements, 24);
        EXPECT_EQ(first_piece(simulation).pinned.size(), 8);
        EXPECT_TRUE(state().history.empty());
    }
}

}  // namespace
}  // namespace choron::test
