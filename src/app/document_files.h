#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/file_request.h"
#include "app/loader.h"
#include "app/scene_editor.h"
#include "app/sessions/sessions.h"
#include "base/timing.h"
#include "document/autosave.h"

namespace choron {

/// The File menu: makes, opens and saves the document, and sees that no work is lost on the way.
class DocumentFiles {
public:
    /// `recent` is kept up to date, with the newest first. It offers to bring back any unsaved work
    /// that a killed program has left in `autosaves`.
    DocumentFiles(Sessions& sessions, SceneEditor& editor, Viewer& viewer, Messages& messages,
                  std::vector<std::string>& recent, const std::filesystem::path& autosaves);

    /// Takes in any finished load, reloads a file that has been saved elsewhere, and autosaves.
    /// Call it once a frame.
    void update(bool is_held);

    /// The document's name, with a star if it has changed.
    std::string title() const;

    void make_new();

    /// Starts to load a scene, a mesh or a recording. If that fails, nothing changes. While
    /// another is loading, it only says so.
    void open(const std::string& source);

    /// Says where the first document came from.
    void note_origin(const Loader::Request& request);

    /// The model joins the scene, near the middle of the view.
    void add_model(const std::filesystem::path& file);

    /// Both do `then` once it is saved.
    void save(const std::function<void()>& then = {});
    void save_as(const std::function<void()>& then = {});

    /// Does it at once if nothing is unsaved, and otherwise asks first.
    void unless_work_is_lost(const std::function<void()>& action);

    /// For a program that ends with the person's consent.
    void forget_autosave() { autosave_.discard(); }

    /// The file dialog.
    void ask_for_file(FileRequest request) { request_ = std::move(request); }
    const std::optional<FileRequest>& request() const { return request_; }
    void answer(const std::optional<std::filesystem::path>& file);

    Loader& loader() { return loader_; }
    const std::vector<std::string>& recent() const { return recent_; }

    ImportOptions import{.size = kShownSize};  ///< that mesh files start with

private:
    void offer_recovery(const std::filesystem::path& autosaves);
    void take_in(const Loader::Loaded& loaded);
    void save_with_cuts(const std::function<void()>& then);
    void write(const std::filesystem::path& file, const std::function<void()>& then);
    void remember(const std::string& source);

    Sessions& sessions_;
    SceneEditor& editor_;
    Viewer& viewer_;
    Messages& messages_;
    std::vector<std::string>& recent_;
    Loader loader_;
    int watched_document_ = 0;
    Autosave autosave_;
    Stopwatch since_autosave_;
    std::optional<FileRequest> request_;
};

}  // namespace choron
