#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "archive/block.h"
#include "base/atomic_file.h"
#include "base/files.h"

// The container of recordings and saved bodies. docs/recordings.md gives its layout.

namespace choron {

struct FileFormat {
    std::string_view name;
    int version;
};

/// Appends blocks to a file, each after those that it needs. So any start of the file can be read.
class BlockWriter {
public:
    BlockWriter(const std::filesystem::path& path, FileFormat format);

    /// Writes the block, and what it needs that the file lacks.
    void write(const BlockPtr& block);

    /// Gives the file its name before it is finished. Until then an old one of that name stays.
    void publish() { file_.publish(); }

    /// Marks the file as whole, and publishes it.
    void finish();

private:
    std::uint32_t number_of(const BlockPtr& block);

    AtomicFile file_;
    std::map<std::weak_ptr<const Block>, std::uint32_t, std::owner_less<>> numbers_;
    std::size_t numbers_in_use_ = 0;  ///< when those of dead blocks were last dropped
    std::uint32_t count_ = 0;
};

/// What is sound in a file. The blocks' bytes stay on the disk until they are unpacked.
struct BlockFile {
    /// Checks every block's checksum. Throws for another format, or a version that is not read.
    static BlockFile read(const std::filesystem::path& path, FileFormat format);

    std::vector<BlockPtr> blocks;  ///< in order, without the parts and the end
    bool has_end = false;

    struct Damage {
        std::uint64_t byte;  ///< where the first damaged block starts
        std::size_t place;   ///< how many of `blocks` come before it
    };
    std::optional<Damage> damage;
};

}  // namespace choron
