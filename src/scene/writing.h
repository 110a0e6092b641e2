#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "bodies/state.h"
#include "snapshot/film.h"

// The parts of a scene as TOML, in the words that `reading/` takes.

namespace choron {

/// A table's keys, each with the text of its value.
using Keys = std::vector<std::pair<std::string, std::string>>;

std::string as_lines(const Keys& keys);
std::string as_inline_table(const Keys& keys);

template <class Vector>
std::string toml_list(const Vector& items) {
    return fmt::format("[{}]", fmt::join(std::span(items.data(), items.size()), ", "));
}

template <class Enum>
std::string toml_name(Enum value, Names names) {
    return fmt::format(R"("{}")", name_of(value, names));
}

/// Turns of no angle are left out.
std::string toml_rotation(std::span<const Turn> turns);
std::string toml_spin(const Bivector& spin);

Keys world_keys(const Settings& settings);
Keys view_keys(const View& view);
Keys display_keys(const Display& display);
Keys shot_keys(const Shot& shot);
Keys look_keys(const Look& look);

/// A body that is the nth of a .chbody file.
Keys saved_body_keys(const Body& body, const std::string& file, std::size_t index);

/// A joint's keys, but for those that name its bodies and say where its ends are.
Keys joint_keys(const Joint& joint);

/// Its key `saved`, which says where the ends are in their bodies at rest.
std::string toml_saved_ends(const Joint& joint);

/// All of a joint's keys. Its bodies go by their numbers, since two may share a name.
Keys saved_joint_keys(const Joint& joint, const State& state);

}  // namespace choron
