#include "app/panels/hints.h"

#include <fmt/core.h>

#include <cmath>

#include "app/depth_range.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

/// A slice that is nearly level misses the floor, or meets it far away.
std::optional<std::string> where_the_floor_went(const Snapshot& snapshot,
                                                const Viewpoint& viewpoint) {
    const Vec4 normal = viewpoint.view().normal();
    if (!snapshot.floor || std::abs(normal.y()) < 0.98) return std::nullopt;
    const double height =
        (viewpoint.frame() * in_slice(viewpoint.camera().target)).y() - *snapshot.floor;
    return fmt::format(
        "This slice is level, {:.2f} m {} the floor, and so never meets it. Down now points out "
        "of the slice  ·  {{home}} goes home",
        std::abs(height), height < 0.0 ? "under" : "above");
}

/// With actions' names in braces, for `Keymap::fill_in`.
std::string hint_pattern(const ToolContext& context, const Toolbox& tools) {
    const Session& session = context.sessions.current();
    const Snapshot& snapshot = session.snapshot();
    const Viewpoint& viewpoint = context.viewer.viewpoint;
    if (tools.current().hand() || tools.chosen_name() == "add")
        return std::string(tools.current().hint());
    if (session.state().bodies.empty()) return "The world is empty  ·  {add} adds bodies";
    if (const auto words = where_the_floor_went(snapshot, viewpoint)) return *words;
    if (!snapshot.pieces.empty() && !meets_slice(snapshot, viewpoint))
        return "No body meets this slice  ·  {find} finds the selected one  ·  {home} goes home";
    const auto focus = focus_on(context.selection.active(), snapshot, viewpoint);
    if (focus && !focus->meets_slice && !tools.current().takes_background())
        return "The selected body is off the slice  ·  {find} finds it  ·  Ghosts shows where it "
               "is";
    return std::string(tools.current().hint());
}

}  // namespace

std::string hint_for(const ToolContext& context, const Toolbox& tools, const Keymap& keys) {
    return keys.fill_in(hint_pattern(context, tools));
}

std::string with_key(const Keymap& keys, Action action, std::string_view explanation) {
    return fmt::format("{}\nKey: {}", explanation, keys[action]);
}

void action_button(Actions& actions, const char* label, Action action, std::string_view explanation,
                   float width) {
    if (ui::button(label, with_key(actions.keys(), action, explanation), width))
        actions.request(action);
}

}  // namespace choron
