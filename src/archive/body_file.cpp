#include "archive/body_file.h"

#include <fmt/core.h>

#include "archive/block_file.h"
#include "archive/store.h"

namespace choron {
namespace {

constexpr FileFormat kBodyFormat{"bodies", kArchiveVersion};

}  // namespace

void BodyFile::write(const std::filesystem::path& path, const std::vector<Body>& bodies) {
    BlockCache block_cache;
    BlockWriter file(path, kBodyFormat);
    for (const Body& body : bodies) {
        Archive archive(block_cache);
        archive.write(body);
        file.write(archive.pack(Block::Kind::kBody));
    }
    file.finish();
}

BodyFile::BodyFile(const std::filesystem::path& path) : file_(path.string()) {
    const BlockFile file = BlockFile::read(path, kBodyFormat);
    if (file.damage)
        throw Error({file_}, fmt::format("the file is damaged at byte {}", file.damage->byte));
    if (!file.has_end || file.blocks.empty()) throw Error({file_}, "the file has been cut short");
    blocks_ = file.blocks;
}

Body BodyFile::read(int index) const {
    BlockCache block_cache(file_);
    Archive archive(block_cache, *blocks_[index]);
    Body body;
    archive(body);
    archive.require(has_motion({body}));
    return body;
}

}  // namespace choron
