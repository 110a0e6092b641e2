#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace choron {
namespace {

constexpr std::size_t kLongestWord = 40;

/// Levenshtein's distance, one row at a time.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = lowercase(c);
    return result;
}

std::optional<std::size_t> find_name(std::string_view word, Names names) {
    const auto name = std::ranges::find(names, lowercase(word));
    if (name == names.end()) return std::nullopt;
    return name - names.begin();
}

std::string unknown_name(std::string_view kind, std::string_view word, Names names) {
    if (names.empty()) return fmt::format("unknown {} {}; there are none", kind, quoted_word(word));
    const std::string lower = lowercase(word.substr(0, kLongestWord));
    const std::string_view nearest = std::ranges::min(
        names, {}, [&](std::string_view name) { return edit_distance(lower, name); });
    return fmt::format("unknown {} {}; did you mean \"{}\"? (known: {})", kind, quoted_word(word),
                       nearest, fmt::join(names, ", "));
}

std::string quoted_word(std::string_view word) {
    return fmt::format("{:?}{}", word.substr(0, kLongestWord),
                       word.size() > kLongestWord ? "..." : "");
}

}  // namespace choron
