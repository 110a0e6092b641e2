#include <algorithm>

#include "bodies/joining.h"
#include "document/edits.h"
#include "scene/material_file.h"
#include "scene/reading/table.h"

namespace choron {
namespace {

bool is_taken(const std::string& name, const std::vector<Body>& bodies) {
    return std::ranges::any_of(
        bodies, [&](const Body& body) { return lowercase(body.name) == lowercase(name); });
}

/// "block", or else "block 2", "block 3" and so on.
std::string free_name(const std::string& wanted, const std::vector<Body>& bodies) {
    const std::size_t last = wanted.find_last_not_of("0123456789");
    const bool has_number = last < wanted.size() - 1 && wanted[last] == ' ';
    const std::string stem = has_number ? wanted.substr(0, last) : wanted;
    std::string name = wanted;
    for (int number = 2; is_taken(name, bodies); ++number)
        name = fmt::format("{} {}", stem, number);
    return name;
}

/// What a body has by default goes by its number, which is about to change.
void write_out_defaults(SceneText::Entry& entry, const Body& body) {
    if (entry.saved) return;
    if (!entry.table.has("name")) entry.table.set("name", toml_string(body.name));
    for (const auto& [key, value] : look_keys(body.look)) {
        if ((key == "colour" || key == "accent" || (key == "pattern" && body.paint)) &&
            !entry.table.has("look." + key))
            entry.table.set("look." + key, value);
    }
}

/// A saved body's own values are the defaults of its keys, and its regions have no keys at all.
Body& own_copy(SceneText::Entry& entry) {
    const auto copy = std::make_shared<Body>(*entry.saved);
    entry.saved = copy;
    return *copy;
}

bool is_joined_to(const Joint& joint, const BodyIds& bodies) {
    return std::ranges::any_of(
        joint.ends, [&](const JointEnd& end) { return std::ranges::count(bodies, end.body) > 0; });
}

void copy_joints(Transaction& edit, const BodyIds& originals, const BodyIds& copies) {
    const auto now = edit.built();
    for (Joint joint : now->scene.start.joints) {
        const std::optional<JointFrames> frames = frames_of(joint, now->scene.start);
        bool is_inner = true;
        for (JointEnd& end : joint.ends) {
            const auto original = std::ranges::find(originals, end.body);
            is_inner = is_inner && (end.is_world() || original != originals.end());
            if (original != originals.end()) end.body = copies[original - originals.begin()];
        }
        if (is_inner && frames) add_joint(edit, joint, *frames);
    }
}

/// What is to stand for a name in captions and goals, once `bodies` are all that there are. It is
/// empty if that body has gone.
std::string name_now(const std::string& name, const SetUp& before,
                     const std::vector<Body>& bodies) {
    const std::vector<Body>& old_bodies = before.scene.start.bodies;
    const auto old = std::ranges::find(old_bodies, name, &Body::name);
    if (old == old_bodies.end() || is_taken(name, bodies)) return name;
    const auto now = std::ranges::find(bodies, old->id, &Body::id);
    return now == bodies.end() ? "" : now->name;
}

void name_captioned_bodies(Transaction& edit, const SetUp& before,
                           const std::vector<Body>& bodies) {
    for (std::size_t i = 0; SceneText::Entry * entry : edit.text.list("shot")) {
        const Shot& old = before.scene.film.shots.at(i++);
        Shot shot = old;
        shot.captions.clear();
        for (Caption caption : old.captions) {
            const bool is_label = !caption.body.empty();
            if (is_label) caption.body = name_now(caption.body, before, bodies);
            if (!is_label || !caption.body.empty()) shot.captions.push_back(std::move(caption));
        }
        change_keys(entry->table, "", shot_keys(old), shot_keys(shot));
    }
}

/// The keys of a goal that name a body, with those names.
Keys body_names_in(const Goal& goal) {
    Keys names{{"lost", goal.lost}, {"found", goal.found}};
    if (goal.reached) names.emplace_back("reached.body", goal.reached->body);
    std::erase_if(names, [](const auto& pair) { return pair.second.empty(); });
    return names;
}

// From the last task to the first, since taking one out gives its path to the next.
void name_lesson_bodies(Transaction& edit, const SetUp& before, const std::vector<Body>& bodies) {
    const std::optional<Lesson>& lesson = before.scene.lesson;
    if (!lesson || lesson->tasks.empty()) return;
    const std::vector<Lesson::Task>& tasks = lesson->tasks;
    const bool is_in_root = edit.text.table("").has("lesson.task");
    TableText& table = edit.text.table(is_in_root ? "" : "lesson");
    const std::vector<std::string> paths = table.tables(is_in_root ? "lesson.task" : "task");
    for (std::size_t i = paths.size(); i-- > 0;) {
        bool has_lost_body = false;
        for (const auto& [key, old] : body_names_in(tasks.at(i).until)) {
            const std::string name = name_now(old, before, bodies);
            has_lost_body = has_lost_body || name.empty();
            if (name != old)
                table.set(fmt::format("{}.until.{}", paths[i], key), toml_string(name));
        }
        if (has_lost_body) table.erase(paths[i]);
    }
}

/// Rewrites all that names a body, now that `bodies` are all that there are.
void name_bodies(Transaction& edit, const SetUp& before, const std::vector<Body>& bodies) {
    name_joined_bodies(edit, before, bodies);
    name_captioned_bodies(edit, before, bodies);
    name_lesson_bodies(edit, before, bodies);
}

}  // namespace

BodyId add_body(Transaction& edit, std::string_view lines) {
    const auto before = edit.built();
    SceneText::Entry& entry = edit.text.append("body", lines);
    std::string name = "body";
    Table::parse(lines, edit.text.file()).read("name", name);
    entry.table.set("name", toml_string(free_name(name, before->scene.start.bodies)));
    return entry.id;
}

// The originals lend their tables for a moment, so that joints are taken over with them.
BodyIds duplicate_bodies(Transaction& edit, const BodyIds& bodies, const State& world) {
    Transaction lent = edit;
    restate(lent, bodies, world, kAnyDeformation);
    const auto originals = lent.built();
    std::vector<Body> named = originals->scene.start.bodies;
    BodyIds copies;
    for (const BodyId id : bodies) {
        SceneText::Entry original = originals->built(id).entry;
        write_out_defaults(original, originals->body(id));
        named.push_back({.name = free_name(originals->body(id).name, named)});
        original.table.set("name", toml_string(named.back().name));
        Keys keys;
        for (const std::string& key : original.table.keys(""))
            keys.emplace_back(key, original.table.value(key).value_or(""));
        for (Transaction* each : {&lent, &edit})
            each->text.append("body", as_lines(keys)).saved = original.saved;
        copies.push_back(edit.text.next_body_id() - 1);
    }
    const std::size_t old_joints = lent.text.list("joint").size();
    copy_joints(lent, bodies, copies);
    const std::vector<SceneText::Entry*> joints = lent.text.list("joint");
    for (std::size_t i = old_joints; i < joints.size(); ++i)
        edit.text.append("joint", "").table = joints[i]->table;
    return copies;
}

void remove_bodies(Transaction& edit, const BodyIds& bodies) {
    const auto before = edit.built();
    const State& start = before->scene.start;
    std::vector<SceneText::Entry*> going;
    std::vector<Body> kept;
    for (std::size_t i = 0; SceneText::Entry * entry : edit.text.list("body")) {
        const Body& body = start.bodies[i++];
        if (std::ranges::count(bodies, body.id) > 0) {
            going.push_back(entry);
            continue;
        }
        if (!going.empty()) write_out_defaults(*entry, body);
        kept.push_back({.id = body.id, .name = body.name});
    }
    for (std::size_t i = 0; SceneText::Entry * entry : edit.text.list("joint")) {
        if (is_joined_to(start.joints[i++], bodies)) going.push_back(entry);
    }
    name_bodies(edit, *before, kept);
    edit.text.remove(going);
}

void rename_body(Transaction& edit, BodyId body, const std::string& name) {
    const auto before = edit.built();
    if (name.empty()) throw Error("a body needs a name");
    std::vector<Body> bodies;
    for (const Body& other : before->scene.start.bodies)
        bodies.push_back({.id = other.id, .name = other.id == body ? name : other.name});
    edit.text.body(body).table.set("name", toml_string(name));
    name_bodies(edit, *before, bodies);
}

void set_body_key(Transaction& edit, BodyId body, std::string_view path,
                  const std::optional<std::string>& value) {
    SceneText::Entry& entry = edit.text.body(body);
    value ? entry.table.set(path, *value) : entry.table.erase(path);
    if (value || !entry.saved) return;
    if (path == "friction" && entry.saved->friction) own_copy(entry).friction.reset();
    if (path == "hidden" && entry.saved->look.is_hidden) own_copy(entry).look.is_hidden = false;
}

void set_material(Transaction& edit, BodyId body, std::size_t index, const Material& material) {
    const Material before = edit.built()->body(body).materials.at(index);
    SceneText::Entry& entry = edit.text.body(body);
    const std::size_t first_region = entry.saved ? entry.saved->materials.size() : 1;
    if (index > 0 && index < first_region) {
        own_copy(entry).materials[index] = material;
        return;
    }
    const std::string path =
        index == 0 ? "material"
                   : entry.table.tables("region").at(index - first_region) + ".material";

    Material nameless = material;
    nameless.region = presets().front().material.region;
    const auto preset = std::ranges::find(presets(), nameless, &Preset::material);
    if (preset != presets().end())
        return entry.table.set(path, toml_name(preset - presets().begin(), preset_names()));
    if (const auto old = entry.table.value(path); old && !old->starts_with('{'))
        entry.table.set(path, as_inline_table({{"from", *old}}));
    change_keys(entry.table, path + ".", material_keys(before), material_keys(material));
}

void set_look(Transaction& edit, BodyId body, const Look& look) {
    const Look before = edit.built()->body(body).look;
    change_keys(edit.text.body(body).table, "look.", look_keys(before), look_keys(look));
    if (look.is_hidden != before.is_hidden)
        set_body_key(edit, body, "hidden", look.is_hidden ? std::optional("true") : std::nullopt);
}

}  // namespace choron
