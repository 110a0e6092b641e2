#include "editing/modes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/print_json.h"
#include "cli/source.h"

namespace choron::cli {
namespace {

const Body& body_named(const State& state, const std::string& name) {
    std::vector<std::string_view> names;
    for (const Body& body : state.bodies) {
        if (name.empty() ? body.kind != Kind::kStatic : lowercase(body.name) == lowercase(name))
            return body;
        names.emplace_back(body.name);
    }
    throw Error(name.empty() ? "no body in it can move" : unknown_name("body", name, names));
}

void print_modes(const Body& body, int count, bool json) {
    if (body.kind == Kind::kStatic) throw Error(body.name + " is static, and has no modes");
    std::vector<double> values;
    for (const Piece& piece : body.pieces)
        std::ranges::copy(Modes::of(body, piece, count).eigenvalues, std::back_inserter(values));
    std::ranges::sort(values);
    values.resize(std::min<std::size_t>(values.size(), count));
    if (json) return print_json({{"body", body.name}, {"eigenvalues", values}});

    fmt::print("{}\nmode    rad^2/s^2         Hz\n", body.name);
    for (int i = 0; const double value : values)
        fmt::print("{:4} {:12.4f} {:10.4f}\n", ++i, value, std::sqrt(value) / radians(360.0));
}

}  // namespace

void modes(const SceneArguments& arguments, const std::string& body, int count, bool json) {
    const Source source(arguments, {}, 0);
    const State& state = source.frames->recorded(0).state;
    try {
        print_modes(body_named(state, body), count, json);
    } catch (const Error& error) {
        throw Error({arguments.scene}, error.what());
    }
}

}  // namespace choron::cli
