#pragma once

#include "editing/edits.h"
#include "snapshot/film.h"

namespace choron {

/// All that a person changes on the timeline. It is undone as one.
struct Montage {
    bool operator==(const Montage&) const = default;

    int first = 0;  ///< step of the part that is kept
    int last = 0;
    Keyframes keyframes;
    Film film;
    EditPlan plan;
};

/// Puts in a keyframe, in place of any that is within `tolerance` seconds of it.
void insert_keyframe(Keyframes& keyframes, double time, const View& view, const Bivector& angles,
                     double tolerance);

/// It stops `gap` seconds short of its neighbours.
void move_keyframe(Keyframes& keyframes, std::size_t index, double time, double gap);

/// Its keyframes and captions keep their places in it.
void stretch(Shot& shot, double duration);

void move_shot(Film& film, std::size_t from, std::size_t to);

/// Divides a shot at a second of the film, and returns the index of the one that then starts there.
/// A shot with ramps, keyframes or captions stays whole, and the cut is at its end.
std::size_t split(Film& film, double time);

/// Each adds a shot at a second of the film, and returns its index. A hold stops time there, a
/// slow motion takes the place of the next simulated second, and a replay repeats the last two.
std::size_t add_hold(Film& film, double time, const Keyframe& view);
std::size_t add_slow_motion(Film& film, double time);
std::size_t add_replay(Film& film, double time, const Keyframe& view);

}  // namespace choron
