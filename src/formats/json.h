#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/error.h"

// What the formats that are written in JSON share. `format` is the name of one.

namespace choron {

/// A whole number that is written as 2.0 becomes an integer, as JSON Schema has it.
inline nlohmann::json parse_json(std::string_view text, const std::filesystem::path& path,
                                 std::string_view format) {
    constexpr int kDeepest = 100;  // copying takes a call for each level
    const auto check = [&](int depth, auto /*event*/, nlohmann::json& value) {
        if (depth > kDeepest)
            throw Error({path.string()}, "its lists and objects are nested over 100 deep");
        const double number = value.is_number_float() ? value.get<double>() : -1.0;
        if (number >= 0.0 && number < 1e15 && number == std::floor(number))
            value = static_cast<std::uint64_t>(number);
        return true;
    };
    try {
        return nlohmann::json::parse(text, check);
    } catch (const nlohmann::json::parse_error& fault) {
        const auto line = std::ranges::count(text.substr(0, fault.byte), '\n');
        throw Error({path.string(), static_cast<int>(line) + 1},
                    fault.byte > text.size()
                        ? "the file is cut off"
                        : fmt::format("this is not well-formed JSON, so not a {} file", format));
    } catch (const nlohmann::json::out_of_range&) {
        throw Error({path.string()}, "a number is too large");
    }
}

template <class Work>
auto with_json_errors(const std::filesystem::path& path, std::string_view format,
                      const Work& work) {
    try {
        return work();
    } catch (const nlohmann::json::exception& fault) {
        const std::string_view cause = fault.what();
        throw Error({path.string()}, fmt::format("this is not laid out as a {} file is: {}", format,
                                                 cause.substr(cause.find(']') + 2)));
    }
}

}  // namespace choron
