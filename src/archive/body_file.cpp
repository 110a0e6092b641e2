#include "archive/body_file.h"

#include <fmt/core.h>

#include "archive/block_file.h"
#include "archive/store.h"

namespace choron {
namespace {

constexpr FileFormat kBodyFormat{"bodies", 1};

}  // namespace

void write_bodies(const std::filesystem::path& path, const std::vector<Body>& bodies) {
    Shelf shelf;
    Archive archive(shelf);
    archive.write(bodies);
    BlockWriter file(path, kBodyFormat);
    file.write(archive.pack(Block::Kind::kBodies));
    file.finish();
}

std::vector<Body> read_bodies(const std::filesystem::path& path) {
    const BlockFile file = BlockFile::read(path, kBodyFormat);
    const Place place{path.string()};
    if (file.damage)
        throw Error(place, fmt::format("the file is damaged at byte {}", file.damage->byte));
    if (!file.has_end || file.blocks.empty()) throw Error(place, "the file has been cut short");

    Shelf shelf(place.file);
    Archive archive(shelf, *file.blocks.front());
    std::vector<Body> bodies;
    archive(bodies);
    archive.require(has_motion(bodies));
    return bodies;
}

}  // namespace choron
