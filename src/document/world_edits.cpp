#include <algorithm>
#include <cmath>

#include "document/edits.h"
#include "scene/reading/table.h"
#include "scene/reading/view_reader.h"

namespace choron {
namespace {

View tidy_view(View view) {
    const double scale =
        view.camera ? 100.0 * (view.camera->eye - view.camera->target).norm() : 1.0;
    const auto tidy = [&](double value) { return tidied(value, scale); };
    view.pivot = view.pivot.unaryExpr(tidy);
    view.offset = tidy(view.offset);
    if (std::optional<Camera>& camera = view.camera)
        camera = {camera->eye.unaryExpr(tidy), camera->target.unaryExpr(tidy), camera->fov};
    return view;
}

}  // namespace

void change_keys(TableText& table, const std::string& prefix, const Keys& from, const Keys& to) {
    for (const auto& [key, value] : from) {
        if (std::ranges::count(to, key, &Keys::value_type::first) == 0) table.erase(prefix + key);
    }
    for (const auto& pair : to) {
        if (std::ranges::count(from, pair) == 0) table.set(prefix + pair.first, pair.second);
    }
}

double tidied(double value, double scale) {
    const double digits = 6.0 - std::floor(std::log10(scale));
    const double power = std::pow(10.0, std::abs(digits));
    return (digits > 0.0 ? std::round(value * power) / power : std::round(value / power) * power) +
           0.0;
}

void set_settings(Transaction& edit, const Settings& settings) {
    const Settings before = edit.built()->scene.start.settings;
    if (settings != before)
        change_keys(edit.text.table("world"), "", world_keys(before), world_keys(settings));
}

void set_home(Transaction& edit, const View& view, const Display& display) {
    for (const SceneText::Entry* event : edit.text.list("event")) {
        if (event->table.has("knife") || event->table.has("guillotine"))
            throw Error("this scene's events cut in its view, so they would move with it");
    }
    const Display before = edit.built()->scene.display;
    if (display != before)
        change_keys(edit.text.table("display"), "", display_keys(before), display_keys(display));
    TableText& table = edit.text.table("view");
    table.erase("normal");
    for (const auto& [key, value] : view_keys(tidy_view(view))) {
        const bool is_usual = value == "[]" || value == "0" || value == "[0, 0, 0, 0]";
        is_usual ? table.erase(key) : table.set(key, value);
    }
}

void set_film(Transaction& edit, const Film& film) {
    const std::vector<Shot> old = edit.built()->scene.film.shots;
    std::vector<SceneText::Entry*> entries = edit.text.list("shot");
    for (std::size_t i = 0; i < std::min(old.size(), film.shots.size()); ++i) {
        TableText& table = entries[i]->table;
        const Keys from = shot_keys(old[i]);
        const Keys to = shot_keys(film.shots[i]);
        const bool starts_elsewhere = i > 0 && old[i - 1].to != film.shots[i - 1].to;
        if (from == to && !starts_elsewhere) continue;
        table.erase("speed");
        for (const auto& [key, value] : std::span(to).first(3)) table.set(key, value);  // its times
        if (old[i].keyframes != film.shots[i].keyframes) {
            for (const std::string_view key : kViewKeys) table.erase(key);
        }
        change_keys(table, "", from, to);
    }
    entries.erase(entries.begin(),
                  entries.begin() + std::min(std::ssize(old), std::ssize(film.shots)));
    edit.text.remove(entries);
    for (std::size_t i = old.size(); i < film.shots.size(); ++i)
        edit.text.append("shot", as_lines(shot_keys(film.shots[i])));
}

void add_bookmark(Transaction& edit, const Bookmark& bookmark) {
    edit.text.append("bookmark", as_lines({{"name", toml_string(bookmark.name)}}) +
                                     as_lines(view_keys(bookmark.view)));
}

void rename_bookmark(Transaction& edit, std::size_t index, const std::string& name) {
    edit.text.list("bookmark").at(index)->table.set("name", toml_string(name));
}

void remove_bookmark(Transaction& edit, std::size_t index) {
    edit.text.remove({edit.text.list("bookmark").at(index)});
}

}  // namespace choron
