#pragma once

#include <fmt/core.h>

#include <span>

#include "scene/body_spec.h"
#include "scene/reading/table.h"

namespace choron {

/// Stands in for `read_shape`, for a caller that knows some shapes already. It is told which body's
/// this one is.
using ShapeReader = std::function<ShapeSpec(const Table& shape, int body)>;

/// Reads a [[body]] table. Its index among the bodies chooses its default name and colour.
BodySpec read_body(const Table& table, int index, const ShapeReader& shape_of = {});

/// For a value that is the name of none of these `Body`s or `BodySpec`s.
template <class Bodies>
Error unknown_body(const Value& value, const Bodies& bodies) {
    constexpr std::size_t kMostListed = 20;
    std::vector<std::string_view> names;
    for (const auto& body : bodies) {
        if (names.size() < kMostListed) names.emplace_back(body.name);
    }
    if (!names.empty()) return {value.place(), unknown_name("body", value.text(), names)};
    return value.error(
        fmt::format("names {}, but the scene has no body", quoted_word(value.text())));
}

/// The name in any case. Returns it as that body spells it.
std::string read_name_of_body(const Value& value, std::span<const BodySpec> bodies);

}  // namespace choron
