#include "app/panels/menus.h"

#include "app/panels/widgets.h"

namespace choron {
namespace {

void offer(Actions& actions, const char* label, Action action, bool is_possible = true) {
    if (ui::menu_item(label, actions.keys()[action], is_possible)) actions.request(action);
}

void offer_recent(Actions& actions, DocumentFiles& files) {
    if (files.recent().empty()) return;
    ImGui::Separator();
    ui::dim_text("Recent");
    for (int i = 0; const std::string& path : files.recent()) {
        ImGui::PushID(i++);
        if (ImGui::Selectable("##recent")) {
            files.open(path);
            actions.page = Page::kNone;
        }
        ImGui::PopID();
        const std::string name = std::filesystem::path(path).filename().string();
        ui::mark(name);
        ui::tip(path);
        ImGui::SameLine(ui::em(1.5F));
        ui::text(name);
    }
}

}  // namespace

void draw_file_menu(Actions& actions, DocumentFiles& files, bool is_live) {
    offer(actions, "New", Action::kNew);
    offer(actions, "Open...", Action::kOpen);
    offer(actions, "Save", Action::kSave);
    if (ui::menu_item("Save as...", "Shift+" + actions.keys()[Action::kSave]))
        actions.request(Action::kSave, true);
    ImGui::Separator();
    offer(actions, "Add a model...", Action::kAddModel, is_live);
    offer(actions, "Start from here", Action::kStartHere, is_live);
    ui::tip(
        "Makes the world as it is now the set-up, cuts and all. That is what Restart goes back to, "
        "and what is saved.");
    offer_recent(actions, files);
    ImGui::Separator();
    offer(actions, "Quit", Action::kQuit);
}

void draw_window_menu(Actions& actions) {
    offer(actions, "Panels", Action::kPanels);
    offer(actions, "Only the picture", Action::kOnlyPicture);
    if (ui::menu_item("Settings", "")) actions.page = Page::kSettings;
}

}  // namespace choron
