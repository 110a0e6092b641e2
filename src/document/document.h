#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "document/set_up.h"
#include "scene/load.h"

namespace choron {

/// A scene as it would be saved, with the edits that led to it.
///
/// The text is the truth. An edit changes the text, and the scene is read from that. So a saved
/// file runs to the same bits as the window's world, and keeps all that was typed in it.
class Document {
public:
    /// A floor, and nothing on it.
    static Document blank();

    /// Takes what `load_scene` does. Only a scene file becomes the document's own `file`.
    static Document open(const std::string& source, const LoadOptions& options = {});

    /// For a scene that has no text, such as a recording's. Its bodies are all saved ones. Its
    /// events and keyframes are played, but not written.
    static Document of(const Scene& scene);

    /// What `write_copy` left of the unsaved document that `origin` names.
    static Document recovered(const std::filesystem::path& copy, const std::string& origin);

    /// Messages name `source`, and paths in the text are relative to it.
    Document(std::string_view text, const std::string& source);

    const std::shared_ptr<const SetUp>& set_up() const { return set_up_; }
    const Scene& scene() const { return set_up_->scene; }

    /// Where it was opened or last saved: a file, or the name of a built-in scene.
    const std::string& origin() const { return origin_; }
    std::string name() const { return std::filesystem::path(origin_).stem().string(); }

    /// Empty until it has been saved, unless it came from a scene file.
    std::filesystem::path file() const;
    bool is_modified() const { return !saved_ || *saved_ != set_up_->text; }

    /// Takes the outcome of a `Transaction` on the present set-up, and returns whether it differs.
    /// If it `merges`, it and the last edit are undone together.
    bool commit(const std::shared_ptr<const SetUp>& edited, bool merges = false);

    /// The same for a whole transaction. If that throws, nothing changes.
    bool edit(const std::function<void(Transaction&)>& change);

    /// How many edits can be undone.
    std::size_t depth() const { return past_.size(); }
    bool can_redo() const { return !future_.empty(); }
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }

    void save_as(const std::filesystem::path& path);

    /// The same files, but the document stays as it is.
    void write_copy(const std::filesystem::path& path) const;

    /// Whether saving it writes a .chbody file too.
    bool has_saved_bodies() const;

private:
    struct Revision {
        SceneText text;
        BuiltBodies bodies;
    };

    Document(std::shared_ptr<const SetUp> set_up, std::string origin);
    void show(std::shared_ptr<const SetUp> set_up);
    void travel(std::vector<Revision>& from, std::vector<Revision>& to);

    std::shared_ptr<const SetUp> set_up_;
    std::string origin_;
    bool has_file_ = false;
    std::optional<SceneText> saved_;
    std::vector<Revision> past_;
    std::vector<Revision> future_;
    std::shared_ptr<const Scene> script_;  ///< whose events and keyframes the text lacks
};

}  // namespace choron
