#include "formats/off.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "base/text.h"
#include "formats/numbers.h"

namespace choron {
namespace {

using IndexLists = std::vector<std::vector<int>>;

struct OffHeader {
    bool is_4d = false;
    long long vertices = 0;
    bool has_colours = false;  ///< and no normals
};

/// Skips any title, and reads the keyword and the first count. Letters before OFF tell of colours
/// or normals, which follow the coordinates. Some programs leave no space after it.
OffHeader read_off_header(Lines& lines) {
    while (lines.next()) {
        const std::string word = lines.keyword();
        const std::size_t start = word.find("off");
        if (start == std::string::npos || word.find_first_not_of("stcn34") != start) continue;
        Lines joined(std::string_view(word).substr(start + 3), lines.place().file);
        if (joined.next() && !is_digit(joined.peek()[0])) continue;
        if (lowercase(lines.peek()) == "binary") throw lines.error("binary OFF cannot be read");
        if (!joined.has_word() && !lines.has_word()) lines.next();
        const std::string_view what = "the number of vertices";
        return {word.find('4') < start,
                lines.checked_count((joined.has_word() ? joined : lines).integer(what), what),
                word.starts_with("coff")};
    }
    throw Error({lines.place().file, 1},
                R"(no line says "OFF" or "4OFF", so this is not an OFF file)");
}

std::vector<Vec4> read_off_vertices(Lines& lines, const OffHeader& header,
                                    std::vector<Swatch>* swatches = nullptr) {
    std::vector<Vec4> vertices;
    while (std::ssize(vertices) < header.vertices) {
        lines.next_row("vertices", std::ssize(vertices), header.vertices);
        vertices.push_back(Numbers{lines}.point());
        if (header.is_4d) vertices.back().w() = lines.real("a finite coordinate");
        if (swatches != nullptr)
            swatches->push_back(
                {header.has_colours ? read_tint(lines).value_or(Swatch().tint) : Swatch().tint});
    }
    return vertices;
}

/// A length and that many indices. What follows them is a colour.
std::vector<int> read_list(Lines& lines, std::string_view kind, long long size, int least) {
    const long long length = lines.count("the length of a list");
    if (length < least) {
        throw lines.error(
            fmt::format("the {} list has length {}; the least is {}", kind, length, least));
    }
    std::vector<int> list;
    while (std::ssize(list) < length)
        list.push_back(lines.checked_index(lines.integer("an index"), kind, size));
    return list;
}

/// `on_face` may read the rest of each one's line.
IndexLists read_off_faces(Lines& lines, long long count, const OffHeader& header,
                          const std::function<void(const std::vector<int>&)>& on_face = {}) {
    IndexLists faces;
    while (std::ssize(faces) < count) {
        lines.next_row("faces", std::ssize(faces), count);
        faces.push_back(read_list(lines, "vertex", header.vertices, header.is_4d ? 3 : 1));
        if (on_face) on_face(faces.back());
    }
    return faces;
}

Polytope read_polytope(Lines& lines, const OffHeader& header, long long faces) {
    lines.integer("the number of edges");
    if (!lines.has_word()) {
        throw lines.error(
            "there are three counts and no cells, as in Geomview's 4OFF: that describes polygons "
            "in 4D, not a solid");
    }
    const long long cells = lines.count("the number of cells");
    if (header.vertices < 5 || faces < 10 || cells < 5)
        throw lines.error("a 4D solid has at least 5 vertices, 10 faces and 5 cells");

    Polytope polytope{.vertices = to_points(read_off_vertices(lines, header))};
    polytope.faces = read_off_faces(lines, faces, header);
    std::vector<int> line_of_cell;
    while (std::ssize(polytope.cells) < cells) {
        lines.next_row("cells", std::ssize(polytope.cells), cells);
        polytope.cells.push_back(read_list(lines, "face", faces, 4));
        line_of_cell.push_back(lines.place().line);
    }
    if (const auto fault = find_fault(polytope)) {
        throw Error({lines.place().file, line_of_cell[fault->cell]},
                    fmt::format("cell {} {}", fault->cell, fault->cause));
    }
    return polytope;
}

/// The different facets of these simplices, each sorted, in ascending order.
template <std::size_t N>
std::vector<Simplex<N - 1>> all_facets(const std::vector<Simplex<N>>& simplices) {
    std::vector<Simplex<N - 1>> facets;
    for (const Simplex<N>& simplex : simplices) {
        for (std::size_t corner = 0; corner < N; ++corner)
            sort_vertices(facets.emplace_back(facet(simplex, corner)));
    }
    std::ranges::sort(facets);
    facets.erase(std::ranges::unique(facets).begin(), facets.end());
    return facets;
}

}  // namespace

std::variant<ModelFile, Polytope> read_off(Lines lines) {
    const OffHeader header = read_off_header(lines);
    const long long faces = lines.count("the number of faces");
    if (header.is_4d) return read_polytope(lines, header, faces);
    std::vector<Swatch> of_vertices;
    ModelFile model{.vertices = read_off_vertices(lines, header, &of_vertices)};
    model.polygons = read_off_faces(lines, faces, header, [&](const std::vector<int>& face) {
        const std::optional<Eigen::Array3f> tint = read_tint(lines);
        for (const int vertex : face)
            model.swatches.push_back({tint.value_or(of_vertices[vertex].tint)});
    });
    return model;
}

std::string format_4off(const SurfaceMesh& boundary) {
    const std::vector<Triangle> faces = all_facets(boundary.elements);
    std::string text = fmt::format("4OFF\n{} {} {} {}\n", boundary.vertex_count(), faces.size(),
                                   all_facets(faces).size(), boundary.element_count());
    const auto out = std::back_inserter(text);
    for (const auto x : boundary.vertices.colwise())
        fmt::format_to(out, "{} {} {} {}\n", x[0], x[1], x[2], x[3]);
    for (const Triangle& face : faces) fmt::format_to(out, "3 {}\n", fmt::join(face, " "));
    for (const Tetrahedron& cell : boundary.elements) {
        text += '4';
        for (std::size_t corner = 0; corner < 4; ++corner) {
            Triangle face = facet(cell, corner);
            sort_vertices(face);
            fmt::format_to(out, " {}", std::ranges::lower_bound(faces, face) - faces.begin());
        }
        text += '\n';
    }
    return text;
}

}  // namespace choron
