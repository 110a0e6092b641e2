#include "editing/edits.h"

#include <algorithm>
#include <utility>

#include "bodies/sleep.h"
#include "math/decompositions.h"
#include "math/rotation.h"

namespace choron {

Basis::Basis(Modes modes)
    : Modes(std::move(modes)),
      warp(*this),
      rigid_motions(rigid_motion_of_modes(solid->mesh.vertices, lumped_masses(*solid, materials))) {
}

Points Basis::displacements(const Eigen::VectorXd& z, bool warps) const {
    const Eigen::VectorXd elastic = z.tail(elastic_count());
    const Eigen::VectorXd moves = shapes.rightCols(elastic_count()) * elastic;
    Points result = moves.reshaped(4, moves.size() / 4);
    if (warps) result += warp.correction(elastic);
    return result;
}

PieceEdit::RigidPart PieceEdit::rigid_part(const Eigen::VectorXd& z) const {
    if (basis->rigid_count() == 0) return {};
    const Vec10 motion = basis->rigid_motions * z.head<Modes::kRigid>();
    const Mat4 turn = warps ? exp_rotation(motion.tail<6>())
                            : Mat4(Mat4::Identity() + spin_matrix(motion.tail<6>()));
    return {motion.head<4>(), attitude * turn * attitude.transpose()};
}

std::vector<Points> PieceEdit::changed(const Body& whole,
                                       std::span<const Lineage::Descendant> descendants,
                                       std::vector<Points> positions, const Amount& amount) const {
    const Points moves = basis->displacements(amount.z, warps);
    const Vec4 centre = centre_of(descendants, positions);
    const auto [shift, turn] = rigid_part(amount.z);
    const Mat4 carried = warps ? turn : Mat4::Identity();
    for (std::size_t i = 0; i < descendants.size(); ++i) {
        Points& x = positions[i];
        const std::vector<int>& sources = descendants[i].map->sources;
        const std::vector<Mat4> rotations =
            basis->elastic_count() > 0
                ? local_rotations(*whole.pieces[descendants[i].piece].solid, x)
                : std::vector<Mat4>();
        for (int v = 0; v < x.cols(); ++v) {
            Vec4 place = centre + shift + turn * (x.col(v) - centre);
            if (!rotations.empty()) place += carried * (rotations[v] * moves.col(sources[v]));
            if (gap.size() > 0) place += amount.closed * gap.col(sources[v]);
            x.col(v) = place;
        }
    }
    return positions;
}

Edits Edits::trimmed(int from, int to) const {
    Edits part{.plan = {plan.options}};
    if (std::optional<std::array<int, 2>>& window = part.plan.options.window) {
        for (int& end : *window) end = std::clamp(end, from, to) - from;
        if ((*window)[1] < (*window)[0] + 3) window.reset();
    }
    // The new ends are held as the old ones were, and no handle can be there.
    const int first = plan.options.holds_start || plan.options.loops ? 1 : 0;
    const int last = to - from - (plan.options.holds_end || plan.options.loops ? 2 : 0);
    for (Handle handle : plan.handles) {
        handle.step -= from;
        if (handle.step >= first && handle.step <= last) part.plan.handles.push_back(handle);
    }
    for (PieceEdit piece : pieces) {
        const int skipped = std::max(0, from - piece.first);
        const Eigen::Index kept =
            std::min<Eigen::Index>(piece.path.cols(), to - piece.first + 2) - skipped;
        if (kept < 2) continue;
        piece.path = piece.path.middleCols(skipped, kept).eval();
        piece.closing = piece.closing.segment(skipped, kept).eval();
        piece.first += skipped - from;
        part.pieces.push_back(std::move(piece));
    }
    return part;
}

EditPlayer::EditPlayer(Edits edits) : edits_(std::move(edits)) {
    lineages_.reserve(edits_.pieces.size());
    for (const PieceEdit& piece : edits_.pieces) lineages_.emplace_back(piece.basis);
}

// A velocity is the way that a vertex has come in the last step, as in the simulation.
bool EditPlayer::apply(int step, State& state) {
    const double h = state.settings.time_step;
    bool has_changed = false;
    for (std::size_t k = 0; k < edits_.pieces.size(); ++k) {
        const PieceEdit& edit = edits_.pieces[k];
        Body* body = state.find_body(edit.body);
        if (body == nullptr || !edit.covers(step) || edit.is_idle_at(step)) continue;
        const std::vector<Lineage::Descendant> descendants = lineages_[k].descendants_in(*body);
        std::vector<Points> now(descendants.size());
        std::vector<Points> before(descendants.size());
        for (std::size_t i = 0; i < descendants.size(); ++i) {
            now[i] = body->pieces[descendants[i].piece].positions();
            before[i] = now[i] - h * body->pieces[descendants[i].piece].velocities();
        }
        now = edit.changed(*body, descendants, std::move(now), edit.amount_at(step));
        before = edit.changed(*body, descendants, std::move(before), edit.amount_at(step - 1));
        for (std::size_t i = 0; i < descendants.size(); ++i) {
            Piece& piece = body->pieces[descendants[i].piece];
            piece.set_motion(now[i], (now[i] - before[i]) / h);
            wake(piece);
            has_changed = true;
        }
    }
    return has_changed;
}

std::vector<Mat4> local_rotations(const Solid& solid, const Points& x,
                                  std::span<const int> wanted) {
    std::vector<char> is_wanted(x.cols(), wanted.empty() ? 1 : 0);
    for (const int vertex : wanted) is_wanted[vertex] = 1;
    std::vector<Mat4> sums(x.cols(), Mat4::Zero());
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        if (std::ranges::none_of(solid.corners(e),
                                 [&](int vertex) { return is_wanted[vertex] != 0; }))
            continue;
        const Mat4 F =
            solid.tags[e].volume * edge_matrix(x, solid.mesh.elements[e]) * solid.inverse_edges(e);
        for (const int vertex : solid.corners(e)) sums[vertex] += F;
    }
    for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
        if (is_wanted[vertex] != 0) sums[vertex] = nearest_rotation(sums[vertex]);
    }
    return sums;
}

Vec4 centre_of(std::span<const Lineage::Descendant> descendants,
               std::span<const Points> positions) {
    Vec4 moment = Vec4::Zero();
    double mass = 0.0;
    for (std::size_t i = 0; i < descendants.size(); ++i) {
        moment += positions[i] * descendants[i].map->masses;
        mass += descendants[i].map->masses.sum();
    }
    return moment / mass;
}

}  // namespace choron
