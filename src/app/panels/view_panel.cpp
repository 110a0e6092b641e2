#include "app/panels/view_panel.h"

#include <fmt/core.h>

#include <array>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "app/panels/fields.h"
#include "app/panels/hints.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

void draw_plane(Viewpoint& viewpoint, Plane plane) {
    const std::string_view name = kPlaneNames[plane];
    const std::string label = ui::plane_label(plane);
    ImGui::PushID(plane);
    ImGui::AlignTextToFramePadding();
    ui::text(label);

    double angle = degrees(viewpoint.angles[plane]);
    ImGui::SameLine(ui::em(2.0F));
    ImGui::SetNextItemWidth(-ui::em(7.0F));
    const bool changed = ui::slider(label.c_str(), angle, {-180.0, 180.0, "%.1f°"});
    ui::tip(fmt::format("Turns {} towards {}. Ctrl+click to type the angle.", name[0], name[1]));
    if (changed && std::isfinite(angle)) {
        viewpoint.turn(plane, radians(angle) - viewpoint.angles[plane]);
        viewpoint.spin[plane] = 0.0;
    }

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                        {ui::em(0.15F), ImGui::GetStyle().ItemSpacing.y});
    for (const auto& [arrow, sign] : {std::pair("«", -1.0), {"»", 1.0}}) {
        ImGui::SameLine(0.0F, sign < 0.0 ? ui::em(0.4F) : -1.0F);
        if (ui::toggle(arrow, false, "To the next quarter turn", ui::em(1.5F)))
            viewpoint.snap(plane, sign);
    }
    ImGui::PopStyleVar();
    ImGui::SameLine();
    const bool spins = viewpoint.spin[plane] != 0.0;
    if (ui::toggle("spin", spins, "Keeps it turning in this plane", ui::share_of_line(1)))
        viewpoint.spin[plane] = spins ? 0.0 : 1.0;
    ui::mark(label + " spin");
    ImGui::PopID();
}

void offer_spins(Viewpoint& viewpoint) {
    struct Pair {
        const char* name;
        double second;  ///< the spin in YZ, for 1 in XW
        std::string_view tip;
    };
    constexpr std::array<Pair, 3> kPairs{
        {{"Unequal", std::numbers::phi - 1.0,
          "A double rotation: XW and YZ at rates that never come round together. Only one point "
          "stays still."},
         {"Equal", 1.0,
          "An isoclinic rotation: XW and YZ at one rate, so that every point goes round a circle"},
         {"Opposite", -1.0, "The same with YZ reversed, which is its mirror image"}}};
    const float width = ui::share_of_line(kPairs.size());
    for (const auto& [name, second, tip] : kPairs) {
        const Bivector spin = Bivector::Unit(kXW) + second * Bivector::Unit(kYZ);
        const bool is_on = viewpoint.spin == spin;
        if (ui::toggle(name, is_on, tip, width)) viewpoint.spin = is_on ? Bivector::Zero() : spin;
        ImGui::SameLine();
    }
    ImGui::NewLine();
    double rate = degrees(viewpoint.spin_rate);
    if (ui::slider_row("Spin rate", rate, {-90.0, 90.0, "%.0f°/s"}, "In degrees a second"))
        viewpoint.spin_rate = radians(rate);
    ui::check_row("Turn about", "the selected body", viewpoint.turns_about_focus,
                  "While it meets the slice, so that it stays in sight");
}

void edit_strip(Display& display, const Snapshot& snapshot, double radius) {
    double slices = display.slices;
    ui::slider_row("Slices", slices, {2.0, Display::kMostSlices, "%.0f"},
                   "They run from low to high, in reading order.");
    display.slices = static_cast<int>(std::lround(slices));
    double spacing = strip_spacing(display, snapshot);
    if (ui::slider_row("Spacing", spacing, {0.005 * radius, radius, "%.3g m", true},
                       "From one slice to the next"))
        display.spacing = spacing;
}

