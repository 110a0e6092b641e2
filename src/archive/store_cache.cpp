#include <algorithm>

#include "archive/store.h"

namespace choron {
namespace {

/// Raise it when the cache changes, or what its numbers mean. That is no change of format.
constexpr int kCacheLayout = 3;

constexpr std::size_t kCachedContactSize = 5 * sizeof(int) + 13 * sizeof(double);
constexpr std::size_t kCacheCountersSize = 4 * sizeof(int) + 2 + 21 * sizeof(double);

}  // namespace

static void store(Archive& archive, CachedContact& contact) {
    archive(contact.other.body, contact.other.piece, contact.features.side, contact.features.first,
            contact.features.second, contact.position, contact.normal, contact.force,
            contact.depth);
}

// It is a layout's number and a string, so a reader that knows another layout can pass over it.
void store(Archive& archive, SolverCache& cache) {
    int layout = kCacheLayout;
    archive(layout);
    if (layout != kCacheLayout) {
        std::string dropped;
        return archive(dropped);
    }
    auto count = static_cast<unsigned>(cache.contacts.size());
    const std::size_t size = archive.count(kCacheCountersSize + count * kCachedContactSize);
    archive(count, cache.still_steps, cache.is_asleep, cache.beat, cache.leeway, cache.creep,
            cache.takes_whole_steps, cache.misfit_steps);
    archive.require(size == kCacheCountersSize + count * kCachedContactSize);
    if (archive.is_reading()) cache.contacts.resize(count);
    for (CachedContact& contact : cache.contacts) archive(contact);
    archive.require(std::ranges::is_sorted(cache.contacts, {}, &CachedContact::other));
}

}  // namespace choron
