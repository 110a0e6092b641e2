#include "formats/g4mf_document.h"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "formats/base64.h"
#include "formats/json.h"
#include "formats/numbers.h"
#include "formats/uri.h"

namespace choron {
namespace {

/// A .g4b file and each of its chunks start with this many bytes, on a multiple of them.
constexpr std::size_t kG4bHeader = 16;
constexpr std::size_t kMostUnpacked = std::size_t{256} << 20U;

}  // namespace

G4mfDocument::G4mfDocument(std::string_view bytes, std::filesystem::path path)
    : path_(std::move(path)) {
    if (bytes.starts_with("G4MF")) read_chunks(bytes);
    root = parse_json(chunks_.empty() ? bytes : chunks_[json_chunk_.value_or(0)], path_, "G4MF");
    check_asset();
}

void G4mfDocument::check_asset() const {
    if (!root.contains("asset") || !root["asset"].contains("dimension"))
        throw error(R"(there is no "asset" with a "dimension", so this is not G4MF)");
    if (root["asset"]["dimension"] != 4) throw error("only a G4MF file of dimension 4 can be read");
    for (const nlohmann::json* owner : {&root["asset"], &root}) {
        const auto required = owner->value("extensionsRequired", std::vector<std::string>());
        if (required.empty()) continue;
        throw error(fmt::format(
            "the file requires the extension {}, which cannot be read; export it without that",
            quoted_word(required.front())));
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
        if (!json_chunk_ && bytes.substr(at, 4) == "JSON") json_chunk_ = chunks_.size();
        chunks_.push_back(unpacked(chunk, bytes.substr(at + 4, 4)));
        at += (chunk.size() + 2 * kG4bHeader - 1) / kG4bHeader * kG4bHeader;
    }
}

std::string G4mfDocument::unpacked(std::string_view bytes, std::string_view encoding) const {
    if (encoding.find_first_not_of('\0') == std::string_view::npos) return std::string(bytes);
    if (encoding != "Zstd")
        throw error(fmt::format("the encoding {} cannot be read", quoted_word(encoding)));
    const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> stream(ZSTD_createDCtx(),
                                                                         &ZSTD_freeDCtx);
    ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
    std::string plain;
    for (std::string block(ZSTD_DStreamOutSize(), '\0'); plain.size() <= kMostUnpacked;) {
        ZSTD_outBuffer output{block.data(), block.size(), 0};
        const std::size_t wanted = ZSTD_decompressStream(stream.get(), &output, &input);
        plain.append(block, 0, output.pos);
        if (wanted == 0 && input.pos == input.size) return plain;
        if (ZSTD_isError(wanted) != 0 || (input.pos == input.size && output.pos < output.size))
            throw error("compressed data is damaged or cut off");
    }
    throw error("compressed data is damaged, or unpacks to over 256 MiB");
}

const nlohmann::json& G4mfDocument::item(const char* list, const nlohmann::json& index) const {
    const auto items = root.find(list);
    if (items != root.end() && index.is_number_integer() && index >= 0 && index < items->size())
        return items->at(index.get<std::size_t>());
    throw error(fmt::format(R"("{}" has no entry {})", list, quoted_word(index.dump())));
}

std::optional<std::filesystem::path> G4mfDocument::file_of(const nlohmann::json& entry) const {
    if (!entry.contains("uri")) return std::nullopt;
    const auto& uri = entry["uri"].get_ref<const std::string&>();
    if (uri.starts_with("data:")) return std::nullopt;
    if (uri.find("://") != std::string::npos)
        throw error(
            fmt::format("{} is not a local file; download it, and name that", quoted_word(uri)));
    return path_.parent_path() / path_of_uri(uri, path_.parent_path());
}

std::string G4mfDocument::read_uri(const nlohmann::json& entry) const {
    if (const auto file = file_of(entry)) {
        if (std::error_code absent; std::filesystem::is_regular_file(*file, absent))
            return read_file(*file);
        throw error(fmt::format("there is no file {}", file->string()));
    }
    const std::string_view uri = entry["uri"].get_ref<const std::string&>();
    return from_base64(uri.substr(uri.find(',') + 1));
}

std::string G4mfDocument::bytes_of(const nlohmann::json& entry) {
    return entry.contains("uri") ? read_uri(entry) : std::string(read_view(entry.at("bufferView")));
}

// Drafts of the format differ in how they name a buffer's chunk and its encoding.
std::string G4mfDocument::read_buffer(std::size_t index) const {
    const nlohmann::json& buffer = item("buffers", index);
    if (!buffer.contains("uri")) {
        const std::size_t chunk =
            buffer.value("chunk", index + (index >= json_chunk_.value_or(0) ? 1 : 0));
        if (chunk >= chunks_.size()) throw error(fmt::format("buffer {} has no data", index));
        return chunks_[chunk];
    }
    return unpacked(read_uri(buffer), buffer.value("encoding", buffer.value("compression", "")));
}

std::string_view G4mfDocument::read_view(const nlohmann::json& index) {
    const nlohmann::json& view = item("bufferViews", index);
    const auto number = view.value("buffer", std::size_t{0});
    if (!buffers_.contains(number)) buffers_[number] = read_buffer(number);

    const std::string_view buffer = buffers_[number];
    const auto offset = view.value("byteOffset", std::size_t{0});
    const auto length = view.at("byteLength").get<std::size_t>();
    if (offset > buffer.size() || length > buffer.size() - offset) {
        throw error(
            fmt::format("buffer view {} needs {} bytes from {}, but its buffer has {}: the "
                        "length is wrong, or the data is cut off",
                        index.dump(), length, offset, buffer.size()));
    }
    return buffer.substr(offset, length);
}

std::vector<double> G4mfDocument::numbers(const nlohmann::json& accessor) {
    const nlohmann::json& own = item("accessors", accessor);
    const NumberType type = NumberType::named(
        own.value("componentType", own.value("primitiveType", "")), {path_.string()});
    const std::string_view bytes = read_view(own.at("bufferView"));
    std::vector<double> values(bytes.size() / type.size);
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = decode(bytes.substr(i * type.size), type);
        if (!std::isfinite(values[i]))
            throw error(fmt::format("number {} of accessor {} is not finite", i, accessor.dump()));
    }
    return values;
}

}  // namespace choron
