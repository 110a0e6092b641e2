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
          to_slice_(pane.frame.inverse()) {
        list_.PushClipRect(ui::to_imgui(viewport_.corner),
                           ui::to_imgui(viewport_.corner + viewport_.size));
    }
    Sketch(const Sketch&) = delete;
    Sketch& operator=(const Sketch&) = delete;
    ~Sketch() { list_.PopClipRect(); }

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
        if (!point || std::abs(local.w()) > range) return;
        dot(*point, ui::kGold, static_cast<float>(0.24 - 0.14 * std::abs(local.w()) / range));
    }

    /// Both show what is off the slice too, as if it were in it.
    void path(const std::vector<Vec4>& places) {
        std::vector<ImVec2> line;
        for (const Vec4& place : places) {
            if (const auto point = lens_.project((to_slice_ * place).head<3>()))
                line.push_back(at(*point));
        }
        for (const auto& [colour, width] :
             {std::pair(IM_COL32(24, 28, 38, 120), 0.2F), {ui::kGold, 0.09F}}) {
            for (std::size_t i = 1; i < line.size(); ++i)
                list_.AddLine(line[i - 1], line[i], colour, ui::em(width));
        }
    }

    void handle(const Vec4& place, int step, bool is_selected) {
        const auto point = lens_.project((to_slice_ * place).head<3>());
        if (!point) return;
        dot(*point, is_selected ? ui::kGold : ui::kBlue, 0.36F);
        list_.AddText({at(*point).x + ui::em(0.7F), at(*point).y}, kInk,
                      fmt::format("step {}", step).c_str());
    }

    void hand(const Vec4& hand) {
        const auto point = lens_.project(hand.head<3>());
        if (point && std::abs(hand.w()) >= 0.005)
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
    const std::vector<Body>& originals = sandbox.scene().start.bodies;
    for (const Body& body : sandbox.status().state->bodies) {
        const auto original = std::ranges::find(originals, body.id, &Body::id);
        const auto first_shown =
            shows_all || original == originals.end() ? 0 : std::ssize(original->pins);
        for (const Piece& piece : body.pieces) {
            for (const PinnedVertex& held : piece.pinned) {
                if (held.pin >= first_shown || is_tools_pin(body.pins[held.pin]))
                    sketch.pin(piece.position(held.vertex), 0.75 * piece.solid->cell_size);
            }
        }
    }
}

void draw_handles(Sketch& sketch, const EditSession& editing) {
    sketch.path(editing.path());
    for (std::size_t i = 0; const Handle& handle : editing.plan.handles) {
        if (handle.position) sketch.handle(*handle.position, handle.step, editing.selected == i);
        ++i;
    }
}

}  // namespace

void draw_tool_preview(const Sandbox& sandbox, const Toolbox& tools, const Viewport& viewport,
                       const std::optional<Aim>& aim) {
    if (sandbox.preview) return;
    for (const Pane& pane : sandbox.panes()) {
        Sketch sketch(pane, viewport);
        sandbox.replay ? draw_handles(sketch, sandbox.replay->editing())
                       : draw_pins(sketch, sandbox, tools.current() == Tool::kPin);
    }
    if (!aim) return;
    Sketch sketch(aim->pane, viewport);
    if (const std::optional<Vec4>& hand = tools.grab.hand()) sketch.hand(*hand);
    if (tools.draws_strokes() && std::isfinite(tools.depth()))
        sketch.label(aim->point, fmt::format("{:.2g} m either way in w", tools.depth()));
}

}  // namespace choron
