// glTF and its binary form, through Assimp. Every mesh is taken where its nodes put it.

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "formats/model_file.h"

namespace choron {

ModelFile read_gltf(const std::filesystem::path& path) {
    Assimp::Importer importer;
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
