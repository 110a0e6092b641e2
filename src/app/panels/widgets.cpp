#include "app/panels/widgets.h"

#include <cfloat>
#include <map>
#include <string>
#include <utility>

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
    if (!ImGui::IsItemVisible()) return;
    marks()[std::string(name.substr(0, name.find("###")))] = {from_imgui(ImGui::GetItemRectMin()),
                                                              from_imgui(ImGui::GetItemRectSize())};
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
    const bool changed = ImGui::SliderScalar("##slider", ImGuiDataType_Double, &value, &scale.min,
                                             &scale.max, scale.format, flags);
    ImGui::PopID();
    mark(id);
    return changed;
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
