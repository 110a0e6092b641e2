#include "app/controls.h"

#include <GLFW/glfw3.h>

namespace choron {
namespace {

/// A drag from the picture's bottom to its top turns the view by twice this.
constexpr double kTurnRate = radians(60.0);

/// How far one notch of scrolling moves a held body, in halves of the picture's height.
constexpr double kNotch = 0.03;

}  // namespace

void Controls::handle(const InputEvent& event, const Viewport& viewport, Taken taken) {
    viewport_ = viewport;
    taken_ = taken;
    std::visit([this](const auto& kind) { on(kind); }, event);
}

void Controls::update(double seconds) {
    if (sandbox_.replay) tools_.cancel();
    tools_.grab.update(sandbox_, seconds);
}

std::optional<Aim> Controls::tool_aim() const {
    const bool is_free =
        drag_ == Drag::kNone && !taken_.pointer && aim().point.cwiseAbs().maxCoeff() < 1.0;
    return is_free || drag_ == Drag::kTool ? std::optional(aim()) : std::nullopt;
}

void Controls::on(const ButtonDown& event) {
    if (taken_.pointer || drag_ != Drag::kNone) return;
    const auto [shift, control] = event.modifiers;
    if (!event.is_left) {
        drag_ = tools_.draws_strokes() && !shift ? Drag::kOrbit : Drag::kPan;
    } else if (control) {
        drag_ = shift ? Drag::kTurnZw : Drag::kTurnXwYw;
    } else if (tools_.press(aim(), event.modifiers)) {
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
    pointer_ = event.position;

    Viewpoint& viewpoint = sandbox_.viewpoint;
    switch (drag_) {
        case Drag::kNone: break;
        case Drag::kOrbit: viewpoint.orbit({right, up}); break;
        case Drag::kPan: viewpoint.pan({right, up}); break;
        case Drag::kTurnZw: viewpoint.turn(kZW, kTurnRate * (right + up)); break;
        case Drag::kTurnXwYw:
            viewpoint.turn(kXW, kTurnRate * right);
            viewpoint.turn(kYW, kTurnRate * up);
            break;
        case Drag::kTool: {
            const int axis = event.modifiers.shift ? 3 : (event.modifiers.control ? 2 : 1);
            tools_.grab.move(lens(), right * Vec4::UnitX() + up * Vec4::Unit(axis));
            tools_.drag(aim());
        }
    }
}

void Controls::on(const Scroll& event) {
    if (tools_.grab.hand()) {
        tools_.grab.move(lens(), kNotch * event.notches * Vec4::UnitW());
    } else if (taken_.pointer) {
        return;
    } else if (event.modifiers.shift) {
        sandbox_.viewpoint.slide(event.notches);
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
    if (event.key == GLFW_KEY_Q) sandbox_.viewpoint.slide(-1.0);
    if (event.key == GLFW_KEY_E) sandbox_.viewpoint.slide(1.0);
    if (event.key == GLFW_KEY_N || event.key == GLFW_KEY_RIGHT) sandbox_.step_forward();
    if (event.key == GLFW_KEY_LEFT) sandbox_.step_back();
    if (event.is_repeat) return;

    if (!event.modifiers.control) on_timeline_key(event.key);
    if (event.key == GLFW_KEY_Z && event.modifiers.control) tools_.undo();
    if (const int tool = event.key - GLFW_KEY_1; tool >= 0 && tool < std::ssize(kToolNames))
        tools_.choose(static_cast<Tool>(tool));
    if (event.key == GLFW_KEY_V) sandbox_.reset_view();
    if (event.key == GLFW_KEY_F1) shows_help = !shows_help;
    if (event.key == GLFW_KEY_ESCAPE) {
        tools_.cancel();
        shows_help = false;
        sandbox_.problem.clear();
    }
}

void Controls::on_timeline_key(int key) {
    if (key == GLFW_KEY_SPACE) sandbox_.toggle_pause();
    if (key == GLFW_KEY_R) sandbox_.reset();
    if (key == GLFW_KEY_C) studio_.toggle_recording();
    if (key == GLFW_KEY_P) studio_.make(Product::kScreenshot);
    if (!sandbox_.replay) return;

    Replay& replay = *sandbox_.replay;
    if (key == GLFW_KEY_I) replay.set_first(replay.step());
    if (key == GLFW_KEY_O) replay.set_last(replay.step());
    if (key == GLFW_KEY_K) sandbox_.add_keyframe();
    if (key == GLFW_KEY_L) sandbox_.go_live();
    if (key == GLFW_KEY_ENTER) sandbox_.resume_here();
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
    if (studio_.job() == nullptr) sandbox_.load(event.path);
}

// A recording that is under way is finished, and so nothing of it is lost.
void Controls::on(const CloseRequest& /*event*/) {
    const auto quit = [this] { sandbox_.leaving_replay([this] { has_quit = true; }); };
    if (studio_.job() == nullptr) return quit();
    sandbox_.question = {"An export is under way.", "Quit without it", quit};
}

}  // namespace choron
