#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace choron {

/// The file's bytes. Throws if it cannot be read, or holds more than 256 MiB.
std::string read_file(const std::filesystem::path& path);

/// Throws unless `write_file` is likely to succeed, so that long work can be refused early.
void require_writable(const std::filesystem::path& path);

/// Replaces the file in one move: it appears whole, or what was there stays.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace choron
