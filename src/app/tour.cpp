#include "app/tour.h"

#include <algorithm>
#include <cmath>

#include "app/bodies.h"

namespace choron {

void Tour::open(Lesson lesson, Sandbox& sandbox, Toolbox& tools) {
    *this = {};
    lesson_ = lesson;
    tools.choose(lesson == Lesson::kCut ? Tool::kKnife : Tool::kGrab);
    sandbox.go_live();
    sandbox.reset();
    sandbox.simulation.set_paused(false);
    sandbox.go_home();
    sandbox.selected = 0;
    sandbox.announce("");
    sandbox.display.sight = lesson == Lesson::kFind ? Sight::kGhosts : Sight::kSlice;
}

void Tour::update(double seconds, Sandbox& sandbox, const Toolbox& tools) {
    // The first lesson shows what it tells: the slice goes to and fro through the melon.
    if (lesson_ == Lesson::kFlatland && is_ready_ && !sandbox.is_paused()) {
        seconds_ += seconds;
        sandbox.viewpoint.set_level(0.47 * std::sin(0.9 * seconds_));
    }
    is_ready_ = is_ready_ || (sandbox.status().is_current && !sandbox.viewpoint.is_gliding());
    is_done_ = is_done_ || (is_ready_ && is_achieved(sandbox, tools));
}

bool Tour::is_achieved(const Sandbox& sandbox, const Toolbox& tools) {
    switch (lesson_) {
        case Lesson::kFlatland: return false;
        case Lesson::kSlide: return std::abs(sandbox.viewpoint.level()) > 0.35;
        case Lesson::kTurn: return sandbox.viewpoint.view().normal().w() < std::cos(radians(40.0));
        case Lesson::kFind: {
            const bool is_seen = meets_slice(sandbox, sandbox.selected);
            has_lost_body_ = has_lost_body_ || !is_seen;
            return has_lost_body_ && is_seen && !tools.grab.hand();
        }
        case Lesson::kCut:
            return std::ranges::any_of(sandbox.status().state->bodies,
                                       [](const Body& body) { return body.pieces.size() > 1; });
    }
    return false;
}

}  // namespace choron
