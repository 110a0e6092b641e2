#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace choron {

using Names = std::span<const std::string_view>;

template <class Enum>
std::string_view name_of(Enum value, Names names) {
    return names[static_cast<std::size_t>(value)];
}

// Letters are ASCII's. Those of <cctype> follow the locale, which GLFW or a host program may set,
// and in Turkish "I" is not the capital of "i".

constexpr char lowercase(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr char uppercase(char c) {
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

constexpr bool is_letter(char c) {
    return lowercase(c) != uppercase(c);
}

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

std::string lowercase(std::string_view text);

inline std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// The index of `word` among lower-case `names`, whatever its own case.
std::optional<std::size_t> find_name(std::string_view word, Names names);

/// A message such as: unknown key "yung"; did you mean "young"? (known: density, young)
std::string unknown_name(std::string_view kind, std::string_view word, Names names);

/// A user's word in quotes, made short and printable so that it can stand in a message.
std::string quoted_word(std::string_view word);

}  // namespace choron
