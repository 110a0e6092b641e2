#include <glad/gl.h>

#include <cmath>

#include "base/files.h"
#include "gl/context.h"
#include "render/capture.h"
#include "support/cuts.h"
#include "support/program.h"

namespace choron::test {
namespace {

constexpr Extent kSize{200, 200};

/// A red tesseract above the floor, with a camera square on to it.
Image picture_of(double scale, double offset, std::string_view look = "pattern = 'plain'") {
    const Scene scene = one_body(
        "",
        fmt::format(
            "shape = {{ type = 'box', size = [{0}, {0}, {0}, {0}], cells = [1, 1, 1, 1] }}\n"
            "position = [0, {0}, 0, 0]\nlook = {{ colour = '#ff0000', accent = '#0000ff', {1} }}",
            scale, look));
    const Camera camera{scale * Vec3(0, 1, 4.5), scale * Vec3(0, 1, 0),
                        degrees(2 * std::atan(0.5))};
    return capture(take_snapshot(scene.start), {.offset = scale * offset, .camera = camera}, kSize);
}

Image::Pixel pixel_at(const Image& image, int x, int y) {
    return image.pixels[y * image.extent.width + x];
}

long red_pixels(const Image& image) {
    return std::ranges::count_if(image.pixels, [](Image::Pixel p) { return p[0] > p[1] + 60; });
}

TEST(Picture, ACubeCoversThePixelsThatPerspectiveGivesIt) {
    const OffscreenContext context;
    // Its front is 4 from the eye, where the picture is 4 across: a quarter of the width.
    for (const double scale : {1e-3, 1.0, 1e3}) {
        EXPECT_NEAR(red_pixels(picture_of(scale, 0.0)), 50 * 50, 50) << scale;
    }
    EXPECT_EQ(red_pixels(picture_of(1.0, 0.6)), 0);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Picture, ABodyDarkensTheFloorBelowItAndNothingAbove) {
    const OffscreenContext context;
    const Image with = picture_of(1.0, 0.0);
    const Image without = picture_of(1.0, 0.6);
    int shadowed = 0;
    for (int x = 0; x < kSize.width; ++x) {
        EXPECT_EQ(pixel_at(with, x, 40), pixel_at(without, x, 40));
        shadowed += pixel_at(with, x, 140)[1] < pixel_at(without, x, 140)[1] - 30 ? 1 : 0;
    }
    EXPECT_GT(shadowed, 30);
    EXPECT_LT(shadowed, 100);
}

// The same cube shows either its own front, or the face of a cut in the same place.
TEST(Picture, ACutFaceHasAnotherToneThanTheSkinAndNoPatches) {
    const OffscreenContext context;
    for (const char* const colour : {"#d02010", "#102060", "#fafafa"}) {
        const auto picture = [&](bool is_cut) {
            State state =
                one_body("", fmt::format("shape = {{ type = 'box', size = [1, 1, {}, 1] }}\n"
                                         "position = [0, 1, {}, 0]\n"
                                         "look = {{ pattern = 'plain', colour = '{}' }}",
                                         is_cut ? 1.3 : 1.0, is_cut ? 0.15 : 0.0, colour))
                    .start;
            if (is_cut) {
                execute(cut_along(Vec4::UnitZ(), 0.5), state);
                state.bodies[0].pieces.pop_back();
            }
            return capture(take_snapshot(state), {.camera = Camera{{0, 1, 4.5}, {0, 1, 0}, 53}},
                           kSize);
        };
        const Image cut = picture(true);
        EXPECT_GT(std::abs(pixel_at(cut, 100, 100)[1] - pixel_at(picture(false), 100, 100)[1]), 20)
            << colour;
        for (int x = 80; x < 120; ++x)
            EXPECT_NEAR(pixel_at(cut, x, x)[1], pixel_at(cut, x + 1, x + 1)[1], 2) << colour;
    }
}

TEST(Picture, AGradientShowsWhereInWTheSliceIs) {
    const OffscreenContext context;
    const Image::Pixel low = pixel_at(picture_of(1.0, -0.45, "pattern = 'gradient'"), 100, 100);
    const Image::Pixel high = pixel_at(picture_of(1.0, 0.45, "pattern = 'gradient'"), 100, 100);
    EXPECT_GT(low[0], 2 * low[2]);
    EXPECT_GT(high[2], 2 * high[0]);
}

TEST(Picture, EdgesAreAntialiased) {
    const OffscreenContext context;
    const Scene scene = one_body(
        "floor = false", fmt::format("{}rotation = [{{ plane = 'xy', degrees = 10 }}]\nlook = {{ "
                                     "pattern = 'plain', colour = '#ff0000' }}",
                                     kSmallBox));
    const Image image = capture(take_snapshot(scene.start), {.camera = Camera{{0, 0, 4}}}, kSize);
    const int inside = pixel_at(image, 100, 100)[1];
    const int outside = pixel_at(image, 5, 100)[1];
    const auto is_mixed = [&](Image::Pixel p) {
        return std::abs(2 * p[1] - inside - outside) < 0.6 * (outside - inside);
    };
    EXPECT_GT(std::ranges::count_if(image.pixels, is_mixed), 100);
}

TEST(GraphicsCommands, RenderWritesAPngOfTheSizeAskedForWithNoDisplay) {
    const Scratch scratch;
    ASSERT_EQ(
        scratch.choron("render jelly --steps 2 --size 201x97 --view slice -o 'a b.png'").status, 0);
    const std::string png = read_file(scratch / "a b.png");
    EXPECT_EQ(png.substr(0, 4), "\x89PNG");
    EXPECT_EQ(png.substr(16, 8), std::string("\0\0\0\xC9\0\0\0\x61", 8));
}

TEST(GraphicsCommands, SliceCanUseTheComputeShader) {
    const Scratch scratch;
    scratch.write("box.toml", "[[body]]\nshape = { type = 'box' }");
    const auto section =
        scratch.choron("slice box.toml --gpu --normal 1,1,1,1 --json").json()["slice"];
    EXPECT_NEAR(section["volume"], 4.0 / 3.0, 1e-6);
    EXPECT_EQ(section["closed"], true);
}

TEST(GraphicsCommands, TheComputeShadersFileIsTheSameForAnyNumberOfTheDriversThreads) {
    const Scratch scratch;
    scratch.write("box.toml", "[[body]]\nshape = { type = 'box', cells = [5, 5, 5, 5] }");
    for (const int threads : {0, 7}) {
        const Outcome outcome =
            scratch.choron(fmt::format("slice box.toml --gpu --normal 1,2,3,4 -o {}.obj", threads),
                           fmt::format("LP_NUM_THREADS={}", threads));
        ASSERT_EQ(outcome.status, 0);
    }
    EXPECT_TRUE(read_file(scratch / "0.obj") == read_file(scratch / "7.obj"));
}

TEST(GraphicsCommands, TheWindowSaysWhenThereIsNoDisplay) {
    const Outcome outcome = Scratch().choron("jelly");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("needs a display"), HasSubstr("`render`")));
}

TEST(GraphicsCommands, RenderSaysWhenThereIsNoOpenGl) {
    const Scratch scratch;
    const Outcome outcome =
        scratch.choron("render jelly -o a.png", "__EGL_VENDOR_LIBRARY_FILENAMES=none");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("OpenGL 4.3"), HasSubstr("`run`")));
    EXPECT_FALSE(std::filesystem::exists(scratch / "a.png"));
}

}  // namespace
}  // namespace choron::test
