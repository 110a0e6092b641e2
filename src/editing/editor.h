#pragma once

#include <optional>

#include "editing/piece_problem.h"

namespace choron {

/// Carries out plans for one recording (Barbic, Sin and Grinspun 2012). It keeps the modes that it
/// has found, and a plan that differs from the last only in where its handles are to go is quick.
class Editor {
public:
    /// The modes of earlier edits are not found again.
    explicit Editor(Original original, const Edits& earlier = {});

    /// Throws `HandleError` if one handle is to blame, and otherwise `Error`.
    Edits solve(const EditPlan& plan);

    /// Where a handle's point goes, in what the last `solve` returned.
    std::vector<Vec4> path_of(const Edits& edits, std::size_t handle);

private:
    void prepare(const EditPlan& plan);
    void add_handle(const EditPlan& plan, std::size_t index);
    void add_problem(const EditOptions& options, const Body& body, const Piece& piece, int step);

    Original original_;
    std::vector<std::shared_ptr<const Basis>> bases_;
    std::optional<EditPlan> prepared_;  ///< with all its goals zero
    std::vector<PieceProblem> problems_;
};

}  // namespace choron
