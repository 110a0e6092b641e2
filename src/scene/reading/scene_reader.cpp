#include "scene/reading/scene_reader.h"

#include <algorithm>

#include "scene/reading/body_reader.h"
#include "scene/reading/event_reader.h"
#include "scene/reading/lesson_reader.h"
#include "scene/reading/shape_reader.h"
#include "scene/reading/shot_reader.h"
#include "scene/reading/view_reader.h"

namespace choron {
namespace {

constexpr int kSceneVersion = 1;
constexpr Range kNotNegative{0.0, kAnyNumber.max};

Box read_walls(const Table& table) {
    table.allow_only({"min", "max"});
    const Box box{table.require("min").vector<4>(kCoordinate),
                  table.require("max").vector<4>(kCoordinate)};
    if (box.size().minCoeff() <= 0.0)
        throw Error(table.place(), "these walls leave no room: each max must be above its min");
    return box;
}

}  // namespace

Settings read_world(const Table& table) {
    table.allow_only({"gravity", "time_step", "iterations", "solver", "damping", "floor",
                      "friction", "walls", "contact"});
    Settings settings;
    table.read("gravity", settings.gravity);
    table.read("time_step", settings.time_step, {1e-9, 1e3});
    table.read("iterations", settings.iterations, {1, 10'000});
    table.read_choice("solver", settings.solver, kSolverNames);
    table.read("damping", settings.damping, kNotNegative);
    table.read("friction", settings.friction, {0.0, 1e3});
    if (const auto floor = table.find("floor")) {
        settings.floor = floor->is_false() ? std::nullopt : std::optional(floor->real(kCoordinate));
    }
    if (const auto walls = table.find("walls"); walls && !walls->is_false())
        settings.walls = read_walls(walls->table());
    table.read("contact", settings.contact);
    return settings;
}

SceneSpec read_scene(std::string_view text, const std::string& file, const ShapeReader& shape_of) {
    const Table table = Table::parse(text, file);
    table.check_version(kSceneVersion);
    table.allow_only({"version", "description", "try", "world", "view", "display", "keyframe",
                      "bookmark", "body", "joint", "event", "lesson", "shot"});

    SceneSpec spec{.scene = {.source = file}};
    Scene& scene = spec.scene;
    table.read("description", scene.description);
    table.read("try", scene.suggestion);
    if (const auto world = table.find("world")) scene.start.settings = read_world(world->table());
    read_views(table, scene);

    double elements = 0.0;
    for (const Table& body : table.tables("body")) {
        spec.bodies.push_back(read_body(body, static_cast<int>(spec.bodies.size()), shape_of));
        elements += spec.bodies.back().shape.elements;
        check_element_limit(elements, spec.bodies.back().shape.place);
    }
    if (!table.find("body")) throw Error(table.place(), "the scene has no [[body]]");
    if (const auto lesson = table.find("lesson"))
        scene.lesson = read_lesson(lesson->table(), spec.bodies);
    scene.film = read_film(table, spec.bodies);
    spec.joints = table.tables("joint");
    for (const Table& event : table.tables("event")) {
        std::ranges::move(read_events(event, scene.view), std::back_inserter(scene.events));
    }
    scene.sort_events();
    return spec;
}

}  // namespace choron
