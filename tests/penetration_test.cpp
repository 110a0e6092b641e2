#include <cmath>
#include <numbers>

#include "support/bodies.h"
#include "world/true_surface.h"

namespace choron::test {
namespace {

TEST(Overlap, APointsDepthInABoxHasItsClosedForm) {
    const Piece piece = scene_of("", body("soft", Vec4::Zero())).start.bodies[0].pieces[0];
    TrueSurface box(piece);
    Random random;
    for (int i = 0; i < 200; ++i) {
        // Half of them lie on the grid's seams.
        const Vec4 any = 0.7 * random.points(1);
        const Vec4 point = i % 2 == 0 ? any : Vec4((5.0 * any).array().round() / 5.0);
        EXPECT_NEAR(box.depth(point, 0.0), std::max(0.0, 0.5 - point.cwiseAbs().maxCoeff()), 1e-9);
    }
}

TEST(Overlap, TheReportGivesTheDepthOfOneBodyInAnother) {
    for (const std::string_view kind : {"soft", "rigid"}) {
        const std::string small =
            body(kind, {0.6, 0.1, 0, 0}, "", "{ type = 'box', size = [0.4, 0.4, 0.4, 0.4] }");
        const std::string both = body(kind, Vec4::Zero()) + small;
        EXPECT_NEAR(max_penetration(scene_of(kFreeSpace, both).start), 0.1, 1e-9);
        EXPECT_EQ(max_penetration(scene_of("floor = false\ncontact = false", both).start), 0.0);
    }
    const std::string balls = body("rigid", Vec4::Zero(), "", "{ type = 'ball' }") +
                              body("static", {0, 0, 0.6, 0.45}, "", "{ type = 'ball' }");
    EXPECT_NEAR(max_penetration(scene_of(kFreeSpace, balls).start), 0.25, 1e-9);
}

// A rod along x lies across the top ridge of a plate that stands on its edge. No vertex of either
// is in the other. The rod's underside is `sunk` below the ridge, whose sides slope at 45 degrees.
TEST(Overlap, AnEdgeThatCrossesARidgeIsSeen) {
    for (const double sunk : {0.004, 0.03}) {
        const Scene scene = scene_of(
            kFreeSpace,
            body("rigid", {0.37, 0.15 * std::numbers::sqrt2 + 0.1 - sunk, 0, 0}, "",
                 "{ type = 'box', size = [4, 0.2, 0.2, 0.2], cells = [1, 1, 1, 1] }") +
                body("static", {0, 0, 0.3, -0.2}, "rotation = [{ plane = 'xy', degrees = 45 }]",
                     "{ type = 'box', size = [0.3, 0.3, 4, 4], cells = [1, 1, 1, 1] }"));
        EXPECT_GT(max_penetration(scene.start), 0.999 * sunk / std::sqrt(2.0));
        EXPECT_LT(max_penetration(scene.start), 1.001 * sunk);
    }
}

TEST(Overlap, EveryPairOfPiecesCountsHoweverMany) {
    State state = scene_of(kFreeSpace, body("rigid", Vec4::Zero(), "",
                                            "{ type = 'box', cells = [1, 1, 1, 1] }"))
                      .start;
    for (int i = 0; i < 20; ++i)
        execute(Cut{{.plane = {Vec4::UnitY(), -0.5 + std::pow(0.9, i + 1)}}}, state);
    std::vector<Piece>& pieces = state.bodies[0].pieces;
    ASSERT_EQ(pieces.size(), 21);
    EXPECT_LT(max_penetration(state), 1e-9);
    std::ranges::min_element(pieces, {}, [](const Piece& piece) {
        return piece.solid->rest_volume;
    })->shift(0.004 * Vec4::UnitY());
    EXPECT_NEAR(max_penetration(state), 0.004, 1e-9);
}

}  // namespace
}  // namespace choron::test
