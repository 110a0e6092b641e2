#include "archive/block_file.h"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>

#include "base/input_guard.h"

namespace choron {
namespace {

using Word = std::uint32_t;
constexpr std::size_t kWord = sizeof(Word);

/// Far more than any file of ours has. A longer chain could overflow the stack.
constexpr int kDeepestNeed = 64;

std::string signature(FileFormat format) {
    return fmt::format("choron {} ", format.name);
}

void put_word(std::string& bytes, std::size_t number) {
    const auto word = static_cast<Word>(number);
    bytes.append(reinterpret_cast<const char*>(&word), kWord);
}

Word word_at(std::string_view bytes, std::size_t index) {
    Word word = 0;
    std::memcpy(&word, &bytes[index * kWord], kWord);
    return word;
}

Word checksum(std::string_view bytes) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// Appends their CRC-32.
std::string with_checksum(std::string bytes) {
    put_word(bytes, checksum(bytes));
    return bytes;
}

bool has_valid_checksum(std::string_view bytes) {
    const std::size_t length = bytes.size() - kWord;
    return checksum(bytes.substr(0, length)) == word_at(bytes.substr(length), 0);
}

/// A file that several threads can read at once. It stays as it is if another takes its name.
class OpenFile {
public:
    explicit OpenFile(const std::filesystem::path& path)
        : file_(std::fopen(path.c_str(), "rbe"), &std::fclose) {
        if (!file_) throw file_error(path, "read");
        InputGuard::add(path);
        if (!std::filesystem::is_regular_file(path))
            throw Error({path.string()}, "cannot read the file: it is a folder or a device");
        size_ = std::filesystem::file_size(path);
    }

    std::uint64_t size() const { return size_; }

    /// It gives fewer bytes at the file's end.
    std::string read(std::uint64_t offset, std::uint64_t count) const {
        std::string bytes(std::min(count, size_ - std::min(offset, size_)), '\0');
        const ssize_t got =
            pread(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        bytes.resize(std::max<ssize_t>(got, 0));
        return bytes;
    }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::uint64_t size_ = 0;
};

Error unreleased(const Place& place, FileFormat format, int version) {
    return {place, fmt::format("{} version {} was never released, and cannot be read; the oldest "
                               "that can is version {}",
                               format.name, version, kOldestArchiveVersion)};
}

/// Returns the file's version, and where its first block starts.
std::pair<int, std::uint64_t> check_first_line(std::string_view start, const Place& place,
                                               FileFormat format) {
    const std::string expected = signature(format);
    const std::size_t end = start.find('\n');
    int version = 0;
    if (!start.starts_with(expected) || end == std::string_view::npos ||
        std::from_chars(&start[expected.size()], &start[end], version).ptr != &start[end] ||
        version < 1) {
        throw Error(place, fmt::format("this is not a Choron {} file, or its start is damaged",
                                       format.name));
    }
    if (version < kOldestArchiveVersion) throw unreleased(place, format, version);
    if (version > format.version) {
        throw Error(place,
                    fmt::format("{} version {} needs a newer Choron; this one reads version {}",
                                format.name, version, format.version));
    }
    return {version, end + 1};
}

/// Null if the block is damaged, or needs one that is.
BlockPtr parse_block(const std::shared_ptr<const OpenFile>& file, std::uint64_t offset,
                     std::string_view body, const std::vector<BlockPtr>& earlier) {
    if (body.size() < 3 * kWord || !has_valid_checksum(body)) return nullptr;
    const std::size_t words = std::size_t{2} + word_at(body, 1);
    if ((words + 1) * kWord > body.size()) return nullptr;

    std::vector<BlockPtr> needs;
    for (std::size_t i = 2; i < words; ++i) {
        const Word number = word_at(body, i);
        if (number >= earlier.size() || !earlier[number] || earlier[number]->depth >= kDeepestNeed)
            return nullptr;
        needs.push_back(earlier[number]);
    }
    const std::size_t size = body.size() - (words + 1) * kWord;
    auto block = std::make_shared<Block>(
        static_cast<Block::Kind>(word_at(body, 0) & 0xFFU), std::move(needs), size,
        [file, start = offset + words * kWord, size] { return file->read(start, size); });
    block->version = 1 + static_cast<int>(word_at(body, 0) >> 8U);
    return block->version <= kArchiveVersion ? block : nullptr;
}

}  // namespace

BlockWriter::BlockWriter(const std::filesystem::path& path, FileFormat format) : file_(path) {
    file_.append(fmt::format("{}{}\n", signature(format), format.version));
}

void BlockWriter::write(const BlockPtr& block) {
    std::string body;
    put_word(body, static_cast<Word>(block->kind) | static_cast<Word>(block->version - 1) << 8U);
    put_word(body, block->needs.size());
    for (const BlockPtr& need : block->needs) put_word(body, number_of(need));
    body = with_checksum(body + block->packed());

    std::string head;
    put_word(head, body.size());
    file_.append(with_checksum(head) + body);
    numbers_[block] = count_++;

    if (numbers_.size() > 2 * numbers_in_use_) {
        std::erase_if(numbers_, [](const auto& entry) { return entry.first.expired(); });
        numbers_in_use_ = numbers_.size();
    }
}

void BlockWriter::finish() {
    write(Block::pack(Block::Kind::kEnd, ""));
    file_.close();
    file_.publish();
}

std::uint32_t BlockWriter::number_of(const BlockPtr& block) {
    if (!numbers_.contains(block)) write(block);
    return numbers_.at(block);
}

BlockFile BlockFile::read(const std::filesystem::path& path, FileFormat format) {
    const auto file = std::make_shared<const OpenFile>(path);
    int version = 0;
    std::uint64_t offset = 0;
    std::tie(version, offset) = check_first_line(file->read(0, 64), {path.string()}, format);

    BlockFile result;
    std::vector<BlockPtr> all;
    const auto note_damage = [&] {
        if (!result.damage) result.damage = {offset, result.blocks.size()};
    };
    while (offset < file->size()) {
        const std::string head = file->read(offset, 2 * kWord);
        if (head.size() < 2 * kWord) break;
        if (!has_valid_checksum(head)) {
            note_damage();
            break;  // there is no telling where the next block starts
        }
        const std::string body = file->read(offset + head.size(), word_at(head, 0));
        if (body.size() < word_at(head, 0)) break;

        const BlockPtr block = parse_block(file, offset + head.size(), body, all);
        if (block && block->version < kOldestArchiveVersion)
            throw unreleased({path.string()}, format, block->version);
        all.push_back(block);
        if (block && block->version > version) note_damage();  // to the first line
        if (!block) {
            note_damage();
        } else if (block->kind == Block::Kind::kEnd) {
            result.has_end = true;
        } else if (block->kind != Block::Kind::kPart) {
            result.blocks.push_back(block);
        }
        offset += head.size() + body.size();
    }
    return result;
}

}  // namespace choron
