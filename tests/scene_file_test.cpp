#include <numbers>

#include "base/files.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

Scene version_1() {
    return load_scene(project_file("tests/fixtures/scene-version-1.toml"));
}

TEST(SceneFile, Version1GivesItsWorldViewAndEvents) {
    const Scene scene = version_1();
    const Settings& world = scene.start.settings;
    EXPECT_EQ(world.gravity, Vec4(0, -2, 0, 1));
    EXPECT_EQ(std::tuple(world.time_step, world.iterations, world.damping, world.friction),
              std::tuple(0.01, 7, 0.25, 0.75));
    EXPECT_EQ(world.solver, Solver::kReference);
    EXPECT_EQ(world.floor, -3.0);

    EXPECT_TRUE(scene.view.normal().isApprox(-Vec4::UnitX()));
    EXPECT_NEAR(scene.view.frame().position.x(), 0.75, 1e-12);
    EXPECT_EQ(scene.view.camera.value_or(Camera()).eye, Vec3(1, 2, 3));
    EXPECT_EQ(scene.view.camera.value_or(Camera()).fov, 50.0);

    ASSERT_EQ(scene.events.size(), 1);
    EXPECT_EQ(scene.events[0].step, 2);
    EXPECT_EQ(std::get<Drag>(scene.events[0].command).to, Vec4(1, 5, 0, 1));
    EXPECT_EQ(run(scene, 8).inverted, 0);
}

TEST(SceneFile, Version1GivesItsBodies) {
    const std::vector<Body> bodies = version_1().start.bodies;
    const std::vector<double> volumes{
        24, std::numbers::pi * std::numbers::pi / 2, 2, 2 * 8, 16 * 2.0 / 3, 1.0 / 24};
    ASSERT_EQ(bodies.size(), volumes.size());
    for (std::size_t i = 0; i < bodies.size(); ++i)
        EXPECT_NEAR(measure(bodies[i]).rest_volume, volumes[i], 1e-10);

    // Its x axis is halved, turned to y, and then to w. So y ends along x, and w along y.
    const BodyMeasures box = measure(bodies[0]);
    EXPECT_TRUE(box.bounds.size().isApprox(Vec4(2, 4, 3, 0.5)));
    EXPECT_TRUE(box.centre.isApprox(Vec4(0, 5, 0, 0)));
    EXPECT_TRUE(box.momentum.isApprox(Vec4(240, 0, 0, 0)));
    EXPECT_GT(box.angular_momentum[kXY], 0.0);
    EXPECT_NEAR(box.elastic_energy, 24 * 2e4 / 2.0 * 0.25, 1e-6);
    EXPECT_EQ(bodies[0].look.pattern, Pattern::kMarble);
    EXPECT_EQ(bodies[0].look.accent, Colour({0, 0, 1}));

    const Pin& pin = bodies[1].pins.at(0);
    EXPECT_EQ(std::tuple(pin.velocity.y(), pin.spin[kXZ], pin.centre.z(), pin.start, pin.stop),
              std::tuple(1.0, 1.0, 1.0, 1, 3));
}

TEST(SceneFile, FilesAsPeopleTypeThemGiveTheSameWorld) {
    const auto hash = [](const std::string& text) {
        return parse_scene(text, "a.toml").start.hash();
    };
    const std::uint64_t clean = hash(
        "[[body]]\nshape = { type = 'polytope', name = '5-cell', elements = 20 }\n"
        "rotation = [{ plane = 'xw', degrees = 30.0 }]\nspin = { zw = 1.0 }\n");
    EXPECT_EQ(clean,
              hash("\xEF\xBB\xBF# Mine\r\n\r\n[body]\r\n\tspin.ZW=1\r\nmaterial.model=\"ARAP\"\r\n"
                   "rotation={plane=\"XW\",degrees=30}\r\n[body.shape]\r\ntype=\"Polytope\"\r\n"
                   "name=\"5-Cell\"\r\nelements=2e1"));
}

