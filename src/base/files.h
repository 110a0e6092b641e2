#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "base/error.h"

namespace choron {

/// Such as ".toml", in lower case.
std::string ending_of(const std::filesystem::path& path);

/// Reads "PATH: cannot VERB the file: " and why the last system call failed.
Error file_error(const std::filesystem::path& path, std::string_view verb);

/// The file's bytes. Throws if it cannot be read, or holds more than 256 MiB.
std::string read_file(const std::filesystem::path& path);

/// Throws unless `write_file` is likely to succeed, so that long work can be refused early.
void require_writable(const std::filesystem::path& path);

/// A file that is being written. It stands beside its target under another name until it is
/// published, and is removed if that never happens. All errors name the target.
class Draft {
public:
    explicit Draft(std::filesystem::path target);
    ~Draft();
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    /// Where it is for now.
    const std::filesystem::path& path() const { return path_; }

    /// Hands the bytes to the system, so that they outlive this process.
    void append(std::string_view bytes);

    /// Ends the writing. Many drafts can then wait together without using up open files.
    void close();

    /// Replaces the target in one move. More can be appended afterwards.
    void publish();

private:
    std::filesystem::path target_;
    std::filesystem::path path_;
    std::ofstream stream_;
};

/// Replaces the file in one move: it appears whole, or what was there stays.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace choron
