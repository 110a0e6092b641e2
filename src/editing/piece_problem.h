#pragma once

#include "editing/handle_solver.h"
#include "editing/original.h"
#include "editing/oscillator.h"

namespace choron {

/// The edit of one piece. All that does not depend on where its handles are to go is worked out
/// once, so that they can be dragged.
class PieceProblem {
public:
    /// The edit runs through all the steps round `step` in which the piece, or its descendants, are
    /// there.
    PieceProblem(const Original& original, const EditOptions& options, BodyId body, int step,
                 std::shared_ptr<const Basis> its_basis);

    /// Adds the plan's handle with this index, if it is on this piece or a descendant.
    /// The body is as at the handle's step, which lasts h.
    bool add_handle(std::size_t index, const Handle& handle, const Body& body, double h);

    /// Throws `HandleError` if the handles cannot all be met.
    PieceEdit solve(const std::vector<Handle>& handles) const;

    /// Where a point goes in an edit that `solve` has made, at a few hundred steps at most.
    std::vector<Vec4> path_of(const Original& original, const PieceEdit& edit,
                              const Vec4& rest_point);

    bool has_handle(std::size_t index) const;

private:
    const Basis& basis() const { return *base_.basis; }
    void find_span(const Original& original, int step, int world_step);
    std::vector<Oscillator::State> loop_ends(const Original& original);
    void close_loop(const Original& original);
    int response_at(int step);

    EditOptions options_;
    Lineage lineage_;
    PieceEdit base_;  ///< what it is with no handles
    int last_ = 0;
    bool holds_start_ = true;
    bool holds_end_ = false;
    std::vector<Oscillator> oscillators_;
    std::vector<ModalResponse> responses_;
    std::vector<Condition> conditions_;

    Vec4 traced_point_ = Vec4::Zero();
    std::vector<std::pair<int, Probe>> trace_;
};

}  // namespace choron
