#include "app/panels/tour_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/panels/flatland.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

/// Actions' names stand in braces, for `Keymap::fill_in`.
struct LessonWords {
    std::string_view title;
    std::string_view idea;
    std::string_view task;
    std::string_view outcome;
    std::string_view widget;  ///< that the task needs
};

constexpr std::array<LessonWords, kLessonCount> kLessons{{
    {"A slice of something larger",
     "Think of a being that lives in a flat sheet. When a melon passes through, it sees a disc "
     "that "
     "grows and shrinks. It cannot point to the rest.\n\nHere, you are that being, one dimension "
     "up. This melon has a "
     "fourth direction, w, and you see one 3D slice of it.",
     "", "", ""},
    {"Slide the slice",
     "The ruler on the right shows how far each body reaches in w. Its gold line is your slice.",
     "Drag the gold line up or down, or hold {slide_down} or {slide_up}.",
     "The melon shrank, as the disc does. Nothing moved: you saw another part of it. The box is "
     "the "
     "same all along w, until it ends.",
     "ruler"},
    {"Turn the slice",
     "A slice holds three of the four directions. In the compass, the one that it leaves out is "
     "hollow.",
     "Click x in the compass, or press {turn_xw}.",
     "Now you see w in place of x. The box is twice as long that way, and the melon is round every "
     "way.",
     "compass"},
    {"Lose a body, and find it",
     "Bodies move in w too. The Ghosts view is on now, so what leaves the slice still shows "
     "faintly: "
     "orange above it, and blue below.",
     "Hold the box with the pointer, scroll until it has left the slice, and let go.",
     "The slice went to the box. {home} goes home, and {follow} follows a body wherever it goes.",
     ""},
    {"Cut the melon",
     "You hold the knife now. It cuts all that is under your stroke, through all of w.",
     "Drag a line across the melon, and let go.",
     "You cut every slice of it at once: slide the slice to see. {undo} mends it, and Scenes has "
     "more to try.",
     ""},
}};

void say(const std::string& words, ImU32 colour) {
    if (words.empty()) return;
    ImGui::Dummy({0.0F, ui::em(0.3F)});
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::PushTextWrapPos(0.0F);
    ui::text(words);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void point_at(std::string_view widget) {
    if (const std::optional<Viewport> place = ui::place_of(widget)) {
        const Vec2 margin = Vec2::Constant(ui::em(0.15F));
        ImGui::GetForegroundDrawList()->AddRect(ui::to_imgui(place->corner - margin),
                                                ui::to_imgui(place->corner + place->size + margin),
                                                ui::kGold, ui::em(0.4F), 0, ui::em(0.13F));
    }
}

void draw_lesson(const Tour& tour, Sandbox& sandbox, const Keymap& keys) {
    constexpr double kMelonRadius = 0.5;
    LessonWords words = kLessons[static_cast<std::size_t>(tour.lesson())];
    if (tour.has_lost_body()) {
        words.task = "It is off the slice. Press {find}, or click Find.";
        words.widget = "Find";
    }
    ui::dim_text(fmt::format("Step {} of {}", static_cast<int>(tour.lesson()) + 1, kLessonCount));
    ui::text(words.title);
    ImGui::Separator();
    if (tour.lesson() <= Lesson::kSlide) draw_flatland(sandbox.viewpoint.level() / kMelonRadius);
    say(keys.fill_in(words.idea), ImGui::GetColorU32(ImGuiCol_Text));
    if (tour.is_done()) {
        say("✓  " + keys.fill_in(words.outcome), IM_COL32(130, 220, 190, 255));
    } else {
        say(keys.fill_in(words.task), ui::kGold);
        point_at(words.widget);
    }
}

}  // namespace

bool draw_tour(Tour& tour, Sandbox& sandbox, Controls& controls, const Viewport& area) {
    ui::begin_dock("tour", area);
    draw_lesson(tour, sandbox, controls.keys());
    ImGui::SetCursorPosY(std::max(ImGui::GetCursorPosY() + ui::em(0.6F), ui::em(24)));

    const int index = static_cast<int>(tour.lesson());
    const bool is_last = index + 1 == kLessonCount;
    const float width = ui::share_of_line(3);
    const bool skips = ui::toggle("Skip", false, "Ends the tour. Help has it again.", width);
    ImGui::SameLine();
    ImGui::BeginDisabled(index == 0);
    const bool goes_back = ui::toggle("Back", false, "", width);
    ImGui::EndDisabled();
    ImGui::SameLine();
    const bool goes_on =
        ui::toggle(is_last ? "Finish" : "Next", tour.is_done() || index == 0, "", width);
    ImGui::End();

    if (skips || (goes_on && is_last)) return false;
    if (goes_on || goes_back)
        tour.open(static_cast<Lesson>(index + (goes_on ? 1 : -1)), sandbox, controls.tools());
    return true;
}

}  // namespace choron
