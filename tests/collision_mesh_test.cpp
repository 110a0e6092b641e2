#include <map>
#include <set>

#include "collision/surface_samples.h"
#include "collision/swept_mesh.h"
#include "geometry/nearest_point.h"
#include "support/bodies.h"
#include "support/cuts.h"

namespace choron::test {
namespace {

constexpr std::array<std::string_view, 4> kProbedShapes{
    "{ type = 'box', cells = [2, 3, 2, 1] }", "{ type = 'ball', elements = 400 }",
    "{ type = 'polytope', name = '16-cell', elements = 100 }",
    "{ type = 'sheet', cells = [3, 3, 3] }"};

/// A shape in a seeded place, on a seeded way, and a little warped.
struct Tossed {
    Tossed(std::string_view shape, Random& random)
        : piece(scene_of("", body("soft", Vec4::Zero(), "", shape)).start.bodies[0].pieces[0]),
          mesh(*piece.solid, true) {
        piece.x.edit() += 0.02 * random.points(piece.x().cols());
        Frame{random.rotation(), 0.3 * random.direction()}.move(piece.x.edit());
        Points to = piece.x() + 0.01 * random.points(piece.x().cols());
        to.colwise() += 0.05 * random.direction();
        swept = std::make_unique<SweptMesh>(SweptMesh::soft(mesh, piece.x(), to));
        swept->refit();
    }

