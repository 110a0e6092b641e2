#include "formats/off4.h"

#include <fmt/core.h>

#include <vector>

#include "base/text.h"
#include "formats/lines.h"

namespace choron {
namespace {

struct Counts {
    long long vertices;
    long long faces;
    long long cells;
};

/// Skips any title, and leaves the reader before the counts.
void find_header(Lines& lines) {
    while (lines.next()) {
        const std::string word = lowercase(lines.word());
        if (word == "off") {
            throw Error(lines.place(), "this is a 3D OFF file; only 4D solids (4OFF) can be read");
        }
        if (word != "4off") continue;
        if (!lines.has_word()) lines.next();
        return;
    }
    throw Error({lines.place().file, 1}, "no line says \"4OFF\", so this is not a 4OFF file");
}

Counts read_counts(Lines& lines) {
    Counts counts{};
    counts.vertices = lines.count("the number of vertices");
    counts.faces = lines.count("the number of faces");
    lines.count("the number of edges");
    if (!lines.has_word()) {
        throw Error(lines.place(),
                    "there are three counts and no cells, as in Geomview's 4OFF: that describes "
                    "polygons in 4D, not a solid");
    }
    counts.cells = lines.count("the number of cells");

    // A cell makes at least one element, and a face and a vertex are each part of some cell.
    if (counts.cells > kMaxElements || counts.faces > 2LL * kMaxElements ||
        counts.vertices > kMaxElements) {
        throw Error(lines.place(), "these counts mean more than the limit of 5 million elements");
    }
    if (counts.vertices < 5 || counts.faces < 10 || counts.cells < 5) {
        throw Error(lines.place(), "a 4D solid has at least 5 vertices, 10 faces and 5 cells");
    }
    return counts;
}

void next_row(Lines& lines, std::string_view kind, std::size_t read, long long promised) {
    if (lines.next()) return;
    throw Error(lines.place(),
                fmt::format("the file is cut off after {} of its {} {}", read, promised, kind));
}

/// A length and that many indices. What follows them is a colour.
std::vector<int> read_list(Lines& lines, std::string_view kind, long long size, int least) {
    const long long length = lines.count("the length of a list");
    if (length < least) {
        throw Error(lines.place(),
                    fmt::format("the {} list has length {}; the least is {}", kind, length, least));
    }
    std::vector<int> list;
    while (std::ssize(list) < length) list.push_back(lines.index(kind, size));
    return list;
}

}  // namespace

Polytope parse_4off(std::string_view text, const std::string& file) {
    Lines lines(text, file);
    find_header(lines);
    const Counts counts = read_counts(lines);

    std::vector<Vec4> vertices;
    while (std::ssize(vertices) < counts.vertices) {
        next_row(lines, "vertices", vertices.size(), counts.vertices);
        for (double& x : vertices.emplace_back()) x = lines.real("a finite coordinate");
    }
    Polytope polytope{.vertices = to_points(vertices)};
    while (std::ssize(polytope.faces) < counts.faces) {
        next_row(lines, "faces", polytope.faces.size(), counts.faces);
        polytope.faces.push_back(read_list(lines, "vertex", counts.vertices, 3));
    }
    std::vector<int> line_of_cell;
    while (std::ssize(polytope.cells) < counts.cells) {
        next_row(lines, "cells", polytope.cells.size(), counts.cells);
        polytope.cells.push_back(read_list(lines, "face", counts.faces, 4));
        line_of_cell.push_back(lines.place().line);
    }

    if (const auto fault = find_fault(polytope)) {
        throw Error({file, line_of_cell[fault->cell]},
                    fmt::format("cell {} {}", fault->cell, fault->cause));
    }
    return polytope;
}

}  // namespace choron
