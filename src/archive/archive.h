#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "archive/block_cache.h"
#include "base/copy_on_write.h"
#include "math/types.h"

namespace choron {

static_assert(std::endian::native == std::endian::little, "files hold numbers as memory does");

/// Writes values to a block, or reads them from one. Each type has a single function
/// `store(Archive&, T&)` that serves both ways, so the two cannot drift apart.
class Archive {
public:
    /// For writing.
    explicit Archive(BlockCache& block_cache) : block_cache_(block_cache) {}

    /// For reading. Whatever makes no sense throws an `Error`.
    Archive(BlockCache& block_cache, const Block& block);

    bool is_reading() const { return is_reading_; }
    int version() const { return version_; }
    BlockCache& block_cache() { return block_cache_; }

    template <class... Values>
    void operator()(Values&... values) {
        (store(*this, values), ...);
    }

    /// Writing changes nothing, whatever the signatures say.
    template <class... Values>
    void write(const Values&... values) {
        (*this)(const_cast<Values&>(values)...);
    }

    [[gnu::always_inline]] void bytes(void* data, std::size_t size) {
        if (size == 0) return;
        if (size > content_.size() - position_) make_room(size);
        char* const place = &content_[std::exchange(position_, position_ + size)];
        if (is_reading_) {
            std::memcpy(data, place, size);
        } else {
            std::memcpy(place, data, size);
        }
    }

    /// Stores a number of items. One is refused that could not fit in what is left to read.
    std::size_t count(std::size_t items, std::size_t least_item_size = 1);

    /// Stores a reference to another block.
    void link(BlockPtr& block);

    /// Throws unless what has been read meets the condition.
    void require(bool condition) const {
        if (is_reading_ && !condition) fail();
    }

    /// Makes room for this many bytes more to be written.
    void reserve(std::size_t size) { make_room(size); }

    /// Takes out what has been written so far, to be stored as one string among others.
    std::string take();

    /// Goes on reading from such a string.
    void open(std::string part);

    BlockPtr pack(Block::Kind kind = Block::Kind::kPart);

private:
    void make_room(std::size_t size);
    [[noreturn]] void fail() const;

    BlockCache& block_cache_;
    bool is_reading_ = false;
    int version_ = kArchiveVersion;
    std::string content_;
    std::size_t position_ = 0;
    std::vector<BlockPtr> needs_;
    std::map<const Block*, std::uint32_t> places_;  ///< among the needs, while writing
};

template <class Number>
    requires std::is_arithmetic_v<Number>
void store(Archive& archive, Number& number) {
    archive.bytes(&number, sizeof number);
}

void store(Archive& archive, std::string& text);
void store(Archive& archive, Points& points);

/// For an enumeration whose values run from 0 to count - 1.
template <class Enum>
void store_choice(Archive& archive, Enum& value, std::size_t count) {
    auto number = static_cast<std::uint8_t>(value);
    archive(number);
    archive.require(number < count);
    if (archive.is_reading()) value = static_cast<Enum>(number);
}

inline void store(Archive& archive, bool& flag) {
    store_choice(archive, flag, 2);
}

template <int Rows, int Columns>
void store(Archive& archive, Eigen::Matrix<double, Rows, Columns>& matrix) {
    archive.bytes(matrix.data(), sizeof(double) * Rows * Columns);
}

template <class T, std::size_t N>
void store(Archive& archive, std::array<T, N>& items) {
    if constexpr (std::is_arithmetic_v<T>) return archive.bytes(items.data(), sizeof items);
    for (T& item : items) archive(item);
}

template <class T>
void store(Archive& archive, std::vector<T>& items) {
    const std::size_t count = archive.count(items.size());
    if (archive.is_reading()) items.clear();
    for (std::size_t i = 0; i < count; ++i)
        archive(archive.is_reading() ? items.emplace_back() : items[i]);
}

template <class T>
void store(Archive& archive, std::optional<T>& value) {
    bool is_present = value.has_value();
    archive(is_present);
    if (archive.is_reading()) value.reset();
    if (is_present) archive(value ? *value : value.emplace());
}

template <class T>
void store(Archive& archive, CopyOnWrite<T>& value) {
    if (archive.is_reading()) return archive(value.edit());
    archive.write(value());
}

template <class T>
void store(Archive& archive, std::map<int, T>& items) {
    const std::size_t count = archive.count(items.size());
    if (!archive.is_reading()) {
        for (const auto& [key, item] : items) archive.write(key, item);
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        int key = 0;
        archive(key);
        archive(items[key]);
    }
}

/// Stores an object that never changes in a block of its own, once for all that share it.
/// `pack(object)` makes that block, and `unpack(block)` a pointer to the object.
template <class T, class Pack, class Unpack>
void store_shared(Archive& archive, std::shared_ptr<T>& object, Pack pack, Unpack unpack) {
    BlockCache& block_cache = archive.block_cache();
    BlockPtr block;
    if (archive.is_reading()) {
        archive.link(block);
        object = std::static_pointer_cast<T>(
            std::const_pointer_cast<void>(block_cache.object_in(block, typeid(T))));
        if (object) return;
        object = unpack(block);
    } else {
        const BlockPtr known = block_cache.block_of(object);
        block = known ? known : pack(*object);
        archive.link(block);
        if (known) return;
    }
    block_cache.put(block, object, typeid(T));
}

template <class T>
void store(Archive& archive, std::shared_ptr<T>& object) {
    const auto pack = [&](const T& value) {
        Archive own(archive.block_cache());
        own.write(value);
        return own.pack();
    };
    const auto unpack = [&](const BlockPtr& block) {
        auto value = std::make_shared<std::remove_const_t<T>>();
        Archive(archive.block_cache(), *block)(*value);
        return value;
    };
    store_shared(archive, object, pack, unpack);
}

/// For a pointer that may be null.
template <class T>
void store_if_any(Archive& archive, std::shared_ptr<const T>& object) {
    bool is_present = object != nullptr;
    archive(is_present);
    if (is_present) archive(object);
}

}  // namespace choron