TEST(SceneFile, AFaultIsNamedWithItsLine) {
    // Each is the third line of a file.
    const std::string body = "[[body]]\nshape = { type = 'box', cells = [1, 1, 1, 1] }\n";
    const std::string world = "body = { shape.type = 'box' }\n[world]\n";
    const std::string view = "body = { shape.type = 'box' }\n[view]\n";
    const std::string event = "body = { shape.type = 'box' }\n[[event]]\n";
    const std::string shape = "\n[[body]]\nshape = ";
    const std::string corners =
        "{ type = 'mesh', vertices = [[0,0,0,0], [1,0,0,0], [0,1,0,0], [0,0,1,0], ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {body + "postion = [0, 1, 0, 0]", R"(unknown key "postion"; did you mean "position"?)"},
        {body + "material = { yung = 1 }", R"(did you mean "young"?)"},
        {body + "material = { density = -1 }", "density must be positive"},
        {body + "material = { young = 0 }", "young must be positive"},
        {body + "material = { poisson = 0.4 }", "below 1/3"},
        {body + "material = { model = 'arpa' }", R"(did you mean "arap"?)"},
        {body + "position = [0, nan, 0, 0]", "position must be a finite number"},
        {body + "velocity = [0, -inf, 0, 0]", "velocity must be a finite number"},
        {body + "position = [0, 1, 0]", "list of 4 numbers, not 3"},
        {body + "position = '{}'", "must be a list of 4 numbers, not text"},
        {body + "position = [0, 1,", "not valid TOML"},
        {body + "spin = { xq = 1 }", "unknown plane"},
        {body + "rotation = [{ plane = 'xw' }]", R"(needs the key "degrees")"},
        {body + "look = { colour = 'red' }", "#ff8800"},
        {body + "kind = 'liquid'", "unknown kind"},
        {body + "pin = [{ min = [5, 5, 5, 5], max = [9, 9, 9, 9] }]", "catches no vertex"},
        {body + "[[event]]", "names no tool"},
        {body + "material = { tear_stretch = 0.5 }", "must be above 1"},
        {body + "material = { bending = -1 }", "at least 0"},
        {event + "cut = { normal = [0, 0, 0, 0] }", "normal must not be zero"},
        {event + "cut = { offset = 1 }", R"(needs the key "normal")"},
        {event + "cut = { normal = [1, 0, 0, 0], radius = 1 }", R"(needs the key "centre")"},
        {event + "cut = { normal = [1, 0, 0, 0], part = -1 }", "at least 0"},
        {event + "cutt = {}", R"(did you mean "cut"?)"},
        {event + "erase = { centre = [0, 0, 0, 0], radius = 0 }", "radius must be positive"},
        {event + "knife = { from = [0, 0, 0], to = [0, 1, 0] }", R"(needs the key "eye")"},
        {event + "knife = { from = [0, 0, 0], to = [0, 0, 1], eye = [0, 0, 5] }", "has no length"},
        {event + "scalpel = { normal = [0, 0, 0, 0], path = [] }", "normal must not be zero"},
        {event + "scalpel = { normal = [1, 0, 0, 0], path = [[0, 0, 0, 0], [0, 0, 0, 0]] }",
         "two different points"},
        {event + "scalpel = { normal = [1, 0, 0, 0], path = [[0, 0, 0, 0], [2, 0, 0, 0]] }",
         "along the normal"},
        {event + "undo = { steps = 1 }", "take no keys"},
        {shape + "{ type = 'sheet', size = [1, 1, 1, 1] }", "list of 3 numbers, not 4"},
        {shape + "{ type = 'sheet', cells = [999, 999, 999] }", "limit is 5 million"},
        {shape + "{ type = 'ball', cavity = 0.6 }", "cavity must be"},
        {body + "[wrold]", R"(did you mean "world"?)"},
        {world + "time_step = 0", "must be positive"},
        {world + "iterations = 2.5", "whole number"},
        {world + "floor = true", "must be a number"},
        {world + "damping = -1", "at least 0"},
        {view + "normal = [0, 0, 0, -0.0]", "must not be zero"},
        {"\n\nversion = 2\nfuture = 1", "newer Choron"},
        {shape + "{ tpye = 'box' }", R"(did you mean "type"?)"},
        {shape + "{ sphere = 1 }", R"(needs the key "type")"},
        {"body = []\n\njoint = { type = 'ball', bodies = 'a' }", "the scene has no body"},
        {"body = []\n\nshot = { to = 1, caption = { text = 'b', body = 'a' } }",
         "the scene has no body"},
        {shape + "{ type = 'bx' }", R"(did you mean "box"?)"},
        {shape + "{ type = 'box', cells = [22, 22, 22, 22] }", "limit is 5 million"},
        {shape + "{ type = 'box', cells = [65536, 65536, 65536, 65536] }", "limit is 5 million"},
        {shape + "{ type = 'ball', elements = 1e12 }", "limit is 5 million"},
        {shape + "{ type = 'duoprism', sides = [1000, 1000] }", "limit is 5 million"},
        {shape + "{ type = 'duoprism', sides = [2, 5] }", "at least 3"},
        {shape + "{ type = 'box', size = [1, 0, 1, 1] }", "must be positive"},
        {shape + "{ type = 'box', size = [100, 1e-6, 1, 1], cells = [1, 1, 1, 1] }", "too thin"},
        {shape + "{ type = 'box', cells = [1, 1, 1, 1], elements = 9 }", "only one"},
        {shape + "{ type = 'file', path = 'absent.off' }", "no file absent.off"},
        {shape + corners + "[1,1,1,0]], pentachora = [[0,1,2,3,4]] }", "element 0 is flat"},
        {shape + corners + "[0,0,0,1]], pentachora = [[0,1,2,3,3]] }", "element 0 is flat"},
        {shape + corners + "[0,0,0,1]], pentachora = [[0,1,2,3,5]] }", "index 5 is out of range"},
        {shape + corners + "[0,0,0,1]], pentachora = [[0,1,2,3,4], [1,0,2,3,4]] }", "overlaps"},
    };
    for (const auto& fault : cases) {
        EXPECT_THAT(error_of([&] { parse_scene(fault.first, "a.toml"); }),
                    AllOf(StartsWith("a.toml:3: "), HasSubstr(fault.second)));
    }
    EXPECT_EQ(error_of([] { parse_scene("", "a.toml"); }), "a.toml:1: the scene has no [[body]]");
}

