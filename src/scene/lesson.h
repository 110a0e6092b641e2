#pragma once

#include <optional>
#include <string>
#include <vector>

#include "math/box.h"
#include "snapshot/display.h"

namespace choron {

/// What a pupil is to bring about. All that is given must hold at once.
struct Goal {
    /// A body whose middle is to be in a box.
    struct Delivery {
        std::string body;
        Box box;
    };

    std::optional<double> slid;     ///< metres from the scene's slice, along the normal
    std::optional<double> turned;   ///< radians between the normal and the scene's
    std::optional<double> orbited;  ///< radians by which the camera has gone round its target
    std::optional<ViewMode> view;
    std::string lost;   ///< a body that is to be off the slice
    std::string found;  ///< and one that is to meet it
    std::optional<Delivery> reached;
    int pieces = 0;  ///< these four are the least that will do
    int bodies = 0;
    int joints = 0;
    double time = 0.0;
};

/// A scene's [lesson] table: a card of text, and things to do in turn.
struct Lesson {
    struct Task {
        std::string text;
        Goal until;
        std::string tool;      ///< that is put in the pupil's hand
        std::string point_at;  ///< the label of a widget
    };

    std::string title;
    std::string text;
    std::vector<Task> tasks;
    std::string outcome;  ///< shows when they are all done
    std::string next;     ///< a built-in scene, or a file beside this one
    bool shows_flatland = false;
    bool starts_paused = false;
};

}  // namespace choron
