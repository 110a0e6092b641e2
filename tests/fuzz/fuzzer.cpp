// libFuzzer's entry points. `fuzzer --parser=NAME` takes libFuzzer's usual arguments too.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <random>

#include "archive/block_file.h"
#include "base/parallel.h"
#include "fuzz/parsers.h"
#include "support/program.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace choron::test {
namespace {

const Parser* chosen = nullptr;

/// Checksums and compression would stop nearly every change to a block file at the door. So this
/// unpacks one block, changes that, and packs it and all that need it again.
class BlockMutator {
public:
    explicit BlockMutator(unsigned seed) : random_(seed) {}

    /// Throws if the file has no sound block.
    std::string mutated(std::string_view bytes, FileFormat format) {
        static const Scratch scratch;
        const std::string path = scratch.write("blocks", bytes);
        const std::vector<BlockPtr> blocks = BlockFile::read(path, format).blocks;
        if (blocks.empty()) throw Error("there is no block");

        BlockPtr victim = any_of(blocks);
        while (!victim->needs.empty() && random_() % 4 != 0) victim = any_of(victim->needs);
        copies_[victim] = changed(*victim);

        BlockWriter writer(path, format);
        for (const BlockPtr& block : blocks) writer.write(copy_of(block));
        writer.finish();
        return read_file(path);
    }

private:
    BlockPtr any_of(const std::vector<BlockPtr>& blocks) {
        return blocks[random_() % blocks.size()];
    }

    /// Half the changes keep the length, and so the place of all that follows.
    BlockPtr changed(const Block& block) {
        std::string content = block.unpack().value_or("") + '\0';
        const std::size_t first = random_() % content.size();
        auto* const data = reinterpret_cast<std::uint8_t*>(&content[first]);
        const std::size_t rest = content.size() - first;
        if (random_() % 2 == 0) {
            const std::size_t size = std::min<std::size_t>(rest, 8);
            LLVMFuzzerMutate(data, size, size);
            content.pop_back();
        } else {
            content.resize(first + LLVMFuzzerMutate(data, rest, rest));
        }
        return with_needs(*Block::pack(block.kind, content), block.needs, block.version);
    }

    static BlockPtr with_needs(Block block, std::vector<BlockPtr> needs, int version) {
        block.needs = std::move(needs);
        block.version = version;
        return std::make_shared<Block>(std::move(block));
    }

    BlockPtr copy_of(const BlockPtr& block) {
        if (!copies_.contains(block)) {
            std::vector<BlockPtr> needs = block->needs;
            for (BlockPtr& need : needs) need = copy_of(need);
            copies_[block] = with_needs(*block, std::move(needs), block->version);
        }
        return copies_[block];
    }

    std::minstd_rand random_;
    std::map<BlockPtr, BlockPtr> copies_;
};

std::string_view bytes_of(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    for (const Parser& parser : parsers()) {
        const std::string flag = fmt::format("--parser={}", parser.name);
        if (std::count(*arguments, *arguments + *count, flag) > 0) chosen = &parser;
    }
    if (chosen != nullptr) return 0;
    fmt::print(stderr, "Give --parser=NAME, with the name of a folder in tests/fuzz/inputs.\n");
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    with_threads(1, [&] { feed(*chosen, bytes_of(data, size)); });
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
    const bool has_blocks = chosen->name == "recording" || chosen->name == "bodies";
    if (!has_blocks || seed % 16 == 0) return LLVMFuzzerMutate(data, size, most);
    try {
        const std::string bytes =
            BlockMutator(seed).mutated(bytes_of(data, size), {chosen->name, kArchiveVersion});
        return bytes.copy(reinterpret_cast<char*>(data), most);
    } catch (const Error&) {
        return LLVMFuzzerMutate(data, size, most);
    }
}

#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

}  // namespace choron::test
