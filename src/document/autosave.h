#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/write_lock.h"
#include "document/document.h"

namespace choron {

/// A copy of a document's unsaved work, which outlives a crash or a kill.
///
/// Each program has a numbered folder, and a lock on it that the system drops when the program
/// dies. So a copy whose lock is free has been left behind.
class Autosave {
public:
    /// Takes over the newest copy that has been left behind, if there is one.
    static std::optional<Autosave> left_behind(const std::filesystem::path& folder);

    /// With an empty path, it keeps nothing.
    explicit Autosave(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Writes the document if it has changed since the last time, or removes the copy if it has
    /// been saved. A failure is thrown once for each change.
    void follow(const Document& document);

    void discard();

    /// Both are of a copy that was left behind.
    std::string origin() const;
    Document recover() const;

private:
    bool take(const std::filesystem::path& own);

    std::filesystem::path folder_;
    std::filesystem::path own_;
    std::unique_ptr<WriteLock> lock_;
    std::shared_ptr<const SetUp> written_;
};

}  // namespace choron
