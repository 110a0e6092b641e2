#include "formats/lines.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace choron {
namespace {

constexpr std::string_view kSpace = " \t\v\f";

/// Removes and returns the text before `end`, which may be npos.
std::string_view take(std::string_view& text, std::size_t end) {
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(taken.size());
    return taken;
}

}  // namespace

Lines::Lines(std::string_view text, std::string file)
    : file_(std::move(file)), unread_(without_byte_order_mark(text)) {}

bool Lines::next() {
    line_ = {};
    while (!has_word() && !unread_.empty()) {
        line_ = take(unread_, unread_.find_first_of("\r\n"));
        line_ = line_.substr(0, line_.find('#'));
        take(unread_, unread_.starts_with("\r\n") ? 2 : 1);
        ++number_;
    }
    return has_word();
}

std::string_view Lines::word() {
    take(line_, line_.find_first_not_of(kSpace));
    return take(line_, line_.find_first_of(kSpace));
}

bool Lines::has_word() const {
    return line_.find_first_not_of(kSpace) != std::string_view::npos;
}

template <class Number>
Number Lines::number(std::string_view what) {
    const std::string_view text = word();
    if (text.empty()) {
        throw Error(place(), fmt::format("expected {}, but the {}", what,
                                         unread_.empty() ? "file is cut off" : "line ends"));
    }
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    Number value{};
    const auto [end, code] = std::from_chars(digits.begin(), digits.end(), value);
    if (code != std::errc() || end != digits.end() || !std::isfinite(value)) {
        const bool has_comma = text.find_first_of(",;") != std::string_view::npos;
        throw Error(
            place(),
            fmt::format("expected {}, but found {}{}", what, quoted_word(text),
                        has_comma ? "; use a decimal point, and spaces between numbers" : ""));
    }
    return value;
}

double Lines::real(std::string_view what) {
    return number<double>(what);
}

long long Lines::count(std::string_view what) {
    const auto value = number<long long>(what);
    if (value < 0) throw Error(place(), fmt::format("expected {}, but found {}", what, value));
    return value;
}

int Lines::index(std::string_view kind, long long size) {
    const auto value = number<long long>(fmt::format("a {} index", kind));
    if (value < 0 || value >= size) {
        throw Error(place(), fmt::format("{} index {} is out of range: they run from 0 to {}", kind,
                                         value, size - 1));
    }
    return static_cast<int>(value);
}

}  // namespace choron
