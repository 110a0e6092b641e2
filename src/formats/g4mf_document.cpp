#include "formats/g4mf_document.h"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "formats/numbers.h"

extern "C" {
#include <b64/cdecode.h>
}

namespace choron {
namespace {

/// A .g4b file and each of its chunks start with this many bytes, on a multiple of them.
constexpr std::size_t kG4bHeader = 16;
constexpr std::size_t kMostUnpacked = std::size_t{256} << 20U;

/// Copying a value takes a call for each level, and a deeper one could overflow the stack.
constexpr int kDeepestJson = 100;

std::string from_base64(std::string_view text) {
    std::string bytes(text.size() + 1, '\0');
    base64_decodestate state;
    base64_init_decodestate(&state);
    bytes.resize(
        base64_decode_block(text.data(), static_cast<int>(text.size()), bytes.data(), &state));
    return bytes;
}

}  // namespace

G4mfDocument::G4mfDocument(const std::filesystem::path& path) : path_(path) {
    const std::string bytes = read_file(path);
    if (bytes.starts_with("G4MF")) read_chunks(bytes);
    const std::string& text = chunks_.empty() ? bytes : chunks_.front();
    const auto limit_depth = [this](int depth, auto /*event*/, const auto& /*value*/) {
        if (depth > kDeepestJson) throw error("its lists and objects are nested over 100 deep");
        return true;
    };
    try {
        root = nlohmann::json::parse(text, limit_depth);
    } catch (const nlohmann::json::parse_error& fault) {
        const auto line = std::ranges::count(std::string_view(text).substr(0, fault.byte), '\n');
        throw Error({path.string(), static_cast<int>(line) + 1},
                    fault.byte > text.size() ? "the file is cut off"
                                             : "this is not well-formed JSON, so not a G4MF file");
    }
}

void G4mfDocument::read_chunks(std::string_view bytes) {
    if (bytes.size() < 2 * kG4bHeader ||
        decode(bytes.substr(8), kUint64) > static_cast<double>(bytes.size()))
        throw error("the file is cut off");
    for (std::size_t at = kG4bHeader; at + kG4bHeader <= bytes.size();) {
        const double size = decode(bytes.substr(at + 8), kUint64);
        const std::string_view rest = bytes.substr(at + kG4bHeader);
        if (size > static_cast<double>(rest.size())) throw error("the file is cut off in a chunk");
        const std::string_view chunk = rest.substr(0, static_cast<std::size_t>(size));
        chunks_.push_back(unpacked(chunk, bytes.substr(at + 4, 4)));
        at += (chunk.size() + 2 * kG4bHeader - 1) / kG4bHeader * kG4bHeader;
    }
}

std::string G4mfDocument::unpacked(std::string_view bytes, std::string_view encoding) const {
    if (encoding.find_first_not_of('\0') == std::string_view::npos) return std::string(bytes);
    if (encoding != "Zstd")
        throw error(fmt::format("the encoding {} cannot be read", quoted_word(encoding)));
    const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    if (size > kMostUnpacked) throw error("compressed data is damaged, or unpacks to over 256 MiB");
    std::string plain(size, '\0');
    if (ZSTD_decompress(plain.data(), size, bytes.data(), bytes.size()) != size)
        throw error("compressed data is damaged or cut off");
    return plain;
}

const nlohmann::json& G4mfDocument::item(const char* list, const nlohmann::json& index) const {
    const auto items = root.find(list);
    if (items != root.end() && index.is_number_integer() && index >= 0 && index < items->size())
        return items->at(index.get<std::size_t>());
    throw error(fmt::format(R"("{}" has no entry {})", list, quoted_word(index.dump())));
}

// Drafts of the format differ in how they name a buffer's chunk and its encoding.
std::string G4mfDocument::read_buffer(std::size_t index) const {
    const nlohmann::json& buffer = item("buffers", index);
    if (!buffer.contains("uri")) {
        const std::size_t chunk = buffer.value("chunk", index + 1);
        if (chunk >= chunks_.size()) throw error(fmt::format("buffer {} has no data", index));
        return chunks_[chunk];
    }
    const auto& uri = buffer["uri"].get_ref<const std::string&>();
    if (uri.find("://") != std::string::npos)
        throw error(
            fmt::format("buffer {} is not a local file; download it, and name that", index));
    return unpacked(uri.starts_with("data:") ? from_base64(uri.substr(uri.find(',') + 1))
                                             : read_file(path_.parent_path() / uri),
                    buffer.value("encoding", buffer.value("compression", "")));
}

std::vector<double> G4mfDocument::numbers(const nlohmann::json& accessor) {
    const nlohmann::json& own = item("accessors", accessor);
    const NumberType type = NumberType::named(
        own.value("componentType", own.value("primitiveType", "")), {path_.string()});
    const nlohmann::json& view = item("bufferViews", own.at("bufferView"));
    const auto index = view.value("buffer", std::size_t{0});
    if (!buffers_.contains(index)) buffers_[index] = read_buffer(index);

    const std::string_view buffer = buffers_[index];
    const auto offset = view.value("byteOffset", std::size_t{0});
    const auto length = view.at("byteLength").get<std::size_t>();
    if (offset > buffer.size() || length > buffer.size() - offset) {
        throw error(
            fmt::format("accessor {} needs {} bytes from {}, but its buffer has {}: the "
                        "length is wrong, or the data is cut off",
                        accessor.dump(), length, offset, buffer.size()));
    }
    std::vector<double> values(length / type.size);
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = decode(buffer.substr(offset + i * type.size), type);
        if (!std::isfinite(values[i]))
            throw error(fmt::format("number {} of accessor {} is not finite", i, accessor.dump()));
    }
    return values;
}

}  // namespace choron
