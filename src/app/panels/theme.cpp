#include "app/panels/theme.h"

#include <imgui.h>

#include <array>
#include <cmath>
#include <initializer_list>

#include "render/text_painter.h"

namespace choron {
namespace {

void load_font(float scale) {
    const std::string_view bytes = font_bytes();
    static constexpr std::array<ImWchar, 11> kLetters{u' ', u'ſ', u'⁴', u'⁴', u'✓', u'✓',
                                                      u'Α', u'ӿ', u'‐', u'›', 0};  // ranges
    ImGui::GetIO().Fonts->Clear();
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;  // and so it is only read
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                               static_cast<int>(bytes.size()),
                                               std::round(16.0F * scale), &config, kLetters.data());
}

void paint(ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) {
        ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
    }
}

}  // namespace

void apply_theme(float scale, float density) {
    load_font(scale);
    ImGui::GetIO().FontGlobalScale = 1.0F / density;

    ImGuiStyle& style = ImGui::GetStyle();
    style = {};
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.WindowBorderSize = 0;
    style.WindowRounding = 8;
    style.ChildRounding = style.FrameRounding = style.GrabRounding = style.PopupRounding =
        style.TabRounding = 4;
    style.GrabMinSize = 8;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(scale / density);

    paint(IM_COL32(230, 233, 240, 255), {ImGuiCol_Text});
    paint(IM_COL32(150, 158, 176, 255), {ImGuiCol_TextDisabled});
    paint(IM_COL32(28, 31, 40, 255),
          {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
    paint(IM_COL32(44, 49, 63, 255),
          {ImGuiCol_FrameBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg});
    paint(IM_COL32(58, 65, 84, 255),
          {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TabActive, ImGuiCol_Border,
           ImGuiCol_Separator, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(IM_COL32(76, 87, 114, 255),
          {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    paint(IM_COL32(88, 134, 240, 150), {ImGuiCol_SliderGrab, ImGuiCol_ButtonActive,
                                        ImGuiCol_HeaderActive, ImGuiCol_PlotHistogram});
    paint(IM_COL32(10, 12, 18, 110), {ImGuiCol_ModalWindowDimBg});
    paint(IM_COL32(122, 164, 255, 255), {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
}

}  // namespace choron
