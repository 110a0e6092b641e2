#include "app/panels/gallery.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/lesson_progress.h"
#include "app/panels/widgets.h"
#include "scene/load.h"

namespace choron {
namespace {

/// Lessons are named like "lesson-03".
std::string card_title(std::string_view name, const Scene& scene) {
    if (!scene.lesson) return std::string(name);
    return fmt::format("Lesson {}: {}", name.substr(name.find_first_of("123456789")),
                       scene.lesson->title);
}

}  // namespace

std::vector<GalleryGroup> gallery_groups() {
    std::vector<std::string_view> lessons = built_in_scene_names();
    std::erase_if(lessons, [](std::string_view name) {
        return !name.starts_with("lesson-") || name == kFirstLesson;
    });
    return {
        {"Start here", {kFirstLesson, "jelly", "melon", "first-steps", "stack"}},
        {"The course goes on", lessons},
        {"Seeing four dimensions",
         {"explainer", "shapes", "curved", "double-rotation", "tumbling-box", "rotating-bunny",
          "creature", "knot", "links"}},
        {"Cutting and tearing",
         {"dicing", "taffy", "cloth-cut", "swing", "spinning-cloth", "stomach", "trailer",
          "million"}},
        {"Soft bodies",
         {"hanging-bar", "sapling", "clay", "poke", "noodles", "inside-out", "cantilevers", "hug",
          "alien-twist", "octopus-twist", "thin-wringing", "thick-wringing", "twisting-block"}},
        {"Rigid bodies and machines",
         {"dice", "dominoes", "ball-pit", "wrecking-ball", "double-pendulum", "gyroscope", "cart",
          "rope-bridge", "sprung-jelly"}}};
}

void Gallery::read_cards() {
    for (const auto& [title, names] : gallery_groups()) {
        std::vector<Card>& cards = groups_.emplace_back(title, std::vector<Card>()).second;
        for (const std::string_view name : names) {
            const Scene scene = built_in_scene_outline(name);
            cards.push_back(
                {std::string(name), card_title(name, scene), scene.description, scene.suggestion});
        }
    }
}

std::optional<std::string> Gallery::draw(const std::string& open_source) {
    if (groups_.empty()) read_cards();

    std::optional<std::string> chosen;
    ImGui::SetNextItemWidth(std::min(ui::em(30), ImGui::GetContentRegionAvail().x));
    if (ImGui::InputTextWithHint("##path", "or type the path of a scene, a mesh or a recording",
                                 path_.data(), path_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue) &&
        path_[0] != '\0')
        chosen = path_.data();
    ui::mark("Open a file");

    ImGui::BeginChild("cards");
    const float gap = ui::em(0.9F);
    const float room = ImGui::GetContentRegionAvail().x;
    const float columns = std::max(1.0F, std::floor(room / ui::em(15)));
    const float width = std::max(1.0F, std::floor(room / columns - gap));
    for (const auto& [title, cards] : groups_) {
        ui::title(title);
        for (int i = 0; const Card& card : cards) {
            if (i++ % static_cast<int>(columns) != 0) ImGui::SameLine(0.0F, gap);
            if (draw_card(card, width, card.name == open_source)) chosen = card.name;
        }
    }
    ImGui::EndChild();
    return chosen;
}

bool Gallery::draw_card(const Card& card, float width, bool is_open) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 foot(corner.x + width, corner.y + std::round(width * 9.0F / 16.0F));
    const bool is_chosen =
        ImGui::InvisibleButton(card.name.c_str(), {width, foot.y - corner.y + ui::em(4.8F)});
    if (!ImGui::IsItemVisible()) return false;
    ui::mark(card.name);
    ui::tip(card.description);

    thumbnails_.draw(card.name, corner, foot, is_open);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddText({corner.x, foot.y + ui::em(0.4F)}, ImGui::GetColorU32(ImGuiCol_Text),
                 card.title.c_str());
    list.AddText(nullptr, 0.0F, {corner.x, foot.y + ui::em(1.6F)},
                 ImGui::GetColorU32(ImGuiCol_TextDisabled), card.suggestion.c_str(), nullptr,
                 width);
    return is_chosen;
}

}  // namespace choron
