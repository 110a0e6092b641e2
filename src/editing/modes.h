#pragma once

#include "bodies/body.h"
#include "linalg/sparse.h"

namespace choron {

/// The ways in which a piece vibrates about its rest shape: K U = M U Lambda, with U^T M U = I.
struct Modes {
    static constexpr int kUsual = 30;
    static constexpr int kMost = 500;
    static constexpr int kMostVertices = 10'000;
    static constexpr int kRigid = 10;

    /// The lowest `count`, or all if there are fewer. A free piece always has its rigid ones, and
    /// a rigid piece no others. It tells its progress to the thread's `Listener`.
    static Modes of(const Body& body, const Piece& piece, int count);

    /// Whether `of` would give these.
    bool are_of(const Body& body, const Piece& piece, int count) const;

    int count() const { return static_cast<int>(eigenvalues.size()); }
    int rigid_count() const { return pinned.empty() ? kRigid : 0; }
    int elastic_count() const { return count() - rigid_count(); }

    std::shared_ptr<const Solid> solid;
    std::vector<Material> materials;
    std::vector<int> pinned;      ///< ascending
    Eigen::VectorXd eigenvalues;  ///< in rad^2/s^2: the rigid modes', and then ascending
    Eigen::MatrixXd shapes;       ///< a column for each mode, and four rows for each vertex
};

/// The map from the coordinates of a free piece's rigid modes to a shift and a turn at rest.
Eigen::Matrix<double, 10, 10> rigid_motion_of_modes(const Points& rest,
                                                    const Eigen::VectorXd& masses);

}  // namespace choron
