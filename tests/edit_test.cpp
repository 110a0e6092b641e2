#include "base/files.h"
#include "editing/edit_file.h"
#include "editing/editor.h"
#include "recording/frame_source.h"
#include "recording/recording_file.h"
#include "support/editing.h"
#include "support/program.h"
#include "support/sdirk.h"

namespace choron::test {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::string_view kPinnedBar =
    "shape = { type = 'box', size = [2, 0.25, 0.25, 0.25], cells = [16, 2, 2, 2] }\nposition = [1, "
    "0, 0, 0]\n"
    "material.young = 1e7\npin = [{ min = [-1, -1, -1, -1], max = [0.01, 1, 1, 1] }]\n";

/// A run, kept exactly, and its last edit.
class Take {
public:
    Take(const Scene& scene, int steps) {
        for (Simulation simulation(scene); std::ssize(states) <= steps; simulation.step())
            states.push_back(simulation.world.state);
    }

    void edit(const std::string& text) {
        const Original original{static_cast<int>(states.size()) - 1,
                                [this](int step) { return states[step].time; },
                                [this](int step) { return states[step]; }};
        edits = Editor(original).solve(EditFile::parse(text, "a.toml", original).plan);
    }

    State at(int step) const {
        State state = states[step];
        EditPlayer(edits).apply(step, state);
        return state;
    }

    Points change_at(int step) const {
        return at(step).bodies[0].pieces[0].positions() -
               states[step].bodies[0].pieces[0].positions();
    }

    /// The most by which a handle is missed, in metres or in metres a second.
    double miss() const {
        double most = 0.0;
        for (const Handle& handle : edits.plan.handles) {
            const Body body = at(handle.step).bodies[handle.body];
            const Spot spot = Spot::of(body, handle.rest_point);
            const Vec4 x = spot.point.at(body.pieces[spot.piece].positions());
            const Vec4 v = spot.point.at(body.pieces[spot.piece].velocities());
            most = std::max({most, (handle.position.value_or(x) - x).norm(),
                             (handle.velocity.value_or(v) - v).norm()});
        }
        return most;
    }

