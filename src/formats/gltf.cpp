#include "formats/gltf.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/files.h"
#include "base/input_guard.h"
#include "base/text.h"
#include "formats/base64.h"
#include "formats/json.h"
#include "formats/numbers.h"
#include "formats/uri.h"

namespace choron {
namespace {

/// The starts of the names of extensions that can be read, or that change only the lighting.
constexpr std::array<std::string_view, 7> kReadableGltfExtensions{
    "KHR_materials_",       "KHR_texture_", "EXT_texture_",
    "MSFT_texture_",        "KHR_lights_",  "KHR_draco_mesh_compression",
    "KHR_mesh_quantization"};

/// The file's header, and that of its first chunk.
constexpr std::size_t kGlbHeader = 20;
constexpr std::size_t kGlbChunkHeader = 8;

class GltfRewriter {
public:
    GltfRewriter(nlohmann::json& root, std::string_view binary_chunk, std::filesystem::path path)
        : root_(root), binary_chunk_(binary_chunk), path_(std::move(path)) {}

    void rewrite() {
        for (const std::string& name :
             root_.value("extensionsRequired", std::vector<std::string>())) {
            if (std::ranges::any_of(kReadableGltfExtensions, [&](std::string_view start) {
                    return name.starts_with(start);
                }))
                continue;
            throw Error({path_.string()}, fmt::format("the file requires the extension {}, which "
                                                      "cannot be read; export it without that",
                                                      quoted_word(name)));
        }
        for (const char* list : {"buffers", "images"}) {
            if (!root_.contains(list)) continue;
            for (nlohmann::json& entry : root_[list]) resolve_uri(entry);
        }
        root_.erase("animations");
        for (nlohmann::json& mesh : root_["meshes"]) {
            for (nlohmann::json& primitive : mesh["primitives"]) simplify(primitive);
        }
        if (floats_.empty()) return;
        const std::string_view bytes(reinterpret_cast<const char*>(floats_.data()),
                                     4 * floats_.size());
        root_["buffers"].push_back(
            {{"byteLength", bytes.size()},
             {"uri", "data:application/octet-stream;base64," + to_base64(bytes)}});
    }

private:
    /// Assimp takes a URI for a path.
    void resolve_uri(nlohmann::json& entry) const {
        if (!entry.contains("uri")) return;
        auto& uri = entry["uri"].get_ref<std::string&>();
        if (uri.starts_with("data:")) return;
        uri = path_of_uri(uri, path_.parent_path());
        InputGuard::add(path_.parent_path() / uri);
    }

    void simplify(nlohmann::json& primitive) {
        primitive.erase("targets");
        if (primitive.value("extensions", nlohmann::json()).contains("KHR_draco_mesh_compression"))
            return;
        nlohmann::json kept = nlohmann::json::object();
        for (const auto& [name, accessor] : primitive.at("attributes").items()) {
            if (name != "POSITION" && name != "COLOR_0" && !name.starts_with("TEXCOORD_")) continue;
            kept[name] = accessor;
            make_floats(root_.at("accessors").at(accessor.get<std::size_t>()));
        }
        primitive["attributes"] = kept;
    }

    const std::string& buffer(std::size_t index) {
        const auto [entry, is_new] = buffers_.try_emplace(index, binary_chunk_);
        const std::string uri = is_new ? root_.at("buffers").at(index).value("uri", "") : "";
        if (uri.starts_with("data:"))
            return entry->second = from_base64(uri.substr(uri.find(',') + 1));
        if (std::error_code absent; !uri.empty())
            entry->second = std::filesystem::is_regular_file(path_.parent_path() / uri, absent)
                                ? read_file(path_.parent_path() / uri)
                                : "";
        return entry->second;
    }

    void make_floats(nlohmann::json& accessor) {
        constexpr int kByte = 5120;  // then come unsigned bytes, shorts and unsigned shorts
        constexpr int kFloat = 5126;
        const int code = accessor.at("componentType").get<int>();
        if (code < kByte || code > kByte + 3) return;
        if (accessor.contains("sparse"))
            throw Error({path_.string()},
                        "an accessor is both quantised and sparse; export it without quantising");
        const bool is_signed = code % 2 == 0;
        const NumberType type{is_signed ? NumberType::Kind::kSigned : NumberType::Kind::kUnsigned,
                              code < kByte + 2 ? 1U : 2U};
        const double top = std::ldexp(is_signed ? 0.5 : 1.0, 8 * static_cast<int>(type.size)) - 1.0;
        const std::string shape = accessor.at("type");
        const std::size_t width = shape == "VEC2" ? 2 : (shape == "VEC3" ? 3 : 4);

        const nlohmann::json view =
            root_.at("bufferViews").at(accessor.at("bufferView").get<std::size_t>());
        const std::string_view bytes = buffer(view.at("buffer"));
        const std::size_t stride =
            std::max<std::size_t>(view.value("byteStride", 0U), width * type.size);
        const std::size_t first = floats_.size();
        const bool is_normalised = accessor.value("normalized", false);
        std::size_t at =
            std::size_t{view.value("byteOffset", 0U)} + accessor.value("byteOffset", 0U);
        for (unsigned left = accessor.at("count"); left > 0; --left, at += stride) {
            if (at + width * type.size > bytes.size() || floats_.size() > kMostFloats)
                throw Error({path_.string()},
                            "an accessor runs past its buffer, which is missing or cut off");
            for (std::size_t i = 0; i < width; ++i) {
                const double value = decode(bytes.substr(at + i * type.size), type);
                floats_.push_back(
                    static_cast<float>(is_normalised ? std::max(-1.0, value / top) : value));
            }
        }
        accessor = {{"bufferView", root_["bufferViews"].size()},
                    {"componentType", kFloat},
                    {"count", accessor["count"]},
                    {"type", shape}};
        root_["bufferViews"].push_back({{"buffer", root_["buffers"].size()},
                                        {"byteOffset", 4 * first},
                                        {"byteLength", 4 * (floats_.size() - first)}});
    }

    static constexpr std::size_t kMostFloats = 100'000'000;

    nlohmann::json& root_;
    std::string_view binary_chunk_;
    std::filesystem::path path_;
    std::map<std::size_t, std::string> buffers_;
    std::vector<float> floats_;
};

}  // namespace

std::string plain_gltf(std::string_view bytes, const std::filesystem::path& path) {
    const bool is_binary = bytes.starts_with("glTF") && bytes.size() >= kGlbHeader;
    const std::string_view text =
        is_binary
            ? bytes.substr(kGlbHeader, static_cast<std::size_t>(decode(bytes.substr(12), kUint32)))
            : bytes;
    const std::string_view rest = is_binary ? bytes.substr(kGlbHeader + text.size()) : "";
    nlohmann::json root = parse_json(text, path, "glTF");
    with_json_errors(path, "glTF", [&] {
        GltfRewriter(root, rest.substr(std::min(rest.size(), kGlbChunkHeader)), path).rewrite();
    });
    // A decoded URI need not be UTF-8.
    std::string plain = root.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    if (!is_binary) return plain;
    plain.resize((plain.size() + 3) / 4 * 4, ' ');
    const std::array sizes{static_cast<std::uint32_t>(kGlbHeader + plain.size() + rest.size()),
                           static_cast<std::uint32_t>(plain.size())};
    return fmt::format("{}{}JSON{}{}", bytes.substr(0, 8),
                       std::string_view(reinterpret_cast<const char*>(sizes.data()), 8), plain,
                       rest);
}

}  // namespace choron
