#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "app/document_files.h"
#include "app/tools/aim.h"
#include "app/tools/sketch.h"
#include "app/tools/tool_table.h"

namespace choron {

/// What tools work on.
struct ToolContext {
    Sessions& sessions;
    SceneEditor& editor;
    Selection& selection;
    Viewer& viewer;
    DocumentFiles& files;
};

/// What a tool adds to the picture.
struct ToolPreview {
    Gesture gesture;  ///< which is also recorded
    BodyIds lit;
    std::shared_ptr<const Snapshot> world;  ///< drawn in place of the session's
    std::shared_ptr<const Snapshot> ghost;
};

/// What the left button does. A tool sends commands to the running world, or edits to the document.
class Tool {
public:
    explicit Tool(const ToolContext& context) : context_(context) {}
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    virtual ~Tool() = default;

    /// The line under the picture. Actions' names stand in braces, for `Keymap::fill_in`.
    virtual std::string_view hint() const = 0;

    /// When it is taken in hand.
    virtual void choose() {}

    /// Returns whether it has taken the press, and so wants the drag and the release. Otherwise
    /// those move the camera.
    virtual bool press(const Aim& aim) = 0;
    virtual void drag(const Aim& /*aim*/) {}
    virtual void release(const Aim& /*aim*/) { cancel(); }

    /// Ends whatever is under way.
    virtual void cancel() {}

    /// A press that it did not take, and that moved nothing.
    virtual void click_background(const Aim& /*aim*/) {}

    /// Whether it takes drags that begin on the background, so that another button must orbit.
    virtual bool takes_background() const { return false; }

    /// Both return whether it has taken the input. `sign` is 1 or -1.
    virtual bool scroll(const Aim& /*aim*/, double /*notches*/) { return false; }
    virtual bool turn(Plane /*plane*/, double /*sign*/) { return false; }

    /// Once a frame, after the frame's events.
    virtual void update(double /*seconds*/) {}
    virtual bool is_busy() const { return false; }

    /// There is no aim while the pointer is over a panel.
    virtual ToolPreview preview(const std::optional<Aim>& /*aim*/) const { return {}; }

    /// Marks over one pane. There is an aim only if the pointer is in that.
    virtual void sketch(Sketch& /*sketch*/, const std::optional<Aim>& /*aim*/) const {}

    /// Its card over the picture is this many lines of text wide. With 0 it has none.
    virtual float settings_width() const { return 0.0F; }
    virtual void draw_settings() {}

    /// Where it holds a body, in the slice's coordinates, with w the distance from the slice.
    virtual std::optional<Vec4> hand() const { return std::nullopt; }

protected:
    const State& state() const { return context_.sessions.current().state(); }
    const Snapshot& snapshot() const { return context_.sessions.current().snapshot(); }
    Viewpoint& viewpoint() const { return context_.viewer.viewpoint; }
    void send(Command command) const { context_.sessions.live().send(std::move(command)); }

    std::optional<Pick> pick_under(const Aim& aim) const {
        return pick(snapshot(), aim.pane.frame, aim.ray());
    }

    /// Sizes are given in cells of the mesh under the pointer, to suit any scale.
    double cell_size(BodyId body) const;

    /// No other stroke of any tool has had it.
    static StrokeId new_stroke();

    const ToolContext& context() const { return context_; }

private:
    ToolContext context_;
};

#define CHORON_DECLARE_TOOL(name, label, key) \
    std::unique_ptr<Tool> make_##name##_tool(const ToolContext& context);
CHORON_TOOLS(CHORON_DECLARE_TOOL)
#undef CHORON_DECLARE_TOOL

/// What the left button does in a replay, whichever tool is chosen.
std::unique_ptr<Tool> make_handle_tool(const ToolContext& context);

}  // namespace choron
