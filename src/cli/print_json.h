#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace choron::cli {

/// A body may be named after a file, whose name need not be UTF-8. Bytes that are not are replaced.
inline void print_json(const nlohmann::ordered_json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

}  // namespace choron::cli
