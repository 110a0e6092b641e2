#pragma once

#include <algorithm>
#include <utility>

#include "gl/objects.h"

namespace choron::gpu {

/// A buffer whose items are handed out one range after another, and taken back all at once. It
/// keeps its storage, so a steady step asks the driver for none.
template <class Item>
class Arena {
public:
    /// Returns the first of so many more. The others keep their values.
    int take(std::size_t count) {
        if (size_ + count > room_) {
            Buffer larger;
            room_ = size_ + count + (size_ + count) / 16;
            larger.allocate(room_ * sizeof(Item));
            if (size_ > 0) buffer_.copy_to(larger, 0, 0, size_ * sizeof(Item));
            buffer_ = std::move(larger);
        }
        return static_cast<int>(std::exchange(size_, size_ + count));
    }

    void write(std::size_t first, std::span<const Item> items) const {
        if (!items.empty()) buffer_.write(first * sizeof(Item), items);
    }

    int append(std::span<const Item> items) {
        const int first = take(items.size());
        write(first, items);
        return first;
    }

    /// Takes all back, and hands out so many; but always some, so that it can be bound.
    void reset(std::size_t count) {
        size_ = 0;
        take(std::max<std::size_t>(1, count));
    }

    void assign(std::span<const Item> items) {
        reset(items.size());
        write(0, items);
    }

    std::size_t size() const { return size_; }
    const Buffer& buffer() const { return buffer_; }

private:
    Buffer buffer_;
    std::size_t size_ = 0;
    std::size_t room_ = 0;
};

}  // namespace choron::gpu