    std::vector<State> states;
    Edits edits;
};

std::string handle(int step, std::string_view from, std::string_view goal) {
    return fmt::format("[[handle]]\nstep = {}\nfrom = [{}]\n{}\n", step, from, goal);
}

/// The p(1) ... p(steps) with the least sum of |M p'' + beta K p' + K p|^2 in the norm
/// of M^-1, from p = 0 at rest, for which C p = d.
VectorXd least_force_edit(const MatrixXd& K, const VectorXd& masses, double beta, int steps,
                          const MatrixXd& C, const VectorXd& d) {
    const double h = 1.0 / 60.0;
    const Eigen::Index n = masses.size();
    // The state is p, p' and the force, which holds through a step.
    const MatrixXd pull = -(masses.cwiseInverse().asDiagonal() * K);
    MatrixXd A = MatrixXd::Zero(3 * n, 3 * n);
    A.block(0, n, n, n).setIdentity();
    A.middleRows(n, n) << pull, beta * pull,
        MatrixXd(masses.cwiseSqrt().cwiseInverse().asDiagonal());
    const MatrixXd step = sdirk_step(h * A);
    MatrixXd motions = MatrixXd::Zero(n * steps, n * steps);
    MatrixXd answer = step.topRightCorner(2 * n, n);
    for (int later = 0; later < steps; ++later) {
        for (int i = 0; i + later < steps; ++i)
            motions.block(n * (i + later), n * i, n, n) = answer.topRows(n);
        answer = step.topLeftCorner(2 * n, 2 * n) * answer;
    }
    const MatrixXd reach = C * motions;
    return motions * reach.transpose() * (reach * reach.transpose()).inverse() * d;
}

TEST(Edit, WithAllModesItIsTheFullSpaceSolutionInTheInverseMassNorm) {
    constexpr int kSteps = 8;
    for (const std::string_view pin :
         {"", "pin = [{ min = [-1, -1, -1, -1], max = [1, -0.49, 1, 1] }]"}) {
        Take clip(
            one_body(kFreeSpace,
                     fmt::format("shape = {{ type = 'box', cells = [1, 1, 1, 1] }}\n"
                                 "material = {{ model = 'stvk', young = 3e5, mass_damping = 0, "
                                 "stiffness_damping = 0.01 }}\n{}",
                                 pin)),
            kSteps);
        clip.edit("modes = 64\nwarp = false\nhold_end = true\n" +
                  handle(3, "0.5, 0.5, 0.5, 0.5", "by = [0.1, 0.02, 0, -0.05]") +
                  handle(5, "-0.5, 0.5, 0.5, -0.5", "velocity = [0, 1, 2, 0]"));

        const Body& body = clip.states[0].bodies[0];
        const std::vector<int> rows = free_rows(body);
        const Eigen::Index n = std::ssize(rows);
        const auto column_of = [&](int step, const Vec4& corner) {
            int vertex = 0;
            (body.pieces[0].x().colwise() - corner).colwise().norm().minCoeff(&vertex);
            return n * (step - 1) + (std::ranges::find(rows, 4 * vertex) - rows.begin());
        };
        MatrixXd C = MatrixXd::Zero(8 + 2 * n, n * kSteps);
        C.block<4, 4>(0, column_of(3, Vec4::Constant(0.5))).setIdentity();
        C.block<4, 4>(4, column_of(5, {-0.5, 0.5, 0.5, -0.5})) = 60.0 * Mat4::Identity();
        C.block<4, 4>(4, column_of(4, {-0.5, 0.5, 0.5, -0.5})) = -60.0 * Mat4::Identity();
        C.bottomRightCorner(2 * n, 2 * n).setIdentity();
        VectorXd d = VectorXd::Zero(C.rows());
        d.head<8>() << 0.1, 0.02, 0, -0.05, 0, 1, 2, 0;

        const VectorXd expected = least_force_edit(stiffness_by_differences(body)(rows, rows),
                                                   row_masses(body)(rows), 0.01, kSteps, C, d);
        for (int step = 1; step <= kSteps; ++step) {
            const VectorXd change = clip.change_at(step).reshaped();
            EXPECT_LT((change(rows) - expected.segment(n * (step - 1), n)).cwiseAbs().maxCoeff(),
                      1e-6 * 0.1)
                << pin << step;
        }
    }
}

TEST(Edit, HandlesOnATumblingBodyAreMetAndNoneChangeNothing) {
    Take clip(
        one_body(kFreeSpace,
                 fmt::format("{}spin = {{ xw = 3, yz = 1 }}\nvelocity = [1, 0, 0, 0]", kSmallBox)),
        90);
    clip.edit("hold_end = true");
    EXPECT_EQ(clip.at(45).hash(), clip.states[45].hash());

    const std::string handles =
        handle(20, "1, 1, 1, 1", "by = [0.1, 0.2, 0, 0.1]") +
        handle(20, "-1, -1, 0, 0", "by = [0, 0, 0.1, 0]") +
        handle(50, "0, 2, 0, 0", "by = [0, 0.3, 0, 0]\nvelocity = [0, 0, 0, 1]") +
        handle(80, "2, 0, 0, 0", "velocity = [1, 1, 0, 0]");
    for (const std::string options : {"warp = false\n", "warp = false\nhold_start = false\n",
                                      "hold_end = true\n", "rigid = false\n"}) {
        clip.edit(options + handles);
        EXPECT_LT(clip.miss(), clip.edits.plan.options.warps ? 1e-4 : 1e-6) << options;
        EXPECT_EQ(clip.change_at(0).isZero(1e-12), clip.edits.plan.options.holds_start) << options;
        EXPECT_EQ(clip.change_at(90).isZero(1e-9), clip.edits.plan.options.holds_end) << options;
    }
    EXPECT_LT(
        (measure(clip.at(50).bodies[0]).centre - measure(clip.states[50].bodies[0]).centre).norm(),
        0.02);
}

TEST(Edit, ItTurnsWithTheBody) {
    const auto change_in = [](std::string_view plane, std::string_view from, std::string_view by) {
        Take clip(
            one_body(kFreeSpace, fmt::format("{}rotation = [{{ plane = '{}', degrees = 90 }}]",
                                             kSmallBox, plane)),
            20);
        clip.edit(handle(10, from, fmt::format("by = [{}]", by)));
        return clip.change_at(15);
    };
    const Points in_xw = change_in("xw", "0, 0.5, 0, 0.5", "0, 0.1, 0, 0.2");
    const Points in_xz = change_in("xz", "0, 0.5, 0.5, 0", "0, 0.1, 0.2, 0");
    EXPECT_LT(
        (plane_rotation(kXW, radians(-90)) * in_xw - plane_rotation(kXZ, radians(-90)) * in_xz)
            .cwiseAbs()
            .maxCoeff(),
        1e-6);
}

TEST(Edit, ABarThatIsBentByARightAngleKeepsItsVolumeOnlyIfWarped) {
    Take clip(one_body(kFreeSpace, kPinnedBar), 60);
    const double rest = measure(clip.states[0].bodies[0]).volume;

    // The end of a quarter circle of the bar's length, facing along w.
    const std::string bend = handle(40, "2, 0, 0, -0.125", "to = [1.3982, 0, 0, 1.2732]") +
                             handle(40, "2, 0, 0, 0.125", "to = [1.1482, 0, 0, 1.2732]");
    clip.edit(bend);
    EXPECT_LT(clip.miss(), 1e-4);
    EXPECT_NEAR(measure(clip.at(40).bodies[0]).volume / rest, 1.0, 0.1);
    EXPECT_EQ(measure(clip.at(40).bodies[0]).inverted, 0);
    for (const PinnedVertex& held : clip.states[0].bodies[0].pieces[0].pinned)
        EXPECT_LT(clip.change_at(40).col(held.vertex).norm(), 1e-12);

    clip.edits.pieces[0].warps = false;
    EXPECT_GT(measure(clip.at(40).bodies[0]).volume / rest, 1.5);
}

TEST(Edit, AWindowLeavesAllElseAloneAndALoopEndsAsItBegan) {
    Take clip(one_body("floor = false", kPinnedBar), 60);
    clip.edit("window = [10, 40]\n" + handle(25, "2, 0, 0, 0", "by = [0, 0, 0.3, 0]"));
    EXPECT_LT(clip.miss(), 1e-5);
    for (const int step : {0, 10, 39, 40, 41, 60})
        EXPECT_LT(clip.change_at(step).norm(), 1e-9) << step;
    EXPECT_GT(clip.change_at(15).norm(), 0.01);

    clip.edit("loop = true\n" + handle(25, "2, 0, 0, 0", "by = [0, 0, 0.3, 0]"));
    EXPECT_LT(clip.miss(), 1e-5);
    const Piece start = clip.at(0).bodies[0].pieces[0];
    const Piece end = clip.at(60).bodies[0].pieces[0];
    const Piece unlooped = clip.states[60].bodies[0].pieces[0];
    EXPECT_LT((end.x() - start.x()).norm(), 1e-9);
    EXPECT_LT((end.v() - start.v()).norm(), 0.2 * (unlooped.v() - start.v()).norm());
}

// With no elastic force, the least squared force from rest is a cubic: x(T/2) = 5/16 x(T).
TEST(Edit, ARigidBodyIsThrownElsewhereAlongACubicAndStaysRigid) {
    Take clip(one_body("floor = false", fmt::format("{}kind = 'rigid'", kSmallBox)), 600);
    const auto centre = [&](int step) { return measure(clip.states[step].bodies[0]).centre; };
    clip.edit(handle(600, fmt::format("0, {}, 0, 0", centre(600).y()), "by = [0, 0, 0, 8]"));
    EXPECT_NEAR(measure(clip.at(300).bodies[0]).centre.w(), 2.5, 0.02);

    clip.edit(handle(30, fmt::format("0.5, {}, 0, 0", centre(30).y()), "by = [-0.5, 0, 0, 0.5]") +
              handle(30, fmt::format("-0.5, {}, 0, 0", centre(30).y()), "by = [0.5, 0, 0, -0.5]"));
    EXPECT_LT(clip.miss(), 1e-5);
    EXPECT_NEAR(measure(clip.at(100).bodies[0]).volume, 1.0, 1e-9);
}

TEST(Edit, ItCarriesOnIntoThePiecesOfALaterCutButAHandleAfterOneMovesItsOwnPiece) {
    for (const std::string_view shape :
         {kSmallBox, std::string_view("shape = { type = 'duocylinder', elements = 800 }\n")}) {
        Take clip(
            parse_scene(fmt::format("[world]\n{}contact = false\n[[body]]\n{}[[event]]\nstep = 20\n"
                                    "cut = {{ normal = [1, 0, 0, 0], offset = 0.1 }}",
                                    kFreeSpace, shape),
                        "a"),
            40);
        ASSERT_EQ(clip.states[21].bodies[0].pieces.size(), 2);
        clip.edit(handle(10, "0.5, 0, 0, 0", "by = [0, 0.3, 0, 0]"));
        for (const Vec4& point : {Vec4(-0.3, 0.1, 0, 0), Vec4(0.3, 0.1, 0, 0)}) {
            const auto place = [&](int step) {
                const Body body = clip.at(step).bodies[0];
                const Spot spot = Spot::of(body, point);
                return spot.point.at(body.pieces[spot.piece].positions());
            };
            EXPECT_GT((place(21) - point).norm(), 0.05);
            EXPECT_LT((place(21) - 2.0 * place(20) + place(19)).norm(), 0.003)
                << "it jumps at the cut";
        }

        clip.edit(handle(35, "0.5, 0, 0, 0", "by = [0, 0.2, 0, 0]"));
        EXPECT_LT(clip.miss(), 1e-5);
        const Body& before = clip.states[35].bodies[0];
        const std::size_t other = Spot::of(before, {-0.3, 0, 0, 0}).piece;
        EXPECT_EQ(clip.at(35).bodies[0].pieces[other].x(), before.pieces[other].x());
        EXPECT_EQ(clip.at(20).hash(), clip.states[20].hash());
    }
}

TEST(Edit, ASheetIsEditedToo) {
    Take clip(one_body(kFreeSpace,
                       "shape = { type = 'sheet', cells = [6, 2, 2] }\nmaterial.bending = 50\n"
                       "pin = [{ min = [-1, -1, -1, -1], max = [-0.3, 1, 1, 1] }]"),
              30);
    clip.edit(handle(25, "0.5, 0, 0, 0", "by = [-0.2, 0.5, 0, 0]"));
    EXPECT_LT(clip.miss(), 1e-4);
    EXPECT_NEAR(measure(clip.at(25).bodies[0]).volume, 1.0, 0.1);
}

class EditCommand : public testing::Test {
protected:
    EditCommand() {
        scratch.write("a.toml", fmt::format("[world]\nfloor = false\n[[body]]\nname = 'bar'\n{}",
                                            kPinnedBar));
        scratch.choron("run a.toml --steps 40 --record a.chrec");
    }

