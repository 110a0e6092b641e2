#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <string_view>

#include "base/write_lock.h"

namespace choron {

/// A file that is being written. It stands beside its target under a hidden name until it is
/// published, and is removed if that never happens. All errors name the target.
class AtomicFile {
public:
    /// Throws as `require_writable` does, or if another is writing the target. Files that are made
    /// together in one folder can share a lock.
    explicit AtomicFile(std::filesystem::path target, std::shared_ptr<WriteLock> lock = nullptr);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    /// Where it is for now.
    const std::filesystem::path& path() const { return path_; }

    const std::shared_ptr<WriteLock>& lock() const { return lock_; }

    /// Hands the bytes to the system, so that they outlive this process.
    void append(std::string_view bytes);

    /// Ends the writing. Many can then wait together without using up open files.
    void close();

    /// Replaces the target in one move. Unless it has been closed, more can be appended afterwards,
    /// and the lock is kept.
    void publish();

private:
    std::filesystem::path target_;
    std::shared_ptr<WriteLock> lock_;
    std::filesystem::path path_;
    std::ofstream stream_;
};

}  // namespace choron