void edit_display(Display& display, const Snapshot& snapshot, double radius) {
    if (display.mode == ViewMode::kProjection) {
        ui::enum_row("Projection##kind", display.projection, kProjectionNames);
        ui::tip("In perspective, what is higher in w is nearer to the 4D eye, and so larger.");
    } else if (display.mode == ViewMode::kStrip) {
        edit_strip(display, snapshot, radius);
    } else if (display.mode == ViewMode::kCutaway) {
        ui::enum_row("Colour by", display.colour_by, kQuantityNames);
        ui::slider_row("Opening", display.opening, {0.0, 1.0, "%.2f"},
                       "The part of each piece that is taken off, from your side");
    }
    ui::enum_row("Stereo", display.stereo, kStereoNames);
    ui::tip(
        "Side by side has the left eye's picture on the left. An anaglyph needs red and cyan "
        "glasses.");
    ui::check_row("Contacts", "and sleeping pieces", display.contacts,
                  "Marks each contact point and its normal: blue below the slice, and orange "
                  "above. Pieces that sleep turn grey.");
}

void list_bookmarks(Viewer& viewer, SceneEditor& editor, Actions& actions) {
    ImGui::Spacing();
    action_button(actions, "Keep this view", Action::kBookmark,
                  "As a bookmark, which is saved with the scene", ui::share_of_line(2));
    ImGui::SameLine();
    if (ui::button("Make it home", "The scene opens with this view from now on.",
                   ui::share_of_line(1))) {
        editor.submit("home", [view = viewer.viewpoint.view(), display = viewer.display](
                                  Transaction& edit) { set_home(edit, view, display); });
    }
    const std::vector<Bookmark>& bookmarks = editor.set_up().scene.bookmarks;
    for (std::size_t i = 0; i < bookmarks.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (ui::button("Go", "Glides to this view", ui::em(2.6F)))
            viewer.viewpoint.glide_to(bookmarks[i].view);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-ui::em(1.9F));
        if (std::string name = bookmarks[i].name; ui::text_field("Bookmark", name))
            editor.submit("name", [i, name](Transaction& edit) { rename_bookmark(edit, i, name); });
        ImGui::SameLine();
        if (ui::toggle("×", false, "Removes it", ui::share_of_line(1)))
            editor.submit("delete", [i](Transaction& edit) { remove_bookmark(edit, i); });
        ImGui::PopID();
    }
}

}  // namespace

void choose_overlays(const char* label, std::initializer_list<Overlay> offered,
                     Overlays& overlays) {
    constexpr std::array<std::string_view, kOverlayNames.size()> kTips{
        "Where each piece has been in the last three seconds",
        "An arrow as long as the way that a piece covers in a quarter of a second",
        "An arrow for the push between each two things that touch",
        "Where the slice is, and how far each body reaches either side of it",
        "Where the world's four axes point",
        "The slice's place and its angles, in figures",
        "Each body's name"};
    ui::row(label);
    const ui::NarrowFields narrow;
    const float width = ui::share_of_line(static_cast<int>(offered.size()));
    for (const Overlay overlay : offered) {
        const auto index = static_cast<std::size_t>(overlay);
        if (overlay != *offered.begin()) ImGui::SameLine();
        if (ui::toggle(std::string(kOverlayNames[index]).c_str(), overlays.has(overlay),
                       kTips[index], width))
            overlays.set(overlay, !overlays.has(overlay));
    }
}

void draw_view_panel(Viewer& viewer, const Snapshot& snapshot, SceneEditor& editor,
                     Actions& actions) {
    Viewpoint& viewpoint = viewer.viewpoint;
    choose_overlays("Show", {Overlay::kTrails, Overlay::kVelocities, Overlay::kForces},
                    viewer.display.overlays);
    edit_display(viewer.display, snapshot, viewpoint.scene_radius());

    ui::heading("Slide the slice through the fourth dimension");
    double level = viewpoint.level();
    const double middle = level - viewpoint.offset;
    if (ui::slider_row(
            "Slice at", level,
            {middle - viewpoint.scene_radius(), middle + viewpoint.scene_radius(), "%.3f m"},
            actions.keys().fill_in(
                "Along its normal. Also Shift+scroll, or {slide_down} and {slide_up}.")))
        viewpoint.set_level(level);

    ui::heading("Turn it through w");
    for (const Plane plane : {kXW, kYW, kZW}) draw_plane(viewpoint, plane);
    ui::heading("Turn it within itself");
    for (const Plane plane : {kXY, kXZ, kYZ}) draw_plane(viewpoint, plane);
    ui::heading("Spin it in two planes at once");
    offer_spins(viewpoint);
    list_bookmarks(viewer, editor, actions);
}

}  // namespace choron
