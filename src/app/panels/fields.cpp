#include "app/panels/fields.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/panels/held.h"
#include "app/panels/widgets.h"

namespace choron::ui {

bool number(const char* id, double& value, const Field& field) {
    ImGui::PushID(id);
    Held<double> held(value);
    const bool has_moved = ImGui::DragScalar("##number", ImGuiDataType_Double, &held.value,
                                             static_cast<float>(field.step), nullptr, nullptr,
                                             field.format, ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopID();
    mark(id);
    if (has_moved && ImGui::IsMouseDown(ImGuiMouseButton_Left))
        held.value = std::round(held.value / field.step) / (1.0 / field.step) + 0.0;
    return held.settle(has_moved, field.waits) && std::isfinite(held.value) &&
           std::exchange(value, held.value) != held.value;
}

bool number_row(const char* label, double& value, const Field& field,
                std::string_view explanation) {
    row(label);
    const bool changed = number(label, value, field);
    tip(explanation);
    return changed;
}

bool vector_row(const char* label, Vec4& vector, double step, std::string_view explanation) {
    row(label);
    const NarrowFields narrow;
    const float width = share_of_line(4);
    bool changed = false;
    for (int axis = 0; axis < 4; ++axis) {
        if (axis > 0) ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        changed |=
            number(fmt::format("{} {}", label, "xyzw"[axis]).c_str(), vector[axis], {step, "%.4g"});
        underline(kAxisColours[axis]);
        tip(fmt::format("Along {}. {}", "xyzw"[axis], explanation));
    }
    return changed;
}

bool planes_row(const char* label, Bivector& values, double step, std::string_view unit,
                std::string_view explanation) {
    bool changed = false;
    for (const auto& planes : {std::array{kXY, kXZ, kYZ}, {kXW, kYW, kZW}}) {
        row(planes[0] == kXY ? label : "");
        const NarrowFields narrow;
        const float width = share_of_line(3);
        for (const Plane plane : planes) {
            if (plane != planes[0]) ImGui::SameLine();
            ImGui::SetNextItemWidth(width);
            const std::string name = plane_label(plane);
            changed |= number(fmt::format("{} {}", label, name).c_str(), values[plane],
                              {step, fmt::format("{} %.4g{}", name, unit).c_str()});
            tip(fmt::format("Turns {} towards {}. {}", kPlaneNames[plane][0], kPlaneNames[plane][1],
                            explanation));
        }
    }
    return changed;
}

bool text_field(const char* id, std::string& text) {
    ImGui::PushID(id);
    Held<std::string> held(text);
    std::string letters = held.value + std::string(256, '\0');
    const bool is_typed = ImGui::InputText("##text", letters.data(), letters.size());
    ImGui::PopID();
    mark(id);
    held.value = letters.substr(0, letters.find('\0'));
    return held.settle(is_typed, true) && std::exchange(text, held.value) != held.value;
}

}  // namespace choron::ui
