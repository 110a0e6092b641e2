#include "archive/block_cache.h"

namespace choron {

BlockPtr BlockCache::block_of(const std::shared_ptr<const void>& object) const {
    const auto found = blocks_.find(object);
    return found == blocks_.end() ? nullptr : found->second;
}

std::shared_ptr<const void> BlockCache::object_in(const BlockPtr& block,
                                                  std::type_index type) const {
    const auto found = objects_.find({block, type});
    return found == objects_.end() ? nullptr : found->second.lock();
}

void BlockCache::put(const BlockPtr& block, const std::shared_ptr<const void>& object,
                     std::type_index type) {
    blocks_[object] = block;
    objects_[{block, type}] = object;
}

void BlockCache::tidy() {
    std::erase_if(blocks_, [](const auto& entry) { return entry.first.expired(); });
    std::erase_if(objects_, [](const auto& entry) { return entry.second.expired(); });
    std::erase_if(bases, [](const auto& entry) { return !entry.second.is_recent; });
    for (auto& [key, base] : bases) base.is_recent = false;
}

}  // namespace choron
