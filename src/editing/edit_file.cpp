#include "editing/edit_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "bodies/caged.h"
#include "scene/reading/table.h"

namespace choron {
namespace {

int read_step(const Value& value, const Original& original) {
    const int step = value.integer(kStep);
    if (step <= original.last_step) return step;
    throw Error(value.place(), no_such_step(step, original.last_step));
}

EditOptions read_options(const Table& table, const Original& original) {
    EditOptions options;
    for (const auto& [key, flag] : {std::pair("hold_start", &options.holds_start),
                                    {"hold_end", &options.holds_end},
                                    {"loop", &options.loops},
                                    {"rigid", &options.moves_rigidly},
                                    {"warp", &options.warps}}) {
        if (const auto value = table.find(key)) *flag = value->flag();
    }
    table.read("modes", options.modes, {1, Modes::kMost});
    if (const auto window = table.find("window")) {
        const std::vector<Value> ends = window->list(2);
        const std::array steps{read_step(ends[0], original), read_step(ends[1], original)};
        if (steps[1] < steps[0] + 3)
            throw window->error("must end at least three steps after it starts");
        options.window = steps;
    }
    return options;
}

/// Those that a handle's `body` names, or else all that can move.
std::vector<const Body*> bodies_for(const Table& table, const State& state) {
    const std::optional<Value> name = table.find("body");
    std::vector<const Body*> bodies;
    std::vector<std::string_view> names;
    for (const Body& body : state.bodies) {
        if (body.pieces.empty()) continue;
        names.emplace_back(body.name);
        if (name ? lowercase(body.name) == lowercase(name->text()) : body.kind != Kind::kStatic)
            bodies.push_back(&body);
    }
    if (!bodies.empty()) return bodies;
    if (name) throw Error(name->place(), unknown_name("body", name->text(), names));
    throw Error(table.place(), "no body can move at this step");
}

Handle read_handle(const Table& table, const Original& original) {
    table.allow_only({"step", "body", "from", "to", "by", "velocity"});
    table.exclude("to", "by");
    Handle handle{.step = read_step(table.require("step"), original)};
    const Vec4 from = table.require("from").vector<4>(kCoordinate);
    const State state = original.state_at(handle.step);
    Vec4 place = from;
    double distance = std::numeric_limits<double>::infinity();
    for (const Body* body : bodies_for(table, state)) {
        for (const Piece& piece : body->pieces) {
            const Points x = piece.positions();
            const NearestPoint nearest = locate_in(*piece.solid, x, from);
            if (nearest.distance >= distance) continue;
            distance = nearest.distance;
            place = nearest.point.at(x);
            handle.body = body->id;
            handle.rest_point = nearest.point.at(piece.solid->mesh.vertices);
        }
    }
    if (const auto to = table.find("to")) handle.position = to->vector<4>(kCoordinate);
    if (const auto by = table.find("by")) handle.position = place + by->vector<4>(kCoordinate);
    if (const auto velocity = table.find("velocity"))
        handle.velocity = velocity->vector<4>(kCoordinate);
    if (!handle.position && !handle.velocity)
        throw Error(table.place(), "a handle needs to, by or velocity");
    return handle;
}

}  // namespace

EditFile EditFile::parse(std::string_view text, const std::string& file, const Original& original) {
    const Table table = Table::parse(text, file);
    table.check_version(1);
    table.allow_only({"version", "hold_start", "hold_end", "loop", "window", "rigid", "warp",
                      "modes", "handle"});
    EditFile result{{read_options(table, original)}};
    for (const Table& handle : table.tables("handle")) {
        if (result.places.size() == Handle::kMost)
            throw Error(handle.place(),
                        fmt::format("an edit has {} handles at most", Handle::kMost));
        result.plan.handles.push_back(read_handle(handle, original));
        result.places.push_back(handle.place());
    }
    return result;
}

}  // namespace choron
