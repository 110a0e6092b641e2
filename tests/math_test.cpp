#include "math/decompositions.h"
#include "math/hyperplane.h"
#include "math/rotation.h"
#include "math/segment.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

TEST(Rotation, APositiveTurnTakesThePlanesFirstAxisToItsSecond) {
    for (int plane = 0; plane < 6; ++plane) {
        const auto [i, j] = kPlaneAxes[plane];
        Mat4 expected = Mat4::Identity();
        expected.col(i) = Vec4::Unit(j);
        expected.col(j) = -Vec4::Unit(i);
        EXPECT_TRUE(plane_rotation(static_cast<Plane>(plane), radians(90)).isApprox(expected));
        EXPECT_EQ(kPlaneNames[plane], std::string({"xyzw"[i], "xyzw"[j]}));
    }
}

TEST(Rotation, TheExponentialEqualsItsPowerSeries) {
    Random random;
    for (int trial = 0; trial < 20; ++trial) {
        const Bivector spin = random.bivector();
        Mat4 term = Mat4::Identity();
        Mat4 sum = term;
        for (int k = 1; k < 40; ++k) sum += term = term * spin_matrix(spin) / k;
        EXPECT_TRUE(exp_rotation(spin).isApprox(sum, 1e-12));
    }
}

TEST(Rotation, SixAnglesRebuildAnyRotation) {
    Random random;
    for (int trial = 0; trial < 200; ++trial) {
        // Half of the cases have right angles only, where the angles are not unique.
        const Bivector right_angles = radians(90) * (2.0 * random.bivector()).array().round();
        const Mat4 R = trial % 2 == 0 ? random.rotation() : rotation_from_angles(right_angles);
        EXPECT_TRUE(rotation_from_angles(angles_from_rotation(R)).isApprox(R, 1e-10)) << R;
    }
    EXPECT_TRUE(angles_from_rotation(plane_rotation(kYW, 0.5)).isApprox(0.5 * Bivector::Unit(kYW)));
}

TEST(Rotation, TheWAxisCanBeTurnedToAnyNormal) {
    for (const Vec4& normal :
         {Random().direction(), Vec4(0, 0, 0, 1), Vec4(0, 0, 0, -1), Vec4(0, 1, 0, 0)}) {
        const Mat4 R = rotation_from_w_to(normal);
        EXPECT_TRUE(R.col(3).isApprox(normal));
        EXPECT_TRUE(R.isUnitary(1e-14));
        EXPECT_NEAR(R.determinant(), 1.0, 1e-14);
    }
}

TEST(Rotation, TheNearestToAnInvertedStretchFlipsItsShortestAxis) {
    Random random;
    const Mat4 U = random.rotation();
    const Mat4 V = random.rotation();
    const Mat4 F = U * Vec4(2.0, -0.3, 1.0, 0.7).asDiagonal() * V.transpose();
    EXPECT_TRUE(nearest_rotation(F).isApprox(U * V.transpose(), 1e-12));
    EXPECT_TRUE(signed_svd(F).s.isApprox(Vec4(2.0, 1.0, 0.7, -0.3)));
}

TEST(Frame, ComposesAndInvertsAsItsFiveByFiveMatrixDoes) {
    Random random;
    const Frame a{random.rotation(), random.points(1)};
    const Frame b{random.rotation(), random.points(1)};
    EXPECT_TRUE((a * b).matrix().isApprox(a.matrix() * b.matrix()));
    EXPECT_TRUE(a.inverse().matrix().isApprox(a.matrix().inverse()));
}

TEST(Cross, CompletesThreeVectorsToAPositiveBasis) {
    Mat4 basis = Random().points(4);
    basis.col(0) = cross(basis.col(1), basis.col(2), basis.col(3));
    EXPECT_TRUE((basis.col(0).transpose() * basis.rightCols<3>()).isZero(1e-14));
    EXPECT_NEAR(basis.determinant(), basis.col(0).squaredNorm(), 1e-14);
}

TEST(Segment, IsNearestAtTheFootOfThePerpendicularOrAtAnEnd) {
    const Vec4 from(1, 0, 0, 0);
    const Vec4 to(1, 0, 0, 4);
    EXPECT_DOUBLE_EQ(nearest_along(from, to, {4, 4, 0, 1}), 0.25);
    EXPECT_DOUBLE_EQ(distance_to_segment(from, to, {4, 4, 0, 1}), 5.0);
    EXPECT_DOUBLE_EQ(distance_to_segment(from, to, {4, 0, 0, 8}), 5.0);
    EXPECT_DOUBLE_EQ(distance_to_segment(from, from, {4, 0, 0, 4}), 5.0);
}

TEST(Bivector, InertiaOnPrincipalAxesIsTheSumOfTwoMoments) {
    const Mat6 inertia = inertia_tensor(Vec4(1, 2, 4, 8).asDiagonal());
    EXPECT_EQ(inertia, Mat6(Bivector(3, 5, 9, 6, 10, 12).asDiagonal()));
}

}  // namespace
}  // namespace choron::test
