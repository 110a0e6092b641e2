#include "app/panels/stress_card.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "app/panels/plot.h"
#include "app/panels/widgets.h"
#include "materials/uniaxial.h"

namespace choron {
namespace {

constexpr double kLeastShown = 0.3;
constexpr double kMostShown = 2.2;

template <class Function>
std::vector<Vec2> graph_of(const Function& f) {
    constexpr int kParts = 76;
    std::vector<Vec2> points;
    for (int i = 0; i <= kParts; ++i) {
        const double x = std::lerp(kLeastShown, kMostShown, static_cast<double>(i) / kParts);
        points.emplace_back(x, f(x));
    }
    return points;
}

/// Points that are close together move together, or a drag would make a spike.
void lift_round(SplinePoints& points, double centre, double rise) {
    for (auto& [x, y] : points) y += rise * std::exp(-square((x - centre) / (0.17 * centre)));
}

void plot_bar(const Material& material) {
    const Energy energy(material);
    const double young = material.model == Model::kArap ? 2.0 * material.mu() : material.young;
    ui::dim_text("Stress in a bar, J/m⁴");
    ui::tip(
        "Its force over its cross-section at rest, with its sides free. The grey line is Hooke's "
        "law.");
    ui::Plot plot(
        {Vec2(kLeastShown, -2.0 * material.young), Vec2(kMostShown, 2.5 * material.young)},
        "length over rest length", ui::em(11));
    plot.line(graph_of([&](double x) { return young * (x - 1.0); }), ui::kGrey);
    plot.line(graph_of([&](double x) { return pull(energy, x).stress; }), ui::kBlue);
}

}  // namespace

bool StressCard::draw(Material& material) {
    if (!is_open) return false;
    ui::begin_card("Stress and stretch", is_open,
                   Vec2(ImGui::GetIO().DisplaySize.x - ui::em(8.7F), ui::em(3.2F)));
    plot_bar(material);
    const bool changed = material.model == Model::kSpline && edit_spline(material.parameters);
    ImGui::End();
    return changed;
}

bool StressCard::edit_spline(ModelParameters& parameters) {
    constexpr std::array kNames{"f'", "g'", "h'"};
    constexpr std::array kAxes{"stretch of a length", "stretch of an area",
                               "stretch of the 4D volume"};
    const std::array curves{&parameters.f, &parameters.g, &parameters.h};
    if (curves[curve_]->empty()) curve_ = 0;
    for (int i = 0; i < 3; ++i) {
        if (curves[i]->empty()) continue;
        ImGui::RadioButton(kNames[i], &curve_, i);
        ImGui::SameLine();
    }
    ui::dim_text("Drag the points");
    ui::tip("They give the shape. Stiffness and Bulging still set how it starts from rest.");

    SplinePoints& points = *curves[curve_];
    const Spline spline(points);
    const std::vector<Vec2> graph = graph_of(spline);
    if (!ImGui::IsAnyItemActive() || spline_range_.isEmpty()) {
        spline_range_.setEmpty();
        const double bound = 4.0 * std::abs(spline.slope(1.0)) + std::abs(spline(1.0));
        for (const Vec2& point : graph)
            spline_range_.extend(Vec2(point.x(), std::clamp(point.y(), -bound, bound)));
        const Vec2 margin(0.0, 0.2 * spline_range_.sizes().y() + 1e-9);
        spline_range_ = {spline_range_.min() - margin, spline_range_.max() + margin};
    }
    ui::Plot plot(spline_range_, kAxes[curve_], ui::em(11));
    plot.line(graph, ui::kGold);
    bool changed = false;
    for (int i = 0; i < std::ssize(points); ++i) {
        auto [x, y] = points[i];
        if (!spline_range_.contains(Vec2(x, y)) || !plot.handle(i, x, y)) continue;
        lift_round(points, x, y - points[i][1]);
        changed = true;
    }
    return changed;
}

}  // namespace choron
