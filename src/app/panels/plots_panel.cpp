#include "app/panels/plots_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <vector>

#include "app/panels/plot.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr double kPlottedSeconds = 8.0;

/// They differ in lightness too, for colour-blind people.
constexpr std::array<ImU32, 5> kSeriesColours{IM_COL32(222, 104, 48, 255), ui::kGold,
                                              IM_COL32(0, 150, 120, 255), ui::kBlue,
                                              IM_COL32(236, 238, 244, 255)};

template <std::size_t N>
void remember(PlotsPanel::History<N>& history, double time, const std::array<double, N>& values) {
    std::erase_if(history, [&](const auto& old) {
        return old.first >= time || old.first < time - kPlottedSeconds;
    });
    history.emplace_back(time, values);
}

/// Stacked series stand on those before them.
template <std::size_t N>
void plot_history(const PlotsPanel::History<N>& history,
                  const std::array<std::string_view, N>& names, std::string_view unit,
                  bool is_stacked) {
    if (history.empty()) return;
    const double end = std::max(kPlottedSeconds, history.back().first);
    Eigen::AlignedBox2d range(Vec2(end - kPlottedSeconds, 0.0), Vec2(end, 1e-3));
    std::array<std::vector<Vec2>, N> series;
    for (auto [time, values] : history) {
        if (is_stacked) std::partial_sum(values.begin(), values.end(), values.begin());
        for (std::size_t i = 0; i < N; ++i) range.extend(series[i].emplace_back(time, values[i]));
    }
    range.max().y() += 0.06 * range.sizes().y();
    {
        ui::Plot plot(range, "simulated time, s", ui::em(12));
        for (std::size_t i = N; i-- > 0;)
            is_stacked ? plot.area(series[i], kSeriesColours[i])
                       : plot.line(series[i], kSeriesColours[i]);
    }
    for (std::size_t i = 0; i < N; ++i) {
        if (i % 2 != 0) ImGui::SameLine(ui::em(9.6F));
        const ImVec2 at = ImGui::GetCursorScreenPos();
        ImGui::GetWindowDrawList()->AddCircleFilled({at.x + ui::em(0.35F), at.y + ui::em(0.5F)},
                                                    ui::em(0.33F), kSeriesColours[i]);
        const double value = history.back().second[i];
        ui::text(fmt::format("    {} {:.{}f} {}", names[i], value, std::abs(value) < 100.0 ? 1 : 0,
                             unit));
    }
}

/// In the order of `FactorChange::Method`.
constexpr std::array<std::array<std::string_view, 2>, 5> kMethods{{
    {"border", "Rows were added below the factor, which stayed as it was."},
    {"rank update", "The factor was updated and downdated in place."},
    {"refactor", "A new factor was cheaper than an update, or there was none yet."},
    {"fallback", "An update lost too many digits, so a new factor was made."},
    {"background", "A new factor, reordered on another thread, took the old one's place."},
}};

void list_changes(const FactorLog& log) {
    ui::heading(
        fmt::format("Factors: {} made afresh, {} updates", log.factorisations, log.updates));
    ui::tip("The Cholesky factors of the solver's matrices, and how each has followed a cut");
    if (log.latest.empty() ||
        !ImGui::BeginTable("changes", 4, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg,
                           {-FLT_MIN, ui::em(10)}))
        return;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (const auto& [name, width] :
         {std::pair("step", 1.0F), {"method", 2.0F}, {"rank", 1.0F}, {"ms", 1.0F}}) {
        ImGui::TableSetupColumn(name, ImGuiTableColumnFlags_WidthStretch, width);
    }
    ImGui::TableHeadersRow();
    const auto cell = [](std::string_view words) {
        ImGui::TableNextColumn();
        ui::text(words);
    };
    for (const auto& [step, change, ms] : log.latest) {
        const auto& [method, explanation] = kMethods[static_cast<std::size_t>(change.method)];
        cell(std::to_string(step));
        cell(method);
        ui::tip(explanation);
        cell(std::to_string(change.rank));
        cell(fmt::format("{:.1f}", ms));
    }
    ImGui::EndTable();
}

}  // namespace

void PlotsPanel::draw(const LiveSimulation::Status& status) {
    if (status.energies) {
        const auto& [time, now] = *status.energies;
        remember(energies_, time, {now.kinetic, now.elastic, now.potential, now.total()});
    }
    remember(stages_, status.state->time, status.stage_ms);

    ui::dim_text("Energy, J");
    ui::tip(
        "Height is counted from the floor. Damping and friction take energy out, and tools put it "
        "in.");
    plot_history(energies_, {"kinetic", "elastic", "height", "total"}, "J", false);
    ImGui::Spacing();
    ui::heading("Time of a step, by stage, ms");
    ui::tip("Search finds contacts, and solve moves the bodies.");
    plot_history(stages_, kStageNames, "ms", true);
    list_changes(status.factors);
}

}  // namespace choron
