#include "app/panels/gallery.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "app/bitmap.h"
#include "app/panels/widgets.h"
#include "base/embedded.h"
#include "scene/load.h"

namespace choron {

std::span<const EmbeddedFile> thumbnail_files();

namespace {

/// tools/thumbnails makes them.
Texture thumbnail_of(const std::string& scene) {
    const auto [extent, pixels] =
        Bitmap(find_embedded(thumbnail_files(), scene + ".jpg").value_or(""));
    Texture texture;
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, extent.width, extent.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, pixels.get());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum side : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, side, GL_CLAMP_TO_EDGE);
    return texture;
}

}  // namespace

bool Gallery::draw(Sandbox& sandbox) {
    if (cards_.empty()) {
        for (const std::string_view name : built_in_scene_names()) {
            const Scene scene = built_in_scene_outline(name);
            cards_.push_back({std::string(name), scene.description, scene.suggestion,
                              thumbnail_of(std::string(name))});
        }
    }
    std::optional<std::string> chosen = choose_file();
    ImGui::SameLine();
    const bool is_closed = ui::button("Close", "Key: Escape");
    ImGui::Spacing();
    ImGui::BeginChild("cards");
    const float gap = ui::em(0.9F);
    const float room = ImGui::GetContentRegionAvail().x;
    const float columns = std::max(1.0F, std::floor(room / ui::em(15)));
    for (int i = 0; const Card& card : cards_) {
        if (i++ % static_cast<int>(columns) != 0) ImGui::SameLine(0.0F, gap);
        if (draw_card(card, std::max(1.0F, std::floor(room / columns - gap)),
                      card.name == sandbox.scene().source))
            chosen = card.name;
    }
    ImGui::EndChild();
    if (chosen) sandbox.load(*chosen);
    return chosen || is_closed;
}

std::optional<std::string> Gallery::choose_file() {
    ui::row("Open a file");
    ImGui::SetNextItemWidth(std::min(ui::em(30), ImGui::GetContentRegionAvail().x - ui::em(9)));
    const bool is_entered =
        ImGui::InputTextWithHint("##path", "a scene, a 3D or 4D mesh, or a recording", path_.data(),
                                 path_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
    ui::mark("Open a file");
    ui::tip("Type its path, or drop it on the window.");
    ImGui::SameLine();
    if (ui::button("Browse", "")) browser_.open();
    if (is_entered && path_[0] != '\0') return path_.data();
    return browser_.draw();
}

bool Gallery::draw_card(const Card& card, float width, bool is_open) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 foot(corner.x + width, corner.y + std::round(width * 9.0F / 16.0F));
    const bool is_chosen =
        ImGui::InvisibleButton(card.name.c_str(), {width, foot.y - corner.y + ui::em(5.6F)});
    if (!ImGui::IsItemVisible()) return false;
    ui::mark(card.name);
    ui::tip(card.description);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddImageRounded(std::bit_cast<ImTextureID>(std::uintptr_t{card.picture.name()}), corner,
                         foot, {0, 0}, {1, 1}, IM_COL32_WHITE, ui::em(0.4F));
    if (ImGui::IsItemHovered() || is_open) {
        list.AddRect({corner.x + 1, corner.y + 1}, {foot.x - 1, foot.y - 1},
                     ImGui::IsItemHovered() ? ui::kGold : ui::kBlue, ui::em(0.4F), 0,
                     ui::em(0.19F));
    }
    list.AddText({corner.x, foot.y + ui::em(0.4F)}, ImGui::GetColorU32(ImGuiCol_Text),
                 card.name.c_str());
    list.AddText(nullptr, 0.0F, {corner.x, foot.y + ui::em(1.6F)},
                 ImGui::GetColorU32(ImGuiCol_TextDisabled), card.suggestion.c_str(), nullptr,
                 width);
    return is_chosen;
}

}  // namespace choron
