#include <Eigen/Eigenvalues>

#include "base/simd.h"
#include "dynamics/elasticity/reference_elasticity.h"
#include "dynamics/elasticity/simd_elasticity.h"
#include "dynamics/elasticity/small_strain_elasticity.h"
#include "geometry/shapes.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

class BothElasticities : public ::testing::Test {
protected:
    Solid solid{CutMesh(ball_mesh(1.0, 5000)), 0.0};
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

// In four dimensions Gershgorin's bound on the square is at most half as much again.
TEST_F(BothElasticities, BoundTheStretchOfTheOneElementThatIsPulledHardest) {
    for (int trial = 0; trial < 10; ++trial) {
        Points x = random.rotation().lazyProduct(solid.mesh.vertices);
        x.col(37 * trial) += 0.03 * trial * random.direction();
        double most = 0.0;
        for (const Pentachoron& element : solid.mesh.elements) {
            const Mat4 F =
                edge_matrix(x, element) * edge_matrix(solid.mesh.vertices, element).inverse();
            most = std::max(most, F.operatorNorm());
        }
        const auto expect_bound = [&](Elasticity& elasticity) {
            EXPECT_GT(elasticity.stretch_bound(x), most - 1e-5);
            EXPECT_LT(elasticity.stretch_bound(x), std::sqrt(1.5) * most + 1e-5);
        };
        expect_bound(reference);
        for_each_simd_target([&] { expect_bound(simd); });
    }
}

// The kernel finds no eigenvectors, and equal stretches are its hardest case.
TEST(EqualStretches, GiveEveryModelsStressOnEachInstructionSet) {
    const Solid solid{CutMesh(box_mesh(Vec4::Ones(), {2, 2, 2, 2})), 0.0};
    Random random;
    for (std::size_t model = 0; model < kModelNames.size(); ++model) {
        const std::vector<Material> materials{{.model = static_cast<Model>(model)}};
        SimdElasticity simd(solid, materials);
        for (const Vec4& s :
             {Vec4(1.2, 1.2, 1.2, 1.2), Vec4(1.3, 1, 1, 1), Vec4(0.7, 1, 1, 1),
              Vec4(1.2, 1.2, 0.8, 0.8), Vec4(1.2, 1, 1, 0.8), Vec4(1.2, 1.2001, 1.2003, 0.9),
              Vec4(1.01, 1.01, 1, 0.99), Vec4(3, 0.1, 0.1, 1), Vec4(1.5, 1, 1, -0.3)}) {
            const Mat4 F = random.rotation() * s.asDiagonal() * random.rotation();
            const Points x = F.lazyProduct(solid.mesh.vertices);
            Points expected;
            const double energy = ReferenceElasticity(solid, materials).evaluate(x, expected);
            for_each_simd_target([&] {
                Points gradient;
                EXPECT_NEAR(simd.evaluate(x, gradient) / energy, 1.0, 1e-4);
                EXPECT_LT((gradient - expected).norm() / expected.norm(), 2e-4)
                    << kModelNames[model] << ' ' << simd_target() << ' ' << s.transpose();
            });
        }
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

TEST_F(BothElasticities, AgreeInEveryModelAndWhereTwoAreMixed) {
    materials.push_back({.young = 1.0});
    for (std::size_t e = 0; e < solid.tags.size(); e += 3) solid.tags[e].material = 1;
    for (std::size_t model = 1; model < kModelNames.size(); ++model) {
        materials[0] = {.model = static_cast<Model>(model), .young = 3.0, .poisson = 0.25};
        ReferenceElasticity plain(solid, materials);
        SimdElasticity tuned(solid, materials);
        // With no noise, all four stretches are equal.
        for (const double noise : {0.0, 0.003, 0.03, 0.2}) {
            const Points x =
                (noise == 0.0 ? 1.2 : 1.0) * random.rotation().lazyProduct(solid.mesh.vertices) +
                noise * random.points(solid.mesh.vertex_count());
            Points expected;
            const double energy = plain.evaluate(x, expected);
            for_each_simd_target([&] {
                SCOPED_TRACE(fmt::format("{} {} {}", kModelNames[model], simd_target(), noise));
                EXPECT_NEAR(tuned.evaluate(x, gradient) / energy, 1.0, 1e-4);
                EXPECT_LT((gradient - expected).norm() / expected.norm(), 1e-3);
            });
        }
    }
}

TEST_F(BothElasticities, AgreeWithThatForSmallStrainsFromFarBelowAFloatsRounding) {
    for (std::size_t model = 0; model < kModelNames.size(); ++model) {
        materials[0] = {.model = static_cast<Model>(model), .young = 3.0, .poisson = 0.25};
        ReferenceElasticity plain(solid, materials);
        SmallStrainElasticity small(solid, materials);
        for (const double noise : {1e-9, 1e-5, 0.01}) {
            const Points x = random.rotation().lazyProduct(solid.mesh.vertices) +
                             noise * random.points(solid.mesh.vertex_count());
            Points expected;
            plain.evaluate(x, expected);
            small.evaluate(x, gradient);
            EXPECT_LT((gradient - expected).norm() / expected.norm(), 1e-3)
                << kModelNames[model] << ' ' << noise;
        }
    }
}

TEST_F(BothElasticities, WeighEachElementByItsShareAndItsMaterial) {
    materials.push_back({.young = 12.0, .poisson = 0.0});
    for (CutMesh::Tag& tag : solid.tags) tag.material = 1;
    solid.fractions.front().stiffness = 0.5;
    const Points x = 2.0 * solid.mesh.vertices;
    const double expected = 6.0 * 0.5 * volume(solid.mesh) * 4.0;
    EXPECT_NEAR(ReferenceElasticity(solid, materials).evaluate(x, gradient), expected, 1e-9);
    EXPECT_NEAR(SimdElasticity(solid, materials).evaluate(x, gradient), expected, 1e-3);
}

}  // namespace
}  // namespace choron::test