TEST(SceneFile, TheElementLimitIsForTheWholeScene) {
    const std::string body = "[[body]]\nshape = { type = 'ball', elements = 3e6 }\n";
    EXPECT_THAT(error_of([&] { parse_scene(body + body, "a.toml"); }),
                StartsWith("a.toml:4: this makes at least 6000000"));
}

TEST(SceneFile, AMeshFileIsSetOnAFloorUnlessItKeepsItsCoordinates) {
    const std::string path = project_file("tests/fixtures/16-cell.off");
    const Box standing = run(load_scene(path), 0).bounds;
    EXPECT_NEAR(standing.min.y(), 0.0, 1e-12);
    EXPECT_NEAR(standing.max.y(), 1.0, 1e-9);  // from cell to cell: twice its inradius
    // The shortest turn from the normal (1, -1, 1, 1) / 2 to -y takes the vertex (1, 0, 0, 0) to
    // (5/6, 1/2, -1/6, -1/6). Other cells differ only in signs.
    for (const int axis : {0, 2, 3}) EXPECT_NEAR(standing.max[axis], 5.0 / 6.0, 1e-9);
    EXPECT_NEAR(standing.centre()({0, 2, 3}).norm(), 0.0, 1e-12);
    const Scene kept = load_scene(path, {.keep_coordinates = true});
    EXPECT_EQ(run(kept, 0).bounds.min, Vec4(-1, -1, -1, -1));
    EXPECT_EQ(max_penetration(kept.start), 0.0);
}

TEST(SceneFile, AnotherMeshFillsTheFirstShapesBoxSoThatPinsStillHold) {
    const Scene scene =
        load_scene("hanging-bar", {.mesh = project_file("tests/fixtures/16-cell.off")});
    const BodyMeasures bar = run(scene, 0);
    EXPECT_TRUE(bar.bounds.size().isApprox(Vec4(0.4, 1.4, 0.4, 0.4)));
    EXPECT_NEAR(bar.rest_volume, 0.4 * 1.4 * 0.4 * 0.4 / 24, 1e-12);
    EXPECT_NEAR(run(scene, 20).bounds.max.y(), 2.0, 1e-12);
}

TEST(SceneFile, TheVersion1FixtureOfSheetsAndToolsOpensWhole) {
    const Scene scene = load_scene(project_file("tests/fixtures/scene-version-1-tools.toml"));
    const Body& cloth = scene.start.bodies.at(0);
    EXPECT_NEAR(measure(cloth).rest_volume, 1.0, 1e-12);
    EXPECT_EQ(cloth.materials.front().bending, 2.5);
    EXPECT_EQ(cloth.materials.front().tear_stretch, 1.75);
    EXPECT_EQ(cloth.look.pattern, Pattern::kStrain);
    EXPECT_NEAR(measure(scene.start.bodies.at(1)).rest_volume,
                std::pow(std::numbers::pi, 2) * 15 / 512, 1e-12);
    ASSERT_EQ(scene.events.size(), 10);
    EXPECT_EQ(std::get<Cut>(scene.events[0].command).blade.radius, 0.75);
    EXPECT_EQ(std::get<Cut>(scene.events[1].command).blade.limits.size(), 3);
    EXPECT_EQ(std::get<Cut>(scene.events[2].command).part, 0.5);
    EXPECT_EQ(std::get<Scalpel>(scene.events[3].command).path.size(), 3);
    EXPECT_GT(run(scene, 20).piece_volumes.size(), 1);
}

