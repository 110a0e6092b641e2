#include "app/preferences.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "base/files.h"
#include "scene/reading/table.h"
#include "scene/writing.h"

namespace choron {
namespace {

constexpr int kPreferencesVersion = 2;

void read_keys(const Table& table, int version, Keymap& keys) {
    std::vector<std::string_view> names(kActionCount);
    for (std::size_t i = 0; i < kActionCount; ++i)
        names[i] = words_for(static_cast<Action>(i)).name;
    table.allow_only(names);

    std::vector<Chord> given;
    for (std::size_t i = 0; i < kActionCount; ++i) {
        const std::optional<Value> value = table.find(names[i]);
        if (!value) continue;
        const std::optional<Chord> chord = Chord::parse(value->text());
        if (!chord) throw value->error(R"(must be a key such as "Q", "F5", "Left" or "Ctrl+Z")");
        // Version 1 wrote out its own usual key for the gallery, which is now that of Open.
        if (version == 1 && static_cast<Action>(i) == Action::kGallery && chord->name() == "Ctrl+O")
            continue;
        if (const auto other = keys.action_of(*chord);
            other && std::ranges::count(given, *chord) > 0)
            throw value->error(fmt::format("has the same key as {}", words_for(*other).name));
        keys.bind(static_cast<Action>(i), *chord);
        given.push_back(*chord);
    }
}

}  // namespace

Preferences parse_preferences(std::string_view text, const std::string& file) {
    const Table table = Table::parse(text, file);
    table.check_version(kPreferencesVersion);
    table.allow_only(
        {"version", "seen_tour", "picture", "text_size", "panels", "window", "recent", "keys"});
    Preferences read;
    if (const auto seen = table.find("seen_tour")) read.has_seen_tour = seen->flag();
    table.read_choice("picture", read.picture, kPictureQualityNames);
    table.read("text_size", read.text_size,
               {Preferences::kSmallestText, Preferences::kLargestText});
    if (const auto panels = table.find("panels")) read.shows_panels = panels->flag();
    if (const auto window = table.find("window")) {
        constexpr Range kSide{1, 65536};
        read.window = {window->list(2)[0].integer(kSide), window->list(2)[1].integer(kSide)};
    }
    if (const auto recent = table.find("recent")) {
        for (const Value& path : recent->list()) read.recent.push_back(path.text());
    }
    int version = 1;
    table.read("version", version, kStep);
    if (const auto keys = table.find("keys")) read_keys(keys->table(), version, read.keys);
    return read;
}

std::string format_preferences(const Preferences& preferences) {
    std::vector<std::string> recent;
    for (const std::string& path : preferences.recent) {
        if (is_utf8(path)) recent.push_back(toml_path(path));
    }
    std::string text = fmt::format(
        "version = {}\nseen_tour = {}\npicture = \"{}\"\ntext_size = {}\npanels = {}\n"
        "window = [{}, {}]\nrecent = {}\n\n[keys]\n",
        kPreferencesVersion, preferences.has_seen_tour,
        name_of(preferences.picture, kPictureQualityNames), preferences.text_size,
        preferences.shows_panels, preferences.window.width, preferences.window.height,
        toml_list(recent));
    for (std::size_t i = 0; i < kActionCount; ++i) {
        const auto action = static_cast<Action>(i);
        text +=
            fmt::format("{} = {}\n", words_for(action).name, toml_string(preferences.keys[action]));
    }
    return text;
}

std::filesystem::path usual_preferences_path() {
    for (const auto& [variable, below] : {std::pair("XDG_CONFIG_HOME", ""), {"HOME", ".config"}}) {
        const char* folder = std::getenv(variable);
        if (folder != nullptr && folder[0] == '/')
            return std::filesystem::path(folder) / below / "choron" / "settings.toml";
    }
    return {};
}

PreferencesFile::PreferencesFile(std::filesystem::path path) : path_(std::move(path)) {
    if (!path_.empty()) autosave_folder_ = path_.parent_path() / "autosave";
    if (std::error_code unreadable; !std::filesystem::exists(path_, unreadable)) return;
    try {
        read();
    } catch (const Error& error) {
        problem = describe(error);
        set_aside();
    }
    saved_ = values;
}

void PreferencesFile::read() {
    const std::string text = read_file(path_);
    const std::optional<Value> version = Table::parse(text, path_.string()).find("version");
    if (version && version->integer(kStep) > kPreferencesVersion) {
        problem = std::exchange(path_, {}).string() +
                  " is from a later Choron. It is left as it is, and no settings are kept.";
    } else {
        values = parse_preferences(text, path_.string());
    }
}

void PreferencesFile::set_aside() {
    std::error_code fault;
    std::filesystem::path aside;
    for (int number = 1; aside.empty() || std::filesystem::exists(aside, fault); ++number)
        aside = path_.parent_path() / fmt::format("settings-damaged-{}.toml", number);
    std::filesystem::rename(path_, aside, fault);
    problem += fault ? "\nIt is left as it is, and no settings are kept."
                     : "\nThe usual settings are in use, and the file is now " + aside.string();
    if (fault) path_.clear();
}

void PreferencesFile::save() {
    if (path_.empty() || std::exchange(saved_, values) == values) return;
    const std::filesystem::path path = std::exchange(path_, {});
    std::error_code told_by_the_write;
    std::filesystem::create_directories(path.parent_path(), told_by_the_write);
    write_file(path, format_preferences(values));
    path_ = path;
}

}  // namespace choron
