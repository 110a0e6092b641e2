#include "app/panels/body_list.h"

#include <fmt/core.h>

#include "app/depth_range.h"
#include "app/panels/hints.h"
#include "app/panels/widgets.h"
#include "render/palette.h"

namespace choron {
namespace {

std::string note_on(const Body& body, const Snapshot& snapshot, const Viewpoint& viewpoint) {
    if (body.look.is_hidden) return "hidden";
    if (body.pieces.empty()) return "erased";
    if (!meets_slice(snapshot, viewpoint, body.id)) return "off the slice";
    return body.pieces.size() > 1 ? fmt::format("{} pieces", body.pieces.size()) : "";
}

}  // namespace

void draw_body_list(const Session& session, Selection& selection, Viewpoint& viewpoint) {
    const std::vector<Body>& bodies = session.state().bodies;
    ui::list("bodies", bodies.size(), [&](std::size_t i) {
        const Body& body = bodies[i];
        if (ui::list_entry(body.name, note_on(body, session.snapshot(), viewpoint),
                           selection.has(body.id), ui::ink(to_vector(body.look.colour)))) {
            const bool adds = ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl;
            adds ? selection.toggle(body.id) : selection.select({body.id});
        }
        if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
            viewpoint.find();
    });
}

void draw_body_buttons(const ToolContext& context, Actions& actions) {
    const State& state = context.sessions.current().state();
    const Body* body = state.find_body(context.selection.active());
    const ui::NarrowFields narrow;
    const float unit = ui::share_of_line(5);
    const auto button = [&](const char* label, Action action, std::string_view explanation,
                            float width, bool is_on = false) {
        if (ui::toggle(label, is_on, with_key(actions.keys(), action, explanation), width * unit))
            actions.request(action);
        if (action != Action::kDelete) ImGui::SameLine();
    };
    ImGui::BeginDisabled(body == nullptr);
    button("Follow", Action::kFollow, "Keeps the slice and the camera on it", 0.85F,
           context.viewer.viewpoint.is_following());
    ImGui::BeginDisabled(context.sessions.replay() != nullptr);
    button("Set down", Action::kSetDown, "Lowers it onto what is below", 1.2F);
    button("Duplicate", Action::kDuplicate, "Puts a copy beside it", 1.25F);
    button("Hide", Action::kHide, "A hidden body still acts on the others.", 0.75F,
           body != nullptr && body->look.is_hidden);
    button("Delete", Action::kDelete, "Undo brings it back", 0.95F);
    ImGui::EndDisabled();
    ImGui::EndDisabled();
}

}  // namespace choron
