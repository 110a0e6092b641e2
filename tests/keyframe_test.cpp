#include "support/scenes.h"

namespace choron::test {
namespace {

Scene with_keyframes(std::string_view text) {
    return parse_scene(
        fmt::format("{}\n[[body]]\nshape = {{ type = 'box', cells = [1, 1, 1, 1] }}", text),
        "k.toml");
}

TEST(Keyframes, ZeroTo360IsAFullTurnAtASteadySpeed) {
    const Scene scene =
        with_keyframes("[[keyframe]]\ntime = 4\nrotation = [{ plane = 'XW', degrees = 360 }]");
    for (const double time : {0.0, 0.3, 1.0, 2.0, 3.5, 4.0}) {
        EXPECT_TRUE(scene.view_at(time).rotation.isApprox(plane_rotation(kXW, radians(90 * time))))
            << time;
    }
    EXPECT_TRUE(scene.view_at(9.0).rotation.isIdentity(1e-12));
    EXPECT_FALSE(scene.view_at(1.0).camera);
}

TEST(Keyframes, ATurnThatIsAddedLeavesTheOthersAlone) {
    const Scene scene = with_keyframes(R"(view.rotation = [{ plane = 'yw', degrees = 30 }]
        keyframe = [{ time = 2, rotation = [{ plane = 'xw', degrees = 720 }, { plane = 'yw', degrees = 30 }] }])");
    EXPECT_TRUE(scene.view_at(0.25).rotation.isApprox(plane_rotation(kYW, radians(30)) *
                                                      plane_rotation(kXW, radians(90))));
}

TEST(Keyframes, ThePathMeetsEachOneAndIsSmoothInSO4) {
    // They are out of order, and each leaves something as the one before has it.
    const Scene scene = with_keyframes(R"(keyframe = [
        { time = 3.5, normal = [1, 2, 3, 4], pivot = [0, 1, 0, 0] },
        { time = 1, offset = 0.5, rotation = [{ plane = 'zw', degrees = 100 }, { plane = 'xy', degrees = 40 }] },
        { time = 2, offset = 0.6, rotation = [{ plane = 'xy', degrees = 70 }, { plane = 'zw', degrees = 200 }] },
        { time = 5, offset = -1 }])");
    EXPECT_TRUE(scene.view_at(2).rotation.isApprox(plane_rotation(kZW, radians(200)) *
                                                   plane_rotation(kXY, radians(70))));
    EXPECT_TRUE(scene.view_at(3.5).normal().isApprox(Vec4(1, 2, 3, 4).normalized()));
    EXPECT_EQ(scene.view_at(3.5).offset, 0.6);
    EXPECT_EQ(scene.view_at(5).pivot, Vec4(0, 1, 0, 0));

    constexpr double kH = 1e-6;
    const auto frame = [&](double time) { return scene.view_at(time).frame().matrix(); };
    for (int i = 1; i < 100; ++i) {
        const double time = i / 20.0;
        const View view = scene.view_at(time);
        EXPECT_TRUE(view.rotation.isUnitary(1e-12));
        EXPECT_NEAR(view.rotation.determinant(), 1.0, 1e-12);
        EXPECT_LE(view.offset, 0.6 + 1e-12) << "it overshoots";
        const Mat5 jump_in_speed = (frame(time + kH) - 2.0 * frame(time) + frame(time - kH)) / kH;
        EXPECT_LT(jump_in_speed.norm(), 1e-3) << time;
    }
}

TEST(Keyframes, TheCameraGoesRoundItsTargetTheShortWay) {
    const Scene scene =
        with_keyframes(R"(view.camera = { eye = [3, 0, -3], target = [0, 0, 0], fov = 20 }
        keyframe = [{ time = 2, camera = { eye = [-3, 0, -3], fov = 40 } }])");
    const Camera middle = scene.view_at(1).camera.value_or(Camera());
    EXPECT_LT((middle.eye - Vec3(0, 0, -3 * std::numbers::sqrt2)).norm(), 1e-12);
    EXPECT_NEAR(middle.fov, 30, 1e-12);
    EXPECT_TRUE(with_keyframes("keyframe = [{ time = 2, camera.fov = 50 }]").view_at(0).camera);
}

TEST(Keyframes, ASweepCrossesTheBodiesAndAFullTurnComesBack) {
    const Snapshot box = take_snapshot(with_keyframes("").start);
    const Keyframe from = Keyframe::of(1.0, {plane_rotation(kXW, radians(45))});
    const auto seen = [&](const Keyframes& keys, double time) {
        return volume(slice(box, view_at(keys, time).frame()));
    };
    const Keyframes swept = sweep(from, 3.0, box);
    EXPECT_EQ(seen(swept, 1.0), 0.0);
    EXPECT_NEAR(seen(swept, 2.0), std::numbers::sqrt2, 1e-9);
    EXPECT_EQ(seen(swept, 3.0), 0.0);

    const Keyframes turned = full_turn(from, 9.0, kXW);
    EXPECT_NEAR(seen(turned, 2.0), 1.0, 1e-9);
    EXPECT_TRUE(view_at(turned, 9.0).rotation.isApprox(from.view().rotation));
}

TEST(Keyframes, MistakesNameTheirLine) {
    const auto error = [](std::string_view text) {
        return error_of([&] { with_keyframes(text); });
    };
    EXPECT_THAT(error("[[keyframe]]\noffset = 1"),
                AllOf(StartsWith("k.toml:1: "), HasSubstr("time")));
    EXPECT_THAT(error("[[keyframe]]\ntime = -1"), StartsWith("k.toml:2: "));
    EXPECT_THAT(error("[[keyframe]]\ntime = 1\nofset = 1"), HasSubstr("did you mean \"offset\""));
    EXPECT_THAT(error("[[keyframe]]\ntime = 1\n[[keyframe]]\ntime = 1.0"),
                AllOf(StartsWith("k.toml:4: "), HasSubstr("line 1")));
}

}  // namespace
}  // namespace choron::test
