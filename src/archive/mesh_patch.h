#pragma once

#include <string>
#include <vector>

#include "archive/archive.h"
#include "geometry/cut_mesh.h"

namespace choron {

/// The rows of a cut mesh's tables that its base lacks, and where they go. It leaves out the
/// lattice. With an empty base it is the whole mesh.
using MeshPatch = std::vector<std::string>;

/// Whether the mesh has only been added to, or edited in place, since it was the base.
bool can_patch(const CutMesh& base, const CutMesh& mesh);

MeshPatch make_patch(const CutMesh& base, const CutMesh& mesh, BlockCache& block_cache);

/// It reads through `archive`, which then has nothing more to read. The result's indices have not
/// been checked.
CutMesh patched(const CutMesh& base, MeshPatch patch, Archive& archive);

}  // namespace choron
