#include <bit>
#include <cmath>
#include <numbers>
#include <set>

#include "base/files.h"
#include "gl/context.h"
#include "render/capture.h"
#include "render/palette.h"
#include "render/panes.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

/// At the origin's depth, its picture is 4 high.
Camera square_on() {
    return {{0, 0, 40}, {0, 0, 0}, degrees(2 * std::atan(0.05))};
}

Snapshot red(std::string_view body) {
    return take_snapshot(
        one_body(
            kFreeSpace,
            fmt::format("{}\nlook = {{ pattern = 'plain', colour = '#ff0000', finish = 'rubber' }}",
                        body))
            .start);
}

Eigen::Vector3i colour_at(const Image& image, const Vec2& point) {
    const int x = static_cast<int>((1.0 + point.x()) / 2.0 * image.extent.width);
    const int y = static_cast<int>((1.0 - point.y()) / 2.0 * image.extent.height);
    const Image::Pixel pixel = image.pixels.at(y * image.extent.width + x);
    return {pixel[0], pixel[1], pixel[2]};
}

/// How many pixels of a pane are red, and their mean x.
std::pair<double, double> red_part(const Image& image, const Pane& pane) {
    const auto [left, bottom, extent] = pane.pixels(image.extent);
    double count = 0.0;
    double sum = 0.0;
    for (int i = 0; i < extent.width * extent.height; ++i) {
        const int y = image.extent.height - 1 - bottom - i / extent.width;
        const Image::Pixel pixel = image.pixels[y * image.extent.width + left + i % extent.width];
        if (pixel[0] <= pixel[1] + 50) continue;
        count += 1.0;
        sum += i % extent.width + 0.5;
    }
    return {count, sum / count};
}

TEST(Views, ABodyOffTheSliceIsAGhostOfItsSidesTintThatFadesWithDistance) {
    const OffscreenContext context;
    const Camera camera{{0, 0, 5}};
    const auto change = [&](double w, ViewMode mode) {
        const Snapshot snapshot = red(fmt::format("{}position = [0, 0, 0, {}]", kSmallBox, w));
        const auto middle = [&](const Snapshot& shown) {
            return colour_at(capture(shown, {.camera = camera}, {64, 64}, {}, {.mode = mode}),
                             Vec2::Zero());
        };
        return Eigen::Vector3i(middle(snapshot) - middle({}));
    };
    EXPECT_TRUE(change(1.0, ViewMode::kSlice).isZero());
    const Eigen::Vector3i above = change(1.0, ViewMode::kGhosts);
    const Eigen::Vector3i below = change(-1.0, ViewMode::kGhosts);
    EXPECT_TRUE(above[0] > 5 && above[2] < -20) << "orange: " << above.transpose();
    EXPECT_TRUE(below[0] < -20 && below[2] > 0) << "blue: " << below.transpose();
    const int far = change(8.0, ViewMode::kGhosts)[2];
    EXPECT_TRUE(0.7 * above[2] < far && far < -3) << far;
}

TEST(Views, ABallsStripHasTheRadiiOfItsSections) {
    const OffscreenContext context;
    const Snapshot ball = red("shape = { type = 'ball', radius = 1.5, elements = 20000 }");
    const Display display{.mode = ViewMode::kStrip, .slices = 6, .spacing = 0.5};
    const View view{.offset = 0.4, .camera = square_on()};
    const Image image = capture(ball, view, {600, 400}, {}, display);
    // The mesh has the ball's volume, so its vertices, and the surface through them, lie a little
    // outside.
    const double r = ball.pieces.front().positions.colwise().norm().mean();
    ASSERT_NEAR(r, 1.5, 0.04);
    double w = 0.4 - 2.5 * 0.5;
    for (const Pane& pane : panes_of(display, ball, view.frame(), square_on())) {
        const double pixel = 40.0 * Lens(pane.camera, 1.0).half_size().y() / 100.0;
        const double radius = pixel * std::sqrt(red_part(image, pane).first / std::numbers::pi);
        EXPECT_NEAR(radius, std::sqrt(std::max(0.0, r * r - w * w)), 0.02) << w;
        w += 0.5;
    }
}

