#include "app/document_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/preferences.h"
#include "base/files.h"
#include "scene/save.h"

namespace choron {
namespace {

/// A run of edits is autosaved no more often than this.
constexpr double kAutosaveMs = 1000.0;

/// A scene that has never been saved is to open as it was last seen, unless it has a script.
bool takes_present_view(const Document& document) {
    return document.file().empty() && document.scene().events.empty() &&
           document.scene().keyframes.empty() && document.scene().film.shots.empty() &&
           !document.scene().lesson;
}

}  // namespace

DocumentFiles::DocumentFiles(Sessions& sessions, SceneEditor& editor, Viewer& viewer,
                             Messages& messages, std::vector<std::string>& recent,
                             const std::filesystem::path& autosaves)
    : sessions_(sessions),
      editor_(editor),
      viewer_(viewer),
      messages_(messages),
      recent_(recent),
      autosave_(autosaves) {
    messages_.attempt([&] { offer_recovery(autosaves); });
}

void DocumentFiles::offer_recovery(const std::filesystem::path& autosaves) {
    std::optional<Autosave> found = Autosave::left_behind(autosaves);
    if (!found) return;
    const auto left = std::make_shared<Autosave>(std::move(*found));
    const auto recover = [this, left] {
        sessions_.open(left->recover());
        sessions_.live().set_paused(true);
        sessions_.live().restart();
        autosave_.follow(sessions_.live().document());
        left->discard();
    };
    messages_.ask({fmt::format("Choron was stopped with changes to {} that were not saved.",
                               std::filesystem::path(left->origin()).stem().string()),
                   {{"Bring them back", recover}, {"Discard", [left] { left->discard(); }}},
                   "Later"});
}

void DocumentFiles::update(bool is_held) {
    if (!messages_.question() && !request_) {
        messages_.attempt([&] {
            if (const auto loaded = loader_.take()) take_in(*loaded);
        });
        if (watched_document_ != sessions_.live().opened()) loader_.watch(std::nullopt);
        if (sessions_.replay() == nullptr && !messages_.question()) loader_.reload_if_stale();
    }
    if (is_held || since_autosave_.ms() < kAutosaveMs) return;
    messages_.attempt([&] { autosave_.follow(sessions_.live().document()); });
    since_autosave_ = {};
}

std::string DocumentFiles::title() const {
    const Document& document = sessions_.live().document();
    const Replay* replay = sessions_.replay();
    if (replay != nullptr && !replay->recording().file.empty()) {
        return std::filesystem::path(replay->recording().file).filename().string() +
               (replay->has_unsaved_edits() ? "*" : "");
    }
    return document.name() + (document.is_modified() ? "*" : "");
}

void DocumentFiles::make_new() {
    unless_work_is_lost([this] { sessions_.open(Document::blank()); });
}

void DocumentFiles::open(const std::string& source) {
    if (!loader_.is_busy()) return loader_.start({source, {.import = import}});
    messages_.announce(fmt::format("{} was not opened, since {} is still loading",
                                   std::filesystem::path(source).filename().string(),
                                   std::filesystem::path(loader_.source()).filename().string()));
}

void DocumentFiles::note_origin(const Loader::Request& request) {
    loader_.watch(request);
    watched_document_ = sessions_.live().opened();
    remember(request.source);
}

void DocumentFiles::take_in(const Loader::Loaded& loaded) {
    const Loader::Request& request = loaded.request;
    if (const auto* opened = std::get_if<OpenedRecording>(&loaded.content)) {
        return sessions_.leaving_replay([this, recording = *opened, source = request.source] {
            sessions_.watch(recording);
            remember(source);
        });
    }
    const std::string name = std::filesystem::path(request.source).filename().string();
    const auto adopt = [this, loaded, name] {
        sessions_.open(std::get<Document>(loaded.content), loaded.request.is_reload);
        note_origin(loaded.request);
        if (loaded.request.is_reload) messages_.announce("Reloaded " + name);
        if (!loaded.warnings.empty()) messages_.announce(loaded.warnings);
    };
    if (!request.is_reload) return unless_work_is_lost(adopt);
    if (sessions_.replay() != nullptr) return;  // it was rewound meanwhile
    editor_.finish();
    if (!sessions_.live().document().is_modified()) return adopt();
    messages_.ask({name + " has been changed by another program, and has unsaved changes here too.",
                   {{"Save mine as...", [this] { save_as(); }}, {"Load theirs", adopt}},
                   "Keep mine"});
}

void DocumentFiles::add_model(const std::filesystem::path& file) {
    const Viewpoint& viewpoint = viewer_.viewpoint;
    const Frame slice = viewpoint.frame();
    const Vec4 middle = slice * in_slice(viewpoint.camera().target);
    editor_.submit("add", [=, options = import](Transaction& edit, const State& world) {
        const BodyId model = choron::add_model(edit, file, options);
        const Box bounds = bounds_of(edit.built()->body(model));
        Vec4 shift = middle - bounds.centre();
        if (const auto floor = world.settings.floor) shift.y() = *floor - bounds.min.y();
        std::vector shifts{shift};
        for (const double way : {1.0, -1.0, 1.6, -1.6}) {
            for (const int axis : {0, 2})
                shifts.emplace_back(shift +
                                    way * bounds.size().maxCoeff() * slice.rotation.col(axis));
        }
        make_room(edit, {model}, world, shifts);
    });
}

void DocumentFiles::save(const std::function<void()>& then) {
    const std::filesystem::path file = sessions_.live().document().file();
    if (file.empty() || ending_of(file) != ".toml") return save_as(then);
    messages_.attempt([&] { write(file, then); });
}

void DocumentFiles::save_as(const std::function<void()>& then) {
    editor_.finish();
    const Document& document = sessions_.live().document();
    const auto use = [this, then, &document](std::filesystem::path file) {
        if (ending_of(file) != ".toml") file += ".toml";
        std::error_code unreadable;
        const bool has_bodies_file = document.has_saved_bodies() &&
                                     std::filesystem::exists(bodies_file_of(file), unreadable);
        const bool exists = std::filesystem::exists(file, unreadable);
        if (!exists && !has_bodies_file) return write(file, then);
        messages_.ask({(exists ? file : bodies_file_of(file)).string() + " is there already.",
                       {{"Replace it", [this, file, then] { write(file, then); }}}});
    };
    const std::filesystem::path own = document.file();
    ask_for_file({FileRequest::Purpose::kSave, use,
                  own.empty() ? std::filesystem::path(document.name() + ".toml") : own});
}

// If the cuts cannot become the set-up, the editor has said why, and they stay in the world.
void DocumentFiles::save_with_cuts(const std::function<void()>& then) {
    editor_.submit("start", restate_world, SceneEditor::Effect::kRestarts);
    editor_.finish();
    if (!sessions_.live().has_been_cut()) save(then);
}

void DocumentFiles::write(const std::filesystem::path& file, const std::function<void()>& then) {
    LiveSession& live = sessions_.live();
    if (takes_present_view(live.document()) && sessions_.replay() == nullptr) {
        editor_.submit("home", [view = viewer_.viewpoint.view(), display = viewer_.display](
                                   Transaction& edit) { set_home(edit, view, display); });
    }
    editor_.finish();
    live.save_as(file);
    autosave_.discard();
    loader_.watch({{file.string()}}, true);
    watched_document_ = live.opened();
    remember(file.string());
    messages_.announce(fmt::format("Saved {}{}", std::filesystem::absolute(file).string(),
                                   live.has_been_cut() ? ". The cuts are not part of its set-up, "
                                                         "unless you choose Start from here."
                                                       : ""));
    if (then) then();
}

void DocumentFiles::unless_work_is_lost(const std::function<void()>& action) {
    sessions_.leaving_replay([this, action] {
        editor_.finish();
        const LiveSession& live = sessions_.live();
        const bool is_modified = live.document().is_modified();
        const bool has_cuts = live.has_been_cut() && !live.scene().lesson;
        if (!is_modified && !has_cuts) return action();

        Question question{
            fmt::format("{} has {} that are not saved.", live.document().name(),
                        is_modified ? (has_cuts ? "changes and cuts" : "changes") : "cuts")};
        if (is_modified) question.answers.push_back({"Save", [this, action] { save(action); }});
        if (has_cuts)
            question.answers.push_back(
                {"Save with the cuts", [this, action] { save_with_cuts(action); }});
        question.answers.push_back({"Discard", action});
        messages_.ask(std::move(question));
    });
}

void DocumentFiles::answer(const std::optional<std::filesystem::path>& file) {
    const std::optional<FileRequest> request = std::exchange(request_, std::nullopt);
    if (request && file) messages_.attempt([&] { request->use(*file); });
}

void DocumentFiles::remember(const std::string& source) {
    if (is_built_in(source)) return;
    const std::string path = std::filesystem::absolute(source).lexically_normal().string();
    std::erase(recent_, path);
    recent_.insert(recent_.begin(), path);
    recent_.resize(std::min(recent_.size(), Preferences::kMostRecent));
}

}  // namespace choron
