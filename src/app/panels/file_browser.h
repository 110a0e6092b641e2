#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/file_request.h"

namespace choron {

/// What the file dialog holds: a folder's folders, and those of its files that suit the request.
class FileBrowser {
public:
    /// In the suggestion's folder, or else where it last was, or at first in the working one.
    void open(const FileRequest& request);

    /// Returns the file that has just been chosen. The line that it ends with has room for Cancel.
    std::optional<std::filesystem::path> draw();

private:
    struct Entry {
        bool is_file;
        std::string name;
    };

    bool suits(const std::filesystem::path& file) const;
    void enter(const std::filesystem::path& folder);
    std::optional<std::filesystem::path> list_entries();
    void suggest(const std::string& name);

    FileRequest::Purpose purpose_ = FileRequest::Purpose::kOpen;
    std::filesystem::path folder_ = ".";
    std::array<char, 4096> typed_{};
    bool takes_keys_ = false;
    std::vector<Entry> entries_;
    std::string problem_;
};

}  // namespace choron
