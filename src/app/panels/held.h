#pragma once

#include <imgui.h>

#include <map>
#include <utility>

namespace choron::ui {

/// What a widget shows. While it is held that is its own value, since the document's lags behind or
/// is not to change yet. Make one under the widget's id, before the widget.
template <class Value>
class Held {
public:
    explicit Held(Value shown) : value(std::move(shown)), id_(ImGui::GetID("held")) {
        if (const auto own = values().extract(id_);
            own && own.mapped().second == ImGui::GetFrameCount() - 1)
            value = own.mapped().first;
    }

    /// Call it after the widget. Returns whether the value is to be taken now.
    bool settle(bool has_changed, bool waits) {
        if (ImGui::IsItemActive()) values()[id_] = {value, ImGui::GetFrameCount()};
        return waits ? ImGui::IsItemDeactivatedAfterEdit() : has_changed;
    }

    Value value;

private:
    /// With the frames in which they were held.
    static std::map<ImGuiID, std::pair<Value, int>>& values() {
        static std::map<ImGuiID, std::pair<Value, int>> all;
        return all;
    }

    ImGuiID id_;
};

}  // namespace choron::ui
