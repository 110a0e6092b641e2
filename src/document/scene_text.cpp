#include "document/scene_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/files.h"
#include "scene/material_file.h"
#include "scene/reading/table.h"

namespace choron {
namespace {

/// A table whose like the file lacks goes where this order suggests.
constexpr std::array<std::string_view, 10> kTableOrder{
    "", "lesson", "world", "view", "display", "bookmark", "body", "joint", "event", "shot"};

std::ptrdiff_t rank_of(std::string_view name) {
    return std::ranges::find(kTableOrder, name) - kTableOrder.begin();
}

/// An absolute path stays so, unless it leads into the scene's own folder.
std::filesystem::path path_from(const std::filesystem::path& new_folder,
                                const std::filesystem::path& old_folder,
                                const std::filesystem::path& path) {
    std::error_code unreadable;
    const std::filesystem::path relative =
        std::filesystem::proximate(std::filesystem::absolute(old_folder / path),
                                   std::filesystem::absolute(new_folder), unreadable);
    return unreadable || (path.is_absolute() && *relative.begin() == "..") ? path : relative;
}

/// Those of a body's keys that may name a file.
std::vector<std::string> keys_of_files(const TableText& body) {
    std::vector<std::string> keys{"shape.path", "material", "material.from"};
    for (const std::string& region : body.tables("region"))
        keys.insert(keys.end(), {region + ".material", region + ".material.from"});
    return keys;
}

}  // namespace

SceneText::SceneText(std::string_view text, std::string file)
    : file_(std::move(file)),
      has_byte_order_mark_(without_byte_order_mark(text) != text),
      has_crlf_(text.find("\r\n") != std::string_view::npos) {
    Table::parse(text, file_);
    std::string plain(without_byte_order_mark(text));
    std::erase(plain, '\r');
    for (TableText& table : TableText::split(plain)) entries_.push_back({std::move(table)});

    for (const char* name : {"world", "view", "display"}) unfold_from_root(name, false);
    for (const char* name : {"bookmark", "body", "joint", "event", "shot"}) {
        for (Entry* entry : list(name)) entry->table.make_list_item();
        unfold_from_root(name, true);
    }
    next_body_id_ = 0;
    for (Entry* entry : list("body")) entry->id = next_body_id_++;
}

void SceneText::unfold_from_root(const std::string& name, bool is_list) {
    const TableText root = entries_.front().table;
    const bool has_headers_too = !list(name).empty();
    Folded folded{name};
    for (const std::string& path : root.tables(name)) {
        TableText& own = is_list && !has_headers_too ? append(name, "").table : table(name);
        for (const std::string& key : root.keys(path))
            own.set(key, root.value(fmt::format("{}.{}", path, key)).value_or(""));
        folded.tables.push_back(own);
    }
    if (has_headers_too || folded.tables.empty()) return entries_.front().table.erase(name);
    folded_.push_back(std::move(folded));
}

std::string SceneText::text() const {
    TableText root = entries_.front().table;
    std::vector<Entry> rest(entries_.begin() + 1, entries_.end());
    for (const Folded& folded : folded_) {
        std::vector<TableText> now;
        for (const Entry& entry : rest) {
            if (entry.table.name() == folded.name) now.push_back(entry.table);
        }
        if (now != folded.tables) {
            root.erase(folded.name);
        } else {
            std::erase_if(rest,
                          [&](const Entry& entry) { return entry.table.name() == folded.name; });
        }
    }
    std::string plain = root.text();
    if (std::ranges::all_of(entries_, [](const Entry& entry) { return entry.id < 0; }))
        plain += "body = []\n";
    for (const Entry& entry : rest) plain += entry.table.text();

    std::string text = has_byte_order_mark_ ? "\xEF\xBB\xBF" : "";
    for (const char letter : plain) {
        if (letter == '\n' && has_crlf_) text += '\r';
        text += letter;
    }
    return text;
}

TableText& SceneText::table(std::string_view name) {
    const std::vector<Entry*> found = list(name);
    return (found.empty() ? insert(TableText(fmt::format("\n[{}]\n", name))) : *found.front())
        .table;
}

std::vector<SceneText::Entry*> SceneText::list(std::string_view name) {
    std::vector<Entry*> found;
    for (Entry& entry : entries_) {
        if (entry.table.name() == name) found.push_back(&entry);
    }
    return found;
}

SceneText::Entry& SceneText::body(BodyId id) {
    const auto entry = std::ranges::find(entries_, id, &Entry::id);
    if (entry == entries_.end()) throw Error("that body is no longer in the scene");
    return *entry;
}

void SceneText::renumber(const std::vector<Body>& bodies, BodyId next_id) {
    for (std::size_t i = 0; Entry * entry : list("body")) entry->id = bodies[i++].id;
    next_body_id_ = next_id;
}

SceneText::Entry& SceneText::append(std::string_view name, std::string_view lines) {
    Entry& entry = insert(TableText(fmt::format("\n[[{}]]\n{}", name, lines)));
    if (name == "body") entry.id = next_body_id_++;
    return entry;
}

SceneText::Entry& SceneText::insert(TableText table) {
    const std::vector<Entry*> likes = list(table.name());
    const auto place = likes.empty() ? std::ranges::find_if(entries_,
                                                            [&](const Entry& entry) {
                                                                return rank_of(entry.table.name()) >
                                                                       rank_of(table.name());
                                                            })
                                     : entries_.begin() + (likes.back() - entries_.data()) + 1;
    return *entries_.insert(place, {std::move(table)});
}

void SceneText::remove(const std::vector<Entry*>& entries) {
    const std::set<const Entry*> going(entries.begin(), entries.end());
    std::vector<Entry> kept;
    for (const Entry& entry : entries_) {
        if (!going.contains(&entry)) {
            kept.push_back(entry);
        } else if (const std::string comments = entry.table.comments(); !comments.empty()) {
            kept.back().table.add_comments("\n" + comments);
        }
    }
    entries_ = std::move(kept);
}

void SceneText::move_to(const std::filesystem::path& file) {
    for (Entry* entry : list("body")) {
        for (const std::string& key : keys_of_files(entry->table)) {
            const Table read = Table::parse("a = " + entry->table.value(key).value_or("0"), file_);
            if (!read.require("a").is_text()) continue;
            const std::string old = read.require("a").text();
            if (key != "shape.path" &&
                (find_name(old, preset_names()) || find_name(old, kModelNames)))
                continue;
            const std::filesystem::path path = path_from(folder_of(file), folder_of(file_), old);
            if (path != std::filesystem::path(old).lexically_normal())
                entry->table.set(key, toml_path(path.string()));
        }
    }
    file_ = file.string();
}

}  // namespace choron
