#pragma once

#include <imgui.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "app/input.h"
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

inline Vec2 from_imgui(const ImVec2& v) {
    return {v.x, v.y};
}

inline ImU32 ink(const Vec3& colour) {
    const Eigen::Vector3f rgb = colour.cast<float>();
    return ImGui::ColorConvertFloat4ToU32({rgb.x(), rgb.y(), rgb.z(), 1.0F});
}

/// A body's colour, lifted so that even black shows on a dark ground.
inline ImU32 pale_ink(const Vec3& colour) {
    return ink((0.8 * colour).array() + 0.2);
}

inline constexpr ImU32 kBlue = IM_COL32(122, 164, 255, 255);
inline constexpr ImU32 kGold = IM_COL32(255, 206, 64, 255);
inline constexpr ImU32 kGrey = IM_COL32(150, 158, 176, 130);
inline constexpr ImU32 kWell = IM_COL32(18, 20, 27, 255);  ///< behind drawings

inline constexpr std::array kAxisColours{IM_COL32(240, 130, 90, 255), IM_COL32(90, 205, 170, 255),
                                         kBlue, kGold};

/// Starts a window that fills a part of the screen, and has no frame.
void begin_dock(const char* id, const Viewport& area, ImGuiWindowFlags flags = 0);

/// Gives the last widget a name, by which it can be found. All that take a label here do so.
void mark(std::string_view name);
void mark(std::string_view name, const Viewport& place);

/// Where that widget is, if this frame has it so far.
std::optional<Viewport> place_of(std::string_view name);

/// Text is never taken as a format, whoever wrote it.
void text(std::string_view words);
void dim_text(std::string_view words);
void heading(std::string_view words);
void title(std::string_view words);

/// Dim, and wrapped to the panel's width.
void paragraph(std::string_view words);

/// In a draw list, with its middle here.
void centred_text(ImDrawList& list, const Vec2& middle, ImU32 colour, const std::string& words);

/// Explains the last widget while the pointer rests on it.
void tip(std::string_view words);

/// Starts a row with a label on its left. The next widget fills the rest.
void row(std::string_view label);

struct Scale {
    double min;
    double max;
    const char* format;
    bool is_logarithmic = false;
    bool waits = false;  ///< until it is let go, since each value would start slow work
};

/// A bar that fills up to the value. A drag gives four digits, and Ctrl+click lets it be typed.
bool slider(const char* id, double& value, const Scale& scale);

/// A row with a slider and its tip.
bool slider_row(const char* label, double& value, const Scale& scale, std::string_view explanation);

/// A button with its tip.
bool button(const char* label, std::string_view explanation, float width = 0.0F);

/// The same, lit while it is on.
bool toggle(const char* label, bool is_on, std::string_view explanation, float width = 0.0F);

bool check(const char* label, bool& value, std::string_view explanation);

/// A row with a check box, which has `words` after it.
bool check_row(const char* label, const char* words, bool& value, std::string_view explanation);

/// A row with a bare check box, which may have more after it.
bool switch_row(const char* label, bool& value, std::string_view explanation);

bool menu_item(const char* label, const std::string& keys, bool is_possible = true);

/// A well with a few lines, which scrolls. `draw` is called for the entries that show.
void list(const char* id, std::size_t count, const std::function<void(std::size_t)>& draw);

/// With a dot of this colour in front, and a dim note behind. Returns whether it is clicked.
bool list_entry(const std::string& name, const std::string& note, bool is_selected, ImU32 dot = 0);

/// A line of colour along the last widget's foot.
void underline(ImU32 colour);

/// Packs widgets closely while it lives.
struct NarrowFields {
    NarrowFields();
    NarrowFields(const NarrowFields&) = delete;
    NarrowFields& operator=(const NarrowFields&) = delete;
    ~NarrowFields() { ImGui::PopStyleVar(2); }
};

/// Goes on in this line, and sizes the next widget as one of so many that fill the rest of it.
void same_line_shared(int widgets = 1);

/// Goes on in this line if there is room for so much more.
void same_line_if_room(float width, float gap);

bool choice(const char* id, std::size_t& index, Names names);
bool choice_row(const char* label, std::size_t& index, Names names);

template <class Enum>
bool enum_row(const char* label, Enum& value, Names names) {
    auto index = static_cast<std::size_t>(value);
    const bool changed = choice_row(label, index, names);
    value = static_cast<Enum>(index);
    return changed;
}

std::string capitalised(std::string_view word);

/// Such as "XW".
std::string plane_label(Plane plane);

/// The width at which this many widgets fill the rest of the line.
float share_of_line(int widgets);

}  // namespace choron::ui
