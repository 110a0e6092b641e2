#include "render/gpu_slicer.h"

#include "gl/context.h"
#include "support/hard_slices.h"

namespace choron::test {
namespace {

class ComputeSlicer : public ::testing::Test {
protected:
    void TearDown() override { EXPECT_EQ(glGetError(), GL_NO_ERROR); }

    OffscreenContext context;
    GpuSlicer slicer;
    Slicer on_gpu = [this](const Snapshot& snapshot, const Frame& frame) {
        slicer.upload(snapshot);
        slicer.slice(frame);
        return slicer.read_back();
    };
};

TEST_F(ComputeSlicer, ATesseractHalvedAcrossItsDiagonalShowsAnOctahedron) {
    expect_octahedron_across_the_diagonal(on_gpu, 1e-6);
}

TEST_F(ComputeSlicer, HyperplanesThroughVerticesLeaveNoHolesOrDoubles) {
    expect_clean_slices_through_vertices(on_gpu, 1e-6);
}

TEST_F(ComputeSlicer, AgreesWithItsTwinOn200HyperplanesThroughATwistedBlock) {
    Simulation simulation(load_scene("twisting-block"));
    const Vec4 centre = run(simulation, 120).centre;
    const Snapshot snapshot = take_snapshot(simulation.world.state);
    Random random;
    for (int trial = 0; trial < 200; ++trial) {
        const Vec4 normal = random.direction();
        const Frame frame =
            Hyperplane{normal, normal.dot(centre) + random.uniform(-0.45, 0.45)}.frame();
        const TriangleMesh cpu = slice(snapshot, frame);
        const TriangleMesh gpu = on_gpu(snapshot, frame);
        EXPECT_NEAR(volume(gpu) / volume(cpu), 1.0, 1e-4);
        EXPECT_NEAR(area(gpu) / area(cpu), 1.0, 1e-4);
        EXPECT_TRUE(is_closed(cpu));
        EXPECT_TRUE(is_closed(gpu));
    }
}

TEST_F(ComputeSlicer, IsAsExactFarFromTheOrigin) {
    const Snapshot snapshot =
        snapshot_of(fmt::format("{}position = [1e6, 1e6, 1e6, 1e6]", kSmallBox));
    EXPECT_NEAR(volume(on_gpu(snapshot, Hyperplane{Vec4::Constant(0.5), 2e6}.frame())), 4.0 / 3.0,
                1e-6);
}

TEST_F(ComputeSlicer, KeepsNothingStaleOfEarlierShapes) {
    const Snapshot simplex =
        snapshot_of("shape = { type = 'polytope', name = '5-cell', elements = 1 }");
    Snapshot grown = simplex;
    grown.pieces.front().positions *= 2.0;
    const Frame frame = Hyperplane{Random().direction(), 0.05}.frame();

    for (const Snapshot& snapshot :
         {tesseract(1.0, 3), simplex, grown, Snapshot(), tesseract(1.0, 1)}) {
        GpuSlicer fresh;
        fresh.upload(snapshot);
        fresh.slice(frame);
        const TriangleMesh section = on_gpu(snapshot, frame);
        EXPECT_EQ(section.triangles.size(), fresh.read_back().triangles.size());
        EXPECT_NEAR(volume(section), volume(fresh.read_back()), 1e-12);
        EXPECT_NEAR(volume(section), volume(slice(snapshot, frame)), 1e-6);
    }
}

}  // namespace
}  // namespace choron::test
