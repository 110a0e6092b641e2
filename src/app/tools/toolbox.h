#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "app/input.h"
#include "app/tools/grab_tool.h"

namespace choron {

enum class Tool : std::uint8_t { kGrab, kKnife, kScalpel, kGuillotine, kEraser, kPin, kPoke };

inline constexpr std::array<const char*, 7> kToolNames{"Grab",   "Knife", "Scalpel", "Guillotine",
                                                       "Eraser", "Pin",   "Poke"};

/// Sizes are in cells of the mesh under the pointer, or in parts of the scene, to suit any scale.
struct ToolSettings {
    double part = 1.4;  ///< m/s, for the knife and the guillotine
    bool cuts_all_of_w = true;
    double depth = 0.1;  ///< either side of the slice, as a part of `Viewpoint::reach`
    bool cuts_to_far_side = true;
    double bite = 1.5;         ///< of the scalpel, in cells from where it meets the surface
    double radius = 1.1;       ///< of the eraser and the pin, in cells
    double poke_radius = 2.0;  ///< in cells
    double poke_depth = 0.7;   ///< in radii
    bool turns_view = true;    ///< after the guillotine, to show both halves
};

/// What the left button does. The cutting tools turn strokes and clicks into commands here.
class Toolbox {
public:
    explicit Toolbox(Sandbox& sandbox) : sandbox_(sandbox) {}

    Tool current() const { return current_; }
    void choose(Tool tool);

    /// Whether the tool takes a drag that begins on the background.
    bool draws_strokes() const {
        return !sandbox_.replay && (current_ == Tool::kKnife || current_ == Tool::kScalpel);
    }

    /// Returns whether the tool has taken the press, and so wants the drag and the release.
    bool press(const Aim& aim, Modifiers modifiers);
    void drag(const Aim& aim);
    void release(const Aim& aim);

    /// Ends a drag. A knife's stroke is dropped.
    void cancel();

    /// In a replay, of its handles.
    void undo();
    void redo();

    /// The stroke so far, the ball under the pointer, and the pointer or the hand.
    Gesture gesture(const std::optional<Aim>& aim) const;

    /// In metres, and infinite if the blades cut all of w.
    double depth() const;

    ToolSettings settings;
    GrabTool grab;

private:
    std::optional<Pick> pick_under(const Aim& aim) const;
    std::optional<Ball> ball_under(const Aim& aim) const;
    double cell_size(BodyId body) const;
    std::optional<Blade> blade_between(const Vec2& from, const Aim& to) const;
    void move_scalpel(const Aim& aim);
    bool drop_guillotine(const Aim& aim);
    bool erase_under(const Aim& aim);
    std::optional<Indenter> indenter_under(const Aim& aim) const;

    Sandbox& sandbox_;
    Tool current_ = Tool::kGrab;
    std::vector<Vec2> stroke_;
    StrokeId stroke_id_ = kNoStroke;
    std::optional<double> bitten_depth_;  ///< from the eye
};

}  // namespace choron
