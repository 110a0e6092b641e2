// Legacy VTK, as text or big-endian binary: an unstructured grid, or the polygons and strips of a
// POLYDATA.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/numbers.h"
#include "formats/vtk_cells.h"

namespace choron {
namespace {

using VtkCells = std::vector<std::vector<int>>;

NumberType read_vtk_type(Lines& lines) {
    return NumberType::named(lines.keyword(), lines.place());
}

std::vector<int> read_vtk_nodes(const Numbers& numbers, NumberType type, long long count,
                                const ModelFile& model) {
    std::vector<int> nodes;
    while (std::ssize(nodes) < count) {
        nodes.push_back(numbers.lines.checked_index(numbers.integer(type, "a vertex index"),
                                                    "vertex", std::ssize(model.vertices)));
    }
    return nodes;
}

/// Since version 5.1, all the cells' offsets come first, and then all their vertices.
VtkCells read_offset_cells(const Numbers& numbers, long long offsets, const ModelFile& model) {
    Lines& lines = numbers.lines;
    lines.word();
    const NumberType offset_type = read_vtk_type(lines);
    std::vector<long long> starts;
    while (std::ssize(starts) < offsets) starts.push_back(numbers.count(offset_type, "an offset"));
    if (!std::ranges::is_sorted(starts)) throw lines.error("the offsets do not ascend");
    if (lines.keyword() != "connectivity")
        throw lines.error("expected CONNECTIVITY; the file may be cut off");

    const NumberType type = read_vtk_type(lines);
    VtkCells cells;
    for (std::size_t i = 1; i < starts.size(); ++i)
        cells.push_back(read_vtk_nodes(numbers, type, starts[i] - starts[i - 1], model));
    return cells;
}

VtkCells read_vtk_cells(const Numbers& numbers, const ModelFile& model) {
    Lines& lines = numbers.lines;
    const long long count = lines.count("the number of cells");
    lines.count("the number of indices");
    if (Lines(lines).keyword() == "offsets") return read_offset_cells(numbers, count, model);
    VtkCells cells;
    while (std::ssize(cells) < count) {
        cells.push_back(
            read_vtk_nodes(numbers, kInt32, numbers.count(kInt32, "a number of vertices"), model));
    }
    return cells;
}

void add_typed_cells(const Numbers& numbers, const VtkCells& cells, ModelFile& model) {
    Lines& lines = numbers.lines;
    if (lines.count("the number of cells") != std::ssize(cells))
        throw lines.error("CELL_TYPES and CELLS give different numbers of cells");
    for (const std::vector<int>& nodes : cells) {
        const long long type = numbers.integer(kInt32, "a cell type");
        add_vtk_cell(type, nodes, lines.place(), model);
    }
}

/// Goes past the line that names the dataset.
void read_vtk_header(Numbers& numbers) {
    Lines& lines = numbers.lines;
    while (lines.next()) {
        const std::string word = lines.keyword();
        if (word == "ascii") numbers.encoding = Encoding::kText;
        if (word == "binary") numbers.encoding = Encoding::kBigEndian;
        const std::string kind = word == "dataset" ? lowercase(lines.peek()) : "";
        if (kind == "unstructured_grid" || kind == "polydata") return;
    }
    throw Error({lines.place().file, 1},
                R"(no line says "DATASET UNSTRUCTURED_GRID" or "DATASET POLYDATA", so this is not )"
                "a legacy VTK file of a kind that can be read");
}

}  // namespace

ModelFile read_vtk(Lines lines) {
    ModelFile model;
    Numbers numbers{lines};
    VtkCells cells;
    lines.flows = true;
    read_vtk_header(numbers);
    while (lines.next()) {
        const std::string word = lines.keyword();
        if (word == "points") {
            const long long count = lines.count("the number of points");
            const NumberType type = read_vtk_type(lines);
            while (std::ssize(model.vertices) < count)
                model.vertices.push_back(numbers.point(type));
        } else if (word == "cells") {
            cells = read_vtk_cells(numbers, model);
        } else if (word == "polygons" || word == "triangle_strips") {
            const int type = word == "polygons" ? kVtkPolygon : kVtkStrip;
            for (const std::vector<int>& nodes : read_vtk_cells(numbers, model))
                add_vtk_cell(type, nodes, lines.place(), model);
            if (Lines(lines).keyword() != "triangle_strips") return model;
        } else if (word == "cell_types") {
            add_typed_cells(numbers, cells, model);
            return model;
        }
    }
    throw lines.error("the file is cut off before its CELL_TYPES or POLYGONS");
}

}  // namespace choron
