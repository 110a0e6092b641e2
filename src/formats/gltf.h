#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace choron {

/// A .gltf or .glb file as Assimp reads it rightly: with floats in place of quantised numbers,
/// paths in place of URIs, and without what does not make its shape or its colours. Throws if it
/// requires an extension that cannot be read.
std::string plain_gltf(std::string_view bytes, const std::filesystem::path& path);

}  // namespace choron
