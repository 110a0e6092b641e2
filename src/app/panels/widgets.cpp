#include "app/panels/widgets.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "app/panels/held.h"
#include "app/panels/imgui_versions.h"

namespace choron::ui {
namespace {

/// Of the frame that is being built.
std::map<std::string, Viewport, std::less<>>& marks() {
    static std::map<std::string, Viewport, std::less<>> places;
    static int frame = -1;
    if (std::exchange(frame, ImGui::GetFrameCount()) != ImGui::GetFrameCount()) places.clear();
    return places;
}

bool is_pointer_at_rest() {
    static Vec2 place = Vec2::Zero();
    static double since = 0.0;
    const Vec2 now = from_imgui(ImGui::GetMousePos());
    if ((now - place).norm() > em(0.3F)) {
        place = now;
        since = ImGui::GetTime();
    }
    if (ImGui::IsAnyMouseDown()) since = DBL_MAX;
    return ImGui::GetTime() - since > 0.35;
}

/// Clear of the last widget: beside a tall one, and otherwise towards the window's middle.
void place_tip() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    const float gap = em(0.4F);
    const bool is_right = low.x > screen.x - em(20);
    const bool is_low = ImGui::GetMousePos().y > screen.y - em(9);
    ImVec2 at(is_right ? high.x : low.x, is_low ? low.y - gap : high.y + gap);
    if (high.y - low.y > em(3))
        at = {is_right ? low.x - gap : ImGui::GetMousePos().x + em(1), ImGui::GetMousePos().y};
    ImGui::SetNextWindowPos(at, ImGuiCond_Always, {is_right ? 1.0F : 0.0F, is_low ? 1.0F : 0.0F});
}

/// How far along its bar a value is.
float part_of(double value, const Scale& scale) {
    const double least = scale.min > 0.0 ? scale.min : 1e-3;
    const double part = scale.is_logarithmic
                            ? std::log(std::max(value, least) / least) / std::log(scale.max / least)
                            : (value - scale.min) / (scale.max - scale.min);
    return static_cast<float>(std::clamp(part, 0.0, 1.0));
}

/// From zero, if that is on the scale.
void draw_bar(double value, const Scale& scale, float width) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float foot = corner.y + ImGui::GetFrameHeight();
    const float rounding = ImGui::GetStyle().FrameRounding;
    const auto [from, to] = std::minmax({part_of(0.0, scale), part_of(value, scale)});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + width, foot}, ImGui::GetColorU32(ImGuiCol_FrameBg),
                       rounding);
    if ((to - from) * width < 1.0F) return;
    list.AddRectFilled({corner.x + from * width, corner.y}, {corner.x + to * width, foot},
                       ImGui::GetColorU32(ImGuiCol_SliderGrab, 0.7F), rounding);
}

double with_four_digits(double value) {
    const double power =
        std::pow(10.0, std::abs(3.0 - std::floor(std::log10(std::abs(value) + 1e-300))));
    return std::abs(value) < 1e3 ? std::round(value * power) / power
                                 : std::round(value / power) * power;
}

}  // namespace

void begin_dock(const char* id, const Viewport& area, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui(area.corner));
    ImGui::SetNextWindowSize(to_imgui(area.size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0F);
    ImGui::Begin(id, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
}

void mark(std::string_view name) {
    if (ImGui::IsItemVisible())
        mark(name, {from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectSize())});
}

void mark(std::string_view name, const Viewport& place) {
    marks()[std::string(name.substr(0, name.find("###")))] = place;
}

std::optional<Viewport> place_of(std::string_view name) {
    const auto found = marks().find(name);
    return found == marks().end() ? std::nullopt : std::optional(found->second);
}

void text(std::string_view words) {
    ImGui::TextUnformatted(words.data(), words.data() + words.size());
}

void dim_text(std::string_view words) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    text(words);
    ImGui::PopStyleColor();
}

void heading(std::string_view words) {
    ImGui::Spacing();
    dim_text(words);
}

void title(std::string_view words) {
    ImGui::Spacing();
    ImGui::PushStyleColor(ImGuiCol_Text, kGold);
    ImGui::PushTextWrapPos(0.0F);
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void paragraph(std::string_view words) {
    ImGui::PushTextWrapPos(0.0F);
    dim_text(words);
    ImGui::PopTextWrapPos();
}

void centred_text(ImDrawList& list, const Vec2& middle, ImU32 colour, const std::string& words) {
    const Vec2 corner = middle - from_imgui(ImGui::CalcTextSize(words.c_str())) / 2.0;
    list.AddText(to_imgui(corner), colour, words.c_str());
}

void tip(std::string_view words) {
    if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
        !is_pointer_at_rest())
        return;
    place_tip();
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(18));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void row(std::string_view label) {
    ImGui::AlignTextToFramePadding();
    text(label.substr(0, label.find("##")));
    ImGui::SameLine(em(5.6F));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool slider(const char* id, double& value, const Scale& scale) {
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat |
                                   (scale.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    ImGui::PushID(id);
    Held<double> held(value);
    draw_bar(held.value, scale, ImGui::CalcItemWidth());
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
        ImGui::PushStyleColor(part, 0U);
    for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(part, IM_COL32(255, 255, 255, 18));
    const bool has_moved = ImGui::SliderScalar("##slider", ImGuiDataType_Double, &held.value,
                                               &scale.min, &scale.max, scale.format, flags);
    ImGui::PopStyleColor(5);
    ImGui::PopID();
    mark(id);
    if (has_moved && ImGui::IsMouseDown(ImGuiMouseButton_Left))
        held.value = with_four_digits(held.value);
    return held.settle(has_moved, scale.waits) && std::isfinite(held.value) &&
           std::exchange(value, held.value) != held.value;
}

bool slider_row(const char* label, double& value, const Scale& scale,
                std::string_view explanation) {
    row(label);
    const bool changed = slider(label, value, scale);
    tip(explanation);
    return changed;
}

bool button(const char* label, std::string_view explanation, float width) {
    const bool is_pressed = ImGui::Button(label, {width, 0.0F});
    mark(label);
    tip(explanation);
    return is_pressed;
}

bool toggle(const char* label, bool is_on, std::string_view explanation, float width) {
    const ImGuiStyle& style = ImGui::GetStyle();
    ImGui::PushStyleColor(ImGuiCol_Button,
                          style.Colors[is_on ? ImGuiCol_ButtonActive : ImGuiCol_FrameBg]);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          style.Colors[is_on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered]);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        {width > 0.0F ? 0.0F : style.FramePadding.x, style.FramePadding.y});
    const bool is_pressed = button(label, "", width);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    tip(explanation);
    return is_pressed;
}

