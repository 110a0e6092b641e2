#include "app/panels/poke_card.h"

#include <fmt/core.h>

#include <utility>

#include "app/panels/plot.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr std::size_t kKeptPokes = 4;

}  // namespace

void PokeCard::follow(const State& state) {
    const int last_step = std::exchange(last_step_, state.step);
    if (!state.indenter) return last_tip_.reset();
    if (std::exchange(last_tip_, state.indenter->tip) != state.indenter->tip ||
        state.step < last_step) {
        std::erase_if(curves_, [](const auto& curve) { return curve.size() < 2; });
        if (curves_.size() == kKeptPokes) curves_.pop_back();
        is_open_ = is_open_ || state.step >= last_step;
        curves_.emplace_front();
    } else if (state.step == last_step) {
        return;
    }
    std::vector<Vec2>& curve = curves_.front();
    const Vec2 reading(state.indenter->depth(), state.indenter->force);
    if (curve.size() >= 2 && curve[curve.size() - 2].x() == reading.x())
        curve.pop_back();  // it waits
    curve.push_back(reading);
}

void PokeCard::draw(const State& state, const Viewport& viewport) {
    follow(state);
    if (!is_open_) return;
    ui::begin_card("Poke", is_open_,
                   viewport.corner + Vec2(viewport.size.x() - ui::em(0.7F), ui::em(0.7F)));
    Vec2 most(1e-9, 1e-9);
    for (const std::vector<Vec2>& curve : curves_) {
        for (const Vec2& reading : curve) most = most.cwiseMax(reading);
    }
    if (state.indenter) most.x() = std::max(most.x(), state.indenter->full_depth);
    const Vec2& now = curves_.front().back();
    ui::dim_text(state.indenter ? fmt::format("Force, N: {:.0f} at {:.3g} m", now.y(), now.x())
                                : "Force, N");
    ui::tip("Earlier pokes are grey. The way back runs lower by what damping has taken.");
    {
        ui::Plot plot({Vec2::Zero(), Vec2(1.06 * most)}, "depth, m", ui::em(9));
        for (std::size_t i = curves_.size(); i-- > 0;)
            plot.line(curves_[i], i == 0 ? ui::kBlue : ui::kGrey);
        if (state.indenter) plot.dot(now, ui::kGold);
    }
    ImGui::End();
}

}  // namespace choron
