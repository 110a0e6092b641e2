#pragma once

#include <map>
#include <memory>
#include <string>
#include <typeindex>
#include <utility>

#include "archive/block.h"

namespace choron {

struct CutMesh;

/// Remembers which block holds which shared object, so that each is packed or unpacked only once.
/// It keeps none alive but the bases.
class BlockCache {
public:
    /// `file` is what errors name.
    explicit BlockCache(std::string file = "") : file_(std::move(file)) {}

    const std::string& file() const { return file_; }

    /// Both give null for what is not here.
    BlockPtr block_of(const std::shared_ptr<const void>& object) const;
    std::shared_ptr<const void> object_in(const BlockPtr& block, std::type_index type) const;

    void put(const BlockPtr& block, const std::shared_ptr<const void>& object,
             std::type_index type);

    /// Forgets objects that have died, and bases that have not been renewed since the last call.
    void tidy();

    /// A solid's mesh, against which the next solid of the same piece is stored as a patch.
    struct Base {
        BlockPtr block;
        std::shared_ptr<const CutMesh> mesh;
        bool is_recent = true;
    };

    /// By the cell size and the first vertex's id, which a cut seldom changes.
    std::map<std::pair<double, int>, Base> bases;

private:
    std::string file_;
    std::map<std::weak_ptr<const void>, BlockPtr, std::owner_less<>> blocks_;
    std::map<std::pair<BlockPtr, std::type_index>, std::weak_ptr<const void>> objects_;
};

}  // namespace choron
