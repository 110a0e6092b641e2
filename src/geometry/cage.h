#pragma once

#include <vector>

#include "geometry/cage_cells.h"

// Matter that is too fine to simulate is embedded in a *cage*: the cells of a coarse grid that it
// reaches. Cells hang together only where the matter in them does. So two legs move apart freely,
// and after a cut through the fine matter, a new cage has the cut too.

namespace choron {

struct Cage {
    /// It has the fine matter's mass and centre of mass, but no facets and no surface.
    CutMesh cut_mesh;

    /// Each of the fine matter's vertices, as a point of the cage.
    Embedding embedding;

    /// For each of the cage's vertices, a fine one that is near it through the matter.
    std::vector<int> witnesses;

    CageCells cells;
};

/// A grid on which this mesh's cage has about so many elements.
Grid grid_for(const SolidMesh& fine, int elements);

Cage build_cage(const CutMesh& fine, const Grid& grid, CageCells cells);

/// A point of the fine matter, as one of the cage.
EmbeddedPoint in_cage(EmbeddedView point, const Embedding& embedding);

/// The same for all the points of a surface.
Surface in_cage(const Surface& fine, const Embedding& embedding);

}  // namespace choron
