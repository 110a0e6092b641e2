#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

#include "base/text.h"
#include "math/bivector.h"

// The panels' building blocks. Each that edits a value returns whether it has changed.

namespace choron::ui {

/// A length in lines of text, so that layouts follow the screen's scale.
inline float em(float lines) {
    return lines * ImGui::GetFontSize();
}

inline ImVec2 to_imgui(const Eigen::Vector2d& v) {
    return {static_cast<float>(v.x()), static_cast<float>(v.y())};
}

/// Text is never taken as a format, whoever wrote it.
void text(std::string_view words);
void dim_text(std::string_view words);
void heading(std::string_view words);

/// Dim, and wrapped to the panel's width.
void paragraph(std::string_view words);

/// Explains the last widget while the pointer rests on it.
void tip(std::string_view words);

/// Starts a row with a label on its left. The next widget fills the rest.
void row(std::string_view label);

struct Scale {
    double min;
    double max;
    const char* format;
    bool is_logarithmic = false;
};

/// Ctrl+click lets the value be typed.
bool slider(const char* id, double& value, const Scale& scale);

/// A row with a slider and its tip.
bool slider_row(const char* label, double& value, const Scale& scale, std::string_view explanation);

/// A button with its tip.
bool button(const char* label, std::string_view explanation, float width = 0.0F);

bool choice(const char* id, std::size_t& index, Names names);
bool choice_row(const char* label, std::size_t& index, Names names);

template <class Enum>
bool enum_row(const char* label, Enum& value, Names names) {
    auto index = static_cast<std::size_t>(value);
    const bool changed = choice_row(label, index, names);
    value = static_cast<Enum>(index);
    return changed;
}

/// Such as "XW".
std::string plane_label(Plane plane);

/// The width at which this many widgets fill the rest of the line.
float share_of_line(int widgets);

}  // namespace choron::ui
