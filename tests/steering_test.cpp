#include "app/governor.h"
#include "app/viewpoint.h"
#include "math/geodesic.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

Viewpoint plain_viewpoint() {
    return {{.camera = Camera()}, take_snapshot(one_body("", kOnePentachoron).start)};
}

/// Where a point appears, and how far it is off the slice.
Vec4 seen(const Viewpoint& viewpoint, const Vec4& point) {
    return viewpoint.frame().inverse() * point - in_slice(viewpoint.camera().target);
}

TEST(Geodesic, TheLogarithmUndoesTheExponentialAndTakesTheShortWay) {
    Random random;
    for (int i = 0; i < 200; ++i) {
        const Mat4 rotation = random.rotation();
        EXPECT_LT((exp_rotation(log_rotation(rotation)) - rotation).norm(), 1e-12);
        const Bivector small = 0.5 * random.bivector();
        EXPECT_LT((log_rotation(exp_rotation(small)) - small).norm(), 1e-12);
    }
    EXPECT_NEAR(log_rotation(plane_rotation(kYW, radians(200)))[kYW], radians(-160), 1e-12);
    for (const Mat4& half_turn : {plane_rotation(kXW, radians(180)), Mat4(-Mat4::Identity())}) {
        const Mat4 halfway = rotation_between(Mat4::Identity(), half_turn, 0.5);
        EXPECT_LT((halfway * halfway - half_turn).norm(), 1e-12);
    }
}

TEST(Steering, ATurnKeepsTheSelectedBodyWhereItIsSeen) {
    Viewpoint viewpoint = plain_viewpoint();
    const Vec4 centre(3, 1, -2, 0.2);
    viewpoint.focus = {centre, true};
    const Vec4 before = seen(viewpoint, centre);
    for (const Plane plane : kAngleOrder) {
        viewpoint.turn(plane, 0.7);
        viewpoint.snap(plane, -1.0);
        viewpoint.advance(0.3);
        EXPECT_LT((seen(viewpoint, centre) - before).norm(), 1e-12);
    }
}

TEST(Steering, ASnapGlidesToTheNextRightAngleInTheViewsOwnPlane) {
    Viewpoint viewpoint = plain_viewpoint();
    viewpoint.turn(kXW, radians(30));
    viewpoint.snap(kXW, 1.0);
    viewpoint.advance(0.3);
    EXPECT_NEAR(degrees(viewpoint.angles[kXW]), 60.0, 1e-9);
    viewpoint.snap(kYW, 1.0);
    viewpoint.advance(1.0);
    EXPECT_TRUE(viewpoint.view().rotation.isApprox(plane_rotation(kXW, radians(90)) *
                                                   plane_rotation(kYW, radians(90))));
    for (const int axis : {2, 0, 0, 3, 1}) {
        viewpoint.look_along(axis);
        viewpoint.advance(1.0);
        EXPECT_NEAR(std::abs(viewpoint.view().normal()[axis]), 1.0, 1e-12);
    }
}

TEST(Steering, AnIsoclinicSpinTurnsEveryDirectionAlikeFromAnyView) {
    Random random;
    Viewpoint viewpoint = plain_viewpoint();
    viewpoint.show({.rotation = random.rotation()});
    const Mat4 before = viewpoint.view().rotation;
    viewpoint.spin = Bivector::Unit(kXW) - Bivector::Unit(kYZ);
    for (int frame = 0; frame < 30; ++frame) viewpoint.advance(0.1);
    for (int i = 0; i < 10; ++i) {
        const Vec4 way = random.direction();
        EXPECT_NEAR((before * way).dot(viewpoint.view().rotation * way), std::cos(radians(60)),
                    1e-9);
    }
}

TEST(Steering, FindingEndsAndFollowingGoesOnUntilTheSliceIsMoved) {
    Viewpoint viewpoint = plain_viewpoint();
    const auto gap_after = [&](const Vec4& place) {
        viewpoint.focus = {place, false};
        for (int frame = 0; frame < 20; ++frame) viewpoint.advance(0.1);
        return seen(viewpoint, place).norm();
    };
    viewpoint.find();
    EXPECT_LT(gap_after({5, 0, 0, 5}), 0.01);
    EXPECT_NEAR(gap_after({5, 0, 0, 7}), 2.0, 0.01);
    viewpoint.set_following(true);
    EXPECT_LT(gap_after({5, 0, 0, 7}) + gap_after({0, 1, 0, -3}), 0.01);
    viewpoint.slide(1.0);
    EXPECT_FALSE(viewpoint.is_following());
}

/// What it settles on, for a renderer that takes so long over a million pixels at fast quality.
Governor settled(Quality start, double ms, double fine_factor) {
    Governor governor(start);
    const Extent shown{2000, 1000};
    int changes = 0;
    for (int frame = 0; frame < 1000; ++frame) {
        const std::pair before(governor.quality(), governor.resolution());
        const double factor = before.first == Quality::kFine ? fine_factor : 1.0;
        governor.observe(2.0 * ms * factor * std::pow(before.second, 2), shown);
        changes += before == std::pair(governor.quality(), governor.resolution()) ? 0 : 1;
    }
    EXPECT_LT(changes, 6) << "it flickers";
    return governor;
}

TEST(Governor, SettlesOnTheBestPictureThatKeepsUp) {
    EXPECT_EQ(settled(Quality::kFast, 0.5, 5.0).quality(), Quality::kFine);
    EXPECT_EQ(settled(Quality::kFine, 1.0, 30.0).quality(), Quality::kFast);
    EXPECT_EQ(settled(Quality::kFine, 10.0, 5.0).resolution(), 1.0);
    EXPECT_NEAR(settled(Quality::kFine, 60.0, 5.0).resolution(), 0.5, 1e-9);
    EXPECT_NEAR(2e6 * std::pow(settled(Quality::kFast, 1e4, 5.0).resolution(), 2), 3.5e5, 1.0);
}

}  // namespace
}  // namespace choron::test
