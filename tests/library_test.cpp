// The installed library, through its header alone. A change that breaks these breaks users' code.

#include <choron/choron.h>
#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <future>
#include <limits>
#include <numbers>

#include "support/program.h"

namespace choron::api {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

constexpr std::string_view kSpace = "floor = false\ngravity = [0, 0, 0, 0]";
constexpr std::string_view kBox = "shape = { type = 'box', cells = [2, 2, 2, 2] }";

Mesh corner_simplex() {
    return {{{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}},
            {{1, 0, 2, 3, 4}}};
}

TEST(Experiments, AForceGivesTheExactParabolaAndCanHoldABodyUp) {
    for (const std::string kind : {"soft", "rigid"}) {
        World world("floor = false");
        world.add_body(std::string(kBox) + "\nkind = '" + kind + "'");
        world.apply_force(0, {0, 9810, 0, 500}, {}, 60);
        world.step(60);
        EXPECT_THAT(world.body(0).centre, Pointwise(DoubleNear(1e-6), Vector{0, 0, 0, 0.25}))
            << kind;
        world.step(6);
        EXPECT_THAT(world.body(0).momentum, Pointwise(DoubleNear(1e-2), Vector{0, -981, 0, 500}))
            << kind;
    }
}

TEST(Experiments, AForceAtAPointHasItsTorque) {
    for (const std::string kind : {"soft", "rigid"}) {
        World world(kSpace);
        world.add_body(std::string(kBox) + "\nmaterial.mass_damping = 0\nkind = '" + kind + "'");
        world.apply_force(0, {0, 0, 0, 60}, Vector{0.5, 0, 0, 0});
        world.step();
        EXPECT_NEAR(world.body(0).momentum[3], 1.0, 1e-4) << kind;
        EXPECT_NEAR(world.body(0).angular_momentum[2], 0.5, 1e-3) << kind;
    }
}

TEST(Experiments, FrictionHoldsAPushedBoxUntilThePushIsOverItsLimit) {
    World world("friction = 0.5");
    world.add_body(std::string(kBox) + "\nkind = 'rigid'\nposition = [0, 0.5, 0, 0]");
    world.apply_force(0, {0, 0, 0, 4000}, {}, 30);
    world.step(30);
    EXPECT_NEAR(world.body(0).momentum[3], 0.0, 1.0);
    world.apply_force(0, {0, 0, 0, 4905 + 1000}, {}, 30);
    world.step(30);
    EXPECT_NEAR(world.body(0).momentum[3], 500.0, 5.0);
}

TEST(Experiments, ASleepingBodyThatIsLiftedFallsAgain) {
    World world;
    world.add_body(std::string(kBox) + "\nkind = 'rigid'\nposition = [0, 0.5, 0, 0]");
    world.step(120);
    std::vector<Vector> x = world.pieces(0)[0].positions;
    for (Vector& point : x) point[1] += 5.0;
    world.set_positions(0, x);
    world.set_velocities(0, std::vector(x.size(), Vector{1, 0, 0, 0}));
    world.step(30);
    EXPECT_THAT(world.body(0).centre,
                Pointwise(DoubleNear(2e-3), Vector{0.5, 5.5 - 9.81 / 8.0, 0, 0}));
    EXPECT_TRUE(world.contacts().empty());
}

std::string refusal_of(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

TEST(Library, AMeshOfOnesOwnFallsFreely) {
    World world("floor = false\ngravity = [0, 0, 0, -2]\ntime_step = 0.01");
    const BodyId id = world.add_body(corner_simplex(), "name = 'mine'\n[material]\ndensity = 48");
    world.step(100);

    const Body body = world.body(id);
    EXPECT_EQ(body.name, "mine");
    EXPECT_NEAR(body.volume, 1.0 / 24.0, 1e-6);
    EXPECT_NEAR(body.mass, 2.0, 1e-12);
    EXPECT_THAT(body.momentum, Pointwise(DoubleNear(1e-5), Vector{0, 0, 0, -4}));
    EXPECT_NEAR(body.kinetic_energy, 4.0, 1e-4);
    EXPECT_NEAR(body.centre[3], 0.2 - 1.0, 0.011);  // it falls by g t^2 / 2
    EXPECT_EQ(body.pieces.at(0).rest.vertices, corner_simplex().vertices);
    EXPECT_THAT(body.pieces[0].ids, ElementsAre(0, 1, 2, 3, 4));
    EXPECT_NEAR(body.pieces[0].velocities.at(2)[3], -2.0, 1e-4);
    EXPECT_NEAR(body.pieces[0].positions.at(2)[1], 1.0, 1e-4);
    EXPECT_EQ(world.steps(), 100);
    EXPECT_NEAR(world.time(), 1.0, 1e-12);
    EXPECT_EQ(world.recoveries(), 0);
}

TEST(Library, ATesseractsDiagonalSliceIsAnOctahedron) {
    World world(kSpace);
    world.add_body(kBox);
    const Section section = world.slice({.normal = {3, 3, 3, 3}});
    EXPECT_NEAR(section.volume, 4.0 / 3.0, 1e-12);
    EXPECT_NEAR(section.area, 4.0 * std::numbers::sqrt3, 1e-12);
    EXPECT_EQ(section.triangles.size(), 2 * section.vertices.size() - 4);
    EXPECT_EQ(world.slice({.offset = 0.6}).volume, 0.0);
}

TEST(Library, ACutDividesTheVolumeAndCanBeUndone) {
    World world(kSpace);
    const BodyId id = world.add_body(kBox);
    world.cut({{0, 2, 0, 0}, 0.2});
    const Body body = world.body(id);
    ASSERT_EQ(body.pieces.size(), 2);
    EXPECT_NEAR(std::abs(body.pieces[0].rest_volume - body.pieces[1].rest_volume), 0.4, 1e-9);

    world.use("undo = {}");
    EXPECT_EQ(world.body(id).pieces.size(), 1);
    world.remove_body(id);
    EXPECT_THAT(world.bodies(), ElementsAre());
    EXPECT_EQ(world.add_body(kBox), id + 1);
}

TEST(Library, AHandCarriesTheNearestBodyAndLetsItGo) {
    World world(kSpace);
    world.add_body(std::string(kBox) + "\nposition = [5, 0, 0, 0]");
    const BodyId near = world.add_body(kBox);
    const HandId hand = world.grab({0, 0, 0, 0});
    world.move(hand, {0, 0, 0, 4}, 240);
    world.step(120);
    EXPECT_NEAR(world.body(near).centre[3], 2.0, 0.05);
    EXPECT_NEAR(world.body(0).centre[3], 0.0, 1e-9);

    world.release(hand);
    const Vector momentum = world.body(near).momentum;
    world.step(200);
    EXPECT_THAT(world.body(near).momentum, Pointwise(DoubleNear(0.1), momentum));
}

TEST(Library, AJointBearsItsBodyUntilItIsBroken) {
    World world("floor = false");
    const BodyId id = world.add_body(std::string(kBox) + "\nname = 'sign'\nkind = 'rigid'");
    EXPECT_THROW(world.add_joint("type = 'weld'\nbodies = ['post']\nat = [0, 0, 0, 0]"), Error);
    const int weld = world.add_joint("type = 'weld'\nbodies = ['sign']\nat = [0.5, 0, 0, 0]");
    world.step(10);
    EXPECT_THAT(world.joints().at(weld).force, Pointwise(DoubleNear(1.0), Vector{0, 9810, 0, 0}));
    world.break_joint(weld);
    world.step(60);
    EXPECT_TRUE(world.joints().at(weld).broken);
    EXPECT_NEAR(world.body(id).centre[1], -9.81 / 2.0, 1e-3);
    EXPECT_THROW(world.break_joint(weld + 1), Error);
}

TEST(Library, CopiesRunApartToTheSameBitsOnAnyThreads) {
    World first = World::load("stack");
    first.step(5);
    World second;
    second = first;
    first.set_threads(1);
    second.set_threads(3);
    std::future<void> other = std::async(std::launch::async, [&] { second.step(20); });
    first.step(20);
    other.get();
    EXPECT_EQ(first.state_hash(), second.state_hash());
    first.step();
    EXPECT_EQ(second.steps(), 25);
}

TEST(Library, ASavedWorldOpensInItAndInTheProgram) {
    const test::Scratch scratch;
    World world;
    world.add_body(std::string(kBox) + "\nposition = [0, 1, 0, 0]");
    world.cut({{1, 1, 0, 0}, 0.8}, 1.0);
    world.step(10);
    world.save(scratch / "a.toml");
    EXPECT_EQ(World::load(scratch / "a.toml").state_hash(), world.state_hash());
    EXPECT_EQ(scratch.choron("info a.toml --json").json()["bodies"][0]["pieces"], 2);
}

TEST(Library, ARecordingGoesOnIfTheNextIsRefusedAndCanBeStartedAgain) {
    const test::Scratch scratch;
    const auto steps_in = [&](const std::string& file) {
        return scratch.choron("info --json " + file).json()["recording"]["steps"].get<int>();
    };
    World world(kSpace);
    world.add_body(kBox);
    world.record(scratch / "a.chrec");
    world.step(3);
    EXPECT_THROW(world.record(scratch / "absent/b.chrec"), Error);
    world.step(4);
    world.record(scratch / "b.chrec");
    world.step(5);
    world.record(scratch / "./b.chrec");
    world.step(2);
    world.stop_recording();
    EXPECT_EQ(steps_in("a.chrec"), 7);
    EXPECT_EQ(steps_in("b.chrec"), 2);
}

TEST(Library, BadInputIsRefusedAndChangesNothing) {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    World world;
    EXPECT_EQ(refusal_of([&] { world.grab({}); }), "there is nothing to grab");
    world.add_body(kBox);
    const std::uint64_t hash = world.state_hash();
    Mesh flat = corner_simplex();
    flat.vertices[4] = {0.5, 0.5, 0, 0};
    Mesh wild = corner_simplex();
    wild.pentachora[0][0] = 9;

    const std::vector<std::pair<std::function<void()>, std::string>> cases{
        {[] { World("\nfrction = 1"); }, "world.toml:2: "},
        {[] { World::load("jely"); }, "jelly"},
        {[&] { world.add_body("name = 'a'"); }, "shape"},
        {[&] { world.add_body(flat); }, "element 0 "},
        {[&] { world.add_body(wild); }, "9"},
        {[&] { world.body(7); }, "there is no body 7"},
        {[&] { world.remove_body(-1); }, "there is no body -1"},
        {[&] { world.release(0); }, "there is no hand 0"},
        {[&] { world.grab({kNan, 0, 0, 0}); }, "a coordinate must be"},
        {[&] { world.cut({.normal = {}}); }, "a normal must be"},
        {[&] { world.slice({.offset = kNan}); }, "an offset must be"},
        {[&] { world.step(-1); }, "the number of steps must be"},
        {[&] { world.set_threads(-1); }, "the number of threads must be"},
        {[&] { world.use("step = 3\nundo = {}"); }, "event.toml:1: step cannot be given"},
        {[&] { world.save("no/such/folder/a.toml"); }, "cannot write"}};
    for (const auto& [call, words] : cases) EXPECT_THAT(refusal_of(call), HasSubstr(words));
    EXPECT_EQ(world.state_hash(), hash);
}

}  // namespace
}  // namespace choron::api