    Outcome edit(const std::string& text, std::string_view files = "a.chrec e.toml -o b.chrec") {
        scratch.write("e.toml", text);
        return scratch.choron(fmt::format("edit {} --json", files));
    }

    std::unique_ptr<FrameSource> source(std::string_view name) {
        return FrameSource::of(open_recording(scratch / name).recording);
    }

    Scratch scratch;
};

TEST_F(EditCommand, ItsResultExportsAndTrimsLikeAnyRecordingAndStillHoldsTheOriginal) {
    const auto report = edit(handle(20, "2, 0, 0, 0", "to = [1.8, -0.2, 0, 0.7]")).json();
    EXPECT_LT(report["handles"][0]["position_error"], 1e-5);
    EXPECT_GT(scratch.choron("slice b.chrec --steps 20 --json").json()["bodies"][0]["max"][3], 0.7);
    EXPECT_EQ(scratch.choron("export b.chrec --what totals -o b.csv").status, 0);

    const Recording edited = open_recording(scratch / "b.chrec").recording;
    EXPECT_EQ(FrameSource::of(edited.trimmed(15, 30))->recorded(5).state.hash(),
              source("b.chrec")->recorded(20).state.hash());
    EXPECT_EQ(edited.trimmed(15, 30).edits.plan.handles.at(0).step, 5);
    for (const int from : {20, 25})
        EXPECT_TRUE(edited.trimmed(from, 30).edits.plan.handles.empty());

    ASSERT_EQ(edit("", "b.chrec e.toml -o c.chrec").status, 0);
    for (const int step : {0, 20, 40})
        EXPECT_EQ(source("c.chrec")->recorded(step).state.hash(),
                  source("a.chrec")->recorded(step).state.hash());
}

TEST_F(EditCommand, WhatCannotBeDoneIsNamedWithItsLineAndNothingIsWritten) {
    const std::string recording = read_file(scratch / "a.chrec");
    const std::string lift = handle(20, "2, 0, 0, 0", "by = [0, 0.1, 0, 0]");
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {handle(41, "2, 0, 0, 0", "by = [0, 1, 0, 0]"),
              "e.toml:2: there is no step 41: the recording ends at step 40"},
             {lift + "body = 'baz'", R"(e.toml:5: unknown body "baz"; did you mean "bar"?)"},
             {handle(9, "0, 0.1, 0, 0", "by = [0, 1, 0, 0]"),
              "e.toml:1: that point of bar is pinned at step 9"},
             {lift + handle(20, "2, 0, 0, 0", "by = [0, 0.2, 0, 0]"),
              "e.toml:5: handles 1 and 2, at steps 20 and 20, contradict each other"},
             {"warp = false\n" + lift + handle(20, "2, 0, 0, 0", "by = [0, 0.1001, 0, 0]"),
              "contradict each other"},
             {handle(0, "2, 0, 0, 0", "by = [0, 1, 0, 0]"),
              "e.toml:1: the edit starts at step 0, and its start is held"},
             {"window = [5, 21]\n" + lift, "its last two steps are held"},
             {"window = [25, 30]\n" + lift, "e.toml:2: step 20 is outside the window"},
             {"modes = 1\n" + handle(20, "2, 0, 0, 0", "by = [0.1, 0.1, 0.2, -0.3]"),
              "out of reach"},
             {handle(20, "2, 0, 0, 0", "by = [1e8, 0, 0, 0]"), "out of reach"},
             {handle(20, "2, 0, 0, 0", ""), "needs to, by or velocity"},
             {"version = 2", "e.toml:1: "}}) {
        const Outcome outcome = edit(text);
        EXPECT_EQ(outcome.status, 1) << text;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
    EXPECT_THAT(edit(lift, "a.chrec e.toml -o a.chrec").err, HasSubstr("would replace"));
    EXPECT_EQ(read_file(scratch / "a.chrec"), recording);
    EXPECT_THAT(scratch.files(), ElementsAre("a.chrec", "a.toml", "e.toml"));
    EXPECT_EQ(edit(lift + lift).status, 0) << "to say a thing twice is no contradiction";
}

