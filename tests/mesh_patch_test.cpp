#include "archive/mesh_patch.h"

#include "base/error.h"
#include "geometry/cutting/cut.h"
#include "geometry/shapes.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

/// Cuts a few of the elements that a seeded hyperplane crosses.
CutMesh nicked(const CutMesh& mesh, int number, Random& random) {
    LevelSet level_set{number, mesh.mesh.vertices.transpose() * random.direction()};
    for (double& level : level_set.levels) level = snapped(mesh, level - 0.05);
    level_set.elements = crossed_elements(mesh, level_set);
    level_set.elements.resize(12);
    return cut(mesh, level_set).fragments.at(0).cut_mesh;
}

CutMesh applied(const CutMesh& base, const MeshPatch& patch) {
    BlockCache block_cache;
    Archive reader(block_cache, *Archive(block_cache).pack());
    return patched(base, patch, reader);
}

std::size_t bytes_in(const MeshPatch& patch) {
    std::size_t sum = 0;
    for (const std::string& table : patch) sum += table.size();
    return sum;
}

void expect_equal(const CutMesh& a, const CutMesh& b) {
    ASSERT_TRUE(a.ancestry == b.ancestry);
    EXPECT_TRUE(a.mesh.vertices == b.mesh.vertices && a.mesh.elements == b.mesh.elements);
    EXPECT_TRUE(a.tags == b.tags && a.fractions == b.fractions && a.facets == b.facets);
    EXPECT_TRUE(a.surface.tetrahedra == b.surface.tetrahedra &&
                a.surface.sources == b.surface.sources);
    ASSERT_EQ(a.surface.points.size(), b.surface.points.size());
    for (int i = 0; i < a.surface.points.size(); ++i)
        ASSERT_TRUE(std::ranges::equal(a.surface.points[i].terms, b.surface.points[i].terms));
}

TEST(MeshPatch, HoldsLittleMoreThanACutChangedAndRestoresAllOfIt) {
    Random random;
    BlockCache block_cache;
    std::vector<CutMesh> meshes{CutMesh(ball_mesh(1.0, 5000))};
    for (int number = 1; number <= 8; ++number) {
        const CutMesh mesh = nicked(meshes.back(), number, random);
        const MeshPatch whole = make_patch({}, mesh, block_cache);
        expect_equal(applied({}, whole), mesh);
        for (const CutMesh& base : meshes) {
            ASSERT_TRUE(can_patch(base, mesh));
            EXPECT_FALSE(can_patch(mesh, base));
            expect_equal(applied(base, make_patch(base, mesh, block_cache)), mesh);
        }
        EXPECT_LT(bytes_in(make_patch(meshes.back(), mesh, block_cache)), bytes_in(whole) / 10);
        meshes.push_back(mesh);
    }
}

TEST(MeshPatch, IsRefusedByABaseThatLacksItsRows) {
    Random random;
    BlockCache block_cache;
    const CutMesh base(ball_mesh(1.0, 5000));
    const MeshPatch patch = make_patch(base, nicked(base, 1, random), block_cache);
    EXPECT_THROW(applied({}, patch), Error);
}

}  // namespace
}  // namespace choron::test
