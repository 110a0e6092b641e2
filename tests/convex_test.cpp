#include <cmath>
#include <set>

#include "collision/broad_phase.h"
#include "collision/contact_pair.h"
#include "collision/minkowski.h"
#include "support/bodies.h"

namespace choron::test {
namespace {

std::vector<Piece> rigid_pieces(std::string_view shape, const std::vector<Command>& tools = {}) {
    State state = scene_of("", body("rigid", Vec4::Zero(), "", shape)).start;
    for (const Command& tool : tools) execute(tool, state);
    return state.bodies[0].pieces;
}

ConvexHull hull_of(std::string_view shape, const std::vector<Command>& tools = {}) {
    return ConvexHull::of(rigid_pieces(shape, tools).front().solid->finest());
}

TEST(ConvexHull, APolytopeHasItsKnownFacesHoweverItIsMeshed) {
    const auto counts = [](const ConvexHull& hull) {
        const ConvexPolytope own = hull.polytope.value_or(ConvexPolytope());
        return std::array<std::ptrdiff_t, 3>{own.vertices.cols(), std::ssize(own.edges),
                                             std::ssize(own.facets)};
    };
    EXPECT_THAT(counts(hull_of("{ type = 'box', cells = [3, 1, 4, 2] }")), ElementsAre(16, 32, 8));
    EXPECT_THAT(counts(hull_of("{ type = 'polytope', name = '5-cell', elements = 300 }")),
                ElementsAre(5, 10, 5));
    EXPECT_THAT(counts(hull_of("{ type = 'polytope', name = '16-cell', elements = 300 }")),
                ElementsAre(8, 24, 16));
    EXPECT_THAT(counts(hull_of("{ type = 'polytope', name = '24-cell', elements = 300 }")),
                ElementsAre(24, 96, 24));
    EXPECT_THAT(counts(hull_of("{ type = 'duoprism', sides = [3, 5], elements = 300 }")),
                ElementsAre(15, 30, 8));

    // Cutting off a corner puts a tetrahedron in its place, and a slit takes nothing away.
    EXPECT_THAT(counts(hull_of(kCoarseBox, {Cut{{.plane = {Vec4::Constant(0.5), 0.7}}}})),
                ElementsAre(19, 38, 9));
    const Blade gash{.plane = {Vec4::UnitX(), 0.1},
                     .radius = 0.4,
                     .from = {0.1, 0.5, 0, 0},
                     .to = {0.1, 0.5, 0, 0}};
    EXPECT_THAT(counts(hull_of("{ type = 'box' }", {Cut{gash}})), ElementsAre(16, 32, 8));
}

TEST(ConvexHull, ItStandsOnlyForWhatIsConvex) {
    const Command halving = Cut{{.plane = {Vec4(1, 0.2, 0.3, 0).normalized(), 0.1}}};
    EXPECT_TRUE(hull_of("{ type = 'ball', elements = 2000 }", {halving}).is_the_solid);
    EXPECT_TRUE(hull_of("{ type = 'polytope', name = '600-cell', elements = 600 }").is_the_solid);
    EXPECT_TRUE(hull_of("{ type = 'cubinder', elements = 2000 }").is_the_solid);
    EXPECT_FALSE(hull_of("{ type = 'bowl', elements = 2000 }").is_the_solid);
    EXPECT_FALSE(hull_of("{ type = 'hollow-ball', elements = 2000 }").is_the_solid);
    EXPECT_FALSE(hull_of("{ type = 'box' }", {Erase{{{0, 0.5, 0, 0}, 0.1}}}).is_the_solid);
    EXPECT_FALSE(hull_of("{ type = 'ball' }", {Erase{{{0, 0.5, 0, 0}, 0.1}}}).is_the_solid);
}

TEST(PointTree, GivesTheSupportThatBruteForceDoes) {
    Random random;
    for (const int count : {1, 16, 17, 700}) {
        const Points points = random.points(count);
        const PointTree tree(points);
        for (int i = 0; i < 50; ++i) {
            const Vec4 way = random.direction();
            const Eigen::ArrayXd heights = way.transpose() * points;
            EXPECT_NEAR(way.dot(tree.support(way)), heights.maxCoeff(), 1e-12);
            int above = 0;
            tree.for_each_above(way, 0.3, [&](const Vec4&, int) { ++above; });
            EXPECT_EQ(above, (heights >= 0.3).count());
        }
    }
}

// Two boxes that are turned alike, and are apart or in each other along one axis alone.
TEST(Separation, OfTwoBoxesHasItsClosedForm) {
    Random random;
    for (int i = 0; i < 200; ++i) {
        const Mat4 R = random.rotation();
        const Vec4 reach = 1.0 + 0.4 * random.points(1).array();
        const double gap = i % 4 == 0 ? 0.0 : random.uniform(-0.05, 0.05);
        Vec4 place = 0.7 * reach.cwiseProduct(Vec4(random.points(1)));
        place[i % 3] = reach[i % 3] + gap;
        const auto support = [&](const Vec4& n) {
            const Vec4 corner = (R.transpose() * n).cwiseSign().cwiseProduct(reach) / 2.0;
            return SupportPair{R * (place - corner), R * corner};
        };
        const Separation found = find_separation(support, -R * place, 3.0, 1e-6,
                                                 [](const Separation&) { return false; });
        EXPECT_NEAR(found.distance, gap, 1e-7);
        EXPECT_NEAR(found.normal.dot(R.col(i % 3)), 1.0, 1e-7);
    }
}

/// Of two pieces at rest, with a margin of a centimetre.
std::vector<ContactPoint> manifold_of(const Piece& upper, const RigidPose& pose,
                                      const Piece& lower) {
    const CollisionShape first_shape(upper.solid, false);
    const CollisionShape second_shape(lower.solid, false);
    Collider first = Collider::rigid({0}, first_shape, pose);
    Collider second = Collider::rigid({1}, second_shape, {});
    first.sweep(1.0, 0.01);
    second.sweep(1.0, 0.0);
    ContactPair pair{&first, &second, &upper.cache};
    pair.collide(1.0);
    return pair.points;
}

TEST(Manifold, OfABoxOnAnotherIsTheCornersOfWhatTheyShare) {
    const Piece box = rigid_pieces(kCoarseBox).front();
    for (const Vec4& place :
         {Vec4(0, 1, 0, 0), Vec4(0.3, 1.002, -0.2, 0.6), Vec4(0.3, 0.998, 0, 0)}) {
        const std::vector<ContactPoint> points = manifold_of(box, {.position = place}, box);
        ASSERT_EQ(points.size(), 8);
        Vec4 middle = Vec4::Zero();
        for (const ContactPoint& point : points) {
            EXPECT_TRUE(point.normal.isApprox(Vec4::UnitY(), 1e-9));
            EXPECT_NEAR(point.gap, place.y() - 1.0, 1e-9);
            const Vec4 arm = (point.positions[1] - place / 2.0).cwiseAbs();
            for (const int axis : {0, 2, 3})
                EXPECT_NEAR(arm[axis], (1.0 - std::abs(place[axis])) / 2.0, 2e-3);
            middle += point.positions[1] / 8.0;
        }
        EXPECT_LT((middle - Vec4(place.x() / 2.0, 0.5, place.z() / 2.0, place.w() / 2.0)).norm(),
                  2e-3);
    }
}

TEST(Manifold, OfTwoHalfBallsSurroundsTheMiddleOfTheirFace) {
    const std::vector<Piece> halves =
        rigid_pieces("{ type = 'ball', elements = 2000 }", {Cut{{.plane = {Vec4::UnitY(), 0.1}}}});
    const std::vector<ContactPoint> points = manifold_of(halves[0], {}, halves[1]);
    ASSERT_EQ(points.size(), 8);
    Random random;
    for (int i = 0; i < 50; ++i) {
        const Vec4 way = random.direction().cwiseProduct(Vec4(1, 0, 1, 1)).normalized();
        double furthest = 0.0;
        for (const ContactPoint& point : points) {
            ASSERT_NEAR(point.gap, 0.0, 1e-6);
            furthest = std::max(furthest, way.dot(point.positions[0]));
        }
        EXPECT_GT(furthest, 0.4 * std::sqrt(0.5 * 0.5 - 0.1 * 0.1));
    }
}

TEST(BroadPhase, AlwaysHoldsEveryPairThatMeets) {
    Random random;
    Points centres = 3.0 * random.points(80);
    BroadPhase broad_phase(80);
    std::size_t met = 0;
    for (int step = 0; step < 60; ++step) {
        const auto box = [&](int i) { return Box{centres.col(i), centres.col(i)}.grown(0.7); };
        for (int i = 0; i < 80; ++i) {
            if (i % (1 + step % 7) == 0) centres.col(i) += 0.2 * random.direction();
            broad_phase.move(i, box(i), 0.1);
        }
        broad_phase.update();
        std::vector<std::pair<int, int>> found;
        for (const BroadPhase::Pair& pair : broad_phase.pairs()) {
            if (box(pair.first).meets(box(pair.second)))
                found.emplace_back(pair.first, pair.second);
        }
        std::vector<std::pair<int, int>> expected;
        for (int a = 0; a < 80; ++a) {
            for (int b = a + 1; b < 80; ++b) {
                if (box(a).meets(box(b))) expected.emplace_back(a, b);
            }
        }
        ASSERT_EQ(found, expected);
        met += expected.size();
    }
    EXPECT_GT(met, 1000);
}

}  // namespace
}  // namespace choron::test