TEST(SceneFile, EveryToolIsAnEvent) {
    const auto after = [](std::string_view tools, std::string_view world = kFreeSpace) {
        return run(one_body(fmt::format("{}[view]\noffset = 0.2\ncamera.eye = [0, 0, 5]", world),
                            fmt::format("{}[[event]]\nstep = 1\n{}", kSmallBox, tools)),
                   6);
    };
    const auto has_volumes = [](const std::vector<double>& volumes) {
        return ::testing::Field(&BodyMeasures::piece_volumes,
                                ::testing::Pointwise(::testing::DoubleNear(1e-6), volumes));
    };
    EXPECT_THAT(after("cut = { normal = [2, 0, 0, 0], offset = 0.1 }"), has_volumes({0.6, 0.4}));
    EXPECT_THAT(after("cut = { normal = [2, 0, 0, 0], centre = [0.3, 0, 0, 0], radius = 1 }"),
                has_volumes({0.8, 0.2}));
    EXPECT_THAT(after("cut = { normal = [2, 0, 0, 0], centre = [0.3, 0, 0, 0], radius = 0.4 }"),
                has_volumes({1.0}));
    EXPECT_THAT(after("guillotine = {}"), has_volumes({0.7, 0.3}));
    EXPECT_THAT(after("guillotine = {}\nundo = {}"), has_volumes({1.0}));
    EXPECT_THAT(after("knife = { from = [-1, -1, 0], to = [1, 1, 0] }"), has_volumes({0.5, 0.5}));
    EXPECT_THAT(after("knife = { from = [-1, -1, 0], to = [1, 1, 0], depth = 0.2 }"),
                has_volumes({1.0}));
    EXPECT_THAT(after("scalpel = { normal = [0, 0, 1, 0], path = [[1, 0, 0.4, 0], [-1, 0, 0.4, "
                      "0]], steps = 5 }"),
                has_volumes({0.9, 0.1}));
    EXPECT_NEAR(after("erase = { centre = [1000.25, 0, 0, 0], radius = 1000 }").rest_volume, 0.75,
                1e-3);
    EXPECT_NEAR(after("guillotine = { part = 2 }").max_speed, 1.4, 1e-4);

    const std::string pin = "pin = { centre = [0, 0, 0, 0], radius = 2 }\n";
    EXPECT_EQ(after(pin, "floor = false\n").max_speed, 0.0);
    EXPECT_NEAR(after(pin + "unpin = {}", "floor = false\n").max_speed, 5 * 9.81 / 60, 1e-4);
}

TEST(SceneFile, EveryExampleInTheManualLoads) {
    const std::string page = read_file(project_file("docs/scenes.md")) +
                             read_file(project_file("docs/contact.md")) +
                             read_file(project_file("docs/joints.md"));
    const std::string_view opening = "```toml\n";
    int examples = 0;
    for (std::size_t at = 0; (at = page.find(opening, at)) != std::string::npos; ++examples) {
        at += opening.size();
        EXPECT_GT(run(parse_scene(page.substr(at, page.find("```", at) - at), "scenes.md"), 5).mass,
                  0.0);
    }
    EXPECT_GT(examples, 0);
}

// Each odd step pins the box and frees it, in that order, and each even step only pins it.
TEST(SceneFile, EventsComeInTheOrderOfTheirStepsAndThenOfTheFile) {
    std::string text = "shape = { type = 'box', cells = [1, 1, 1, 1] }\n";
    constexpr int kSteps = 200;
    for (int step = kSteps - 1; step >= 0; --step)
        text += fmt::format("[[event]]\nstep = {}\npin = {{ centre = [0, 0, 0, 0], radius = 9 }}\n",
                            step);
    for (int step = 1; step < kSteps; step += 2)
        text += fmt::format("[[event]]\nstep = {}\nunpin = {{}}\n", step);
    Simulation simulation(one_body(kFreeSpace, text));
    for (int step = 0; step < kSteps; ++step) {
        ASSERT_EQ(simulation.scene()->events_from(step).size(), kSteps * 3 / 2 - step - step / 2);
        simulation.step();
        ASSERT_EQ(first_piece(simulation).pinned.size(), step % 2 == 0 ? 16 : 0) << step;
    }
    // Each use of a tool copies the body for undo, so a list that grew would cost quadratic time.
    EXPECT_EQ(simulation.world.state.bodies[0].pins.size(), 1);
}

}  // namespace
}  // namespace choron::test
