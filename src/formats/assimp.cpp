// glTF, FBX, COLLADA and 3MF, through Assimp. Every mesh is taken where its nodes put it.

#include <assimp/BaseImporter.h>
#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <map>

#include "base/files.h"
#include "base/input_guard.h"
#include "formats/gltf.h"
#include "formats/model_file.h"

namespace choron {
namespace {

/// Gives Assimp the model's bytes as we have them. It opens any buffers itself.
class ModelIoSystem final : public Assimp::DefaultIOSystem {
public:
    ModelIoSystem(std::string_view bytes, std::string path)
        : bytes_(bytes), path_(std::move(path)) {}

    Assimp::IOStream* Open(const char* file, const char* mode) override {
        if (file == path_)
            return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                              bytes_.size());
        if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) return nullptr;
        InputGuard::add(file);
        return DefaultIOSystem::Open(file, mode);
    }

private:
    std::string_view bytes_;
    std::string path_;
};

/// Otherwise Assimp tries a file on each of its fifty importers.
void keep_only_importers_of(const std::string& ending, Assimp::Importer& importer) {
    for (std::size_t i = importer.GetImporterCount(); i-- > 0;) {
        const std::string endings =
            fmt::format(" {} ", importer.GetImporterInfo(i)->mFileExtensions);
        if (endings.find(fmt::format(" {} ", ending.substr(1))) != std::string::npos) continue;
        const std::unique_ptr<Assimp::BaseImporter> other(importer.GetImporter(i));
        importer.UnregisterLoader(other.get());
    }
}

class AssimpReader {
public:
    AssimpReader(const aiScene& scene, std::filesystem::path path)
        : scene_(scene), path_(std::move(path)), ending_(ending_of(path_)) {}

    ModelFile read() && {
        double centimetres = 100.0;
        int up_axis = ending_ == ".3mf" ? 2 : 1;
        if (ending_ == ".fbx" && scene_.mMetaData != nullptr) {
            float as_float = 1.0F;
            scene_.mMetaData->Get("UnitScaleFactor", as_float);
            centimetres = as_float;
            scene_.mMetaData->Get("UnitScaleFactor", centimetres);
            scene_.mMetaData->Get("UpAxis", up_axis);
        }
        model_.has_z_up = up_axis == 2;
        for (const aiMesh* mesh : std::span(scene_.mMeshes, scene_.mNumMeshes))
            add(*mesh, centimetres / 100.0);
        return std::move(model_);
    }

private:
    Eigen::Array3f tint_of(const aiColor4D& colour) const {
        const Eigen::Array3f given(colour.r, colour.g, colour.b);
        return ending_ == ".3mf" ? given : given.max(0.0F).pow(1.0F / 2.2F);
    }

    int texture_of(const aiString& name) {
        const auto [entry, is_new] = textures_.try_emplace(name.C_Str(), model_.textures.size());
        if (!is_new) return entry->second;
        const aiTexture* own = scene_.GetEmbeddedTexture(name.C_Str());
        model_.textures.push_back(
            own != nullptr
                ? Texture2D::of_bytes({reinterpret_cast<const char*>(own->pcData), own->mWidth})
                : Texture2D::named_in(path_, name.C_Str()));
        return entry->second;
    }

    void add(const aiMesh& mesh, double scale) {
        const int first = static_cast<int>(model_.vertices.size());
        for (const aiVector3D& x : std::span(mesh.mVertices, mesh.mNumVertices)) {
            if (!model_.vertices.emplace_back(scale * Vec4(x.x, x.y, x.z, 0.0)).allFinite())
                throw Error({path_.string()}, "a vertex has a coordinate that is not finite");
        }
        const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
        aiColor4D colour(1.0F);
        material.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
        Swatch swatch{tint_of(colour)};
        aiString name;
        unsigned channel = 0;
        if (material.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr, &channel) == AI_SUCCESS &&
            mesh.HasTextureCoords(channel))
            swatch.texture = texture_of(name);

        // Only glTF multiplies them by the material's colour.
        const bool has_own_colours = swatch.texture >= 0 || mesh.HasVertexColors(0);
        if (has_own_colours && !ending_.starts_with(".gl")) swatch.tint.setOnes();
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            std::vector<int>& polygon = model_.polygons.emplace_back();
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
                polygon.push_back(first + static_cast<int>(index));
                Swatch& own = model_.swatches.emplace_back(swatch);
                if (mesh.HasVertexColors(0)) own.tint *= tint_of(mesh.mColors[0][index]);
                if (swatch.texture >= 0)
                    own.uv = {mesh.mTextureCoords[channel][index].x,
                              mesh.mTextureCoords[channel][index].y};
            }
        }
    }

    const aiScene& scene_;
    std::filesystem::path path_;
    std::string ending_;
    std::map<std::string, int> textures_;
    ModelFile model_;
};

}  // namespace

ModelFile read_through_assimp(std::string bytes, const std::filesystem::path& path) {
    const std::string ending = ending_of(path);
    const std::map<std::string, const char*> names{
        {".fbx", "an FBX"}, {".dae", "a COLLADA"}, {".3mf", "a 3MF"}};
    if (!names.contains(ending)) bytes = plain_gltf(bytes, path);
    Assimp::Importer importer;
    keep_only_importers_of(ending, importer);
    importer.SetIOHandler(new ModelIoSystem(bytes, path.string()));  // which it then owns
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    unsigned steps = 0;
    for (const unsigned step : {aiProcess_PreTransformVertices, aiProcess_TransformUVCoords,
                                aiProcess_ValidateDataStructure})
        steps |= step;
    const aiScene* scene = importer.ReadFile(path.string(), steps);
    if (scene != nullptr) return AssimpReader(*scene, path).read();
    throw Error({path.string()}, fmt::format("this is not {} file, or is damaged or cut off: {}",
                                             names.contains(ending) ? names.at(ending) : "a glTF",
                                             importer.GetErrorString()));
}

}  // namespace choron
