#include "geometry/budgeted_mesh.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

struct CurvedShape {
    std::string keys;
    double volume;
    double surface;
};

std::vector<CurvedShape> curved_shapes() {
    const double pi = std::numbers::pi;
    const auto ball3 = [&](double r) { return 4.0 / 3.0 * pi * r * r * r; };
    const auto sphere3 = [&](double r) { return 4.0 * pi * r * r; };
    const auto ball4 = [&](double r) { return pi * pi / 2.0 * std::pow(r, 4); };
    const auto sphere4 = [&](double r) { return 2.0 * pi * pi * r * r * r; };
    return {
        {"type = 'hollow-ball', radius = 1, cavity = 0.6", ball4(1) - ball4(0.6),
         sphere4(1) + sphere4(0.6)},
        {"type = 'spherinder', radius = 1, length = 3", 3 * ball3(1),
         3 * sphere3(1) + 2 * ball3(1)},
        {"type = 'cubinder', radius = 1, size = [2, 3]", 6 * pi, 6 * 2 * pi + 10 * pi},
        {"type = 'duocylinder', radii = [1, 2]", 4 * pi * pi, 8 * pi * pi + 4 * pi * pi},
        {"type = 'spheritorus', ring = 3, radius = 1", 6 * pi * ball3(1), 6 * pi * sphere3(1)},
        {"type = 'torisphere', sphere = 3, radius = 1", 4 * pi * pi * 9.25, 8 * pi * pi * 9.5},
        {"type = 'tiger', rings = [2, 3], radius = 1", 24 * pi * pi * pi, 48 * pi * pi * pi},
        {"type = 'noodle', radius = 0.2, path = [[0, 0, 0, 0], [1, 1, 1, 1]]", 2 * ball3(0.2),
         2 * sphere3(0.2) + 2 * ball3(0.2)},
        {"type = 'implicit', parts = [{ radius = 1 }]", ball4(1), sphere4(1)},
        {"type = 'implicit', parts = [{ from = [0, 0, 0, 0], to = [1, 1, 1, 1], radius = 0.5 }]",
         ball4(0.5) + 2 * ball3(0.5), sphere4(0.5) + 2 * sphere3(0.5)},
    };
}

BodyMeasures measure_shape(std::string_view keys, int elements) {
    return measure(
        one_body(kFreeSpace, fmt::format("shape = {{ {}, elements = {} }}", keys, elements))
            .start.bodies[0]);
}

TEST(CurvedShapes, HaveTheirVolumeTheirCountAndAFairQualityAndTheirSurfaceConverges) {
    for (const auto& [keys, volume, surface] : curved_shapes()) {
        std::vector<double> errors;
        for (const int elements : {500, 2000, 20'000, 160'000}) {
            SCOPED_TRACE(fmt::format("{} with {}", keys, elements));
            const BodyMeasures body = measure_shape(keys, elements);
            EXPECT_NEAR(body.rest_volume / volume, 1.0, elements < 20'000 ? 0.03 : 0.01);
            EXPECT_LT(std::abs(std::log2(1.0 * body.elements / elements)), 1.0);
            EXPECT_GE(body.worst_quality, kLeastQuality);
            EXPECT_EQ(body.piece_volumes.size(), 1);
            errors.push_back(std::abs(body.boundary_volume / surface - 1.0));
        }
        EXPECT_LT(errors[2], errors[1]) << keys;
        EXPECT_LT(errors[3], 0.6 * errors[2]) << keys;
        EXPECT_LT(errors[3], 0.015) << keys;
    }
}

TEST(CurvedShapes, ANoodleAlongAnArcIsPartOfASpheritorus) {
    std::string path;
    for (int i = 0; i <= 12; ++i)
        path += fmt::format("[{}, 0, 0, {}], ", std::cos(radians(15.0 * i)),
                            std::sin(radians(15.0 * i)));
    const BodyMeasures arc =
        measure_shape(fmt::format("type = 'noodle', radius = 0.3, path = [{}]", path), 20'000);
    const double pi = std::numbers::pi;
    EXPECT_NEAR(arc.rest_volume / (4.0 / 3.0 * pi * 0.027 * pi), 1.0, 0.005);
    EXPECT_NEAR(arc.centre.w(), 2.0 / pi * (1.0 + 0.09 / 5.0), 0.005);
}

TEST(CurvedShapes, ImplicitPartsJoinOnlyIfTheyComeWithinTheBlend) {
    const auto pair = [](double blend) {
        return measure_shape(fmt::format("type = 'implicit', blend = {}, parts = [{{ radius = 1 "
                                         "}}, {{ radius = 1, centre = [2.4, 0, 0, 0] }}]",
                                         blend),
                             20'000);
    };
    const double ball = std::numbers::pi * std::numbers::pi / 2.0;
    const auto is_ball = testing::DoubleNear(ball, 0.01 * ball);
    EXPECT_THAT(pair(0.0).piece_volumes, ElementsAre(is_ball, is_ball));
    EXPECT_THAT(pair(1.5).piece_volumes, ElementsAre(testing::Gt(2.0 * ball)));
}

TEST(CurvedShapes, ThoseThatCannotBeAreRefusedWithTheReason) {
    for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
             {"type = 'spheritorus', ring = 1, radius = 1", "leaves no hole"},
             {"type = 'tiger', rings = [1, 0.1], radius = 0.2", "leaves no hole"},
             {"type = 'noodle', path = [[0, 0, 0, 0]]", "from 2 to"},
             {"type = 'noodle', path = [[0, 0, 0, 0], [0, 0, 0, 0]]", "repeats"},
             {"type = 'noodle', radius = 2, path = [[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]]",
              "bends more tightly"},
             {"type = 'implicit', parts = []", "from 1 to"},
             {"type = 'implicit', parts = [{ radius = 1 }, { radius = 0.001 }]", "too thin"},
             {"type = 'implicit', parts = [{ radius = 1 }, { radius = 1, centre = [1e8, 0, 0, 0] "
              "}]",
              "too far apart"}}) {
        const std::string& own = keys;
        EXPECT_THAT(error_of([&] { measure_shape(own, 2000); }), HasSubstr(cause));
    }
}

}  // namespace
}  // namespace choron::test
