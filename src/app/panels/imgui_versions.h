#pragma once

#include <imgui.h>
#if IMGUI_VERSION_NUM >= 18700
#include <imgui_internal.h>
#endif

// The calls that differ between Debian 12's Dear ImGui, 1.86, and later ones.

namespace choron::ui {

/// Later ones take a burst of clicks and keys one frame at a time, so that none is lost.
inline bool has_waiting_input() {
#if IMGUI_VERSION_NUM < 18700
    return false;
#else
    return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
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
