#pragma once

#include <filesystem>

namespace choron {

/// The sole right, among all processes, to write a file of some name. It is a hidden file beside
/// that one, with a lock that the system drops when its holder dies. So the temporary files of a
/// killed process can be told from a living one's, and each new lock removes those in its folder.
class WriteLock {
public:
    /// Throws if the name is being written already.
    explicit WriteLock(const std::filesystem::path& target);
    ~WriteLock();
    WriteLock(const WriteLock&) = delete;
    WriteLock& operator=(const WriteLock&) = delete;

    /// A new hidden name in the target's folder. A file there must go before the lock does.
    std::filesystem::path temporary_path();

private:
    std::filesystem::path path_;
    int descriptor_ = -1;
    int temporaries_ = 0;
};

}  // namespace choron
