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

/// Marks are light with a dark edge, so that they show on any body.
class Sketch {
public:
    Sketch(const Pane& pane, const Viewport& picture)
        : list_(*ImGui::GetBackgroundDrawList()),
          viewport_(picture.of(pane)),
          lens_(pane.camera, viewport_.aspect()),
          to_slice_(pane.frame.inverse()) {}

    void dot(const Vec2& point, ImU32 colour, float size) {
        list_.AddCircleFilled(at(point), ui::em(size + 0.13F), kInk);
        list_.AddCircleFilled(at(point), ui::em(size), colour);
    }

    void label(const Vec2& point, const std::string& words) {
        list_.AddText({at(point).x + ui::em(0.8F), at(point).y - ui::em(1.4F)}, kInk,
                      words.c_str());
    }

    /// A pin that is off the slice shrinks with its distance, and is gone at `range`.
    void pin(const Vec4& x, double range) {
        const Vec4 local = to_slice_ * x;
        const auto point = lens_.project(local.head<3>());
        if (!point || point->cwiseAbs().maxCoeff() > 1.0 || std::abs(local.w()) > range) return;
        dot(*point, ui::kGold, static_cast<float>(0.24 - 0.14 * std::abs(local.w()) / range));
    }

    void hand(const Vec4& hand) {
        const auto point = lens_.project(hand.head<3>());
        if (point && hand.w() != 0.0)
            label(*point, fmt::format("{:+.2f} m off the slice", hand.w()));
    }

private:
    ImVec2 at(const Vec2& point) const { return ui::to_imgui(viewport_.to_window(point)); }

    ImDrawList& list_;
    Viewport viewport_;
    Lens lens_;
    Frame to_slice_;
};

/// The scene's own pins, of which there may be thousands, show only while the pin is in hand.
void draw_pins(Sketch& sketch, const Sandbox& sandbox, bool shows_all) {
    if (sandbox.replay) return;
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

}  // namespace

void draw_tool_preview(const Sandbox& sandbox, const Toolbox& tools, const Viewport& viewport,
                       const std::optional<Aim>& aim) {
    for (const Pane& pane : sandbox.panes()) {
        Sketch sketch(pane, viewport);
        draw_pins(sketch, sandbox, tools.current() == Tool::kPin);
    }
    if (!aim) return;
    Sketch sketch(aim->pane, viewport);
    if (const std::optional<Vec4>& hand = tools.grab.hand()) sketch.hand(*hand);
    if (tools.draws_strokes() && std::isfinite(tools.depth()))
        sketch.label(aim->point, fmt::format("{:.2g} m either way in w", tools.depth()));
}

}  // namespace choron
