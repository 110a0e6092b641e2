#include "scene/reading/view_reader.h"

#include <fmt/core.h>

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
        table.allow_only({"time", "normal", "offset", "rotation", "pivot", "camera"});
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

}  // namespace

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
        table.allow_only({"normal", "offset", "rotation", "pivot", "camera"});
        read_view(table, key);
        scene.view = key.view();
        // The way round through angles would cost a slice its exact place among the vertices.
        if (const auto normal = table.find("normal"))
            scene.view.rotation = rotation_from_w_to(normal->direction());
    }
    for (const auto& [time, table] : keyframes_by_time(file)) {
        if (scene.keyframes.empty() && time > 0.0) scene.keyframes.push_back(key);
        key.time = time;
        read_view(table, key);
        scene.keyframes.push_back(key);
    }
}

}  // namespace choron
