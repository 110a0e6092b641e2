#pragma once

#include "app/document_files.h"
#include "app/keymap.h"
#include "app/lesson_progress.h"

namespace choron {

/// A lesson's text, its tasks so far, and the way on. Returns whether the course has been left.
bool draw_lesson(const Scene& scene, const LessonProgress& progress, const Viewpoint& viewpoint,
                 const Keymap& keys, DocumentFiles& files);

/// Frames the widget that the present task needs. Call it once all have been drawn.
void point_at_widget(const Lesson& lesson, const LessonProgress& progress);

}  // namespace choron
