#include "app/panels/hints.h"

#include <fmt/core.h>

#include <array>

#include "app/bodies.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

/// With actions' names in braces, for `Keymap::fill_in`.
std::string_view hint_pattern(const Sandbox& sandbox, const Toolbox& tools) {
    if (tools.grab.holds_handle())
        return "The motion before and after follows  ·  scroll or Shift: along w  ·  Ctrl: nearer";
    if (tools.grab.hand()) {
        return sandbox.is_paused()
                   ? "Paused: press {pause}, and the body will follow"
                   : "Scroll or Shift: along w  ·  {slide_down} {slide_up}: take the slice along  "
                     "·  "
                     "{turn_xw_back} {turn_xw}: turn it  ·  Ctrl: nearer  ·  let go to throw";
    }
    if (sandbox.status().snapshot->pieces.empty())
        return "The world is empty. The Bodies panel adds to it.";
    if (!meets_slice(sandbox))
        return "No body meets this slice  ·  {find} finds the selected one  ·  {home} goes home";
    if (sandbox.replay) {
        return "A replay: drag a body to edit its motion  ·  {resume} goes on from here  ·  "
               "{go_live} goes back";
    }
    if (focus_of_selection(sandbox) && !meets_slice(sandbox, sandbox.selected) &&
        tools.current() == Tool::kGrab)
        return "The selected body is off the slice  ·  {find} finds it  ·  Ghosts shows where it "
               "is";
    return tool_hint(tools.current());
}

}  // namespace

std::string_view tool_hint(Tool tool) {
    constexpr std::array<std::string_view, kToolNames.size()> kHints{
        "Drag a body to move it  ·  Shift+scroll slides the slice  ·  Ctrl+drag turns it through w",
        "Drag a line across a body, and let go to cut  ·  Alt+drag orbits",
        "Drag along any curve to cut as you go  ·  Alt+drag orbits",
        "Click a body to cut along the slice itself: the halves part in w",
        "Click or drag on a body to carve it away",
        "Click a body to pin it there  ·  Shift+click to unpin",
        "Hold the button on a body to press a ball into it, and see how hard it pushes back"};
    return name_of(tool, kHints);
}

std::string hint_for(const Sandbox& sandbox, Controls& controls) {
    return controls.keys().fill_in(hint_pattern(sandbox, controls.tools()));
}

std::string with_key(const Keymap& keys, Action action, std::string_view explanation) {
    return fmt::format("{}\nKey: {}", explanation, keys[action]);
}

void action_button(Controls& controls, const char* label, Action action,
                   std::string_view explanation, float width) {
    if (ui::button(label, with_key(controls.keys(), action, explanation), width))
        controls.perform(action);
}

}  // namespace choron
