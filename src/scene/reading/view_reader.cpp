#include "scene/reading/view_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace choron {
namespace {

constexpr std::size_t kMostKeyframes = 10'000;
constexpr std::size_t kMostTurns = 100;

Camera read_camera(const Table& table, Camera camera) {
    table.allow_only({"eye", "target", "fov"});
    if (const auto eye = table.find("eye")) camera.eye = eye->vector<3>(kCoordinate);
    if (const auto target = table.find("target")) camera.target = target->vector<3>(kCoordinate);
    table.read("fov", camera.fov, {1.0, 150.0});
    if (camera.eye == camera.target)
        throw Error(table.place(), "the camera's eye is at its target");
    return camera;
}

/// What the table leaves out stays as `key` has it.
void read_view(const Table& table, Keyframe& key) {
    table.exclude("normal", "rotation");
    if (table.find("rotation")) key.turns = read_turns(table);
    if (const auto normal = table.find("normal")) {
        key.turns =
            turns_of(angles_from_rotation(rotation_from_w_to(normal->direction())), key.turns);
    }
    table.read("offset", key.offset, kCoordinate);
    table.read("pivot", key.pivot, kCoordinate);
    if (const auto camera = table.find("camera"))
        key.camera = read_camera(camera->table(), key.camera.value_or(Camera()));
}

std::map<double, Table> keyframes_by_time(const Table& file) {
    std::map<double, Table> tables;
    for (const Table& table : file.tables("keyframe")) {
        allow_view_and(table, {"time"});
        const auto [other, is_new] =
            tables.emplace(table.require("time").real({0.0, kCoordinate.max}), table);
        if (!is_new) {
            throw table.require("time").error(
                fmt::format("is that of the keyframe at line {} too", other->second.place().line));
        }
        if (tables.size() > kMostKeyframes)
            throw Error(table.place(), "there are more than 10,000 keyframes");
    }
    return tables;
}

/// `key` is the one at time 0, unless they have their own.
Keyframes read_keyframes(const Table& owner, Keyframe key) {
    Keyframes keyframes;
    for (const auto& [time, table] : keyframes_by_time(owner)) {
        if (keyframes.empty() && time > 0.0) keyframes.push_back(key);
        key.time = time;
        read_view(table, key);
        keyframes.push_back(key);
    }
    return keyframes;
}

/// The view that the table gives, where what it leaves out stays as `key` has it.
View read_exact_view(const Table& table, Keyframe& key) {
    read_view(table, key);
    View view = key.view();
    // The way round through angles would cost a slice its exact place among the vertices.
    if (const auto normal = table.find("normal"))
        view.rotation = rotation_from_w_to(normal->direction());
    return view;
}

Display read_display(const Table& table) {
    table.allow_only({"view", "projection", "slices", "spacing", "colour_by", "opening", "stereo",
                      "contacts", "overlay", "backdrop"});
    Display display;
    table.read_choice("view", display.mode, kViewModeNames);
    table.read_choice("projection", display.projection, kProjectionNames);
    table.read("slices", display.slices, {1, Display::kMostSlices});
    table.read("spacing", display.spacing, kLength);
    table.read_choice("colour_by", display.colour_by, kQuantityNames);
    table.read("opening", display.opening, {0.0, 1.0});
    table.read_choice("stereo", display.stereo, kStereoNames);
    table.read("contacts", display.contacts);
    display.overlays = read_overlays(table);
    table.read_choice("backdrop", display.backdrop, kBackdropNames);
    return display;
}

std::vector<Bookmark> read_bookmarks(const Table& file, const Keyframe& home) {
    std::vector<Bookmark> bookmarks;
    for (const Table& table : file.tables("bookmark")) {
        allow_view_and(table, {"name"});
        if (bookmarks.size() == Bookmark::kMost)
            throw Error(table.place(), "a scene has at most 100 bookmarks");
        Keyframe key = home;
        Bookmark bookmark{fmt::format("view {}", bookmarks.size() + 1),
                          read_exact_view(table, key)};
        table.read("name", bookmark.name);
        bookmarks.push_back(std::move(bookmark));
    }
    return bookmarks;
}

}  // namespace

void allow_view_and(const Table& table, std::vector<std::string_view> keys) {
    keys.insert(keys.end(), kViewKeys.begin(), kViewKeys.end());
    table.allow_only(keys);
}

std::vector<Turn> read_turns(const Table& owner) {
    std::vector<Turn> turns;
    for (const Table& turn : owner.tables("rotation")) {
        turn.allow_only({"plane", "degrees"});
        if (turns.size() == kMostTurns)
            throw Error(turn.place(), "a rotation has at most 100 turns");
        turns.push_back({static_cast<Plane>(turn.require("plane").choice(kPlaneNames)),
                         radians(turn.require("degrees").real())});
    }
    return turns;
}

void read_views(const Table& file, Scene& scene) {
    Keyframe key;
    if (const auto value = file.find("view")) {
        const Table table = value->table();
        allow_view_and(table, {});
        scene.view = read_exact_view(table, key);
    }
    if (const auto display = file.find("display")) scene.display = read_display(display->table());
    scene.bookmarks = read_bookmarks(file, key);
    scene.keyframes = read_keyframes(file, key);
}

Keyframes read_shot_views(const Table& file, const Table& shot) {
    Keyframe key;
    if (const auto view = file.find("view")) read_view(view->table(), key);
    read_view(shot, key);
    Keyframes keyframes = read_keyframes(shot, key);
    const bool has_view = std::ranges::any_of(
        kViewKeys, [&](std::string_view own) { return shot.find(own).has_value(); });
    return keyframes.empty() && has_view ? Keyframes{key} : keyframes;
}

Overlays read_overlays(const Table& owner) {
    Overlays overlays;
    if (const auto value = owner.find("overlay")) {
        for (const Value& name : value->items())
            overlays.set(static_cast<Overlay>(name.choice(kOverlayNames)), true);
    }
    return overlays;
}

}  // namespace choron
