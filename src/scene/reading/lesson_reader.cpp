#include "scene/reading/lesson_reader.h"

#include "scene/reading/body_reader.h"

namespace choron {
namespace {

Goal read_goal(const Table& table, std::span<const BodySpec> bodies) {
    table.allow_only({"slid", "turned", "orbited", "view", "lost", "found", "reached", "pieces",
                      "bodies", "joints", "time"});
    Goal goal;
    table.read("slid", goal.slid, kLength);
    if (const auto value = table.find("turned")) goal.turned = radians(value->real({0.0, 180.0}));
    if (const auto value = table.find("orbited")) goal.orbited = radians(value->real({0.0, 180.0}));
    if (const auto value = table.find("view"))
        goal.view = static_cast<ViewMode>(value->choice(kViewModeNames));
    if (const auto value = table.find("lost")) goal.lost = read_name_of_body(*value, bodies);
    if (const auto value = table.find("found")) goal.found = read_name_of_body(*value, bodies);
    if (const auto value = table.find("reached")) {
        const Table place = value->table();
        place.allow_only({"body", "min", "max"});
        goal.reached = {read_name_of_body(place.require("body"), bodies),
                        {place.require("min").vector<4>(), place.require("max").vector<4>()}};
    }
    table.read("pieces", goal.pieces, kStep);
    table.read("bodies", goal.bodies, kStep);
    table.read("joints", goal.joints, kStep);
    table.read("time", goal.time, {0.0, kCoordinate.max});
    return goal;
}

}  // namespace

Lesson read_lesson(const Table& table, std::span<const BodySpec> bodies) {
    table.allow_only({"title", "text", "task", "outcome", "next", "flatland", "paused"});
    Lesson lesson{.title = table.require("title").text()};
    table.read("text", lesson.text);
    table.read("outcome", lesson.outcome);
    table.read("next", lesson.next);
    table.read("flatland", lesson.shows_flatland);
    table.read("paused", lesson.starts_paused);
    for (const Table& own : table.tables("task")) {
        own.allow_only({"text", "until", "tool", "point_at"});
        Lesson::Task task{own.require("text").text(),
                          read_goal(own.require("until").table(), bodies)};
        own.read("tool", task.tool);
        own.read("point_at", task.point_at);
        lesson.tasks.push_back(std::move(task));
    }
    return lesson;
}

}  // namespace choron
