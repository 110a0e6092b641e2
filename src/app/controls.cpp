#include "app/controls.h"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>

#include "app/bodies.h"

namespace choron {
namespace {

/// A drag from the picture's bottom to its top turns the view by twice this.
constexpr double kTurnRate = radians(60.0);

/// How far one notch of scrolling moves a held body, in halves of the picture's height.
constexpr double kNotch = 0.05;

/// How far one press of a key turns a held body.
constexpr double kHeldTurn = radians(15.0);

bool is_from(Action action, Action first, Action last) {
    return first <= action && action <= last;
}

}  // namespace

void Controls::handle(const InputEvent& event, const Viewport& viewport, Taken taken) {
    viewport_ = viewport;
    taken_ = taken;
    std::visit([this](const auto& kind) { on(kind); }, event);
}

void Controls::update(double seconds) {
    if (sandbox_.replay.has_value() != tools_.grab.holds_handle() &&
        (sandbox_.replay || tools_.grab.hand()))
        tools_.cancel();
    tools_.grab.update(sandbox_, seconds);
    // A held body comes along with the view, which therefore must not go after it.
    sandbox_.viewpoint.focus = tools_.grab.hand() ? std::nullopt : focus_of_selection(sandbox_);
}

void Controls::choose_pane() {
    const std::vector<Pane> panes = sandbox_.panes();
    for (std::size_t i = 0; i < panes.size(); ++i) {
        if (viewport_.of(panes[i]).contains(pointer_)) pane_ = i;
    }
}

Aim Controls::aim() const {
    const std::vector<Pane> panes = sandbox_.panes();
    const Pane& pane = panes[std::min(pane_, panes.size() - 1)];
    const Viewport part = viewport_.of(pane);
    return {pane, Lens(pane.camera, part.aspect()), part.to_picture(pointer_)};
}

std::optional<Aim> Controls::tool_aim() const {
    const bool is_free = drag_ == Drag::kNone && !taken_.pointer && viewport_.contains(pointer_);
    return is_free || drag_ == Drag::kTool ? std::optional(aim()) : std::nullopt;
}

void Controls::on(const ButtonDown& event) {
    if (taken_.pointer || drag_ != Drag::kNone) return;
    choose_pane();
    const auto [shift, control, alt] = event.modifiers;
    if (!event.is_left) {
        drag_ = tools_.draws_strokes() && !shift ? Drag::kOrbit : Drag::kPan;
    } else if (control) {
        drag_ = shift ? Drag::kTurnZw : Drag::kTurnXwYw;
    } else if (!alt && tools_.press(aim(), event.modifiers)) {
        drag_ = Drag::kTool;
    } else {
        drag_ = shift ? Drag::kPan : Drag::kOrbit;
    }
}

void Controls::on(const ButtonUp& /*event*/) {
    if (drag_ == Drag::kTool) tools_.release(aim());
    drag_ = Drag::kNone;
}

void Controls::on(const PointerMove& event) {
    const Vec2 moved = 2.0 * (event.position - pointer_) / viewport_.size.y();
    const double right = moved.x();
    const double up = -moved.y();
    const double in_pane = 1.0 / aim().pane.area.sizes().y();
    pointer_ = event.position;

    Viewpoint& viewpoint = sandbox_.viewpoint;
    switch (drag_) {
        case Drag::kNone: choose_pane(); break;
        case Drag::kOrbit: viewpoint.orbit({right, up}); break;
        case Drag::kPan: viewpoint.pan(in_pane * Vec2(right, up)); break;
        case Drag::kTurnZw: viewpoint.turn(kZW, kTurnRate * (right + up)); break;
        case Drag::kTurnXwYw:
            viewpoint.turn(kXW, kTurnRate * right);
            viewpoint.turn(kYW, kTurnRate * up);
            break;
        case Drag::kTool: {
            const int axis = event.modifiers.shift ? 3 : (event.modifiers.control ? 2 : 1);
            tools_.grab.move(aim().lens, in_pane * (right * Vec4::UnitX() + up * Vec4::Unit(axis)));
            tools_.drag(aim());
        }
    }
}

void Controls::on(const Scroll& event) {
    if (taken_.pointer && drag_ == Drag::kNone) return;
    if (event.modifiers.shift) {
        sandbox_.viewpoint.slide(event.notches);
    } else if (tools_.grab.hand()) {
        tools_.grab.move(aim().lens, kNotch * event.notches * Vec4::UnitW());
    } else {
        sandbox_.viewpoint.zoom(event.notches);
    }
}

void Controls::on(const KeyDown& event) {
    if (sandbox_.question || studio_.job() != nullptr) {
        if (!event.is_repeat) on_dialog_key(event.key);
        return;
    }
    if (taken_.keys) return;
    if (event.key == GLFW_KEY_ESCAPE) return on_escape();

    const Chord chord{event.key, event.modifiers.control};
    if (rebinding && page == Page::kSettings) {
        if (chord.name().empty()) return;
        preferences_.keys.bind(*rebinding, chord);
        return rebinding.reset();
    }
    const std::optional<Action> action = keys().action_of(chord);
    if (!action) return;
    const bool repeats =
        is_from(*action, Action::kSlideDown, Action::kSlideUp) ||
        is_from(*action, Action::kStepBack, Action::kStepOn) ||
        (is_from(*action, Action::kTurnXwBack, Action::kTurnZw) && tools_.grab.hand());
    if (repeats || !event.is_repeat) perform(*action, event.modifiers.shift);
}

void Controls::on_escape() {
    if (std::exchange(rebinding, std::nullopt)) return;
    tools_.cancel();
    page = Page::kNone;
    sandbox_.problem.clear();
}

void Controls::perform(Action action, bool shift) {
    if (is_from(action, Action::kGrab, Action::kPoke)) {
        page = Page::kNone;
        return tools_.choose(static_cast<Tool>(action));
    }
    if (is_from(action, Action::kTurnXwBack, Action::kTurnZw)) return turn(action, shift);
    Viewpoint& viewpoint = sandbox_.viewpoint;
    Sight& sight = sandbox_.display.sight;
    switch (action) {
        case Action::kUndo: return shift ? tools_.redo() : tools_.undo();
        case Action::kRedo: return tools_.redo();
        case Action::kSlideDown: return viewpoint.slide(-1.0);
        case Action::kSlideUp: return viewpoint.slide(1.0);
        case Action::kHome: return sandbox_.go_home();
        case Action::kBookmark: return sandbox_.add_bookmark();
        case Action::kNextSight:
            sight = static_cast<Sight>((static_cast<std::size_t>(sight) + 1) % kSightNames.size());
            return;
        case Action::kNextBody: return select_next_body(sandbox_);
        case Action::kFind: return viewpoint.find();
        case Action::kFollow: return viewpoint.set_following(!viewpoint.is_following());
        case Action::kDuplicate: return duplicate_body(sandbox_);
        case Action::kDelete:
            return sandbox_.replay ? sandbox_.replay->editing().remove_selected()
                                   : delete_body(sandbox_);
        case Action::kPause: return sandbox_.toggle_pause();
        case Action::kRestart: return sandbox_.reset();
        case Action::kStepBack: return sandbox_.step_back();
        case Action::kStepOn: return sandbox_.step_forward();
        case Action::kRecord: return studio_.toggle_recording();
        case Action::kScreenshot: return studio_.make(Product::kScreenshot);
        case Action::kGallery: return toggle(Page::kGallery);
        case Action::kHelp: return toggle(Page::kHelp);
        case Action::kPanels: preferences_.shows_panels = !preferences_.shows_panels; return;
        default:
            if (sandbox_.replay) perform_in_replay(action, *sandbox_.replay);
    }
}

void Controls::turn(Action action, bool is_within_slice) {
    const int index = static_cast<int>(action) - static_cast<int>(Action::kTurnXwBack);
    const Plane plane =
        (is_within_slice ? std::array{kXZ, kYZ, kXY} : std::array{kXW, kYW, kZW})[index / 2];
    const double sign = index % 2 == 0 ? -1.0 : 1.0;
    if (tools_.grab.hand()) return tools_.grab.turn(sandbox_, plane, sign * kHeldTurn);
    sandbox_.viewpoint.snap(plane, sign);
}

void Controls::perform_in_replay(Action action, Replay& replay) {
    if (action == Action::kTrimStart) replay.set_first(replay.step());
    if (action == Action::kTrimEnd) replay.set_last(replay.step());
    if (action == Action::kKeyframe) sandbox_.add_keyframe();
    if (action == Action::kGoLive) sandbox_.go_live();
    if (action == Action::kResume) sandbox_.resume_here();
}

void Controls::on_dialog_key(int key) {
    if (key != GLFW_KEY_ENTER && key != GLFW_KEY_ESCAPE) return;
    if (sandbox_.question) {
        sandbox_.answer(key == GLFW_KEY_ENTER);
    } else if (key == GLFW_KEY_ESCAPE) {
        studio_.cancel();
    }
}

void Controls::on(const FileDrop& event) {
    page = Page::kNone;
    if (studio_.job() == nullptr) sandbox_.load(event.path);
}

// A recording that is under way is finished, and so nothing of it is lost.
void Controls::on(const CloseRequest& /*event*/) {
    const auto quit = [this] { sandbox_.leaving_replay([this] { has_quit = true; }); };
    if (studio_.job() == nullptr) return quit();
    sandbox_.question = {"An export is under way.", "Quit without it", quit};
}

}  // namespace choron
