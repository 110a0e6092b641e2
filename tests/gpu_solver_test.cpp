// The GPU solver against the processor's, and against closed forms. Its cycle is not the exact
// solve, so among contacts, where ten iterations do not converge, the two drift apart a little.

#include "base/parallel.h"
#include "gl/context.h"
#include "gpu/gpu_log.h"
#include "support/bodies.h"
#include "support/program.h"

namespace choron::test {
namespace {

/// A unit tesseract that is just large enough for the GPU.
constexpr std::string_view kGpuBox = "{ type = 'box', cells = [4, 3, 3, 3] }";

Simulation on_gpu(Scene scene) {
    scene.start.settings.solver = Solver::kGpu;
    return Simulation(scene);
}

double widest_gap(const State& a, const State& b) {
    double widest = 0.0;
    for (std::size_t i = 0; i < a.bodies.size(); ++i) {
        for (std::size_t k = 0; k < a.bodies[i].pieces.size(); ++k) {
            const Points gaps =
                a.bodies[i].pieces[k].positions() - b.bodies.at(i).pieces.at(k).positions();
            widest = std::max(gaps.colwise().norm().maxCoeff<Eigen::PropagateNaN>(), widest);
        }
    }
    return widest;
}

/// One scene under both solvers.
struct BothSolvers {
    explicit BothSolvers(const Scene& scene) : cpu(scene), gpu(on_gpu(scene)) {}

    /// Returns the widest gap between their vertices. All the first body's steps must be the GPU's.
    double step(int steps) {
        double widest = 0.0;
        for (int i = 0; i < steps; ++i) {
            cpu.step();
            gpu.step();
            widest = std::max(widest_gap(cpu.world.state, gpu.world.state), widest);
        }
        const GpuLog& log = *gpu.world.gpu_log();
        EXPECT_EQ(gpu.world.state.recoveries, 0);
        EXPECT_GT(log.bodies.at(0).on_gpu, 0);
        EXPECT_EQ(log.bodies.at(0).on_cpu, 0);
        if (gpu.world.state.settings.iterations == Settings().iterations) {
            EXPECT_LE(log.most.dispatches, 600);
            EXPECT_LE(log.most.read_backs, 2);
        }
        return widest;
    }

