// glTF and its binary form, through Assimp. Every mesh is taken where its nodes put it.

#include <assimp/DefaultIOSystem.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <nlohmann/json.hpp>

#include "base/input_guard.h"
#include "base/text.h"
#include "formats/model_file.h"
#include "formats/numbers.h"

namespace choron {
namespace {

/// The starts of the names of extensions that change only how a model looks, or that Assimp reads.
constexpr std::array<std::string_view, 6> kReadableGltfExtensions{
    "KHR_materials_", "KHR_texture_", "EXT_texture_",
    "MSFT_texture_",  "KHR_lights_",  "KHR_draco_mesh_compression"};

/// Assimp opens a model's buffers itself.
class GuardedIoSystem final : public Assimp::DefaultIOSystem {
public:
    Assimp::IOStream* Open(const char* file, const char* mode) override {
        InputGuard::add(file);
        return DefaultIOSystem::Open(file, mode);
    }
};

/// A .glb has it in its first chunk, whose length is at byte 12.
std::string_view json_of_gltf(std::string_view bytes) {
    constexpr std::size_t kHeader = 20;
    if (!bytes.starts_with("glTF") || bytes.size() < kHeader) return bytes;
    return bytes.substr(kHeader, static_cast<std::size_t>(decode(bytes.substr(12), kUint32)));
}

/// Assimp passes over required extensions, and never opens the images. It reports malformed JSON.
void inspect_gltf(std::string_view bytes, const std::filesystem::path& path) {
    nlohmann::json root = nlohmann::json::parse(json_of_gltf(bytes), nullptr, false);
    if (!root.is_object()) return;
    for (const nlohmann::json& extension : root["extensionsRequired"]) {
        const std::string name = extension.is_string() ? extension.get<std::string>() : "";
        const auto begins_it = [&](std::string_view start) { return name.starts_with(start); };
        if (std::ranges::any_of(kReadableGltfExtensions, begins_it)) continue;
        throw Error({path.string()},
                    fmt::format("the file requires the extension {}, which cannot be read; export "
                                "it without that",
                                quoted_word(name)));
    }
    for (const nlohmann::json& image : root["images"]) {
        if (image.contains("uri") && image["uri"].is_string())
            InputGuard::add(path.parent_path() / image["uri"].get<std::string>());
    }
}

}  // namespace

ModelFile read_gltf(std::string_view bytes, const std::filesystem::path& path) {
    inspect_gltf(bytes, path);
    Assimp::Importer importer;
    importer.SetIOHandler(new GuardedIoSystem);  // which it then owns
    const aiScene* scene = importer.ReadFile(
        path.string(), static_cast<unsigned>(aiProcess_PreTransformVertices) |
                           static_cast<unsigned>(aiProcess_ValidateDataStructure));
    if (scene == nullptr) {
        throw Error({path.string()},
                    std::string("this is not a glTF file, or is damaged or cut off: ") +
                        importer.GetErrorString());
    }
    ModelFile model;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        const int first = static_cast<int>(model.vertices.size());
        for (const aiVector3D& x : std::span(mesh->mVertices, mesh->mNumVertices)) {
            if (!model.vertices.emplace_back(x.x, x.y, x.z, 0.0).allFinite())
                throw Error({path.string()}, "a vertex has a coordinate that is not finite");
        }
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            std::vector<int>& polygon = model.polygons.emplace_back();
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices))
                polygon.push_back(first + static_cast<int>(index));
        }
    }
    return model;
}

}  // namespace choron
