#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace choron {

/// A dialog that lists a folder's folders, scenes, meshes and recordings.
class FileBrowser {
public:
    /// In the folder where it last was, or at first in the working one.
    void open();

    /// Returns the file that has just been chosen.
    std::optional<std::string> draw();

private:
    struct Entry {
        bool is_file;
        std::string name;
    };

    void enter(const std::filesystem::path& folder);

    /// Enters a folder, or returns a file.
    std::optional<std::string> choose(const std::filesystem::path& path);

    std::filesystem::path folder_ = ".";
    std::array<char, 4096> typed_{};
    std::vector<Entry> entries_;
    std::string problem_;
};

}  // namespace choron
