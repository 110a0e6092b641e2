#include "formats/written_number.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "base/text.h"

namespace choron {
namespace {

/// With a plain minus, and with every kind of gap between thousands as a space.
std::string plain_number(std::string_view number) {
    constexpr std::array<std::array<std::string_view, 2>, 5> kSpellings{
        {{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"'", " "}, {"\t", " "}}};
    std::string text;
    while (!number.empty()) {
        const auto* spelling = std::ranges::find_if(
            kSpellings, [&](const auto& pair) { return number.starts_with(pair[0]); });
        const bool is_known = spelling != kSpellings.end();
        text += is_known ? (*spelling)[1] : number.substr(0, 1);
        number.remove_prefix(is_known ? (*spelling)[0].size() : 1);
    }
    text.erase(0, text.find_first_not_of(" +"));
    text.erase(text.find_last_not_of(' ') + 1);
    return text;
}

std::optional<double> read_with(char decimal, std::string_view number) {
    std::string text = plain_number(number);
    const std::size_t first = text.starts_with('-') ? 1 : 0;
    std::size_t end = std::min(text.find_first_of(decimal == '.' ? ".eE" : ",eE"), text.size());
    if (end < text.size() && text[end] == decimal) text[end] = '.';
    const char gap = decimal == '.' ? ',' : '.';
    bool has_gaps = false;
    for (; end > first + 4 && (text[end - 4] == gap || text[end - 4] == ' '); end -= 4) {
        text.erase(end - 4, 1);
        has_gaps = true;
    }
    const bool has_stray_gap = text.find(gap) < end;
    if (has_stray_gap || (has_gaps && (end - first > 3 || text[first] == '0'))) return std::nullopt;
    if (decimal == ',' && std::ranges::count(text, '.') > std::ranges::count(number, ','))
        return std::nullopt;

    double value = 0.0;
    const auto [stop, code] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (code != std::errc() || stop != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

}  // namespace

void NumberStyle::learn(std::string_view number) {
    lead_of_points_ += (read_with('.', number) ? 1 : 0) - (read_with(',', number) ? 1 : 0);
}

double NumberStyle::read(std::string_view number, std::string_view what, const Place& place) const {
    const std::optional<double> pointed = read_with('.', number);
    const std::optional<double> with_comma = read_with(',', number);
    if (lead_of_points_ == 0 && pointed && with_comma && *pointed != *with_comma) {
        throw Error(place,
                    fmt::format("the {} {} could be {} or {}; write it with more or fewer decimals",
                                what, quoted_word(number), *pointed, *with_comma));
    }
    if (const auto value = lead_of_points_ < 0 ? with_comma : pointed) return *value;
    if (pointed || with_comma) {
        throw Error(
            place, fmt::format("the {} {} does not have the decimal {} that the other numbers have",
                               what, quoted_word(number), lead_of_points_ < 0 ? "comma" : "point"));
    }
    throw Error(place, fmt::format("the {} must be a number, not {}", what, quoted_word(number)));
}

}  // namespace choron
