#include "scene/reading/event_reader.h"

#include <algorithm>
#include <limits>
#include <map>

namespace choron {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr Range kRadius{1e-9, kCoordinate.max};
constexpr Range kDuration{1, kStep.max};
constexpr std::size_t kLongestPath = 10'000;

double read_parting_speed(const Table& table) {
    double speed = 0.0;
    table.read("part", speed, {0.0, kCoordinate.max});
    return speed;
}

Ball read_centre_and_radius(const Table& table) {
    return {table.require("centre").vector<4>(kCoordinate), table.require("radius").real(kRadius)};
}

Command read_grab(const Table& table, const View& /*view*/) {
    table.allow_only({"from", "to", "steps"});
    Drag drag{table.require("from").vector<4>(kCoordinate), table.require("to").vector<4>(), 30};
    table.read("steps", drag.steps, kDuration);
    return drag;
}

Command read_cut(const Table& table, const View& /*view*/) {
    table.allow_only({"normal", "offset", "centre", "radius", "part"});
    Blade blade{.plane = {table.require("normal").direction()}};
    if (table.find("centre") || table.find("radius")) {
        const Ball ball = read_centre_and_radius(table);
        blade.plane = Hyperplane::through(ball.centre, blade.plane.normal);
        blade.from = blade.to = ball.centre;
        blade.radius = ball.radius;
    }
    table.read("offset", blade.plane.offset, kCoordinate);
    return Cut{blade, read_parting_speed(table)};
}

Command read_knife(const Table& table, const View& view) {
    table.allow_only({"from", "to", "eye", "depth", "part"});
    const Vec3 eye = view.camera && !table.find("eye")
                         ? view.camera->eye
                         : table.require("eye").vector<3>(kCoordinate);
    double depth = kUnlimited;
    table.read("depth", depth, kRadius);
    std::optional<Blade> blade =
        Blade::under_stroke(view.frame(), eye, table.require("from").vector<3>(kCoordinate),
                            table.require("to").vector<3>(kCoordinate), depth);
    if (!blade)
        throw Error(table.place(), "this knife's stroke has no length, as seen from the eye");
    blade->seen_in = Hyperplane::of(view.frame());
    return Cut{*blade, read_parting_speed(table)};
}

Command read_guillotine(const Table& table, const View& view) {
    table.allow_only({"part", "at"});
    Blade blade{.plane = Hyperplane::of(view.frame())};
    if (const auto at = table.find("at")) blade.only_at = at->vector<4>(kCoordinate);
    return Cut{blade, read_parting_speed(table)};
}

Command read_scalpel(const Table& table, const View& /*view*/) {
    table.allow_only({"normal", "path", "steps", "radius", "part"});
    Scalpel scalpel{.normal = table.require("normal").direction(),
                    .part = read_parting_speed(table)};
    table.read("steps", scalpel.steps, kDuration);
    table.read("radius", scalpel.radius, kRadius);

    const Value path = table.require("path");
    if (path.list().size() > kLongestPath) throw path.error("has more than 10,000 points");
    for (const Value& item : path.list()) {
        const Vec4 point = item.vector<4>(kCoordinate);
        if (scalpel.path.empty() || (point - scalpel.path.back()).norm() > 0.0)
            scalpel.path.push_back(point);
    }
    if (scalpel.path.size() < 2) throw path.error("needs at least two different points");
    if (std::abs((scalpel.path[1] - scalpel.path[0]).normalized().dot(scalpel.normal)) >
        1.0 - 1e-9) {
        throw path.error("starts along the normal, but a blade moves in its own hyperplane");
    }
    return scalpel;
}

Command read_poke(const Table& table, const View& /*view*/) {
    table.allow_only({"from", "direction", "radius", "depth", "steps", "wait"});
    Indenter indenter{.tip = table.require("from").vector<4>(kCoordinate),
                      .radius = table.require("radius").real(kRadius),
                      .full_depth = table.require("depth").real(kRadius)};
    if (const auto direction = table.find("direction")) indenter.direction = direction->direction();
    table.read("steps", indenter.steps, kDuration);
    table.read("wait", indenter.wait, {0, kStep.max - 1});
    return indenter;
}

template <class Tool>
Command read_ball_tool(const Table& table, const View& /*view*/) {
    table.allow_only({"centre", "radius"});
    return Tool{read_centre_and_radius(table)};
}

Command read_unpin(const Table& table, const View& view) {
    if (table.values().empty()) return Unpin{{Vec4::Zero(), kUnlimited}};
    return read_ball_tool<Unpin>(table, view);
}

template <class Step>
Command read_step_in_history(const Table& table, const View& /*view*/) {
    if (!table.values().empty())
        throw Error(table.place(), "undo and redo take no keys: write undo = {}");
    return Step{};
}

}  // namespace

std::vector<Event> read_events(const Table& table, const View& view) {
    table.allow_only({"step", "grab", "cut", "knife", "guillotine", "scalpel", "erase", "pin",
                      "unpin", "poke", "undo", "redo"});
    const std::map<std::string, Command (*)(const Table&, const View&)> readers{
        {"grab", read_grab},
        {"cut", read_cut},
        {"knife", read_knife},
        {"guillotine", read_guillotine},
        {"scalpel", read_scalpel},
        {"erase", read_ball_tool<Erase>},
        {"pin", read_ball_tool<PinDown>},
        {"unpin", read_unpin},
        {"poke", read_poke},
        {"undo", read_step_in_history<Undo>},
        {"redo", read_step_in_history<Redo>}};
    int step = 0;
    table.read("step", step, kStep);

    std::vector<Event> events;
    for (const Value& tool : table.values()) {
        if (tool.key() != "step")
            events.push_back({step, readers.at(tool.key())(tool.table(), view)});
    }
    if (events.empty()) {
        throw Error(table.place(),
                    "this event names no tool: grab, cut, knife, guillotine, scalpel, erase, pin, "
                    "unpin, poke, undo or redo");
    }
    return events;
}

}  // namespace choron
