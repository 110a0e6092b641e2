#include "formats/lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace choron {
namespace {

/// Removes and returns the text before `end`, which may be npos.
std::string_view take(std::string_view& text, std::size_t end) {
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(taken.size());
    return taken;
}

}  // namespace

Lines::Lines(std::string_view text, std::string file)
    : file_(std::move(file)), size_(text.size()), unread_(without_byte_order_mark(text)) {}

bool Lines::next() {
    line_ = comment_ = {};
    while (!has_word() && !unread_.empty()) {
        const auto* end =
            std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; });
        comment_ = take(unread_, end - unread_.begin());
        line_ = take(comment_, comment_.find('#'));
        take(unread_, unread_.starts_with("\r\n") ? 2 : 1);
        ++number_;
    }
    return has_word();
}

void Lines::next_row(std::string_view kind, long long read, long long promised) {
    if (!next())
        throw error(fmt::format("the file is cut off after {} of its {} {}", read, promised, kind));
}

std::string_view Lines::peek() const {
    const auto is_space = [this](char c) {
        return c == ' ' || (c >= '\t' && c <= '\r') || (c == ',' && has_commas);
    };
    const auto* first = std::ranges::find_if_not(line_, is_space);
    return {first, std::find_if(first, line_.end(), is_space)};
}

std::string_view Lines::word() {
    if (flows && !has_word()) next();
    const std::string_view word = peek();
    line_ = {word.end(), line_.end()};
    return word;
}

std::string Lines::keyword() {
    return lowercase(word());
}

std::string Lines::name() {
    if (comment_.size() > 1 && is_digit(comment_[1]))
        line_ = {line_.begin(), std::exchange(comment_, {}).end()};
    std::string words(word());
    while (has_word()) words += fmt::format(" {}", word());
    return words;
}

template <class Number>
Number Lines::number(std::string_view what) {
    const std::string_view text = word();
    if (text.empty()) {
        throw error(fmt::format("expected {}, but the {}", what,
                                unread_.empty() ? "file is cut off" : "line ends"));
    }
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    Number value{};
    const auto [end, code] = std::from_chars(digits.begin(), digits.end(), value);
    if (code == std::errc() && end == digits.end() && std::isfinite(value)) return value;

    const bool has_comma = text.find_first_of(",;") != std::string_view::npos;
    throw error(fmt::format("expected {}, but found {}{}{}", what, quoted_word(text),
                            has_comma ? "; use a decimal point, and spaces between numbers" : "",
                            unread_.empty() && !has_word() ? "; the file may be cut off" : ""));
}

double Lines::real(std::string_view what) {
    return number<double>(what);
}

long long Lines::integer(std::string_view what) {
    return number<long long>(what);
}

std::vector<float> Lines::trailing_numbers() {
    std::vector<float> numbers;
    while (has_word()) {
        const std::string_view digits = word();
        float value = 0.0F;
        if (std::from_chars(digits.begin(), digits.end(), value).ptr != digits.end()) break;
        numbers.push_back(value);
    }
    return numbers;
}

long long Lines::count(std::string_view what) {
    return checked_count(integer(what), what);
}

long long Lines::checked_count(long long count, std::string_view what) const {
    if (count < 0) throw error(fmt::format("expected {}, but found {}", what, count));
    if (std::cmp_less_equal(count, size_)) return count;
    throw error(
        fmt::format("{} is given as {}, which is too many for a file of {} bytes: the "
                    "header is wrong, or the file is cut off",
                    what, count, size_));
}

int Lines::checked_index(long long index, std::string_view kind, long long size, int first) const {
    if (index >= first && index < first + size) return static_cast<int>(index - first);
    throw error(fmt::format("{} index {} is out of range: they run from {} to {}", kind, index,
                            first, first + size - 1));
}

std::string_view Lines::bytes(std::size_t size) {
    is_binary_ = true;
    line_ = comment_ = {};
    if (size > unread_.size()) throw error("the file is cut off in its binary data");
    return take(unread_, size);
}

}  // namespace choron
