// What a real GPU's driver may do, and a software renderer does not.

#include <gtest/gtest-spi.h>

#include <map>

#include "gl/context.h"
#include "render/capture.h"
#include "render/gpu_timer.h"
#include "render/renderer.h"
#include "support/gl_hook.h"
#include "support/hard_slices.h"

namespace choron::test {
namespace {

TEST(Driver, AnErrorFailsTheTestThatCausedIt) {
    const OffscreenContext context;
    EXPECT_NONFATAL_FAILURE(glEnable(GL_TRIANGLES), "GL_INVALID_ENUM");
}

TEST(Driver, EachAllocationThatFailsIsReportedAndTheNextPictureIsRight) {
    const OffscreenContext context;
    const Snapshot snapshot = tesseract(1.0, 1);
    const DrawParams params{.snapshot = snapshot, .display = {.mode = ViewMode::kProjection}};
    Renderer renderer(Quality::kFast);
    const auto draw = [&] { return read_pixels(renderer.draw(params, {64, 48})).pixels; };
    const auto right = draw();

    int allocations_left = -1;
    GLenum error = GL_NO_ERROR;
    const GlHook<glGetError> get_error([&] { return std::exchange(error, GL_NO_ERROR); });
    const GlHook<glBufferData> allocate(
        [&](GLenum target, GLsizeiptr size, const void* from, GLenum usage) {
            if (allocations_left-- == 0) error = GL_OUT_OF_MEMORY;
            allocate.real(target, error == GL_NO_ERROR ? size : 0, from, usage);
        });
    int failures = 0;
    for (;; ++failures) {
        renderer.draw({.snapshot = Snapshot()}, {64, 48});  // so that the piece is new to it
        allocations_left = failures;
        const std::string message = error_of(draw);
        if (allocations_left >= 0) break;
        EXPECT_THAT(message, StartsWith("the graphics driver has no memory for a buffer of "));
        EXPECT_TRUE(draw() == right) << "after allocation " << failures;
    }
    EXPECT_GE(failures, 10);
}

TEST(Driver, IsNeverWaitedForByTheTimerWhichGivesItsTimesInOrder) {
    const OffscreenContext context;
    GLuint64 now = 0;
    GLuint64 done_until = 0;
    std::map<GLuint, GLuint64> stamps;
    const GlHook<glQueryCounter> stamp([&](GLuint query, GLenum) { stamps[query] = now; });
    const GlHook<glGetQueryObjectui64v> ask([&](GLuint query, GLenum what, GLuint64* answer) {
        const bool is_done = stamps.at(query) <= done_until;
        EXPECT_TRUE(is_done || what == GL_QUERY_RESULT_AVAILABLE) << "this would wait";
        *answer = what == GL_QUERY_RESULT ? stamps.at(query) : static_cast<GLuint64>(is_done);
    });

    GpuTimer timer;
    for (const int nanoseconds : {2'000'000, 5'000'000}) {
        timer.time([&] { now += nanoseconds; });
        now += 16'000'000;  // the display's share
    }
    EXPECT_EQ(timer.take_ms(), std::nullopt);
    done_until = 20'000'000;
    EXPECT_DOUBLE_EQ(timer.take_ms().value_or(0.0), 2.0);
    EXPECT_EQ(timer.take_ms(), std::nullopt);
    done_until = now;
    EXPECT_DOUBLE_EQ(timer.take_ms().value_or(0.0), 5.0);
    EXPECT_EQ(timer.take_ms(), std::nullopt);
}

TEST(Driver, MayRunInvocationsInAnyOrderAndTheSliceIsTheSame) {
    const OffscreenContext context;
    const Snapshot forwards = tesseract(1.0, 3);
    Snapshot backwards = forwards;
    Skin skin = *forwards.pieces.front().skin;
    std::ranges::reverse(skin.rest.elements);
    backwards.pieces.front().skin = std::make_shared<Skin>(skin);

    const auto slice_of = [](const Snapshot& snapshot) {
        GpuSlicer slicer;
        slicer.upload(snapshot);
        slicer.slice(Hyperplane{Random().direction(), 0.05}.frame());
        return slicer.read_back();
    };
    const TriangleMesh first = slice_of(forwards);
    const TriangleMesh second = slice_of(backwards);
    EXPECT_GT(first.triangles.size(), 100);
    EXPECT_TRUE(first.vertices == second.vertices);
    EXPECT_TRUE(first.triangles == second.triangles);
}

}  // namespace
}  // namespace choron::test
