#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/input_guard.h"
#include "cli/commands.h"
#include "cli/print_json.h"
#include "cli/progress.h"
#include "cli/source.h"
#include "editing/edit_file.h"
#include "editing/editor.h"
#include "output/exports.h"

namespace choron::cli {
namespace {

Edits solved(const Original& original, const std::string& path) {
    const EditFile file = EditFile::parse(read_file(path), path, original);
    try {
        return Editor(original).solve(file.plan);
    } catch (const HandleError& error) {
        throw Error(file.places[error.handle], error.what());
    } catch (const Error& error) {
        throw Error({path}, error.what());
    }
}

/// Measured on the edited motion, as it will be played.
void print_handles(const Recording& recording, bool json) {
    const std::unique_ptr<FrameSource> source = FrameSource::of(recording);
    auto rows = nlohmann::ordered_json::array();
    if (!json) fmt::print("step  body              misses by, m   and m/s\n");
    for (const Handle& handle : recording.edits.plan.handles) {
        State state = source->recorded(handle.step).state;
        const Body& body = *state.find_body(handle.body);
        const Spot spot = Spot::of(body, handle.rest_point);
        const Vec4 x = spot.point.at(body.pieces[spot.piece].positions());
        const Vec4 v = spot.point.at(body.pieces[spot.piece].velocities());
        const double miss = (handle.position.value_or(x) - x).norm();
        const double speed_miss = (handle.velocity.value_or(v) - v).norm();
        if (!json)
            fmt::print("{:4}  {:17} {:12.1e} {:9.1e}\n", handle.step, body.name, miss, speed_miss);
        rows.push_back({{"step", handle.step},
                        {"body", body.name},
                        {"position", {x[0], x[1], x[2], x[3]}},
                        {"velocity", {v[0], v[1], v[2], v[3]}},
                        {"position_error", miss},
                        {"velocity_error", speed_miss}});
    }
    if (json) print_json({{"steps", recording.last_step()}, {"handles", rows}});
}

}  // namespace

void edit(const SceneArguments& arguments, const std::string& edits, const std::string& output,
          bool json) {
    const InputGuard inputs;
    Recording recording = read_recording(arguments).recording;
    require_writable(output);
    recording.edits = solved(original_of(recording), edits);
    catch_interruptions();
    finish(*export_recording(recording, output), "clips");
    print_handles(recording, json);
}

}  // namespace choron::cli