TEST(Views, AProjectedTesseractHasAnEdgeBetweenEachPairOfNeighbouringCorners) {
    const OffscreenContext context;
    const Mat4 turn =
        plane_rotation(kXW, 0.5) * plane_rotation(kYW, 0.3) * plane_rotation(kXZ, 0.4);
    const View view{turn, Vec4::Zero(), -2.0, Camera{{1.5, 2, 8}, {0, 0, 0}, 16}};
    const Display display{ViewMode::kProjection, Projection::kOrthographic};
    const Image image = capture(red(kSmallBox), view, {300, 300}, {}, display);
    const Lens lens(view.camera.value_or(Camera()), 1.0);

    // It is all above the slice, so its edges are orange, and its faces only faintly so.
    const auto is_inked = [&](const Vec4& point) {
        const auto colour = colour_at(
            image, lens.project((turn.transpose() * point).head<3>()).value_or(Vec2::Zero()));
        return colour[0] - colour[2] > 140;
    };
    int edges = 0;
    int diagonals = 0;
    for (unsigned from = 0; from < 16; ++from) {
        for (unsigned to = 0; to < from; ++to) {
            const auto corner = [](unsigned bits) {
                return Vec4(Vec4(bits & 1U, bits >> 1U & 1U, bits >> 2U & 1U, bits >> 3U).array() -
                            0.5);
            };
            const bool is_drawn = std::ranges::all_of(
                std::array{0.0, 0.2, 0.4, 0.6, 0.8, 1.0},
                [&](double t) { return is_inked(corner(from) + t * (corner(to) - corner(from))); });
            (std::has_single_bit(from ^ to) ? edges : diagonals) += is_drawn ? 1 : 0;
        }
    }
    EXPECT_EQ(edges, 32);
    EXPECT_EQ(diagonals, 0);
}

TEST(Views, TheLeftEyeSeesWhatIsNearFurtherToTheRight) {
    const OffscreenContext context;
    const Snapshot near =
        red("shape = { type = 'box', size = [1, 1, 0.01, 1] }\nposition = [0, 0, 20, 0]");
    const Display display{.stereo = Stereo::kSideBySide};
    const Image image = capture(near, {.camera = square_on()}, {400, 200}, {}, display);
    const std::vector<Pane> eyes = panes_of(display, near, {}, square_on());

    // Each eye is a sixtieth of 40 aside, and a pixel is 0.02 wide at the target.
    EXPECT_NEAR(red_part(image, eyes[0]).second - red_part(image, eyes[1]).second,
                2 * 40.0 / 60 / 0.02, 2.0);
    const Image both =
        capture(near, {.camera = square_on()}, {200, 200}, {}, {.stereo = Stereo::kAnaglyph});
    const auto left_only = colour_at(both, {0.6, 0.0});
    const auto right_only = colour_at(both, {-0.6, 0.0});
    EXPECT_TRUE(left_only[0] < right_only[0] - 20 && right_only[1] < left_only[1] - 20);
}