TEST_F(EditCommand, ALoopBringsAFallingRigidBodyBackAndLeavesAPinnedOne) {
    const std::string box =
        "[[body]]\nkind = 'rigid'\nshape = { type = 'box', cells = [1, 1, 1, 1] }\n";
    scratch.write(
        "a.toml",
        "[world]\nfloor = false\n" + box + "spin = { xw = 1 }\n" + box +
            "position = [5, 0, 0, 0]\npin = [{ min = [0, -1, -1, -1], max = [9, 0, 1, 1] }]");
    scratch.choron("run a.toml --steps 40 --record a.chrec");
    ASSERT_EQ(edit("loop = true").status, 0);
    const Piece start = source("b.chrec")->recorded(0).state.bodies[0].pieces[0];
    const Piece end = source("b.chrec")->recorded(40).state.bodies[0].pieces[0];
    EXPECT_LT((end.positions() - start.positions()).norm(), 1e-9);
    EXPECT_LT((end.velocities() - start.velocities()).colwise().norm().maxCoeff(), 0.02);
    EXPECT_NEAR(measure(source("b.chrec")->recorded(20).state.bodies[0]).volume, 1.0, 1e-3);
}

TEST(Edit, TheVersion1FileAndTheEditedFixtureOpenWhole) {
    const Recording edited = open_recording(fixture("recording-version-5-edited.chrec")).recording;
    const EditPlan plan =
        EditFile::parse(read_file(fixture("edits-version-1.toml")), "a", original_of(edited)).plan;
    EXPECT_EQ(plan.options, (EditOptions{false, true, false, std::array{0, 18}, true, true, 20}));
    EXPECT_EQ(edited.edits.plan.options, plan.options);
    ASSERT_EQ(edited.edits.plan.handles.size(), 2);
    EXPECT_LT(
        (plan.handles[0].position.value_or(Vec4::Zero()) - Vec4(-0.5, 0.625, 0.5, 0.5)).norm(),
        1e-4);

    const Body body = FrameSource::of(edited)->recorded(10).state.bodies[0];
    const EmbeddedPoint corner = Spot::of(body, Vec4::Constant(0.5)).point;
    EXPECT_LT((corner.at(body.pieces[0].x()) - Vec4(0.5, 0.75, 0.5, 0.625)).norm(), 1e-4);
    EXPECT_LT((corner.at(body.pieces[0].v()) - Vec4::UnitZ()).norm(), 1e-3);
}

}  // namespace
}  // namespace choron::test
