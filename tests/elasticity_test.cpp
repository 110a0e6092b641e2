#include "base/simd.h"
#include "geometry/shapes.h"
#include "materials/arap.h"
#include "physics/elasticity/reference_elasticity.h"
#include "physics/elasticity/simd_elasticity.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

TEST(Arap, StressIsTheDerivativeOfEnergy) {
    Random random;
    for (int trial = 0; trial < 20; ++trial) {
        const Mat4 F = random.points(4);
        const Mat4 direction = random.points(4);
        const double slope = arap(F, 3.0).stress.cwiseProduct(direction).sum();
        for (const double h : {1e-4, 1e-6}) {
            const double rise =
                arap(F + h * direction, 3.0).energy - arap(F - h * direction, 3.0).energy;
            EXPECT_NEAR(rise / (2 * h), slope, 1e-4);
        }
    }
}

class BothElasticities : public ::testing::Test {
protected:
    Solid solid{Matter(ball_mesh(1.0, 5000)), 0.0};
    std::vector<Material> materials{{.young = 3.0, .poisson = 0.0}};
    ReferenceElasticity reference{solid, materials};
    SimdElasticity simd{solid, materials};
    Random random;
    Points gradient;
};

TEST_F(BothElasticities, AnEvenStretchHasTheEnergyOfItsSignedSingularValues) {
    // Mild, strong, flat, inverted, mirrored, squeezed to a line and to a point, and huge.
    for (const Vec4& s :
         {Vec4(1.1, 1, 1, 0.9), Vec4(3, 2, 0.5, 0.1), Vec4(1, 1, 1, 0), Vec4(2, 1, 1, -0.5),
          Vec4(1, 1, 1, -1), Vec4(1, 0, 0, 0), Vec4(0, 0, 0, 0), Vec4(1e3, 1e3, 500, 400)}) {
        const Mat4 F = random.rotation() * s.asDiagonal() * random.rotation();
        const Points x = F.lazyProduct(solid.mesh.vertices);
        const double expected = 1.5 * volume(solid.mesh) * (s - Vec4::Ones()).squaredNorm();
        EXPECT_NEAR(reference.evaluate(x, gradient) / expected, 1.0, 1e-12);
        for_each_simd_target([&] {
            EXPECT_NEAR(simd.evaluate(x, gradient) / expected, 1.0, 1e-5)
                << simd_target() << ' ' << s.transpose();
        });
    }
}

TEST_F(BothElasticities, AgreeOnTheGradientFromGentleToCrumpled) {
    for (const double noise : {0.003, 0.03, 0.3}) {
        const Points x = random.rotation().lazyProduct(solid.mesh.vertices) +
                         noise * random.points(solid.mesh.vertex_count());
        Points expected;
        const double energy = reference.evaluate(x, expected);
        for_each_simd_target([&] {
            EXPECT_NEAR(simd.evaluate(x, gradient) / energy, 1.0, 1e-5);
            EXPECT_LT((gradient - expected).norm() / expected.norm(), 1e-4)
                << simd_target() << ' ' << noise;
        });
    }
}

TEST_F(BothElasticities, WeighEachElementByItsShareAndItsMaterial) {
    materials.push_back({.young = 12.0, .poisson = 0.0});
    for (Matter::Tag& tag : solid.tags) tag.material = 1;
    solid.fillings.front().stiffness = 0.5;
    const Points x = 2.0 * solid.mesh.vertices;
    const double expected = 6.0 * 0.5 * volume(solid.mesh) * 4.0;
    EXPECT_NEAR(ReferenceElasticity(solid, materials).evaluate(x, gradient), expected, 1e-9);
    EXPECT_NEAR(SimdElasticity(solid, materials).evaluate(x, gradient), expected, 1e-3);
}

}  // namespace
}  // namespace choron::test
