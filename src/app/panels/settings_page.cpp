#include "app/panels/settings_page.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

void list_keys(const Keymap& keys, std::optional<Action>& rebinding) {
    const int columns =
        std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / ui::em(18)), 1, 4);
    const int rows = (static_cast<int>(kActionCount) + columns - 1) / columns;
    for (int cell = 0; cell < rows * columns; ++cell) {
        const int index = cell % columns * rows + cell / columns;
        if (std::cmp_greater_equal(index, kActionCount)) continue;
        const auto action = static_cast<Action>(index);
        const bool is_waiting = rebinding == action;
        if (cell % columns != 0)
            ImGui::SameLine(ui::em(18.0F * static_cast<float>(cell % columns)));
        const std::string label = (is_waiting ? "press a key" : keys[action]) + "###key";
        ImGui::PushID(index);
        if (ui::toggle(label.c_str(), is_waiting, "", ui::em(6)))
            rebinding = is_waiting ? std::nullopt : std::optional(action);
        ImGui::PopID();
        ui::mark(words_for(action).name);
        ImGui::SameLine();
        ui::text(words_for(action).label);
    }
}

}  // namespace

void draw_settings(Preferences& preferences, std::optional<Action>& rebinding) {
    ui::row("Picture");
    ImGui::SetNextItemWidth(ui::em(12));
    auto picture = static_cast<std::size_t>(preferences.picture);
    if (ui::choice("Picture", picture, kPictureQualityNames))
        preferences.picture = static_cast<PictureQuality>(picture);
    ui::tip("Fine has soft shadows and smooth edges. Auto takes the best that keeps up.");

    ui::row("Text size");
    ImGui::SetNextItemWidth(ui::em(12));
    if (double size = preferences.text_size;
        ui::slider("Text size", size,
                   {Preferences::kSmallestText, Preferences::kLargestText, "%.2f ×", false, true}))
        preferences.text_size = std::round(20.0 * size) / 20.0;
    ui::tip("Times what suits the screen");

    ui::heading(
        "Keys: click one, and press its new key. An action that had that key gets the old one.");
    list_keys(preferences.keys, rebinding);
    ImGui::Spacing();
    if (ui::button("Use the usual keys", "")) preferences.keys = {};
}

}  // namespace choron
