#include "app/panels/lesson_card.h"

#include <algorithm>

#include "app/panels/flatland.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kDoneColour = IM_COL32(130, 220, 190, 255);

void say(const std::string& words, ImU32 colour) {
    if (words.empty()) return;
    ImGui::Dummy({0.0F, ui::em(0.1F)});
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::PushTextWrapPos(0.0F);
    ui::text(words);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

/// The slice's place in the first body, in its half depths from its middle.
double level_in_first_body(const Scene& scene, const Viewpoint& viewpoint) {
    if (scene.start.bodies.empty()) return 0.0;
    const Box bounds = bounds_of(scene.start.bodies.front());
    const Vec4 normal = viewpoint.view().normal();
    return 2.0 * (viewpoint.level() - normal.dot(bounds.centre())) /
           std::max(1e-9, normal.cwiseAbs().dot(bounds.size()));
}

}  // namespace

bool draw_lesson(const Scene& scene, const LessonProgress& progress, const Viewpoint& viewpoint,
                 const Keymap& keys, DocumentFiles& files) {
    if (!scene.lesson) return false;
    const Lesson& lesson = *scene.lesson;
    ui::title(lesson.title);
    if (lesson.shows_flatland) draw_flatland(level_in_first_body(scene, viewpoint));
    say(keys.fill_in(lesson.text), ImGui::GetColorU32(ImGuiCol_Text));
    for (std::size_t i = 0; i < progress.done() && i < lesson.tasks.size(); ++i)
        say("✓  " + keys.fill_in(lesson.tasks[i].text), ImGui::GetColorU32(ImGuiCol_TextDisabled));
    const Lesson::Task* task = progress.task(lesson);
    say(keys.fill_in(task != nullptr ? task->text : lesson.outcome),
        task != nullptr ? ui::kGold : kDoneColour);

    ImGui::Dummy({0.0F, ui::em(0.5F)});
    const float width = ui::share_of_line(3);
    bool leaves =
        ui::toggle("Leave", false, "Goes to the gallery, which has all the lessons", width);
    ImGui::SameLine();
    if (ui::toggle("Again", false, "Starts this lesson again", width)) files.open(scene.source);
    ImGui::SameLine();
    if (ui::toggle(lesson.next.empty() ? "Finish" : "Next", task == nullptr, "", width)) {
        leaves = lesson.next.empty();
        if (!leaves) files.open(next_lesson_of(scene));
    }
    return leaves;
}

void point_at_widget(const Lesson& lesson, const LessonProgress& progress) {
    const Lesson::Task* task = progress.task(lesson);
    const std::optional<Viewport> place =
        task != nullptr ? ui::place_of(task->point_at) : std::nullopt;
    if (!place) return;
    const Vec2 margin = Vec2::Constant(ui::em(0.15F));
    ImGui::GetForegroundDrawList()->AddRect(ui::to_imgui(place->corner - margin),
                                            ui::to_imgui(place->corner + place->size + margin),
                                            ui::kGold, ui::em(0.4F), 0, ui::em(0.13F));
}

}  // namespace choron
