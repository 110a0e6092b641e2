#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace choron {

/// A file compiled into the program by `choron_embed` in CMake.
struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;
};

/// The files' names, without their endings.
inline std::vector<std::string_view> stems_of(std::span<const EmbeddedFile> files) {
    std::vector<std::string_view> names;
    for (const EmbeddedFile& file : files)
        names.push_back(file.name.substr(0, file.name.rfind('.')));
    return names;
}

inline std::optional<std::string_view> find_embedded(std::span<const EmbeddedFile> files,
                                                     std::string_view name) {
    const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
    if (file == files.end()) return std::nullopt;
    return file->bytes;
}

}  // namespace choron
