#pragma once

#include <filesystem>
#include <vector>

#include "archive/block.h"
#include "bodies/body.h"

namespace choron {

/// A .chbody file, which holds bodies exactly as they are: cut, bent, moving and pinned.
class BodyFile {
public:
    static void write(const std::filesystem::path& path, const std::vector<Body>& bodies);

    /// Throws unless the file is whole, and has a body.
    explicit BodyFile(const std::filesystem::path& path);

    int size() const { return static_cast<int>(blocks_.size()); }
    Body read(int index) const;

private:
    std::string file_;
    std::vector<BlockPtr> blocks_;
};

}  // namespace choron
