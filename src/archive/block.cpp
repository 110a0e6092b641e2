#include "archive/block.h"

#include <zstd.h>

#include <algorithm>
#include <new>
#include <utility>

namespace choron {
namespace {

/// Higher levels gain little on numbers that have been differenced already.
constexpr int kCompressionLevel = 1;

/// More than the topology of the largest scene takes.
constexpr unsigned long long kLargestContent = 1ULL << 31U;

/// Zstandard takes at least four bytes for each 128 KiB. A header that claims more is not believed.
constexpr unsigned long long kMostCompression = 1ULL << 15U;

}  // namespace

Block::Block(Kind its_kind, std::vector<BlockPtr> its_needs, std::size_t its_size,
             std::function<std::string()> fetch)
    : kind(its_kind), needs(std::move(its_needs)), size(its_size), packed(std::move(fetch)) {
    for (const BlockPtr& need : needs) depth = std::max(depth, need->depth + 1);
}

BlockPtr Block::pack(Kind kind, std::string_view content, std::vector<BlockPtr> needs) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
        ZSTD_createCCtx(), &ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kCompressionLevel);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

    std::string room(ZSTD_compressBound(content.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), room.data(), room.size(), content.data(), content.size());
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    return std::make_shared<Block>(kind, std::move(needs), size,
                                   [bytes = room.substr(0, size)] { return bytes; });
}

std::optional<std::string> Block::unpack() const {
    const std::string bytes = packed();
    const auto length = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    if (length > std::min(kLargestContent, kMostCompression * bytes.size())) return std::nullopt;
    std::string content(length, '\0');
    if (ZSTD_decompress(content.data(), length, bytes.data(), bytes.size()) != length)
        return std::nullopt;
    return content;
}

}  // namespace choron
