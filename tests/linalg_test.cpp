#include "base/background.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/simd.h"
#include "geometry/shapes.h"
#include "linalg/cholesky.h"
#include "linalg/point_sums.h"
#include "linalg/progressive_factor.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

/// The graph Laplacian of a mesh, with random weights, plus the identity; `copies` times over.
SymmetricMatrix mesh_matrix(const SolidMesh& mesh, double scale = 1.0, int copies = 1) {
    Random random;
    const int size = copies * mesh.vertex_count();
    MatrixBuilder A(size);
    for (int i = 0; i < size; ++i) A.add(i, i, scale);
    for (int first = 0; first < size; first += mesh.vertex_count()) {
        for (const Pentachoron& element : mesh.elements) {
            for (int k = 0; k < 25; ++k) {
                const int i = first + element[k / 5];
                const int j = first + element[k % 5];
                if (i <= j) continue;
                const double weight = scale * random.uniform(0.0, 0.1);
                A.add(i, i, weight);
                A.add(j, j, weight);
                A.add(i, j, -weight);
            }
        }
    }
    return A.build();
}

/// How far the solver is from a solution that is known beforehand.
double forward_error(const SymmetricMatrix& A, LinearSolver& solver) {
    const Points x = Random().points(A.size());
    Points b = A * x;
    solver.solve_all(b);
    return (b - x).norm() / x.norm();
}

TEST(PointSums, AgreeWithPlainProductsOnEachInstructionSet) {
    Random random;
    const Points x = random.points(37);
    const Points f = random.points(37);
    const Eigen::VectorXd masses = random.points(37).row(0);
    const Vec4 centre = random.direction();
    const Points arms = x.colwise() - centre;
    for_each_simd_target([&] {
        const MassMoments whole = mass_moments(x, masses);
        const Points from_centre = x.colwise() - whole.centre;
        EXPECT_NEAR(whole.mass, masses.sum(), 1e-12);
        EXPECT_TRUE(whole.centre.isApprox(x * masses / masses.sum()));
        EXPECT_TRUE(whole.second.isApprox(
            (from_centre * masses.asDiagonal()).lazyProduct(from_centre.transpose())));
        Points moved = f;
        add_weighted_motion(moved, centre, whole.second, x, masses);
        EXPECT_TRUE(moved.isApprox(f + Points(whole.second.lazyProduct(x).colwise() + centre) *
                                           masses.asDiagonal()));
        moved = f;
        transform_points(moved, 0.5, whole.second, x, centre);
        EXPECT_TRUE(moved.isApprox((0.5 * f + whole.second.lazyProduct(x)).colwise() + centre));
        Vec4 sum;
        Mat4 products;
        sum_with_arms(f, x, centre, sum, products);
        EXPECT_TRUE(sum.isApprox(f.rowwise().sum()));
        EXPECT_TRUE(products.isApprox(f.lazyProduct(arms.transpose())));
        Points q = x;
        EXPECT_NEAR(add_then_dot(q, 0.5, f, arms), (x + 0.5 * f).cwiseProduct(arms).sum(), 1e-12);
        EXPECT_TRUE(q.isApprox(x + 0.5 * f));
    });
}

TEST(Cholesky, FindsAKnownSolution) {
    const SymmetricMatrix A = mesh_matrix(box_mesh(Vec4::Ones(), {3, 3, 3, 3}));
    Cholesky factor(A);
    EXPECT_LT(forward_error(A, factor), 1e-13);
    EXPECT_LT(backward_error(A, factor), 1e-15);
}

TEST(Cholesky, RefusesAnIndefiniteMatrix) {
    const SymmetricMatrix A{{0, 2, 3}, {0, 1, 1}, {1.0, 2.0, 1.0}};
    EXPECT_THAT(error_of([&] { const Cholesky factor(A); }), HasSubstr("not positive definite"));
}

TEST(Cholesky, AFactorOfAnotherMatrixHasALargeBackwardError) {
    const SolidMesh mesh = box_mesh(Vec4::Ones(), {1, 1, 1, 1});
    Cholesky stale(mesh_matrix(mesh, 2.0));
    EXPECT_GT(backward_error(mesh_matrix(mesh), stale), 0.1);
}

