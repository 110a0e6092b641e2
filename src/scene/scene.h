#pragma once

#include <span>
#include <string>
#include <vector>

#include "bodies/state.h"
#include "scene/commands.h"
#include "scene/lesson.h"
#include "snapshot/film.h"
#include "snapshot/keyframes.h"

namespace choron {

/// A command, and the step before which it is carried out.
struct Event {
    int step;
    Command command;
};

/// A world at step 0, how to look at it, and what will happen to it.
struct Scene {
    std::string source;  ///< the file or built-in name that it came from
    std::string description;
    std::string suggestion;  ///< what to try in it
    State start;
    View view;
    Display display;
    std::vector<Bookmark> bookmarks;
    std::vector<Event> events;     ///< in the order of their steps
    Keyframes keyframes;           ///< none, or a path whose first is at time 0
    Film film;                     ///< it may have no shots
    std::optional<Lesson> lesson;  ///< recordings do not keep it

    View view_at(double time) const;

    /// How many it must take to show all of its shots, of which there must be one.
    int steps_in_film() const;

    /// Puts `events` in order. Those of one step stay in the order in which they were given.
    void sort_events();

    /// Those of this step and all later ones.
    std::span<const Event> events_from(int step) const;
};

}  // namespace choron
