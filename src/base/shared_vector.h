#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

namespace choron {

/// A growing array that is cheap to copy: copies share its full chunks until one writes to them.
/// The items after those are its own, so a short one takes no more room than it needs.
template <class T>
class SharedVector {
public:
    static constexpr unsigned kChunkSize = 512;
    using Chunk = std::array<T, kChunkSize>;
    using Chunks = std::vector<std::shared_ptr<Chunk>>;

    SharedVector() = default;
    SharedVector(Chunks chunks, unsigned size)
        : chunks_(std::move(chunks)), shared_(size - size % kChunkSize) {
        if (size == shared_) return;
        tail_.assign(chunks_.back()->begin(), chunks_.back()->begin() + (size - shared_));
        chunks_.pop_back();
    }

    /// The last is padded.
    Chunks chunks() const {
        Chunks all = chunks_;
        if (!tail_.empty()) all.push_back(padded_tail());
        return all;
    }
    int size() const { return static_cast<int>(shared_ + tail_.size()); }

    const T& operator[](unsigned i) const {
        return i < shared_ ? (*chunks_[i / kChunkSize])[i % kChunkSize] : tail_[i - shared_];
    }

    /// This may leave earlier references pointing into another copy's chunk.
    T& edit(unsigned i) {
        if (i >= shared_) return tail_[i - shared_];
        std::shared_ptr<Chunk>& chunk = chunks_[i / kChunkSize];
        if (chunk.use_count() > 1) chunk = std::make_shared<Chunk>(*chunk);
        std::atomic_thread_fence(std::memory_order_acquire);  // another thread may just have let go
        return (*chunk)[i % kChunkSize];
    }

    /// Returns the item's index. Earlier references are no longer good.
    int append(T item) {
        tail_.push_back(item);
        if (tail_.size() == kChunkSize) {
            chunks_.push_back(padded_tail());
            shared_ += kChunkSize;
            tail_.clear();
        }
        return size() - 1;
    }

private:
    std::shared_ptr<Chunk> padded_tail() const {
        auto chunk = std::make_shared<Chunk>();
        std::ranges::copy(tail_, chunk->begin());
        return chunk;
    }

    Chunks chunks_;
    unsigned shared_ = 0;  ///< the items in those
    std::vector<T> tail_;
};

}  // namespace choron
