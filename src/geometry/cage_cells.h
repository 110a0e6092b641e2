#pragma once

#include <map>
#include <memory>
#include <vector>

#include "geometry/cut_mesh.h"
#include "geometry/grid.h"

namespace choron {

/// The fine matter that one cell of a cage reaches, in its connected parts.
struct CageCell {
    struct Overlap {
        int element;
        float share;  ///< of its bounding box that is in the cell
    };

    struct Part {
        std::vector<int> vertices;
        std::map<int, double> volumes;  ///< by material
    };

    Grid::Index index;
    std::vector<Overlap> overlaps;  ///< in the elements' order
    std::vector<Part> parts;
};

/// In the order of their keys. A cut shares those that it leaves alone.
using CageCells = std::vector<std::shared_ptr<const CageCell>>;

/// In cells, from the grid's origin.
Points on_grid(const Points& x, const Grid& grid);

CageCells bin_by_cell(const CutMesh& fine, const Grid& grid);

/// The same, given the cells of the matter before a cut. After a gash only those that it has
/// entered are looked at.
CageCells bin_by_cell(const CutMesh& fine, const Grid& grid, const CutMesh& old, CageCells cells);

/// About how many there would be.
int count_cells(const SolidMesh& fine, const Grid& grid);

}  // namespace choron
