#pragma once

#include <cstdint>
#include <optional>

#include "app/actions.h"
#include "app/input.h"

namespace choron {

/// Turns the pointer and the keys into moves of the view, strokes of a tool, and actions.
class Controls {
public:
    Controls(const ToolContext& context, Toolbox& tools, Actions& actions, Exporter& exporter,
             Messages& messages, Keymap& keys);

    /// Which input the panels are using, and is not for the picture.
    struct Taken {
        bool pointer;
        bool keys;
    };

    void handle(const InputEvent& event, const Viewport& viewport, Taken taken);

    /// Empty while the pointer is busy with a panel or with the view.
    std::optional<Aim> tool_aim() const;
    bool is_using_tool() const { return drag_ == Drag::kTool; }

    std::optional<Action> rebinding;  ///< gets the next key that is pressed

private:
    enum class Drag : std::uint8_t { kNone, kTool, kOrbit, kPan, kTurnXwYw, kTurnZw };

    void on(const ButtonDown& event);
    void on(const ButtonUp& event);
    void on(const PointerMove& event);
    void on(const Scroll& event);
    void on(const KeyDown& event);
    void on(const FileDrop& event);
    void on(const CloseRequest& /*event*/) { actions_.perform(Action::kQuit); }
    void on(const Disturbance& /*event*/) {}
    void on_dialog_key(int key);
    void on_escape();

    /// A drag stays with the pane in which it began.
    Aim aim() const;
    void choose_pane();

    const Sessions& sessions_;
    Viewer& viewer_;
    DocumentFiles& files_;
    Toolbox& tools_;
    Actions& actions_;
    Exporter& exporter_;
    Messages& messages_;
    Keymap& keys_;
    Drag drag_ = Drag::kNone;
    Vec2 pointer_ = Vec2::Zero();
    Vec2 pressed_at_ = Vec2::Zero();
    Modifiers modifiers_;
    std::size_t pane_ = 0;
    Viewport viewport_;
    Taken taken_{};
};

}  // namespace choron