TEST(PackedFactor, FindsAKnownSolutionOnEveryInstructionSet) {
    const SolidMesh small = box_mesh(Vec4::Ones(), {2, 2, 2, 2});
    for (const SymmetricMatrix& A :
         {SymmetricMatrix{{0, 1}, {0}, {3.0}}, mesh_matrix(small, 1e-40),
          mesh_matrix(small, 1e40, 3), mesh_matrix(box_mesh(Vec4::Ones(), {7, 7, 7, 7})),
          mesh_matrix(ball_mesh(1.0, 20'000))}) {
        ProgressiveFactor factor(A);
        for_each_simd_target([&] {
            EXPECT_LT(forward_error(A, factor), 2e-6) << simd_target() << ' ' << A.size();
            EXPECT_LT(backward_error(A, factor), 1e-6);
        });
    }
}

TEST(PackedFactor, GivesTheSameBitsOnAnyNumberOfThreads) {
    const SymmetricMatrix A = mesh_matrix(box_mesh(Vec4::Ones(), {8, 8, 8, 8}));
    ProgressiveFactor factor(A);
    const auto solution = [&](int threads) {
        Points b = Random().points(A.size());
        with_threads(threads, [&] { factor.solve_all(b); });
        return b;
    };
    EXPECT_TRUE(solution(1) == solution(4));
}

/// Masses joined by springs: a matrix that tests can cut up.
class Network : public ::testing::Test {
protected:
    using Method = FactorChange::Method;

    Network() {
        // A cube of 12^3 points, each joined to the next along each axis.
        for (int i = 0; i < std::ssize(masses); ++i) {
            for (const int stride : {1, 12, 144}) {
                if (i / stride % 12 < 11)
                    springs.push_back({i, i + stride, random.uniform(1.0, 2.0)});
            }
        }
        factor = std::make_unique<ProgressiveFactor>(matrix());
    }

    SymmetricMatrix matrix() const {
        MatrixBuilder A(static_cast<int>(masses.size()));
        for (int i = 0; i < std::ssize(masses); ++i) A.add(i, i, masses[i]);
        for (const auto [i, j, k] : springs) {
            A.add(i, i, k);
            A.add(j, j, k);
            A.add(i, j, -k);
        }
        return A.build(rows);
    }

    /// Gives half of a row's mass, and every other spring of it, to a twin.
    void split(int row) {
        const int point = rows[row];
        const int twin = static_cast<int>(masses.size());
        masses.push_back(masses[point] /= 2.0);
        bool moves = false;
        for (auto& [i, j, k] : springs) {
            if (i != point && j != point) continue;
            moves = !moves;
            if (moves) (i == point ? i : j) = twin;
        }
        rows.push_back(twin);
        origins.push_back(row);
    }

    void fix(int row) {
        rows.erase(rows.begin() + row);
        origins.erase(origins.begin() + row);
    }

    int any_row() {
        return static_cast<int>(random.uniform(0.0, static_cast<double>(rows.size())));
    }

    FactorChange follow() {
        const FactorChange change = factor->change_to(matrix(), origins);
        origins = indices(rows.size());
        EXPECT_LT(forward_error(matrix(), *factor), 1e-5);
        return change;
    }

    Random random;
    std::vector<double> masses = std::vector<double>(1728, 0.5);
    std::vector<MatrixEntry> springs;
    std::vector<int> rows = indices(1728);
    std::vector<int> origins = rows;
    std::unique_ptr<ProgressiveFactor> factor;
};

TEST_F(Network, SplitsOnlyAddRowsAndTwinsCanBeSplitAgain) {
    for (const int count : {1, 4, 7}) {
        const int last = static_cast<int>(rows.size()) - 1;
        split(last);
        for (int i = 1; i < count; ++i) split(100 * i + count);
        const FactorChange change = follow();
        EXPECT_EQ(change.method, Method::kBorder);
        EXPECT_EQ(change.rank, count);
    }
}

TEST_F(Network, PinsAndLostAndGainedSpringsAreRankUpdatesUnderABorder) {
    split(500);
    split(800);
    follow();
    fix(500);
    EXPECT_EQ(follow().method, Method::kRankUpdate);
    fix(30);
    EXPECT_EQ(follow().method, Method::kRankUpdate);
    springs[2000].value = 0.0;
    springs[70].value *= 5.0;
    EXPECT_EQ(follow().method, Method::kRankUpdate);

    rows.insert(rows.begin() + 30, 30);
    origins.insert(origins.begin() + 30, kNoRow);
    EXPECT_EQ(follow().method, Method::kBorder);
}

TEST_F(Network, ALargeChangeIsFactoredAfresh) {
    for (int i = 0; i < 1000; ++i) split(i);
    EXPECT_EQ(follow().method, Method::kRefactor);
    for (double& mass : masses) mass *= 2.0;
    EXPECT_EQ(follow().method, Method::kRefactor);
}

TEST_F(Network, ADowndateThatFailsFallsBackAndLosesNothing) {
    // The heavy mass swallows all else in its row, so taking it away leaves only rounding.
    masses[700] = 1e18;
    factor = std::make_unique<ProgressiveFactor>(matrix());
    masses[700] = 0.5;
    EXPECT_EQ(follow().method, Method::kFallback);

    springs.push_back({0, 1727, 1.0});  // an entry for which the factor has no room
    EXPECT_EQ(follow().method, Method::kFallback);
}

TEST_F(Network, ATwinThatTakesNearlyAllOfItsParentIsNotOffsetFromIt) {
    const int twin = static_cast<int>(masses.size());
    masses.push_back(0.495);
    masses[700] = 0.005;
    for (auto& [i, j, k] : springs) {
        if (i == 700) i = twin;
        if (j == 700) j = twin;
    }
    rows.push_back(twin);
    origins.push_back(700);
    EXPECT_EQ(follow().method, Method::kFallback);
}

TEST_F(Network, GrowsWithoutLimitAndIsReorderedInTheBackground) {
    int adopted = 0;
    for (int step = 0; step < 300; ++step) {
        const int first = any_row() / 2;
        for (int i = 0; i < 6; ++i) split(first + 37 * i % (first + 1));
        if (step % 50 == 25) fix(any_row());
        EXPECT_TRUE(follow().is_update()) << step;
        adopted += factor->tick() ? 1 : 0;
    }
    EXPECT_GT(rows.size(), 2 * 1728);
    EXPECT_GT(adopted, 5);
}

TEST_F(Network, WrongOriginsStillGiveTheRightFactor) {
    std::swap(origins[3], origins[4]);
    origins[900] = kNoRow;
    origins[901] = 902;
    follow();
}

// CHOLMOD forgets a failure at its next call, so a later step that succeeds could hide it.
TEST(Cholesky, AModificationFailsIfAnyOfItsStepsDoes) {
    MatrixBuilder builder(3);
    for (int i = 0; i < 3; ++i) builder.add(i, i, 4.0);
    const auto succeeds = [&](std::vector<int> deleted) {
        return Cholesky(builder.build())
            .modify({std::move(deleted),
                     {0},
                     Eigen::MatrixXd::Ones(1, 1),
                     Eigen::MatrixXd::Ones(1, 1)});
    };
    EXPECT_TRUE(succeeds({1}));
    EXPECT_FALSE(succeeds({7, 1}));
}

// If dropping the future waited for the work, this would never end.
TEST(BackgroundThreads, DroppedWorkHoldsNobodyUpAndIsStillFinished) {
    std::promise<void> gate;
    auto result = std::make_shared<int>(0);
    run_in_background([opened = gate.get_future(), result] {
        opened.wait();
        *result = 1;
        return result;
    });
    EXPECT_EQ(*result, 0);
    gate.set_value();
    wait_for_background();
    EXPECT_EQ(*result, 1);
    EXPECT_EQ(result.use_count(), 1);
}

}  // namespace
}  // namespace choron::test
