#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

namespace choron {

/// A growing array that is cheap to copy: copies share its chunks until one writes to them.
template <class T>
class SharedVector {
public:
    static constexpr unsigned kChunkSize = 512;
    using Chunk = std::array<T, kChunkSize>;
    using Chunks = std::vector<std::shared_ptr<Chunk>>;

    SharedVector() = default;
    SharedVector(Chunks chunks, unsigned size) : chunks_(std::move(chunks)), size_(size) {}

    const Chunks& chunks() const { return chunks_; }
    int size() const { return static_cast<int>(size_); }

    const T& operator[](unsigned i) const { return (*chunks_[i / kChunkSize])[i % kChunkSize]; }

    /// This may leave earlier references pointing into another copy's chunk.
    T& edit(unsigned i) {
        std::shared_ptr<Chunk>& chunk = chunks_[i / kChunkSize];
        if (chunk.use_count() > 1) chunk = std::make_shared<Chunk>(*chunk);
        std::atomic_thread_fence(std::memory_order_acquire);  // another thread may just have let go
        return (*chunk)[i % kChunkSize];
    }

    /// Returns the item's index.
    int append(T item) {
        if (size_ % kChunkSize == 0) chunks_.push_back(std::make_shared<Chunk>());
        edit(size_) = item;
        return static_cast<int>(size_++);
    }

private:
    Chunks chunks_;
    unsigned size_ = 0;
};

}  // namespace choron
