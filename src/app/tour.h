#pragma once

#include <cstdint>
#include <string_view>

#include "app/tools/toolbox.h"

namespace choron {

inline constexpr std::string_view kTourScene = "first-steps";

enum class Lesson : std::uint8_t { kFlatland, kSlide, kTurn, kFind, kCut };

inline constexpr int kLessonCount = 5;

/// The first run: which lesson is open, and whether the person has done what it asks.
class Tour {
public:
    Lesson lesson() const { return lesson_; }
    bool is_done() const { return is_done_; }

    /// Whether the selected body has left the slice in this lesson.
    bool has_lost_body() const { return has_lost_body_; }

    /// Puts the view, the bodies and the tool as the lesson needs them.
    void open(Lesson lesson, Sandbox& sandbox, Toolbox& tools);

    /// Call it once a frame.
    void update(double seconds, Sandbox& sandbox, const Toolbox& tools);

private:
    bool is_achieved(const Sandbox& sandbox, const Toolbox& tools);

    Lesson lesson_ = Lesson::kFlatland;
    double seconds_ = 0.0;  ///< for which it has been open
    bool is_done_ = false;
    bool is_ready_ = false;  ///< the last lesson's traces are gone
    bool has_lost_body_ = false;
};

}  // namespace choron
