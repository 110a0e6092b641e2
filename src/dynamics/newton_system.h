#pragma once

#include <memory>
#include <vector>

#include "bodies/body.h"
#include "linalg/block_matrix.h"
#include "linalg/cholesky.h"
#include "materials/energy.h"

namespace choron {

/// The Hessian of one piece's objective, and its factor. The ordering is found once.
class NewtonSystem {
public:
    static constexpr int kMostVertices = 10'000;

    /// `constant` is the part that serves all four coordinates alike: inertia, and bending.
    NewtonSystem(std::shared_ptr<const Solid> solid, const std::vector<Material>& materials,
                 std::vector<int> free_vertices, SymmetricMatrix constant);

    /// Starts again, with the elements at x. Each one's negative eigenvalues are set to zero.
    void assemble(const Points& x, const PlasticStrains& plastic);

    /// Adds a stiffness at a point.
    void add(EmbeddedView point, const Mat4& stiffness);

    /// False if that fails, as when the numbers have overflowed.
    bool factor();

    /// The displacements under these forces. Pinned vertices get none.
    Points solve(const Points& forces);

private:
    void add_element(const Points& x, const PlasticStrains& plastic, int e);
    void add_block(int vertex, int other, const Mat4& block);

    std::shared_ptr<const Solid> solid_;
    std::vector<Energy> energies_;
    std::vector<int> free_vertices_;
    std::vector<int> rows_;  ///< of the vertices
    SymmetricMatrix constant_;
    BlockMatrix hessian_;
    Cholesky factor_;
};

}  // namespace choron
