#include "formats/mesh_file.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/chmesh.h"
#include "formats/g4mf.h"
#include "formats/off.h"
#include "geometry/adjacency.h"

namespace choron {

bool is_mesh_file(const std::filesystem::path& path) {
    return find_name(ending_of(path), kMeshEndings).has_value();
}

MeshFile read_mesh_file(const std::filesystem::path& path) {
    constexpr std::array<std::string_view, 5> kAssimpEndings{".gltf", ".glb", ".fbx", ".dae",
                                                             ".3mf"};
    const std::string ending = ending_of(path);
    if (!is_mesh_file(path))
        throw Error({path.string()}, unknown_name("mesh format", ending, kMeshEndings));
    if (ending == ".g4tf" || ending == ".g4b") return read_g4mf(path);
    if (ending == ".node" || ending == ".ele") return read_tetgen(path);

    const std::string bytes = read_file(path);
    if (bytes.starts_with("version https://git-lfs"))
        throw Error({path.string(), 1}, "this is only a Git LFS pointer to the mesh");
    const Lines lines(bytes, path.string());
    if (ending == ".chmesh") return read_chmesh(lines);
    if (ending == ".obj") return read_obj(lines);
    if (ending == ".stl") return read_stl(bytes, path.string());
    if (ending == ".ply") return read_ply(lines);
    if (find_name(ending, kAssimpEndings)) return read_through_assimp(bytes, path);
    if (ending == ".vtu" || ending == ".vtp") return read_vtk_xml(bytes, path.string());
    if (ending == ".msh") return read_gmsh(lines);
    if (ending == ".mesh") return read_medit(lines);
    if (ending == ".veg") return read_vega(lines);
    if (ending == ".vtk") return read_vtk(lines);

    auto off = read_off(lines);
    if (const auto* polytope = std::get_if<Polytope>(&off)) return triangulate_cells(*polytope);
    return std::get<ModelFile>(std::move(off));
}

std::string format_mesh_file(const BudgetedMesh& solid, const std::filesystem::path& name) {
    if (ending_of(name) == ".chmesh") return format_chmesh(solid);
    SurfaceMesh boundary = outer_facets(solid.mesh);
    drop_unused_vertices(boundary);
    return ending_of(name) == ".g4tf" ? format_g4tf(boundary) : format_4off(boundary);
}

}  // namespace choron