/// In CIELAB, as seen with one kind of cone missing (Machado, Oliveira and Fernandes 2009).
Vec3 as_seen(const Vec3& colour, std::size_t kind) {
    using Mat3 = Eigen::Matrix3d;
    const std::array<Mat3, 4> kinds{
        Mat3::Identity(),
        Mat3{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
        Mat3{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
        Mat3{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}};
    const Mat3 to_xyz{{0.43, 0.38, 0.19}, {0.213, 0.715, 0.072}, {0.018, 0.109, 0.873}};
    const Vec3 linear =
        (kinds[kind] * colour.array().pow(2.2).matrix()).cwiseMax(0.0).cwiseMin(1.0);
    const Vec3 f = (to_xyz * linear).array().pow(1.0 / 3.0);
    return {116 * f.y() - 16, 500 * (f.x() - f.y()), 200 * (f.y() - f.z())};
}

double least_difference(const std::vector<Vec3>& colours) {
    double least = 100.0;
    for (std::size_t kind = 0; kind < 4; ++kind) {
        for (std::size_t i = 0; i < colours.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j)
                least =
                    std::min(least, (as_seen(colours[i], kind) - as_seen(colours[j], kind)).norm());
        }
    }
    return least;
}

TEST(Views, ColoursThatMeanSomethingStayApartForColourBlindPeople) {
    std::vector<Vec3> labels(kLabelColours);
    std::vector<Vec3> ramp(5);
    std::vector<Vec3> bodies(5);
    for (int i = 0; i < kLabelColours; ++i) labels[i] = label_colour(i);
    for (int i = 0; i < 5; ++i) {
        ramp[i] = ramp_colour(i / 4.0);
        bodies[i] = (to_vector(default_look(i).colour) + to_vector(default_look(i).accent)) / 2.0;
    }
    for (const auto& colours :
         {labels, ramp, bodies, {to_vector(kBelowTint), to_vector(kAboveTint)}})
        EXPECT_GT(least_difference(colours), 15.0) << colours.size();
}

TEST(Views, TheFarWallsShowFaintlyWhereTheSliceMeetsThem) {
    const OffscreenContext context;
    const auto darkening = [](double w, const Vec2& point) {
        const Snapshot walled{.walls = Box{Vec4(-1, -1, -1, w), Vec4(1, 1, 1, w + 2)}};
        const auto colour = [&](const Snapshot& shown) {
            return colour_at(capture(shown, {.camera = square_on()}, {64, 64}), point);
        };
        return (colour({}) - colour(walled)).maxCoeff();
    };
    EXPECT_GT(darkening(-1.0, {0.3, 0.3}), 4);
    EXPECT_LT(darkening(-1.0, {0.3, 0.3}), 40);
    EXPECT_EQ(darkening(-1.0, {0.7, 0.3}), 0) << "beside the pen";
    EXPECT_EQ(darkening(0.5, {0.3, 0.3}), 0) << "the pen is off the slice";
}

TEST(Views, TheOverlayMarksContactsAndTheirNormalsAndGreysWhatSleeps) {
    const OffscreenContext context;
    Snapshot snapshot = red(kSmallBox);
    snapshot.pieces.front().is_asleep = true;
    snapshot.contacts = {{Vec4(1, 0, 0, 5), Vec4::UnitY()}, {Vec4(-1, 0, 0, -5), Vec4::UnitY()}};
    const auto colour = [&](bool contacts, const Vec2& point) {
        return colour_at(
            capture(snapshot, {.camera = square_on()}, {480, 480}, {}, {.contacts = contacts}),
            point);
    };
    const auto redness = [&](bool contacts, const Vec2& point) {
        const Eigen::Vector3i seen = colour(contacts, point);
        return seen[0] - seen[2];
    };
    EXPECT_GT(redness(true, {0.5, 0.0}), 150) << "orange above the slice";
    EXPECT_LT(redness(true, {-0.5, 0.0}), -150) << "blue below it";
    EXPECT_GT(redness(true, {0.5, 0.25}), 100) << "the normal";
    EXPECT_EQ(colour(true, {0.5, -0.25}), colour(false, {0.5, -0.25}));
    EXPECT_LT(redness(false, {0.5, 0.0}), 20);
    EXPECT_LT(redness(true, Vec2::Zero()), redness(false, Vec2::Zero()) / 4);
}

TEST(GraphicsCommands, RenderDrawsEachViewAsTheSceneWould) {
    const Scratch scratch;
    const std::string body =
        fmt::format("[[body]]\n{}rotation = [{{ plane = 'xw', degrees = 30 }}]\n", kSmallBox);
    scratch.write("a.toml", body);
    scratch.write(
        "b.toml",
        body + "[display]\nview = 'Cutaway'\ncolour_by = 'w'\nopening = 0.2\nstereo = 'anaglyph'");
    const auto picture = [&](const std::string& arguments) {
        EXPECT_EQ(scratch.choron("render " + arguments + " --size 96x64 -o a.png").status, 0);
        return read_file(scratch / "a.png");
    };
    std::set<std::string> pictures;
    for (const std::string_view view : kViewModeNames)
        pictures.insert(picture(fmt::format("a.toml --view {}", view)));
    EXPECT_EQ(pictures.size(), kViewModeNames.size());
    EXPECT_EQ(picture("b.toml"),
              picture("a.toml --view cutaway --colour-by w --opening 0.2 --stereo anaglyph"));
    EXPECT_THAT(scratch.choron("render a.toml --view ghost -o a.png").err, HasSubstr("ghosts"));
}

}  // namespace
}  // namespace choron::test
