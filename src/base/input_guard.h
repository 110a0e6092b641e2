#pragma once

#include <filesystem>

namespace choron {

/// While it lives, no file that any thread has read can be written over, by whatever path or link.
/// A command holds one, and there is only one at a time.
class InputGuard {
public:
    InputGuard();
    ~InputGuard();
    InputGuard(const InputGuard&) = delete;
    InputGuard& operator=(const InputGuard&) = delete;

    /// Whatever opens a file for reading calls this. With no guard it does nothing.
    static void add(const std::filesystem::path& input);

    /// Lets a file be written after all. Returns whether it was an input.
    static bool remove(const std::filesystem::path& file);

    /// Throws if the output is an input.
    static void check(const std::filesystem::path& output);
};

}  // namespace choron
