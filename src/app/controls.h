#pragma once

#include <cstdint>
#include <optional>

#include "app/input.h"
#include "app/preferences.h"
#include "app/studio.h"
#include "app/tools/toolbox.h"

namespace choron {

/// What covers the picture.
enum class Page : std::uint8_t { kNone, kGallery, kSettings, kHelp };

/// Turns the pointer, the keys and the panels' buttons into actions.
class Controls {
public:
    Controls(Sandbox& sandbox, Studio& studio, Preferences& preferences)
        : sandbox_(sandbox), studio_(studio), preferences_(preferences) {}

    /// Which input the panels are using, and is not for the picture.
    struct Taken {
        bool pointer;
        bool keys;
    };

    void handle(const InputEvent& event, const Viewport& viewport, Taken taken);

    /// With `shift`, turns are within the slice, and undo is redo.
    void perform(Action action, bool shift = false);

    /// Call it once a frame, after the frame's events.
    void update(double seconds);

    Toolbox& tools() { return tools_; }
    const Keymap& keys() const { return preferences_.keys; }

    /// Empty while the pointer is busy with a panel or with the view.
    std::optional<Aim> tool_aim() const;

    Page page = Page::kNone;
    std::optional<Action> rebinding;  ///< gets the next key that is pressed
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
    void on(const Disturbance& /*event*/) {}

    void on_dialog_key(int key);
    void on_escape();
    void turn(Action action, bool is_within_slice);
    void perform_in_replay(Action action, Replay& replay);
    void toggle(Page wanted) { page = page == wanted ? Page::kNone : wanted; }

    /// A drag stays with the pane in which it began.
    Aim aim() const;
    void choose_pane();

    Sandbox& sandbox_;
    Studio& studio_;
    Preferences& preferences_;
    Toolbox tools_{sandbox_};
    Drag drag_ = Drag::kNone;
    Vec2 pointer_ = Vec2::Zero();
    std::size_t pane_ = 0;
    Viewport viewport_;
    Taken taken_{};
};

}  // namespace choron
