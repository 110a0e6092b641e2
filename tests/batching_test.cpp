// However many pieces there are, a picture takes the same few commands.

#include "gl/context.h"
#include "render/renderer.h"
#include "support/bodies.h"
#include "support/gl_hook.h"

namespace choron::test {
namespace {

/// Boxes of three sizes, which all meet the slice.
Snapshot row_of_boxes(int count) {
    std::string bodies;
    for (int i = 0; i < count; ++i) {
        bodies += body("rigid", {2.0 * i, 1, 0, 0}, "",
                       fmt::format("{{ type = 'box', size = {}, cells = [{}, 1, 1, 1] }}",
                                   toml(Vec4::Constant(0.5 * (1 + i % 3))), 1 + i % 2));
    }
    return take_snapshot(scene_of("", bodies).start);
}

class Batching : public ::testing::Test {
protected:
    void draw(const Snapshot& snapshot, ViewMode mode) {
        dispatches = draws = look_ups = 0;
        bytes = 0;
        renderer.draw({.snapshot = snapshot, .display = {.mode = mode}}, {16, 16});
    }

    OffscreenContext context;
    Renderer renderer{Quality::kFast};
    int dispatches = 0;
    int draws = 0;
    int look_ups = 0;
    GLsizeiptr bytes = 0;

private:
    GlHook<glDispatchCompute> dispatch_{[this](auto... all) {
        ++dispatches;
        dispatch_.real(all...);
    }};
    GlHook<glMultiDrawArraysIndirect> draw_{[this](auto... all) {
        ++draws;
        draw_.real(all...);
    }};
    GlHook<glGetUniformLocation> look_up_{[this](auto... all) {
        ++look_ups;
        return look_up_.real(all...);
    }};
    GlHook<glBufferSubData> write_{
        [this](GLenum target, GLintptr at, GLsizeiptr size, const void* from) {
            bytes += size;
            write_.real(target, at, size, from);
        }};
};

// Normals, the slice and six shells; two shadows, the bodies and those shells.
TEST_F(Batching, GhostsOfTwoHundredPiecesTakeEightDispatchesAndNineDraws) {
    for (const int count : {1, 200}) {
        draw(row_of_boxes(count), ViewMode::kGhosts);
        EXPECT_EQ(dispatches, 8);
        EXPECT_EQ(draws, 9);
        EXPECT_LT(look_ups, 100);
    }
}

// Each of a tesseract's 8 cells has its own copies of 8 corners, as 4 floats.
TEST_F(Batching, OnlyWhatMovedIsSent) {
    Snapshot snapshot = row_of_boxes(20);
    draw(snapshot, ViewMode::kSlice);
    draw(snapshot, ViewMode::kSlice);
    EXPECT_EQ(bytes, 0);
    EXPECT_EQ(dispatches, 1);

    snapshot.pieces[6].positions.row(3).array() += 5.0;
    draw(snapshot, ViewMode::kSlice);
    EXPECT_EQ(bytes, 8 * 8 * 4 * sizeof(float));
    EXPECT_EQ(renderer.slicer().sections().size(), 19);
}

TEST_F(Batching, EachPieceKeepsItsOwnSliceAsOthersComeAndGo) {
    const Snapshot all = row_of_boxes(30);
    Random random;
    for (int trial = 0; trial < 20; ++trial) {
        Snapshot some;
        double expected = 0.0;
        for (int i = 0; i < 30; ++i) {
            if (random.uniform(0.0, 1.0) < 0.045 * (trial * 7 % 20)) continue;
            some.pieces.push_back(all.pieces[i]);
            expected += std::pow(0.5 * (1 + i % 3), 3);
        }
        draw(some, ViewMode::kSlice);
        EXPECT_NEAR(volume(renderer.slicer().read_back()), expected, 1e-4) << trial;
    }
}

}  // namespace
}  // namespace choron::test
