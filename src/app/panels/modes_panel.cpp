#include "app/panels/modes_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "app/panels/widgets.h"

namespace choron {
namespace {

/// Every mode is shown this slowly, in rad/s, whatever its own frequency.
constexpr double kShownRate = 3.5;

/// The piece's rest shape, where it is now, moved along a mode. No vertex goes further than
/// `displacement` metres, to first order.
Points posed(const Piece& piece, const std::shared_ptr<const Basis>& basis, int mode,
             double displacement) {
    const Points& rest = basis->solid->mesh.vertices;
    const Eigen::VectorXd masses = lumped_masses(*basis->solid, basis->materials);
    const double largest =
        basis->shapes.col(mode).reshaped(4, rest.cols()).colwise().norm().maxCoeff();
    const Eigen::VectorXd z = displacement / largest * Eigen::VectorXd::Unit(basis->count(), mode);
    const auto [shift, turn] = PieceEdit{.basis = basis}.rigid_part(z);
    const Vec4 centre = rest * masses / masses.sum();
    Points x =
        (turn * ((rest + basis->displacements(z, true)).colwise() - centre)).colwise() + shift;
    Eigen::VectorXd weights = masses;
    for (const PinnedVertex& held : piece.pinned) weights[held.vertex] += 1e3 * masses.sum();
    const Points now = piece.positions();
    Frame{best_turn(rest, now, weights), now * masses / masses.sum()}.move(x);
    if (!piece.pinned.empty())
        x.colwise() += Vec4(now.col(piece.pinned[0].vertex) - x.col(piece.pinned[0].vertex));
    return x;
}

}  // namespace

std::shared_ptr<const Snapshot> ModesPanel::draw(Session& session, BodyId selected,
                                                 const Display& display, Messages& messages) {
    messages.attempt([&] { basis_ = work_.take().value_or(basis_); });
    const Body* body = session.state().find_body(selected);
    if (body == nullptr || body->pieces.empty() || body->kind == Kind::kStatic) {
        ui::paragraph("Select a body that can move, to see how it vibrates.");
        return nullptr;
    }
    const auto piece = std::ranges::max_element(
        body->pieces, {}, [](const Piece& own) { return own.solid->rest_volume; });
    ui::text(body->name);
    if (work_.is_busy()) {
        const WorkStage stage = work_.stage();
        ImGui::ProgressBar(static_cast<float>(stage.part_done), {-FLT_MIN, 0.0F},
                           stage.name.c_str());
        if (ui::button("Cancel", "", ui::share_of_line(1))) work_.cancel();
    } else if (!basis_ || !basis_->are_of(*body, *piece, Modes::kUsual)) {
        playing_.reset();
        ui::paragraph(
            "Every small motion of a body is a sum of its modes, each with a frequency of its "
            "own.");
        if (!ui::button("Find its modes", "", ui::share_of_line(1))) return nullptr;
        work_.start("starting", [whole = *body, own = *piece] {
            return std::make_shared<const Basis>(Modes::of(whole, own, Modes::kUsual));
        });
    } else {
        list_modes(session, *basis_);
        if (!playing_) return nullptr;
        State state = session.state();
        const double displacement =
            amplitude_ * piece->solid->size * std::sin(kShownRate * ImGui::GetTime());
        state.find_body(body->id)->pieces[piece - body->pieces.begin()].set_motion(
            posed(*piece, basis_, *playing_, displacement), piece->velocities());
        return std::make_shared<Snapshot>(take_snapshot(state, display.inner_quantity()));
    }
    return nullptr;
}

void ModesPanel::list_modes(Session& session, const Basis& basis) {
    if (!session.is_paused()) playing_.reset();
    ui::slider_row("Amplitude", amplitude_, {0.01, 0.5, "%.2f of its size", true},
                   "Of the point that moves most");
    ui::paragraph("Click one to play it slowly. Some show only when the slice is turned or slid.");
    ImGui::BeginChild("modes");
    for (int i = 0; i < basis.count(); ++i) {
        const std::string label = fmt::format("Mode {}", i + 1);
        if (ImGui::Selectable(label.c_str(), playing_ == i)) {
            playing_ = playing_ == i ? std::nullopt : std::optional(i);
            session.set_paused(true);
        }
        ui::mark(label);
        ImGui::SameLine(ui::em(6));
        ui::dim_text(
            i < basis.rigid_count()
                ? (i < 4 ? "rigid: a shift" : "rigid: a turn")
                : fmt::format("{:.2f} Hz", std::sqrt(basis.eigenvalues[i]) / radians(360.0)));
    }
    ImGui::EndChild();
}

}  // namespace choron
