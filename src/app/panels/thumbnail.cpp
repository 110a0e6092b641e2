#include "app/panels/thumbnail.h"

#include <bit>
#include <cstdint>

#include "app/bitmap.h"
#include "app/panels/widgets.h"
#include "base/embedded.h"

namespace choron {

std::span<const EmbeddedFile> thumbnail_files();

namespace {

constexpr float kThumbnailAspect = 16.0F / 9.0F;

void load_thumbnail(const std::string& name, const Texture& texture) {
    const auto [extent, pixels] =
        Bitmap(find_embedded(thumbnail_files(), name + ".jpg").value_or(""));
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, extent.width, extent.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, pixels.get());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum side : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, side, GL_CLAMP_TO_EDGE);
}

}  // namespace

void Thumbnails::draw(const std::string& name, const ImVec2& corner, const ImVec2& foot,
                      bool is_chosen) {
    const auto [entry, is_new] = textures_.try_emplace(name);
    if (is_new) load_thumbnail(name, entry->second);
    const float crop = 0.5F - 0.5F * (foot.x - corner.x) / (foot.y - corner.y) / kThumbnailAspect;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddImageRounded(std::bit_cast<ImTextureID>(std::uintptr_t{entry->second.name()}), corner,
                         foot, {crop, 0}, {1.0F - crop, 1}, IM_COL32_WHITE, ui::em(0.4F));
    if (!ImGui::IsItemHovered() && !is_chosen) return;
    list.AddRect({corner.x + 1, corner.y + 1}, {foot.x - 1, foot.y - 1},
                 ImGui::IsItemHovered() ? ui::kGold : ui::kBlue, ui::em(0.4F), 0, ui::em(0.19F));
}

}  // namespace choron
