#pragma once

#include <cstdint>
#include <optional>

#include "app/input.h"
#include "app/studio.h"
#include "app/tools/toolbox.h"

namespace choron {

/// Turns the pointer and the keys into actions. panels/help.cpp and docs/window.md list them.
class Controls {
public:
    Controls(Sandbox& sandbox, Studio& studio) : sandbox_(sandbox), studio_(studio) {}

    /// Which input the panels are using, and is not for the picture.
    struct Taken {
        bool pointer;
        bool keys;
    };

    void handle(const InputEvent& event, const Viewport& viewport, Taken taken);

    /// Call it once a frame, after the frame's events.
    void update(double seconds);

    Toolbox& tools() { return tools_; }

    /// Empty while the pointer is busy with a panel or with the view.
    std::optional<Aim> tool_aim() const;

    bool shows_help = false;
    bool has_quit = false;

private:
    enum class Drag : std::uint8_t { kNone, kTool, kOrbit, kPan, kTurnXwYw, kTurnZw };

    void on(const ButtonDown& event);
    void on(const ButtonUp& event);
    void on(const PointerMove& event);
    void on(const Scroll& event);
    void on(const KeyDown& event);
    void on(const FileDrop& event);
    void on(const CloseRequest& event);

    void on_dialog_key(int key);
    void on_timeline_key(int key);

    Lens lens() const { return {sandbox_.viewpoint.camera(), viewport_.aspect()}; }

    Aim aim() const { return {lens(), viewport_.to_picture(pointer_)}; }

    Sandbox& sandbox_;
    Studio& studio_;
    Toolbox tools_{sandbox_};
    Drag drag_ = Drag::kNone;
    Vec2 pointer_ = Vec2::Zero();
    Viewport viewport_;
    Taken taken_{};
};

}  // namespace choron
