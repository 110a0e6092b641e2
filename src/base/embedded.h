#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

namespace choron {

/// A file compiled into the program by `choron_embed` in CMake.
struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;
};

inline std::optional<std::string_view> find_embedded(std::span<const EmbeddedFile> files,
                                                     std::string_view name) {
    const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
    if (file == files.end()) return std::nullopt;
    return file->bytes;
}

}  // namespace choron
