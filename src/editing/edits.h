#pragma once

#include "bodies/rigid_motion.h"
#include "bodies/state.h"
#include "editing/lineage.h"
#include "editing/plan.h"
#include "editing/warp.h"

namespace choron {

/// A piece's modes, with what follows from them.
struct Basis : Modes {
    explicit Basis(Modes modes);

    /// U z at each vertex, of the elastic modes, and any warp.
    Points displacements(const Eigen::VectorXd& z, bool warps) const;

    Warp warp;
    Mat10 rigid_motions;
};

/// The change to the motion of one piece, and of what is cut from it.
///
/// Its elastic part is a displacement at rest, which each vertex takes along as it turns. The rigid
/// part then turns and shifts all of it about its centre of mass.
struct PieceEdit {
    /// The modes' coordinates, and the part of the `gap` that is closed.
    struct Amount {
        Eigen::VectorXd z;
        double closed = 0.0;
    };

    /// Unless it warps, a turn is linear too.
    struct RigidPart {
        Vec4 shift = Vec4::Zero();
        Mat4 turn = Mat4::Identity();
    };

    bool covers(int step) const { return step >= first && step + 1 < first + path.cols(); }
    Amount amount_at(int step) const {
        return {path.col(step - first + 1), closing[step - first + 1]};
    }
    bool is_idle_at(int step) const {
        return path.middleCols<2>(step - first).isZero(0.0) && closing[step - first + 1] == 0.0;
    }
    RigidPart rigid_part(const Eigen::VectorXd& z) const;

    /// The descendants' positions, in the same order, once they are changed so much.
    std::vector<Points> changed(const Body& whole, std::span<const Lineage::Descendant> descendants,
                                std::vector<Points> positions, const Amount& amount) const;

    BodyId body = 0;
    std::shared_ptr<const Basis> basis;
    Mat4 attitude = Mat4::Identity();  ///< takes the rigid modes' planes to the world's
    bool warps = true;
    int first = 0;
    Eigen::MatrixXd path;     ///< z, from the step before the first on
    Eigen::VectorXd closing;  ///< the same
    Points gap;               ///< of a loop: what the modes leave between its ends
};

/// A plan, and what came of it. A recording keeps both, so it plays the same in any release.
struct Edits {
    bool is_empty() const { return pieces.empty(); }

    /// For these steps alone, counted from the first. Handles outside them are dropped.
    Edits trimmed(int from, int to) const;

    EditPlan plan;
    std::vector<PieceEdit> pieces;
};

/// Changes the states of a recording as its edits say.
class EditPlayer {
public:
    explicit EditPlayer(Edits edits = {});

    /// Returns whether the state has changed.
    bool apply(int step, State& state);

private:
    Edits edits_;
    std::vector<Lineage> lineages_;
};

/// For each wanted vertex, the rotation from rest of the elements round it. All are wanted if
/// none is named.
std::vector<Mat4> local_rotations(const Solid& solid, const Points& x,
                                  std::span<const int> wanted = {});

/// Of some pieces together.
Vec4 centre_of(std::span<const Lineage::Descendant> descendants, std::span<const Points> positions);

}  // namespace choron
