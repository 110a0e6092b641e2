#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/error.h"

namespace choron {

/// Such as ".toml", in lower case.
std::string ending_of(const std::filesystem::path& path);

/// The folder that holds a file: "." for a bare name.
std::filesystem::path folder_of(const std::filesystem::path& path);

/// Reads "PATH: cannot VERB the file: " and why the last system call failed.
Error file_error(const std::filesystem::path& path, std::string_view verb);

/// The file's bytes. Throws if it cannot be read, or holds more than 256 MiB.
std::string read_file(const std::filesystem::path& path);

/// Throws unless `write_file` is likely to succeed, so that long work can be refused early.
/// Call it once the inputs are read, since an `InputGuard` knows them only then.
void require_writable(const std::filesystem::path& path);

/// Replaces the file in one move: it appears whole, or what was there stays.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace choron
