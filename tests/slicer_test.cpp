#include "snapshot/view.h"
#include "support/hard_slices.h"

namespace choron::test {
namespace {

TriangleMesh on_cpu(const Snapshot& snapshot, const Frame& frame) {
    return slice(snapshot, frame);
}

TEST(Slice, ATesseractHalvedAcrossItsDiagonalShowsAnOctahedron) {
    expect_octahedron_across_the_diagonal(on_cpu, 1e-12);
}

TEST(Slice, HyperplanesThroughVerticesLeaveNoHolesOrDoubles) {
    expect_clean_slices_through_vertices(on_cpu, 1e-12);
}

TEST(Slice, ParallelSlicesAddUpToTheHypervolume) {
    const Snapshot snapshot =
        snapshot_of("shape = { type = 'polytope', name = '24-cell', elements = 1 }");
    const Vec4 normal = Random().direction();
    double sum = 0.0;
    for (int i = -100; i <= 100; ++i) {
        sum += 0.01 * volume(slice(snapshot, Hyperplane{normal, 0.01 * i}.frame()));
    }
    EXPECT_NEAR(sum, 2.0, 1e-5);
}

TEST(Slice, AMeshWithATriangleMissingIsNotClosed) {
    TriangleMesh section = slice(tesseract(1.0, 1), Frame());
    section.triangles.pop_back();
    EXPECT_FALSE(is_closed(section));
}

TEST(Pick, FindsTheSameRestPointAtEveryScale) {
    for (const double scale : {1e-3, 1.0, 1e3}) {
        // A quarter turn in XW takes the rest point (x, y, z, w) to (-w, y, z, x).
        const Snapshot snapshot = snapshot_of(fmt::format(
            "shape = {{ type = 'box', size = [{0}, {0}, {0}, {0}], cells = [2, 2, 2, 2] }}\n"
            "rotation = [{{ plane = 'xw', degrees = 90 }}]",
            scale));
        const Frame frame = Hyperplane{Vec4::UnitW(), 0.2 * scale}.frame();
        const Pick miss{-1, Vec4::Zero(), Vec4::Zero()};
        const Pick hit =
            pick(snapshot, frame, {scale * Vec3(0.1, 0.0, 3.0), -Vec3::UnitZ()}).value_or(miss);
        EXPECT_TRUE(hit.position.isApprox(scale * Vec4(0.1, 0.0, 0.5, 0.2), 1e-9));
        EXPECT_TRUE(hit.rest_point.isApprox(scale * Vec4(0.2, 0.0, 0.5, -0.1), 1e-9));
        EXPECT_FALSE(pick(snapshot, frame, {scale * Vec3(0.501, 0.0, 3.0), -Vec3::UnitZ()}));
    }
}

TEST(View, TurnsAboutItsPivot) {
    const View view{.rotation = Random().rotation(), .pivot = {1, 2, 3, 4}, .offset = 0.5};
    EXPECT_TRUE((view.frame() * Vec4(1, 2, 3, 0)).isApprox(view.pivot + 0.5 * view.normal()));
}

TEST(Picking, FindsWhatSlicingEverythingDoes) {
    const Snapshot snapshot = take_snapshot(load_scene("shapes").start);
    const Box bounds = snapshot.bounds();
    Random random;
    int hits = 0;
    for (int turn = 0; turn < 4; ++turn) {
        const Frame frame =
            Hyperplane::through(bounds.centre(),
                                (Vec4::UnitW() + 0.1 * turn * random.direction()).normalized())
                .frame();
        const TriangleMesh all = slice(snapshot, frame);
        for (int trial = 0; trial < 50; ++trial) {
            const Vec3 eye = 6.0 * random.direction().head<3>();
            const Vec3 target = all.vertices[trial * all.vertices.size() / 50];
            const Ray ray{eye, (target + 0.1 * random.direction().head<3>() - eye).normalized()};
            const std::optional<double> expected = first_hit(all, ray);
            const std::optional<Pick> found = pick(snapshot, frame, ray);
            ASSERT_EQ(found.has_value(), expected.has_value());
            if (!found || !expected) continue;
            EXPECT_LT((found->position - frame * in_slice(ray.at(*expected))).norm(), 1e-9);
            ++hits;
        }
    }
    EXPECT_GT(hits, 100);
}

}  // namespace
}  // namespace choron::test
