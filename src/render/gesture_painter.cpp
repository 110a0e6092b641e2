#include "render/gesture_painter.h"

#include <cmath>

#include "math/hyperplane.h"

namespace choron {
namespace {

void paint_stroke(const std::vector<Vec4>& stroke, const Brush& brush) {
    std::vector<Vec2> points;
    for (const Vec4& x : stroke) {
        if (const std::optional<Vec2> point = brush.place_of(x)) points.push_back(*point);
    }
    if (points.empty()) return;
    for (const auto& [paint, edge] : {std::pair(Brush::ink(), Brush::kEdge), {Vec4::Ones(), 0.0}}) {
        for (std::size_t i = 1; i < points.size(); ++i)
            brush.mark(points[i - 1], points[i], (1.2 + edge) * brush.unit(), paint);
        for (const Vec2& end : {points.front(), points.back()})
            brush.mark(end, end, (2.8 + edge) * brush.unit(), paint);
    }
}

void paint_ball(const Ball& ball, const Frame& slice, const Brush& brush) {
    const double depth = Hyperplane::of(slice).signed_distance(ball.centre);
    const std::optional<Vec2> at = brush.place_of(ball.centre);
    if (!at || std::abs(depth) >= ball.radius) return;
    const double radius = brush.pixels(std::sqrt(square(ball.radius) - square(depth)), ball.centre);
    brush.mark(*at, *at, radius, {1.0, 1.0, 1.0, 0.27});
    brush.mark(*at, *at, radius, Brush::ink(), 1.8 * brush.unit());
    brush.mark(*at, *at, radius, Vec4::Ones(), 0.7 * brush.unit());
}

}  // namespace

void paint_gesture(const Gesture& gesture, const Frame& slice, const Brush& brush) {
    for (const Ball& ball : gesture.balls) paint_ball(ball, slice, brush);
    for (const std::vector<Vec4>& stroke : gesture.strokes) paint_stroke(stroke, brush);
    for (const Vec4& cursor : gesture.cursors) {
        const std::optional<Vec2> at = brush.place_of(cursor);
        if (!at) continue;
        brush.mark(*at, *at, (4.8 + 1.4 * Brush::kEdge) * brush.unit(), Brush::ink());
        brush.mark(*at, *at, 4.8 * brush.unit(), Vec4::Ones());
    }
}

}  // namespace choron
