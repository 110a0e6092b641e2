#include "base/parallel.h"
#include "base/simd.h"
#include "geometry/shapes.h"
#include "linalg/cholesky.h"
#include "linalg/packed_factor.h"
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
        PackedFactor factor(A);
        for_each_simd_target([&] {
            EXPECT_LT(forward_error(A, factor), 2e-6) << simd_target() << ' ' << A.size();
            EXPECT_LT(backward_error(A, factor), 1e-6);
        });
    }
}

TEST(PackedFactor, GivesTheSameBitsOnAnyNumberOfThreads) {
    const SymmetricMatrix A = mesh_matrix(box_mesh(Vec4::Ones(), {8, 8, 8, 8}));
    PackedFactor factor(A);
    const auto solution = [&](int threads) {
        Points b = Random().points(A.size());
        with_threads(threads, [&] { factor.solve_all(b); });
        return b;
    };
    EXPECT_TRUE(solution(1) == solution(4));
}

}  // namespace
}  // namespace choron::test