    Piece piece;
    CollisionMesh mesh;
    std::unique_ptr<SweptMesh> swept;
};

TEST(Hierarchy, FindsExactlyTheBoxesThatBruteForceDoes) {
    Random random;
    std::size_t pairs = 0;
    for (int seed = 0; seed < 16; ++seed) {
        const Tossed a(kProbedShapes[seed % 4], random);
        const Tossed b(kProbedShapes[seed / 4], random);
        for (const Tetrahedron& own : a.swept->mesh.tetrahedra) {
            const Bounds box = a.swept->bounds_of(own) + a.swept->offset_to(*b.swept);
            std::vector<int> found;
            b.swept->for_each_meeting(box, [&](int t) { found.push_back(t); });
            std::vector<int> expected;
            for (int t = 0; t < std::ssize(b.swept->mesh.tetrahedra); ++t) {
                if (b.swept->bounds_of(b.swept->mesh.tetrahedra[t]).meets(box))
                    expected.push_back(t);
            }
            ASSERT_EQ(found, expected);
            pairs += found.size();
        }
    }
    EXPECT_GT(pairs, 10'000);
}

/// The leaves of the second mesh that hold a tetrahedron near a point, at some moment of the step.
std::set<int> leaves_near(const SweptMesh& first, int point, const SweptMesh& second, double room) {
    std::set<int> leaves;
    for (const double moment : {0.0, 0.5, 1.0}) {
        const Vec4 place = first.start.col(point) + moment * first.shift.col(point);
        const Points x = second.start + moment * second.shift;
        for (int leaf = 0; leaf < std::ssize(second.mesh.nodes); ++leaf) {
            const CollisionMesh::Node& node = second.mesh.nodes[leaf];
            for (int t = node.first; t < node.last && second.mesh.is_leaf(leaf); ++t) {
                if (distance_to(x, second.mesh.tetrahedra[t], place) < room) leaves.insert(leaf);
            }
        }
    }
    return leaves;
}

TEST(Hierarchy, ItsSlabsLoseNoPairThatIsTrulyNear) {
    Random random;
    std::size_t pairs = 0;
    for (int seed = 0; seed < 32; ++seed) {
        const Tossed a(kProbedShapes[seed % 4], random);
        const Tossed b(kProbedShapes[seed / 8], random);
        std::vector<int> near;
        for (int leaf = 0; leaf < std::ssize(a.swept->mesh.nodes); ++leaf) {
            for (const CollisionMesh::Probe& probe : a.swept->mesh.probes[leaf]) {
                a.swept->find_near_leaves(leaf, *b.swept, 0.05F, kAnyCosine, near);
                const std::set<int> expected = leaves_near(*a.swept, probe.point, *b.swept, 0.05);
                ASSERT_THAT(near, testing::IsSupersetOf(expected));
                pairs += expected.size();
            }
        }
    }
    EXPECT_GT(pairs, 200);
}

// The fuzzer made such a surface in a stored body.
TEST(Hierarchy, OverASurfaceWithNoAreaEndsAtSingleTetrahedra) {
    Solid solid = *scene_of("", body("soft", Vec4::Zero())).start.bodies[0].pieces[0].solid;
    Skin collapsed = *solid.skin;
    collapsed.rest.vertices.setZero();
    solid.skin = std::make_shared<Skin>(collapsed);
    EXPECT_EQ(CollisionMesh(solid, true).nodes.size(), 2 * collapsed.rest.elements.size() - 1);
}

/// What a cut leaves of the unit tesseract.
std::vector<Piece> pieces_after(const Cut& cut) {
    State state =
        scene_of("", body("soft", Vec4::Zero(), "", "{ type = 'box', cells = [4, 4, 4, 4] }"))
            .start;
    execute(cut, state);
    return state.bodies[0].pieces;
}

TEST(CutFace, ItsCollisionMeshIsCoarserButClosedAndHasTheSameVolumeAndArea) {
    const std::vector<Piece> halves = pieces_after(cut_along({1.0, 0.3, 0.2, 0.1}, 0.0));
    ASSERT_EQ(halves.size(), 2);
    for (const Piece& half : halves) {
        const CollisionMesh mesh(*half.solid, true);
        const Points& x = mesh.rest;
        EXPECT_LT(mesh.tetrahedra.size(), 0.7 * half.solid->surface.tetrahedra.size());

        // A thin tetrahedron may be turned over, so all is added up with signs.
        std::map<Triangle, int> sides;
        double enclosed = 0.0;
        double area = 0.0;
        for (int i = 0; const Tetrahedron& t : mesh.tetrahedra) {
            enclosed += area_normal(x, t).dot(x.col(t[0])) / 4.0;
            area += area_normal(x, t).dot(mesh.rest_normals.col(i++));
            for (int corner = 0; corner < 4; ++corner) {
                Triangle side = facet(t, corner);
                const int sign = sort_vertices(side);
                sides[side] += sign;
            }
        }
        EXPECT_THAT(sides, testing::Each(testing::Pair(testing::_, 0)));
        EXPECT_NEAR(enclosed, 0.5, 1e-9);
        EXPECT_NEAR(area, 4.0 + Vec4(1.0, 0.3, 0.2, 0.1).norm(), 1e-9);
    }
}

TEST(CutFace, ThePointsOfOneLipOfAGashStayOutOfTheOthersMesh) {
    const Vec4 normal = Vec4(1.0, 0.3, 0.2, 0.1).normalized();
    const std::vector<Piece> pieces = pieces_after(gash(normal, {0.0, 0.2, 0.0, 0.0}, 0.5));
    ASSERT_EQ(pieces.size(), 1);
    const Solid& solid = *pieces[0].solid;
    const auto points_facing = [&](const std::vector<Tetrahedron>& tetrahedra, const Vec4& way) {
        std::set<int> points;
        for (const Tetrahedron& t : tetrahedra) {
            if (area_normal(solid.skin->rest.vertices, t).normalized().dot(way) > 0.999)
                points.insert(t.begin(), t.end());
        }
        return points;
    };
    for (const double side : {1.0, -1.0}) {
        const std::set<int> fine = points_facing(solid.surface.tetrahedra, side * normal);
        const std::set<int> coarse = points_facing(sample_surface(solid).tetrahedra, side * normal);
        EXPECT_TRUE(std::ranges::includes(fine, coarse));
        EXPECT_GT(coarse.size(), 20);
        EXPECT_LT(coarse.size(), fine.size() / 2);
    }
}

TEST(CutFace, FragmentsKeepTheirCornersOnAtMostTwoSamplesForEachVertex) {
    Random random;
    State state =
        scene_of("", body("soft", Vec4::Zero(), "", "{ type = 'box', cells = [4, 4, 4, 4] }"))
            .start;
    for (int i = 0; i < 3; ++i)
        execute(cut_along(random.direction(), 0.2 * random.uniform()), state);
    for (const Piece& piece : state.bodies[0].pieces) {
        const CollisionMesh mesh(*piece.solid, true);
        EXPECT_LE(mesh.rest.cols(), std::max<Eigen::Index>(64, 2 * piece.x().cols()));
        EXPECT_TRUE(mesh.is_convex());
        for (int i = 0; i < 20; ++i) {
            const Eigen::RowVector4d way = random.direction();
            EXPECT_NEAR((way * mesh.rest).maxCoeff(),
                        (way * piece.solid->skin->rest.vertices).maxCoeff(),
                        0.02 * piece.solid->cell_size);
        }
    }
}

TEST(RigidMesh, AFlatSidedShapeKeepsOnlyWhatItNeedsHoweverFineItIs) {
    for (const int cells : {1, 3, 6}) {
        const std::string shape =
            fmt::format("{{ type = 'box', cells = [{0}, {0}, {0}, {0}] }}", cells);
        const Piece piece =
            scene_of("", body("rigid", Vec4::Zero(), "", shape)).start.bodies[0].pieces[0];
        const CollisionMesh mesh(*piece.solid, false);
        EXPECT_LE(mesh.rest.cols(), 32) << cells;
        double enclosed = 0.0;
        for (const Tetrahedron& t : mesh.tetrahedra)
            enclosed += area_normal(mesh.rest, t).dot(mesh.rest.col(t[0])) / 4.0;
        EXPECT_NEAR(enclosed, 1.0, 1e-9);
    }
}

}  // namespace
}  // namespace choron::test