bool check(const char* label, bool& value, std::string_view explanation) {
    const bool changed = ImGui::Checkbox(label, &value);
    mark(label);
    tip(explanation);
    return changed;
}

bool check_row(const char* label, const char* words, bool& value, std::string_view explanation) {
    row(label);
    return check(words, value, explanation);
}

bool switch_row(const char* label, bool& value, std::string_view explanation) {
    row(label);
    ImGui::PushID(label);
    const bool changed = ImGui::Checkbox("##switch", &value);
    ImGui::PopID();
    mark(label);
    tip(explanation);
    return changed;
}

bool menu_item(const char* label, const std::string& keys, bool is_possible) {
    const bool is_chosen = ImGui::MenuItem(label, keys.c_str(), false, is_possible);
    mark(label);
    return is_chosen;
}

void list(const char* id, std::size_t count, const std::function<void(std::size_t)>& draw) {
    const float lines = std::clamp(static_cast<float>(count), 2.0F,
                                   ImGui::GetIO().DisplaySize.y < em(55) ? 4.4F : 9.4F);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, kWell);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.4F), em(0.4F)});
    begin_padded_child(id, {-FLT_MIN, lines * ImGui::GetTextLineHeightWithSpacing() + em(0.6F)});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            draw(i);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

bool list_entry(const std::string& name, const std::string& note, bool is_selected, ImU32 dot) {
    const bool is_clicked = ImGui::Selectable("##entry", is_selected);
    mark(name);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float middle = (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2.0F;
    const float left = ImGui::GetItemRectMin().x;
    const float right = ImGui::GetItemRectMax().x - ImGui::CalcTextSize(note.c_str()).x - em(0.6F);
    list.AddCircleFilled({left + em(0.8F), middle}, em(0.35F), dot);
    const ImVec4 room(left, middle - em(1), right - em(0.4F), middle + em(1));
    list.AddText(nullptr, 0.0F, {left + em(dot == 0 ? 0.5F : 1.6F), middle - em(0.5F)},
                 ImGui::GetColorU32(ImGuiCol_Text), name.c_str(), nullptr, 0.0F, &room);
    list.AddText({right, middle - em(0.5F)}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                 note.c_str());
    return is_clicked;
}

void underline(ImU32 colour) {
    const ImVec2 foot = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRectFilled(
        {ImGui::GetItemRectMin().x + em(0.25F), foot.y - em(0.12F)}, {foot.x - em(0.25F), foot.y},
        colour);
}

NarrowFields::NarrowFields() {
    const ImGuiStyle& style = ImGui::GetStyle();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                        {em(0.15F), std::round(0.6F * style.ItemSpacing.y)});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.2F), style.FramePadding.y});
}

void same_line_shared(int widgets) {
    ImGui::SameLine();
    ImGui::SetNextItemWidth(share_of_line(widgets));
}

void same_line_if_room(float width, float gap) {
    const float edge = ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
    if (ImGui::GetItemRectMax().x + gap + width <= edge) ImGui::SameLine(0.0F, gap);
}

bool choice(const char* id, std::size_t& index, Names names) {
    const std::size_t before = index;
    ImGui::PushID(id);
    if (ImGui::BeginCombo("##choice", std::string(names[index]).c_str(),
                          ImGuiComboFlags_HeightLarge)) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            ImGui::PushID(static_cast<int>(i));
            if (ImGui::Selectable(std::string(names[i]).c_str(), i == before)) index = i;
            mark(names[i]);
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    mark(id);
    ImGui::PopID();
    return index != before;
}

bool choice_row(const char* label, std::size_t& index, Names names) {
    row(label);
    return choice(label, index, names);
}

std::string capitalised(std::string_view word) {
    std::string result(word);
    result[0] = uppercase(result[0]);
    return result;
}

std::string plane_label(Plane plane) {
    const auto [first, second] = kPlaneAxes[plane];
    return {"XYZW"[first], "XYZW"[second]};
}

float share_of_line(int widgets) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(widgets) - gap;
}

}  // namespace choron::ui
