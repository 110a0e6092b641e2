#include "render/arrow_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

constexpr std::size_t kMostArrows = 100;
constexpr std::size_t kMostTags = 6;

/// As parts of the camera's distance. A blow would otherwise reach far out of the picture.
constexpr double kShortestArrow = 0.002;
constexpr double kLongestArrow = 0.25;

void paint_arrow(const Vec2& from, const Vec2& to, const Vec4& colour, const Brush& brush) {
    const double head = std::min(11.0 * brush.unit(), 0.5 * (to - from).norm());
    const Vec2 back = head * (from - to).normalized();
    const Vec2 aside = 0.5 * Vec2(-back.y(), back.x());
    for (const auto& [paint, edge] : {std::pair(Brush::ink(), Brush::kEdge), {colour, 0.0}}) {
        for (const Vec2& start : {from, Vec2(to + back + aside), Vec2(to + back - aside)})
            brush.mark(start, to, (1.5 + edge) * brush.unit(), paint);
        brush.mark(from, from, (3.0 + edge) * brush.unit(), paint);
    }
}

std::string with_unit(double value, std::string_view unit) {
    if (std::abs(value) >= 999.5) return fmt::format("{:.3g} k{}", value / 1e3, unit);
    return fmt::format("{:.{}g} {}", value, std::abs(value) < 10.0 ? 2 : 3, unit);
}

std::string words_for_arrow(const Vec4& value, std::string_view unit, const Vec4& normal) {
    std::string whole = with_unit(value.norm(), unit);
    const double out = value.dot(normal);
    if (std::abs(out) < 0.1 * value.norm()) return whole;
    const std::optional<SignedAxis> axis = axis_along(normal);
    if (!axis) return fmt::format("{}, {} out of the slice", whole, with_unit(out, unit));
    return fmt::format("{}, {} along {}", whole, with_unit(axis->sign * out, unit), axis->letter);
}

}  // namespace

std::vector<Tag> paint_arrows(const Annotations& annotations, const Pane& pane,
                              const Brush& brush) {
    const double distance = (pane.camera.eye - pane.camera.target).norm();
    std::vector<Tag> all;
    const auto paint = [&](std::vector<Annotations::Arrow> arrows, double scale,
                           std::string_view unit, const Vec4& colour) {
        std::ranges::sort(arrows, std::greater(), [](const auto& own) { return own.value.norm(); });
        arrows.resize(std::min(arrows.size(), kMostArrows));
        std::vector<Tag> tags;
        for (const auto& [from, value] : arrows) {
            const double length = std::min(scale * value.norm(), kLongestArrow * distance);
            const auto tail = brush.place_of(from);
            const auto tip = brush.place_of(from + length * value.normalized());
            if (!tail || !tip || length < kShortestArrow * distance) continue;
            paint_arrow(*tail, *tip, colour, brush);
            tags.push_back({*tip, words_for_arrow(value, unit, pane.frame.rotation.col(3))});
        }
        if (tags.size() <= kMostTags) all.insert(all.end(), tags.begin(), tags.end());
    };
    paint(annotations.forces, annotations.metres_per_newton, "N", {1.0, 0.42, 0.36, 1.0});
    paint(annotations.velocities, Annotations::kArrowSeconds, "m/s", {0.72, 1.0, 0.86, 1.0});
    return all;
}

}  // namespace choron