    Simulation cpu;
    Simulation gpu;
};

TEST(GpuSolver, FollowsTheProcessorThroughTheBlocksTwist) {
    const double gap = BothSolvers(load_scene("twisting-block")).step(100);
    fmt::print("{:.2g} of the block's edge\n", gap);
    EXPECT_LT(gap, 1e-3);
}

// With enough iterations the answer depends on the energy alone. That is not convex where it is
// crushed, so the body is soft enough for its inertia to leave one minimum.
TEST(GpuSolver, KnowsItsModelsFromCrushedToStretched) {
    for (const char* model : {"corotational", "stvk", "hencky", "neo-hookean", "neo-hookean-ogden",
                              "stable-neo-hookean"}) {
        for (const char* stretch : {"[1.3, 0.9, 1, 1.05]", "[1.1, 0.15, 1, 0.8]"}) {
            const std::string more = fmt::format(
                "stretch = {}\nmaterial = {{ model = '{}', young = 1e3 }}", stretch, model);
            const std::string world = fmt::format("{}iterations = 40", kFreeSpace);
            EXPECT_LT(
                BothSolvers(scene_of(world, body("soft", Vec4::Zero(), more, kGpuBox))).step(1),
                1e-5)
                << model << stretch;
        }
    }
}

// Its centre sinks by density g L^2 / (3 young).
TEST(GpuSolver, AHangingBarSettlesToItsClosedForm) {
    Simulation simulation = on_gpu(one_body("floor = false", R"(
        shape = { type = 'box', size = [0.25, 1, 0.25, 0.25], cells = [2, 12, 2, 2] }
        material = { young = 1e6, poisson = 0 }
        pin = [{ min = [-9, 0.49, -9, -9], max = [9, 9, 9, 9] }])"));
    const double sag = 1000 * 9.81 / (3 * 1e6);
    EXPECT_NEAR(-run(simulation, 90).centre.y(), sag, 0.03 * sag);
    EXPECT_EQ(simulation.world.gpu_log()->bodies.at(0).on_cpu, 0);
}

TEST(GpuSolver, ASoftBoxAndAStiffOneLandAsOnTheProcessor) {
    for (const double young : {1e5, 1e7}) {
        const std::string more =
            fmt::format("rotation = [{{ plane = 'yw', degrees = 6 }}]\nmaterial.young = {}", young);
        BothSolvers both(scene_of("", body("soft", {0, 0.6, 0, 0}, more, kGpuBox)));
        EXPECT_LT(both.step(30), 5e-3) << young;
        EXPECT_LT(max_penetration(both.gpu.world.state), 1e-4) << young;
        EXPECT_GT(nth(both.gpu, 0).centre.y(), 0.45) << young;
    }
}

TEST(GpuSolver, AGrabLiftsABodyWithItsWeight) {
    BothSolvers both(
        scene_of("damping = 30", body("soft", {0, 0.5, 0, 0}, "material.young = 1e6", kGpuBox) + R"(
        [[event]]
        step = 0
        grab = { from = [0, 1, 0, 0], to = [0, 1.3, 0, 0], steps = 60 })"));
    EXPECT_LT(both.step(25), 3e-3);
    EXPECT_GT(nth(both.gpu, 0).bounds.min.y(), 0.05);
    EXPECT_NEAR(both.gpu.world.state.grabs.begin()->second.force.y(), 1000 * 9.81,
                0.05 * 1000 * 9.81);
}

TEST(GpuSolver, TheHalvesOfACutBearEachOtherAndARigidBallToTheSameBitsEachTime) {
    const Scene scene = scene_of("", body("soft", {0, 0.5, 0, 0}, "material.young = 1e6", kGpuBox) +
                                         body("rigid", {0.1, 1.26, 0, 0}, "",
                                              "{ type = 'ball', radius = 0.25, elements = 100 }") +
                                         R"(
        [[event]]
        step = 2
        cut = { normal = [0.1, 1, 0, 0.05], offset = 0.52 })");
    BothSolvers both(scene);
    EXPECT_LT(both.step(6), 5e-3);
    Simulation again = on_gpu(scene);
    with_threads(1, [&] { run(again, 6); });
    EXPECT_EQ(again.world.state.hash(), both.gpu.world.state.hash());

    EXPECT_LT(both.step(14), 1e-2);
    EXPECT_EQ(nth(both.gpu, 0).piece_volumes.size(), 2);
    EXPECT_NEAR(nth(both.gpu, 1).centre.y(), 1.25, 0.02);
}

TEST(GpuSolver, AHingeAndASpringHoldAsOnTheProcessor) {
    EXPECT_LT(BothSolvers(load_scene("sprung-jelly")).step(10), 1e-3);
    BothSolvers hung(
        scene_of("floor = false", body("soft", Vec4::Zero(), "name = 'box'", kGpuBox) + R"(
        [[joint]]
        type = 'ball'
        bodies = ['box']
        at = [0.3, 0.5, 0, 0])"));
    EXPECT_LT(hung.step(15), 2e-3);
}

TEST(GpuSolver, ARunFromACopyOfTheStateHasTheSameBitsWhileOtherContextsComeAndGo) {
    Simulation first = on_gpu(scene_of("", body("soft", {0, 0.5, 0, 0}, "spin.xw = 1", kGpuBox)));
    run(first, 2);
    ASSERT_TRUE(first.world.can_be_resumed());
    World second(first.world.state);
    for (int step = 0; step < 2; ++step) {
        const OffscreenContext context;
        first.step();
        second.step();
    }
    EXPECT_EQ(second.state.hash(), first.world.state.hash());
}

TEST(GpuSolver, TheReportSaysWhatRanWhereAndWithNoOpenGlItIsAnError) {
    const Scratch scratch;
    scratch.write("a.toml", "[world]\nsolver = 'gpu'\n" + body("soft", {0, 1, 0, 0}, "", kGpuBox) +
                                body("soft", {3, 1, 0, 0}) +
                                body("soft", {6, 1, 0, 0}, "material.model = 'ogden'", kGpuBox));
    const nlohmann::json report = scratch.choron("run a.toml --steps 2 --json").json();
    EXPECT_EQ(report["bodies"][0]["ran_on"], "gpu");
    EXPECT_EQ(report["bodies"][1]["ran_on"], "cpu");
    EXPECT_EQ(report["bodies"][2]["ran_on"], "cpu");
    EXPECT_EQ(report["gpu"]["read_backs"]["max"], 2);

    const Outcome refusal = scratch.choron("run a.toml", "__EGL_VENDOR_LIBRARY_FILENAMES=none");
    EXPECT_EQ(refusal.status, 1);
    EXPECT_THAT(refusal.err, AllOf(HasSubstr("solver = \"gpu\""), HasSubstr("OpenGL 4.3")));
}

}  // namespace
}  // namespace choron::test
