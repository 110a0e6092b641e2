#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace choron {

/// Of the layout that blocks and their files are written in.
inline constexpr int kArchiveVersion = 6;

/// The first that was released. All from this one on can be read.
inline constexpr int kOldestArchiveVersion = 5;

struct Block;
using BlockPtr = std::shared_ptr<const Block>;

/// Compressed bytes, in memory or in a file, which never change. A block owns those that it refers
/// to, so dropping the old end of a recording frees exactly what nothing later needs.
struct Block {
    /// Files store these numbers.
    enum class Kind : std::uint8_t {
        kPart = 0,  ///< it has a meaning only to the blocks that need it
        kEnd = 1,
        kClip = 2,
        kKeyframes = 3,
        kBody = 4,
        kEdits = 5,
        kFilm = 6,
    };

    static BlockPtr pack(Kind kind, std::string_view content, std::vector<BlockPtr> needs = {});

    Block(Kind its_kind, std::vector<BlockPtr> its_needs, std::size_t its_size,
          std::function<std::string()> fetch);

    /// Empty if the bytes are damaged.
    std::optional<std::string> unpack() const;

    Kind kind;
    int version = kArchiveVersion;  ///< a block that is copied to a new file keeps its own
    std::vector<BlockPtr> needs;
    int depth = 0;     ///< the longest chain of needs
    std::size_t size;  ///< when packed
    std::function<std::string()> packed;
};

}  // namespace choron
