#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/colouring.h"
#include "formats/lines.h"
#include "geometry/mesh.h"

// Readers of 3D files. Each throws an `Error` that names the file, and the line if it has lines.

namespace choron {

/// What a 3D file holds, as it stands there: not welded, not oriented, and with w = 0.
struct ModelFile {
    std::vector<Vec4> vertices;
    std::vector<Tetrahedron> tetrahedra;
    std::vector<std::vector<int>> polygons;  ///< these count only if there are no tetrahedra

    /// None, or one for each corner of each polygon in turn.
    std::vector<Swatch> swatches;
    std::vector<Texture2D> textures;
    bool has_z_up = false;  ///< the file says so

    /// Adds an element by its corners, which come first among its nodes. A solid is a tetrahedron,
    /// a pyramid, a wedge or a hexahedron, as Gmsh and VTK list them.
    void add_cell(int dimension, std::size_t corners, std::span<const int> nodes,
                  const Place& place);

    void colour_by_vertex(std::span<const Swatch> of_vertices);
};

/// The colour that ends a line, if there is one: red, green, blue and perhaps alpha, to 1 or to
/// 255.
std::optional<Eigen::Array3f> read_tint(Lines& lines);

/// For files that give each vertex a number of its own choosing.
class VertexNumbers {
public:
    void add(long long number, const Lines& lines);
    int index_of(long long number, const Lines& lines) const;

private:
    std::unordered_map<long long, int> indices_;
};

ModelFile read_obj(Lines lines);
ModelFile read_ply(Lines lines);
ModelFile read_stl(std::string_view bytes, const std::string& file);

/// A .gltf, .glb, .fbx, .dae or .3mf file.
ModelFile read_through_assimp(std::string bytes, const std::filesystem::path& path);

ModelFile read_gmsh(Lines lines);
ModelFile read_medit(Lines lines);
ModelFile read_vtk(Lines lines);
ModelFile read_vtk_xml(std::string_view bytes, const std::string& file);
ModelFile read_vega(Lines lines);

/// Given either its .node or its .ele file.
ModelFile read_tetgen(const std::filesystem::path& path);

}  // namespace choron
