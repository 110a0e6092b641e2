#include "app/tools/sketch.h"

#include <algorithm>
#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kInk = IM_COL32(24, 28, 38, 225);

}  // namespace

Sketch::Sketch(Pane pane, const Viewport& picture)
    : list_(*ImGui::GetBackgroundDrawList()),
      pane_(std::move(pane)),
      viewport_(picture.of(pane_)),
      lens_(pane_.camera, viewport_.aspect()) {
    list_.PushClipRect(ui::to_imgui(viewport_.corner),
                       ui::to_imgui(viewport_.corner + viewport_.size));
}

Sketch::~Sketch() {
    list_.PopClipRect();
}

ImVec2 Sketch::at(const Vec2& point) const {
    return ui::to_imgui(viewport_.to_window(point));
}

std::optional<Vec2> Sketch::place_of(const Vec4& x) const {
    return lens_.project((pane_.frame.inverse() * x).head<3>());
}

void Sketch::dot(const Vec2& point, ImU32 colour, float size) {
    list_.AddCircleFilled(at(point), ui::em(size + 0.13F), kInk);
    list_.AddCircleFilled(at(point), ui::em(size), colour);
}

void Sketch::line(const std::vector<Vec2>& points, ImU32 colour, float width) {
    for (const auto& [paint, own] :
         {std::pair(IM_COL32(24, 28, 38, 140), width + 0.12F), {colour, width}}) {
        for (std::size_t i = 1; i < points.size(); ++i)
            list_.AddLine(at(points[i - 1]), at(points[i]), paint, ui::em(own));
    }
}

void Sketch::path(const std::vector<Vec4>& places, ImU32 colour) {
    std::vector<Vec2> points;
    for (const Vec4& place : places) {
        if (const std::optional<Vec2> point = place_of(place)) points.push_back(*point);
    }
    line(points, colour);
}

void Sketch::arrow_head(const Vec2& from, const Vec2& to, ImU32 colour) {
    const Vec2 tip = viewport_.to_window(to);
    const Vec2 back = ui::em(1.2F) * (viewport_.to_window(from) - tip).normalized();
    const Vec2 aside = 0.45 * Vec2(-back.y(), back.x());
    const std::array corners{ui::to_imgui(tip), ui::to_imgui(tip + back - aside),
                             ui::to_imgui(tip + back + aside)};
    list_.AddTriangleFilled(corners[0], corners[1], corners[2], colour);
    list_.AddTriangle(corners[0], corners[1], corners[2], kInk, ui::em(0.08F));
}

void Sketch::label(const Vec2& point, const std::string& words) {
    const Vec2 size =
        ui::from_imgui(ImGui::CalcTextSize(words.c_str())) + Vec2(ui::em(0.8F), ui::em(0.4F));
    const Vec2 margin = Vec2::Constant(ui::em(1.9F));
    const Vec2 corner = (viewport_.to_window(point) + Vec2(ui::em(0.9F), -ui::em(1.7F)))
                            .cwiseMin(viewport_.corner + viewport_.size - size - margin)
                            .cwiseMax(viewport_.corner + margin);
    list_.AddRectFilled(ui::to_imgui(corner), ui::to_imgui(corner + size), kInk, ui::em(0.3F));
    ui::centred_text(list_, corner + size / 2.0, IM_COL32_WHITE, words);
}

void Sketch::knob(const Vec2& point, const std::string& word, ImU32 colour) {
    const Vec2 middle = viewport_.to_window(point);
    const Vec2 half(
        std::max(ui::em(0.62F), ImGui::CalcTextSize(word.c_str()).x / 2.0F + ui::em(0.3F)),
        ui::em(0.62F));
    list_.AddRectFilled(ui::to_imgui(middle - half), ui::to_imgui(middle + half), colour,
                        ui::em(0.62F));
    list_.AddRect(ui::to_imgui(middle - half), ui::to_imgui(middle + half), kInk, ui::em(0.62F), 0,
                  ui::em(0.08F));
    ui::centred_text(list_, middle - Vec2(0.0, ui::em(0.05F)), ui::kWell, word);
    ui::mark("gizmo " + word, {middle - half, 2.0 * half});
}

}  // namespace choron
