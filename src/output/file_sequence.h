#pragma once

#include <deque>
#include <filesystem>
#include <string_view>

#include "base/atomic_file.h"
#include "base/files.h"

namespace choron {

/// Whether the file's own name has a place for a number: %d, or %04d for at least four digits.
bool is_numbered(const std::filesystem::path& name);

/// The name with the number in its last such place, if it has one. All else in it stays as it is.
std::filesystem::path with_number(const std::filesystem::path& name, int number);

/// The file of a numbered name that has the lowest number of those that exist, or an empty path.
/// It reads the whole folder.
std::filesystem::path first_existing(const std::filesystem::path& name);

/// Files that are numbered from 0, and appear together or not at all.
class FileSequence {
public:
    explicit FileSequence(std::filesystem::path name);

    void add(std::string_view bytes);
    void publish();

private:
    std::filesystem::path name_;
    std::shared_ptr<WriteLock> lock_;
    std::deque<AtomicFile> files_;
};

}  // namespace choron
