#include "archive/archive.h"

#include <algorithm>

#include "base/error.h"

namespace choron {

Archive::Archive(BlockCache& block_cache, const Block& block)
    : block_cache_(block_cache), is_reading_(true), version_(block.version), needs_(block.needs) {
    std::optional<std::string> content = block.unpack();
    if (!content) fail();
    content_ = std::move(*content);
}

std::size_t Archive::count(std::size_t items, std::size_t least_item_size) {
    auto number = static_cast<std::uint32_t>(items);
    (*this)(number);
    require(number * least_item_size <= content_.size() - position_);
    return number;
}

void Archive::link(BlockPtr& block) {
    std::uint32_t place = 0;
    if (!is_reading_) {
        place = places_.try_emplace(block.get(), needs_.size()).first->second;
        if (place == needs_.size()) needs_.push_back(block);
    }
    (*this)(place);
    require(place < needs_.size());
    if (is_reading_) block = needs_[place];
}

std::string Archive::take() {
    const std::size_t size = std::exchange(position_, 0);
    return size == content_.size() ? std::exchange(content_, {}) : content_.substr(0, size);
}

void Archive::open(std::string part) {
    content_ = std::move(part);
    position_ = 0;
}

BlockPtr Archive::pack(Block::Kind kind) {
    places_.clear();
    return Block::pack(kind, {content_.data(), std::exchange(position_, 0)},
                       std::exchange(needs_, {}));
}

void Archive::make_room(std::size_t size) {
    if (is_reading_) fail();
    content_.resize(std::max(position_ + size, 2 * content_.size()));
}

void Archive::fail() const {
    throw Error({block_cache_.file()}, "the file is damaged: what it holds makes no sense");
}

void store(Archive& archive, std::string& text) {
    const std::size_t size = archive.count(text.size());
    if (archive.is_reading()) text.resize(size);
    archive.bytes(text.data(), size);
}

void store(Archive& archive, Points& points) {
    const std::size_t count = archive.count(points.cols(), sizeof(Vec4));
    if (archive.is_reading()) points.resize(4, static_cast<Eigen::Index>(count));
    archive.bytes(points.data(), count * sizeof(Vec4));
}

}  // namespace choron
