#include "app/actions.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "math/geodesic.h"

namespace choron {

Actions::Actions(const ToolContext& context, Toolbox& tools, Exporter& exporter, Messages& messages,
                 Preferences& preferences)
    : sessions_(context.sessions),
      editor_(context.editor),
      selection_(context.selection),
      viewer_(context.viewer),
      files_(context.files),
      tools_(tools),
      exporter_(exporter),
      messages_(messages),
      preferences_(preferences) {}

void Actions::update() {
    for (const auto& [action, shift] : std::exchange(requests_, {})) perform(action, shift);
}

void Actions::perform(Action action, bool shift) {
    messages_.attempt([&] {
        if (const std::optional<std::size_t> tool = tool_of(action)) {
            page = Page::kNone;
            return tools_.choose(*tool);
        }
        if (is_turn(action)) return turn(action, shift);
        if (action == Action::kUndo || action == Action::kRedo)
            return step_history(action == Action::kUndo && !shift);
        if (perform_on_file(action, shift) || perform_on_view(action) || perform_on_time(action))
            return;
        if (Replay* replay = sessions_.replay()) return perform_in_replay(action, *replay);
        perform_on_bodies(action);
    });
}

bool Actions::perform_on_file(Action action, bool shift) {
    using Purpose = FileRequest::Purpose;
    switch (action) {
        case Action::kNew: files_.make_new(); break;
        case Action::kOpen:
            files_.ask_for_file({Purpose::kOpen, [this](const auto& file) { files_.open(file); }});
            break;
        case Action::kAddModel:
            if (sessions_.replay() != nullptr) break;
            files_.ask_for_file(
                {Purpose::kModel, [this](const auto& file) { files_.add_model(file); }});
            break;
        case Action::kSave: shift ? files_.save_as() : files_.save(); break;
        case Action::kQuit: quit(); break;
        case Action::kRecord: exporter_.toggle_recording(); break;
        case Action::kScreenshot: exporter_.make(ExportKind::kScreenshot); break;
        default: return false;
    }
    page = Page::kNone;
    return true;
}

bool Actions::perform_on_view(Action action) {
    Viewpoint& viewpoint = viewer_.viewpoint;
    ViewMode& mode = viewer_.display.mode;
    switch (action) {
        case Action::kSlideDown: viewpoint.slide(-1.0); break;
        case Action::kSlideUp: viewpoint.slide(1.0); break;
        case Action::kHome: sessions_.go_home(); break;
        case Action::kBookmark: {
            const Bookmark mark{
                fmt::format("{} = {:.2f}", direction_name(viewpoint.view().normal(), 2),
                            viewpoint.level()),
                viewpoint.view()};
            editor_.submit("bookmark", [mark](Transaction& edit) { add_bookmark(edit, mark); });
            messages_.announce("The View panel has this view now, as " + mark.name);
            break;
        }
        case Action::kNextViewMode:
            mode =
                static_cast<ViewMode>((static_cast<std::size_t>(mode) + 1) % kViewModeNames.size());
            break;
        case Action::kNextBody: selection_.select_next(sessions_.current().state()); break;
        case Action::kSelectAll: selection_.select_all(sessions_.current().state()); break;
        case Action::kFind: viewpoint.find(); break;
        case Action::kFollow: viewpoint.set_following(!viewpoint.is_following()); break;
        case Action::kGallery: toggle(Page::kGallery); break;
        case Action::kHelp: toggle(Page::kHelp); break;
        case Action::kPanels: preferences_.shows_panels = !preferences_.shows_panels; break;
        case Action::kOnlyPicture:
            shows_only_picture = !shows_only_picture;
            page = Page::kNone;
            messages_.announce(
                shows_only_picture ? keys().fill_in("{only_picture} brings it all back") : "");
            break;
        default: return false;
    }
    return true;
}

bool Actions::perform_on_time(Action action) {
    Session& session = sessions_.current();
    switch (action) {
        case Action::kPause: session.set_paused(!session.is_paused()); break;
        case Action::kRestart: session.restart(); break;
        case Action::kStepBack: sessions_.step_back(); break;
        case Action::kStepOn: session.step_forward(); break;
        case Action::kSlowMotion: session.set_speed(session.speed() < 1.0 ? 1.0 : 0.25); break;
        default: return false;
    }
    return true;
}

void Actions::perform_on_bodies(Action action) {
    const State& start = editor_.set_up().scene.start;
    const BodyIds bodies = selection_.among(start);
    if (action == Action::kStartHere) {
        editor_.submit("start", restate_world, SceneEditor::Effect::kRestarts);
        messages_.announce("The scene starts from here now. Undo brings the old set-up back.");
    }
    if (bodies.empty()) return;
    switch (action) {
        case Action::kDuplicate: duplicate(bodies); break;
        case Action::kDelete:
            selection_.select_next(start);
            editor_.submit("delete", [bodies](Transaction& edit) { remove_bodies(edit, bodies); });
            break;
        case Action::kHide:
            editor_.submit("hide", [bodies](Transaction& edit) {
                const auto before = edit.built();
                const bool hides = !before->body(bodies.back()).look.is_hidden;
                for (const BodyId id : bodies)
                    set_body_key(edit, id, "hidden", hides ? std::optional("true") : std::nullopt);
            });
            break;
        case Action::kSetDown:
            editor_.submit("set down", [bodies](Transaction& edit, const State& world) {
                restate(edit, bodies, world, kAnyDeformation);
                set_down(edit, bodies, world);
            });
            break;
        default: break;
    }
}

void Actions::duplicate(const BodyIds& bodies) {
    const Mat4 axes = nearest_axes(viewer_.viewpoint.view().rotation);
    editor_.submit("duplicate", [bodies, axes](Transaction& edit, const State& world) {
        const BodyIds copies = duplicate_bodies(edit, bodies, world);
        Box bounds;
        for (const BodyId id : copies) bounds = bounds.joined(bounds_of(edit.built()->body(id)));
        const Vec4 across = 1.15 * axes.col(0).cwiseProduct(bounds.size());
        const Vec4 nearer = 1.15 * axes.col(2).cwiseProduct(bounds.size());
        make_room(edit, copies, world, std::vector<Vec4>{across, nearer, -across, -nearer});
    });
}

void Actions::perform_in_replay(Action action, Replay& replay) {
    switch (action) {
        case Action::kTrimStart: replay.set_first(replay.step()); break;
        case Action::kTrimEnd: replay.set_last(replay.step()); break;
        case Action::kDelete: replay.editing().remove_selected(); break;
        case Action::kKeyframe:
            replay.add_keyframe(viewer_.viewpoint.view(), viewer_.viewpoint.angles);
            viewer_.follow();
            break;
        case Action::kGoLive: sessions_.go_live(); break;
        case Action::kResume:
            if (replay.recording().file.empty()) return sessions_.resume_here();
            replay.set_paused(true);
            files_.unless_work_is_lost([this] { sessions_.resume_here(); });
            break;
        default: break;
    }
}

void Actions::turn(Action action, bool is_within_slice) {
    const int index = static_cast<int>(action) - static_cast<int>(Action::kTurnXwBack);
    const Plane plane =
        (is_within_slice ? std::array{kXZ, kYZ, kXY} : std::array{kXW, kYW, kZW})[index / 2];
    const double sign = index % 2 == 0 ? -1.0 : 1.0;
    if (!tools_.current().turn(plane, sign)) viewer_.viewpoint.snap(plane, sign);
}

// An edit that is still being made is the newest, so undoing it is dropping it.
void Actions::step_history(bool goes_back) {
    tools_.current().cancel();
    editor_.update(false);
    if (editor_.is_busy()) return goes_back ? editor_.cancel() : void();
    goes_back ? sessions_.current().undo() : sessions_.current().redo();
}

// A recording that is under way is finished, and so nothing of it is lost.
void Actions::quit() {
    const auto leave = [this] {
        files_.unless_work_is_lost([this] {
            files_.forget_autosave();
            has_quit = true;
        });
    };
    if (exporter_.job() == nullptr) return leave();
    messages_.ask({"An export is under way.", {{"Quit without it", leave}}});
}

}  // namespace choron
