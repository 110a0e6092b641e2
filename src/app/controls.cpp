#include "app/controls.h"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

#include "formats/mesh_file.h"

namespace choron {
namespace {

/// A drag from the picture's bottom to its top turns the view by twice this.
constexpr double kTurnRate = radians(60.0);

/// A press and a release that are nearer than this, in the window's units, are a click.
constexpr double kClickDrift = 3.0;

}  // namespace

Controls::Controls(const ToolContext& context, Toolbox& tools, Actions& actions, Exporter& exporter,
                   Messages& messages, Keymap& keys)
    : sessions_(context.sessions),
      viewer_(context.viewer),
      files_(context.files),
      tools_(tools),
      actions_(actions),
      exporter_(exporter),
      messages_(messages),
      keys_(keys) {}

void Controls::handle(const InputEvent& event, const Viewport& viewport, Taken taken) {
    viewport_ = viewport;
    taken_ = taken;
    std::visit([this](const auto& kind) { on(kind); }, event);
}

void Controls::choose_pane() {
    const std::vector<Pane> panes = viewer_.panes(sessions_.current().snapshot());
    for (std::size_t i = 0; i < panes.size(); ++i) {
        if (viewport_.of(panes[i]).contains(pointer_)) pane_ = i;
    }
}

Aim Controls::aim() const {
    const std::vector<Pane> panes = viewer_.panes(sessions_.current().snapshot());
    const Pane& pane = panes[std::min(pane_, panes.size() - 1)];
    const Viewport part = viewport_.of(pane);
    return {pane, Lens(pane.camera, part.aspect()), part.to_picture(pointer_), modifiers_};
}

std::optional<Aim> Controls::tool_aim() const {
    const bool is_free = drag_ == Drag::kNone && !taken_.pointer && viewport_.contains(pointer_);
    return is_free || drag_ == Drag::kTool ? std::optional(aim()) : std::nullopt;
}

void Controls::on(const ButtonDown& event) {
    if (taken_.pointer || drag_ != Drag::kNone) return;
    choose_pane();
    modifiers_ = event.modifiers;
    pressed_at_ = pointer_;
    const auto [shift, control, alt] = event.modifiers;
    if (!event.is_left) {
        drag_ = tools_.current().takes_background() && !shift ? Drag::kOrbit : Drag::kPan;
    } else if (control) {
        drag_ = shift ? Drag::kTurnZw : Drag::kTurnXwYw;
    } else if (!alt && tools_.current().press(aim())) {
        drag_ = Drag::kTool;
    } else {
        drag_ = shift ? Drag::kPan : Drag::kOrbit;
    }
}

void Controls::on(const ButtonUp& /*event*/) {
    const Drag ended = std::exchange(drag_, Drag::kNone);  // first, since a tool may throw
    if (ended == Drag::kTool) tools_.current().release(aim());
    if (ended == Drag::kOrbit && (pointer_ - pressed_at_).norm() < kClickDrift)
        tools_.current().click_background(aim());
}

void Controls::on(const PointerMove& event) {
    const Vec2 moved = 2.0 * (event.position - pointer_) / viewport_.size.y();
    const double right = moved.x();
    const double up = -moved.y();
    pointer_ = event.position;
    modifiers_ = event.modifiers;

    Viewpoint& viewpoint = viewer_.viewpoint;
    switch (drag_) {
        case Drag::kNone: choose_pane(); break;
        case Drag::kOrbit: viewpoint.orbit({right, up}); break;
        case Drag::kPan: viewpoint.pan(Vec2(right, up) / aim().pane.area.sizes().y()); break;
        case Drag::kTurnZw: viewpoint.turn(kZW, kTurnRate * (right + up)); break;
        case Drag::kTurnXwYw:
            viewpoint.turn(kXW, kTurnRate * right);
            viewpoint.turn(kYW, kTurnRate * up);
            break;
        case Drag::kTool: tools_.current().drag(aim());
    }
}

void Controls::on(const Scroll& event) {
    if (taken_.pointer && drag_ == Drag::kNone) return;
    if (event.modifiers.shift) {
        viewer_.viewpoint.slide(event.notches);
    } else if (!tools_.current().scroll(aim(), event.notches)) {
        viewer_.viewpoint.zoom(event.notches);
    }
}

void Controls::on(const KeyDown& event) {
    if (messages_.question() || files_.request() || exporter_.job() != nullptr) {
        if (!event.is_repeat) on_dialog_key(event.key);
        return;
    }
    if (taken_.keys) return;
    if (event.key == GLFW_KEY_ESCAPE) return on_escape();
    const Chord chord{event.key, event.modifiers.control};
    if (rebinding && actions_.page == Page::kSettings) {
        if (chord.name().empty()) return;
        keys_.bind(*rebinding, chord);
        return rebinding.reset();
    }
    const std::optional<Action> action = keys_.action_of(chord);
    if (!action) return;
    const bool repeats = *action == Action::kSlideDown || *action == Action::kSlideUp ||
                         *action == Action::kStepBack || *action == Action::kStepOn ||
                         (is_turn(*action) && tools_.current().hand());
    if (repeats || !event.is_repeat) actions_.perform(*action, event.modifiers.shift);
}

void Controls::on_escape() {
    if (std::exchange(rebinding, std::nullopt)) return;
    tools_.current().cancel();
    actions_.page = Page::kNone;
    actions_.shows_only_picture = false;
    messages_.dismiss();
}

void Controls::on_dialog_key(int key) {
    if (key != GLFW_KEY_ENTER && key != GLFW_KEY_ESCAPE) return;
    if (messages_.question()) {
        messages_.answer(key == GLFW_KEY_ENTER ? std::optional<std::size_t>(0) : std::nullopt);
    } else if (key == GLFW_KEY_ESCAPE) {
        files_.request() ? files_.answer(std::nullopt) : exporter_.cancel();
    }
}

void Controls::on(const FileDrop& event) {
    actions_.page = Page::kNone;
    if (exporter_.job() != nullptr) return;
    const bool joins = is_mesh_file(event.path) && sessions_.replay() == nullptr;
    joins ? files_.add_model(event.path) : files_.open(event.path);
}

}  // namespace choron
