#include "app/panels/tool_preview.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kInk = IM_COL32(24, 28, 38, 235);
constexpr ImU32 kSteel = IM_COL32(255, 255, 255, 255);
constexpr ImU32 kHaze = IM_COL32(255, 255, 255, 70);
constexpr ImU32 kPinHead = IM_COL32(255, 206, 64, 255);

/// Marks are light with a dark edge, so that they show on any body.
class Sketch {
public:
    Sketch(const Sandbox& sandbox, const Viewport& viewport)
        : list_(*ImGui::GetBackgroundDrawList()),
          viewport_(viewport),
          lens_(sandbox.viewpoint.camera(), viewport.aspect()),
          to_slice_(sandbox.viewpoint.frame().inverse()) {}

    void dot(const Vec2& point, ImU32 colour, float size = 0.3F) {
        list_.AddCircleFilled(at(point), ui::em(size + 0.13F), kInk);
        list_.AddCircleFilled(at(point), ui::em(size), colour);
    }

    void label(const Vec2& point, const std::string& words) {
        list_.AddText({at(point).x + ui::em(0.8F), at(point).y - ui::em(1.4F)}, kInk,
                      words.c_str());
    }

    void line(const std::vector<Vec2>& points) {
        std::vector<ImVec2> path(points.size());
        std::ranges::transform(points, path.begin(), [&](const Vec2& point) { return at(point); });
        for (const auto& [colour, width] :
             {std::pair(kHaze, 0.8F), {kInk, 0.28F}, {kSteel, 0.12F}}) {
            list_.AddPolyline(path.data(), static_cast<int>(path.size()), colour, 0, ui::em(width));
        }
    }

    void ball(const Ball& ball) {
        const Vec3 centre = (to_slice_ * ball.centre).head<3>();
        const auto middle = lens_.project(centre);
        const auto side = lens_.project(centre + ball.radius * lens_.right());
        if (!middle || !side) return;
        const float radius = at(*side).x - at(*middle).x;
        list_.AddCircleFilled(at(*middle), radius, kHaze, 48);
        list_.AddCircle(at(*middle), radius, kInk, 48, ui::em(0.22F));
        list_.AddCircle(at(*middle), radius, kSteel, 48, ui::em(0.09F));
    }

    /// A pin that is off the slice shrinks with its distance, and is gone at `range`.
    void pin(const Vec4& x, double range) {
        const Vec4 local = to_slice_ * x;
        const auto point = lens_.project(local.head<3>());
        if (!point || std::abs(local.w()) > range) return;
        dot(*point, kPinHead, static_cast<float>(0.24 - 0.14 * std::abs(local.w()) / range));
    }

    void hand(const Vec4& hand) {
        const auto point = lens_.project(hand.head<3>());
        if (!point) return;
        dot(*point, kSteel);
        if (hand.w() != 0.0) label(*point, fmt::format("{:+.2f} m off the slice", hand.w()));
    }

private:
    ImVec2 at(const Vec2& point) const { return ui::to_imgui(viewport_.to_window(point)); }

    ImDrawList& list_;
    const Viewport& viewport_;
    Lens lens_;
    Frame to_slice_;
};

/// The scene's own pins, of which there may be thousands, show only while the pin is in hand.
void draw_pins(Sketch& sketch, const Sandbox& sandbox, bool shows_all) {
    const std::vector<Body>& originals = sandbox.scene().start.bodies;
    for (const Body& body : sandbox.status().state->bodies) {
        const auto original = std::ranges::find(originals, body.id, &Body::id);
        const auto first_shown =
            shows_all || original == originals.end() ? 0 : std::ssize(original->pins);
        for (const Piece& piece : body.pieces) {
            for (const PinnedVertex& held : piece.pinned) {
                if (held.pin >= first_shown)
                    sketch.pin(piece.x.col(held.vertex), 0.75 * piece.solid->cell_size);
            }
        }
    }
}

void draw_blade(Sketch& sketch, const Toolbox& tools, const Vec2& pointer) {
    if (std::vector<Vec2> stroke = tools.stroke(); !stroke.empty()) {
        if (stroke.back() != pointer) stroke.push_back(pointer);
        sketch.line(stroke);
        sketch.dot(stroke.front(), kSteel, 0.15F);
    }
    sketch.dot(pointer, kSteel, 0.15F);
    if (std::isfinite(tools.depth()))
        sketch.label(pointer, fmt::format("{:.2g} m either way in w", tools.depth()));
}

}  // namespace

void draw_tool_preview(const Sandbox& sandbox, const Toolbox& tools, const Viewport& viewport,
                       const std::optional<Aim>& aim) {
    Sketch sketch(sandbox, viewport);
    draw_pins(sketch, sandbox, tools.current() == Tool::kPin);
    if (const std::optional<Vec4>& hand = tools.grab.hand()) sketch.hand(*hand);
    if (!aim) return;
    if (tools.draws_strokes()) draw_blade(sketch, tools, aim->point);
    if (tools.current() == Tool::kEraser || tools.current() == Tool::kPin) {
        if (const std::optional<Ball> ball = tools.ball_under(*aim)) sketch.ball(*ball);
    }
}

}  // namespace choron
