#include "app/panels/widgets.h"

#include <cfloat>
#include <string>

namespace choron::ui {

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

void tip(std::string_view words) {
    if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(18));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void row(std::string_view label) {
    ImGui::AlignTextToFramePadding();
    text(label);
    ImGui::SameLine(em(6.2F));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool slider(const char* id, double& value, const Scale& scale) {
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat |
                                   (scale.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    ImGui::PushID(id);
    const bool changed = ImGui::SliderScalar("##slider", ImGuiDataType_Double, &value, &scale.min,
                                             &scale.max, scale.format, flags);
    ImGui::PopID();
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
    tip(explanation);
    return is_pressed;
}

bool choice(const char* id, std::size_t& index, Names names) {
    const std::size_t before = index;
    ImGui::PushID(id);
    if (ImGui::BeginCombo("##choice", std::string(names[index]).c_str(),
                          ImGuiComboFlags_HeightLarge)) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            ImGui::PushID(static_cast<int>(i));
            if (ImGui::Selectable(std::string(names[i]).c_str(), i == before)) index = i;
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
    return index != before;
}

bool choice_row(const char* label, std::size_t& index, Names names) {
    row(label);
    return choice(label, index, names);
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
