#pragma once

#include <imgui.h>

#include <string>

namespace choron {

/// Draws in the last widget's rectangle, by time across and by a fraction of its height down.
class TimeScale {
public:
    explicit TimeScale(double seconds);

    double pointed_time() const {
        return (ImGui::GetMousePos().x - corner_.x) / size_.x * seconds_;
    }
    float pointed_depth() const { return (ImGui::GetMousePos().y - corner_.y) / size_.y; }

    /// How near to the pointer a mark must be to be taken hold of, in seconds.
    double pick_radius() const;

    void band(double from, double to, ImU32 colour, float top = 0.0F, float bottom = 1.0F) const;
    void bar(double time, float top, float bottom, float width, ImU32 colour) const;
    void diamond(double time, float down, ImU32 colour) const;
    void knob(double time, ImU32 colour) const;
    void playhead(double time, bool is_active) const;

    /// As much of the words as fits between two times.
    void label(double from, double to, const std::string& words, ImU32 colour) const;
    void ticks() const;

private:
    ImVec2 at(double time, float down) const;

    ImDrawList& list_;
    ImVec2 corner_;
    ImVec2 size_;
    double seconds_;
};

}  // namespace choron
