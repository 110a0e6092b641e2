#include "document/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "document/edits.h"
#include "formats/mesh_file.h"
#include "scene/reading/scene_reader.h"
#include "scene/save.h"

namespace choron {
namespace {

constexpr std::string_view kNoBodies = "version = 1\nbody = []\n";

std::shared_ptr<const SetUp> read_set_up(std::string_view text, const std::string& source) {
    // Its faults are to be named at the lines that they have as it was typed.
    const SceneSpec spec = read_scene(text, source);
    SceneText own(text, source);
    BuiltBodies known;
    for (std::size_t i = 0; SceneText::Entry * entry : own.list("body")) {
        const BodySpec& body = spec.bodies[i++];
        if (body.shape.saved) entry->saved = std::make_shared<Body>(*body.shape.saved);
        known.push_back(known_shape(entry->table.value("shape").value_or(""), body.shape));
    }
    return std::make_shared<SetUp>(std::move(own), known);
}

bool is_scene_file(const std::string& source) {
    return !is_built_in(source) && ending_of(source) == ".toml";
}

}  // namespace

Document Document::blank() {
    return {
        fmt::format("{}\n[view]\ncamera = {{ eye = [2, 3.2, 8], target = [0, 1, 0], fov = 35 }}\n",
                    kNoBodies),
        "untitled"};
}

Document Document::open(const std::string& source, const LoadOptions& options) {
    if (!options.mesh.empty()) return of(load_scene(source, options));
    if (is_built_in(source)) return {built_in_scene_text(source), lowercase(source)};
    if (!is_mesh_file(source)) {
        Document document(read_file(source), source);
        document.has_file_ = true;
        return document;
    }
    Transaction edit(read_set_up(kNoBodies, source));
    add_model(edit, source, options.import);
    return {edit.built(), source};
}

Document Document::of(const Scene& scene) {
    const State& start = scene.start;
    SceneText text(saved_world_text(start, scene.view, scene.display, scene.bookmarks, ""),
                   scene.source);
    text.renumber(start.bodies, start.next_body_id);
    for (const Body& body : start.bodies)
        text.body(body.id).saved = std::make_shared<Body>(counting_from(body, start));
    Document document(std::make_shared<SetUp>(std::move(text), BuiltBodies()), scene.source);
    document.script_ = std::make_shared<Scene>(scene);
    document.show(document.set_up_);
    return document;
}

Document Document::recovered(const std::filesystem::path& copy, const std::string& origin) {
    const auto read = read_set_up(read_file(copy), copy.string());
    SceneText text = read->text;
    text.move_to(origin);  // the copy's folder is about to go
    Document document(std::make_shared<SetUp>(std::move(text), read->bodies), origin);
    document.has_file_ = is_scene_file(origin);
    document.saved_.reset();
    return document;
}

Document::Document(std::string_view text, const std::string& source)
    : Document(read_set_up(text, source), source) {}

Document::Document(std::shared_ptr<const SetUp> set_up, std::string origin)
    : set_up_(std::move(set_up)), origin_(std::move(origin)), saved_(set_up_->text) {}

std::filesystem::path Document::file() const {
    return has_file_ ? origin_ : "";
}

void Document::show(std::shared_ptr<const SetUp> set_up) {
    set_up_ = std::move(set_up);
    if (!script_) return;
    auto scripted = std::make_shared<SetUp>(*set_up_);
    scripted->scene.events = script_->events;
    scripted->scene.keyframes = script_->keyframes;
    if (scripted->scene.film.shots.empty()) scripted->scene.film = script_->film;
    set_up_ = std::move(scripted);
}

bool Document::commit(const std::shared_ptr<const SetUp>& edited, bool merges) {
    if (edited->text == set_up_->text) return false;
    if (!merges || past_.empty()) past_.push_back({set_up_->text, set_up_->bodies});
    future_.clear();
    show(edited);
    return true;
}

bool Document::edit(const std::function<void(Transaction&)>& change) {
    Transaction transaction(set_up_);
    change(transaction);
    return commit(transaction.built());
}

void Document::travel(std::vector<Revision>& from, std::vector<Revision>& to) {
    if (from.empty()) return;
    auto other = std::make_shared<const SetUp>(from.back().text, from.back().bodies);
    to.push_back({set_up_->text, set_up_->bodies});
    from.pop_back();
    show(std::move(other));
}

void Document::save_as(const std::filesystem::path& path) {
    write_copy(path);
    origin_ = path.string();
    has_file_ = true;
    saved_ = set_up_->text;
}

void Document::write_copy(const std::filesystem::path& path) const {
    SceneText text = set_up_->text;
    text.move_to(path);
    std::vector<SceneText::Entry*> entries = text.list("body");
    std::erase_if(entries, [](const SceneText::Entry* entry) { return !entry->saved; });
    std::vector<Body> bodies(entries.size());
    std::ranges::transform(entries, bodies.begin(), [](const auto* own) { return *own->saved; });
    write_scene(path, bodies, [&](const std::string& bodies_file) {
        for (std::size_t i = 0; i < entries.size(); ++i) {
            entries[i]->table.set("shape.path", toml_path(bodies_file));
            entries[i]->table.set("shape.index", std::to_string(i));
        }
        return text.text();
    });
}

bool Document::has_saved_bodies() const {
    return std::ranges::any_of(set_up_->bodies,
                               [](const auto& built) { return built->entry.saved != nullptr; });
}

}  // namespace choron
