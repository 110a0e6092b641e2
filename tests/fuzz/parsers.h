#pragma once

#include <filesystem>
#include <ostream>
#include <span>
#include <string>
#include <string_view>

namespace choron::test {

/// A kind of file that we read with code of our own. tests/fuzz/inputs/NAME has examples of it.
struct Parser {
    std::string_view name;
    std::string_view ending;

    /// Reads a file, and uses what it holds. It may throw `Error`, and fail in no other way.
    void (*use)(const std::filesystem::path&);

    friend std::ostream& operator<<(std::ostream& out, const Parser& parser) {
        return out << parser.name;
    }
};

std::span<const Parser> parsers();

/// Gives the parser a file with these bytes. Returns the error's message, or nothing.
std::string feed(const Parser& parser, std::string_view bytes);

}  // namespace choron::test
