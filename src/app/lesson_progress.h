#pragma once

#include <cstddef>
#include <string>

#include "app/sessions/session.h"
#include "app/viewer.h"

namespace choron {

/// What the window opens the first time.
inline constexpr std::string_view kFirstLesson = "lesson-01";

/// How far the pupil has come in the open scene's lesson.
class LessonProgress {
public:
    /// Null once they are all done.
    const Lesson::Task* task(const Lesson& lesson) const {
        return done_ < lesson.tasks.size() ? &lesson.tasks[done_] : nullptr;
    }

    std::size_t done() const { return done_; }

    /// Returns the task that has just begun, if one has. Call it once a frame.
    const Lesson::Task* update(const Scene& scene, const Session& session, const Viewer& viewer);

private:
    std::size_t done_ = 0;
    std::optional<Camera> first_camera_;  ///< as it was when the lesson began
};

/// The source of the lesson after this scene's.
std::string next_lesson_of(const Scene& scene);

}  // namespace choron
