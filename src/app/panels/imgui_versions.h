#pragma once

#include <imgui.h>

// The calls that differ between Debian 12's Dear ImGui, 1.86, and later ones.

namespace choron::ui {

inline bool was_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
#else
    return ImGui::IsKeyPressed(key);
#endif
}

/// A child window with no border, which keeps the style's padding all the same.
inline void begin_padded_child(const char* id, ImVec2 size) {
#if IMGUI_VERSION_NUM < 19000
    ImGui::BeginChild(id, size, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
#else
    ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding);
#endif
}

}  // namespace choron::ui
