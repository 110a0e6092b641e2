// What joints hold and leave free, against closed forms.

#include <cmath>
#include <numbers>

#include "bodies/joining.h"
#include "math/rotation.h"
#include "support/joints.h"

namespace choron::test {
namespace {

/// A tesseract with the joint at its centre, so that a spin in any plane would go on for ever.
struct Gimbal {
    Gimbal(std::string_view type, std::string_view kind, const Mat4& axes, const Vec4& velocity,
           const Bivector& spin)
        : simulation(
              scene_of(kFreeSpace, body(kind, Vec4::Zero(), "material.young = 1e8") +
                                       joint(type, "0", Vec4::Zero(), keys_for(type, axes)))) {
        Piece& piece = first_piece(simulation);
        const Points x = piece.positions();
        piece.set_motion(x, Points(spin_matrix(spin) * x).colwise() + velocity);
    }

    Simulation simulation;
};

struct Freedom {
    std::string_view type;
    std::vector<Plane> planes;
};

std::array<Freedom, 6> freedoms() {
    return {Freedom{"weld", {}},
            Freedom{"slider", {}},
            Freedom{"hinge", {kXY}},
            Freedom{"double-hinge", {kXY, kZW}},
            Freedom{"axle", {kYZ, kYW, kZW}},
            Freedom{"ball", {kXY, kXZ, kXW, kYZ, kYW, kZW}}};
}

// A tesseract's inertia is the same in all planes, so a joint takes just the locked part of a spin.
TEST(Joints, LeaveTheirFreeMotionsAndHoldAllOthersInAnyOrientation) {
    Random random;
    for (int trial = 0; trial < 5 * 6; ++trial) {
        const auto [type, planes] = freedoms()[trial % 6];
        SCOPED_TRACE(type);
        const Mat4 axes = random.rotation();
        const Vec4 velocity = random.points(1);
        const Bivector spin = random.bivector();
        Gimbal gimbal(type, "rigid", axes, axes * velocity, turned(axes, spin));
        run(gimbal.simulation, 120);

        Bivector free = Bivector::Zero();
        for (const Plane plane : planes) free[plane] = spin[plane];
        const Vec4 slid = type == "slider" ? Vec4(2.0 * velocity[0] * axes.col(0)) : Vec4::Zero();
        const RigidPose pose = first_piece(gimbal.simulation).pose.value_or(RigidPose());
        EXPECT_LT((pose.at(Vec4::Zero()) - slid).norm(), 1e-3);
        EXPECT_LT((pose.rotation - exp_rotation(2.0 * turned(axes, free))).norm(), 1e-3);
    }
}

TEST(Joints, HoldASoftBodyLikewise) {
    Random random;
    for (const auto& [type, planes] : freedoms()) {
        SCOPED_TRACE(type);
        const Mat4 axes = random.rotation();
        const Bivector spin = 0.5 * random.bivector();
        Gimbal gimbal(type, "soft", axes, axes * Vec4::Constant(0.3), turned(axes, spin));
        const BodyMeasures end = run(gimbal.simulation, 60);

        Bivector free = Bivector::Zero();
        for (const Plane plane : planes) free[plane] = spin[plane];
        const Vec4 slid = type == "slider" ? Vec4(0.3 * axes.col(0)) : Vec4::Zero();
        const Piece& piece = first_piece(gimbal.simulation);
        const Mat4 turn =
            axes.transpose() *
            RigidPose::fit(piece.solid->mesh.vertices, piece.x(), piece.v()).rotation * axes;
        EXPECT_LT((end.centre - slid).norm(), 1e-3);
        EXPECT_LT((turn - exp_rotation(free)).norm(), 1e-3 + 0.02 * free.norm());
    }
}

TEST(Joints, KeepTheMomentaOfTwoFreeBodiesOfAnyKind) {
    Random random;
    for (int trial = 0; trial < 3 * 8; ++trial) {
        const std::string_view type = kJointNames[trial % 8];
        const bool is_rigid = trial < 8;
        SCOPED_TRACE(fmt::format("{} {}", type, trial));
        const auto one = [&](std::string_view kind, double x, double density) {
            return body(
                kind, {x, 0, 0, 0},
                fmt::format("velocity = {}\nspin = {{ xy = {}, yw = {} }}\n"
                            "material = {{ young = 1e7, density = {} }}",
                            toml(random.points(1)), random.uniform(), random.uniform(), density));
        };
        const std::string first = one(is_rigid ? "rigid" : "soft", -0.45, 1000);
        const std::string second = one(trial < 16 ? "rigid" : "soft", 0.45, 3000);
        const std::string more = keys_for(type, random.rotation()) + "\ncollide = false";
        Simulation simulation(
            scene_of(kFreeSpace, first + second + joint(type, "0, 1", Vec4::Zero(), more)));
        const Vec10 before = total_momentum(simulation.world.state);
        for (int step = 0; step < 60; ++step) {
            simulation.step();
            if (step <= 5) continue;
            ASSERT_LT(nth_joint(simulation).gap, 1e-3) << step;
        }
        const Vec10 change = total_momentum(simulation.world.state) - before;
        EXPECT_LT(change.head<4>().norm(), 1e-5 * before.norm());
        EXPECT_LT(change.tail<6>().norm(), (is_rigid ? 1e-4 : 0.02) * before.norm());
    }
}

/// The angle of a rod on a hinge, after so long from level. It is 1 long, and 0.1 across.
double rod_angle(double time, int steps) {
    Simulation simulation(scene_of(fmt::format("floor = false\ntime_step = {}", time / steps),
                                   body("rigid", {0.5, 0, 0, 0}, "", kRod) +
                                       joint("hinge", "0", Vec4::Zero(), "plane = 'xy'")));
    run(simulation, steps);
    return nth_joint(simulation).travel;
}

// It is upright after a quarter of a period, which is an elliptic integral.
TEST(Joints, APendulumsErrorFallsFourfoldAsTheStepIsHalved) {
    const double gyration = 0.25 + (1.0 + 0.01) / 12.0;
    const double quarter = std::sqrt(gyration / (9.81 * 0.5)) * std::comp_ellint_1(std::sqrt(0.5));
    const auto error = [&](int steps) {
        return rod_angle(quarter, steps) + std::numbers::pi / 2.0;
    };
    EXPECT_LT(std::abs(error(60)), 1e-3);
    EXPECT_NEAR(error(15) / error(30), 4.0, 0.4);
    EXPECT_NEAR(error(30) / error(60), 4.0, 0.4);
}

TEST(Joints, ADoublePendulumInTwoPlanesKeepsItsEnergyForAMinute) {
    Simulation simulation(scene_of(
        "floor = false", body("rigid", {0.5, 0, 0, 0}, "", kRod) +
                             body("rigid", {1.5, 0, 0, 0}, "velocity = [0, 0, 0, 2]", kRod) +
                             joint("hinge", "0", Vec4::Zero(), "plane = 'xy'") +
                             joint("hinge", "1, 0", Vec4::UnitX(), "plane = 'xw'")));
    simulation.step();
    const double start = energies_of(simulation.world.state).total();
    for (int second = 0; second < 60; ++second) {
        run(simulation, 60);
        ASSERT_NEAR(energies_of(simulation.world.state).total(), start, 0.03 * 2.0 * 9.81)
            << second;
        ASSERT_LT(nth_joint(simulation, 1).gap, 1e-4);
    }
}

/// Eleven links, level at first, and a load of 100 kg whose centre is so far beyond the last joint.
Scene loaded_chain(double overhang) {
    std::string text;
    for (int i = 0; i < 12; ++i) {
        text += body("rigid", {0.15 * i + (i == 11 ? overhang : 0.075), 0, 0, 0},
                     i == 11 ? "material.density = 1e6" : "", kLink) +
                joint("ball", i == 0 ? "0" : fmt::format("{}, {}", i, i - 1), {0.15 * i, 0, 0, 0});
    }
    return scene_of("floor = false", text);
}

TEST(Joints, AChainSwingsALoadAThousandTimesAsHeavyAsItsLinksLikeAPendulum) {
    Simulation simulation(loaded_chain(0.0));
    const double weight = 100.0 * 9.81;
    double tension = 0.0;
    double expected = 0.0;
    for (int step = 0; step < 75; ++step) {
        simulation.step();
        ASSERT_NEAR(energies_of(simulation.world.state).total(), 0.0, 0.02 * 1.65 * weight) << step;
        tension += nth_joint(simulation).force / weight;
        expected -= 3.0 * nth(simulation, 11).centre.y() / 1.65;
    }
    EXPECT_NEAR(tension / expected, 1.0, 0.03);
}

// A load that rocks throws the chain slack, and it snaps taut again.
TEST(Joints, AChainThatIsWhippedNeitherStretchesNorGainsEnergy) {
    Simulation simulation(loaded_chain(0.075));
    for (int step = 0; step < 240; ++step) {
        simulation.step();
        ASSERT_LT(nth(simulation, 11).centre.norm(), 1.725 + 1e-3) << step;
        ASSERT_LT(energies_of(simulation.world.state).total(), 1.0) << step;
    }
}

TEST(Joints, StopAtTheirLimitsAndThenBearTheWeight) {
    Simulation hinge(scene_of("floor = false", body("rigid", {0.5, 0, 0, 0}, "", kRod) +
                                                   joint("hinge", "0", Vec4::Zero(),
                                                         "plane = 'yx'\nlimits = [-10, 40]")));
    Simulation slider(scene_of(
        "floor = false",
        body("rigid", Vec4::Zero(), "", kRod) +
            joint("slider", "0", Vec4::Zero(), "axis = [3, -4, 0, 0]\nlimits = [0, 0.7]")));
    for (const auto& [simulation, limit] : {std::pair(&hinge, radians(40.0)), {&slider, 0.7}}) {
        for (int step = 0; step < 60; ++step) {
            simulation->step();
            ASSERT_LT(nth_joint(*simulation).travel, limit + 2e-3);
        }
        EXPECT_NEAR(nth_joint(*simulation).travel, limit, 2e-3);
        EXPECT_NEAR(nth_joint(*simulation).force, 9.81, 1e-3);
        EXPECT_EQ(run(*simulation, 60).asleep, 1);
    }
}

TEST(Joints, AMotorGivesItsMostUntilItHasItsSpeedAndCountsWholeTurns) {
    const double inertia = 1000.0 / 6.0;
    Simulation simulation(
        scene_of(kFreeSpace, body("rigid", Vec4::Zero()) +
                                 joint("double-hinge", "0", Vec4::Zero(),
                                       "plane = 'xw'\nmotor = { speed = 3, max_force = 250 }")));
    EXPECT_NEAR(run(simulation, 60).angular_momentum[kXW], 250.0, 0.1);
    EXPECT_NEAR(run(simulation, 240).angular_momentum[kXW], 3.0 * inertia, 0.1);
    EXPECT_NEAR(nth_joint(simulation).travel, 3.0 + 9.0, 0.01);
}

TEST(Joints, ASpringRingsAsADampedOscillatorAndAStiffOneIsARod) {
    const auto hung = [](double stiffness, double damping) {
        return scene_of("floor = false",
                        body("rigid", {0, -1, 0, 0}, "", kRod) +
                            joint("spring", "0", {0, -1, 0, 0},
                                  fmt::format("to = [0, 0, 0, 0]\nstiffness = {}\ndamping = {}",
                                              stiffness, damping)));
    };
    for (const double damping : {0.0, 0.5}) {
        Simulation simulation(hung(25.0, damping));
        const double rate = damping / 2.0;
        const double frequency = std::sqrt(25.0 - rate * rate);
        for (int step = 10; step <= 240; step += 10) {
            const double t = step / 60.0;
            const double swing = std::exp(-rate * t) * (std::cos(frequency * t) +
                                                        rate / frequency * std::sin(frequency * t));
            ASSERT_NEAR(run(simulation, 10).centre.y(), -1.0 - 9.81 / 25.0 * (1.0 - swing), 0.004)
                << step;
        }
    }
    for (const double stiffness : {1e4, 1e6, 1e12})
        EXPECT_NEAR(run(hung(stiffness, 0.0), 120).centre.y(), -1.0 - 9.81 / stiffness, 1e-6);
}

TEST(Joints, ARopeIsSlackUntilItIsTautAndThenWhirlsWithoutLoss) {
    const auto tied = [](std::string_view world, double velocity, double length) {
        return scene_of(world, body("rigid", {0, -1, 0, 0},
                                    fmt::format("velocity = [0, 0, 0, {}]", velocity), kRod) +
                                   joint("rope", "0", {0, -1, 0, 0},
                                         fmt::format("to = [0, 0, 0, 0]\nlength = {}", length)));
    };
    Simulation falling(tied("floor = false", 0.0, 3.0));
    EXPECT_NEAR(run(falling, 30).centre.y(), -1.0 - 9.81 / 8.0, 1e-6);
    EXPECT_NEAR(run(falling, 20).centre.y(), -3.0, 1e-3);
    EXPECT_NEAR(nth_joint(falling).force, 9.81, 1e-3);

    Simulation whirling(tied(kFreeSpace, 5.0, 1.0));
    const BodyMeasures end = run(whirling, 600);
    EXPECT_NEAR(end.centre.norm(), 1.0, 1e-3);
    EXPECT_NEAR(end.kinetic_energy, 12.5, 0.1);
    EXPECT_NEAR(nth_joint(whirling).force, 25.0, 0.2);
}

TEST(Joints, BreakUnderMoreThanTheirForceAndLetABlowThrough) {
    const auto welded = [](double strength, const std::string& more = "") {
        return body("rigid", Vec4::Zero(), "restitution = 1", kRod) + more +
               joint("weld", "0", Vec4::Zero(), fmt::format("breaks_at = {}", strength));
    };
    EXPECT_NEAR(run(scene_of("floor = false", welded(9.9)), 60).centre.y(), 0.0, 1e-6);
    EXPECT_LT(run(scene_of("floor = false", welded(9.7)), 60).centre.y(), -4.7);

    const std::string bullet = body("rigid", {-1.5, 0, 0, 0}, "velocity = [2, 0, 0, 0]", kRod);
    for (const double strength : {100.0, 300.0}) {
        Simulation simulation(scene_of(kFreeSpace, welded(strength, bullet)));
        run(simulation, 30);
        EXPECT_EQ(nth_joint(simulation).is_broken, strength < 4.0 * 60.0);
        EXPECT_NEAR(nth(simulation, 1).momentum.x(), strength < 4.0 * 60.0 ? 0.0 : -2.0, 0.01);
    }
}

TEST(Joints, AMovingObstacleCarriesWhatIsJoinedToIt) {
    for (const std::string_view order : {"0, 1", "1, 0"}) {
        Simulation simulation(scene_of(
            "floor = false",
            body("rigid", {1, 0, 0, 0}, "", kRod) +
                body("static", Vec4::Zero(), "velocity = [0, 0.5, 0, 0]\nspin = { xw = 1 }") +
                joint("weld", order, {0.5, 0, 0, 0})));
        EXPECT_LT(
            (run(simulation, 120).centre - Vec4(std::cos(2.0), 1.0, 0.0, std::sin(2.0))).norm(),
            1e-3);
    }
}

TEST(Joints, ABlowOnOneSleeperWakesAllThatIsJoinedToIt) {
    Simulation simulation(scene_of("", body("rigid", {0, 0.5, 0, 0}) +
                                           body("rigid", {5, 0.5, 0, 0}) +
                                           joint("weld", "0, 1", {2.5, 0.5, 0, 0})));
    EXPECT_EQ(run(simulation, 40).asleep, 1);
    Piece& pushed = first_piece(simulation);
    pushed.set_motion(pushed.positions(), pushed.velocities().colwise() + 4.0 * Vec4::UnitX());
    run(simulation, 90);
    const double friction = simulation.world.state.settings.friction;
    EXPECT_NEAR(nth(simulation, 1).centre.x(), 5.0 + 2.0 * 2.0 / (2.0 * friction * 9.81), 0.02);
    EXPECT_EQ(nth(simulation, 1).asleep, 1);
}

}  // namespace
}  // namespace choron::test
