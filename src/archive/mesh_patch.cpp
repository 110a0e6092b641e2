// Rows are delta-coded: each is stored as its bytewise difference from the row above, which on a
// grid repeats.

#include "archive/mesh_patch.h"

#include <algorithm>
#include <utility>

#include "archive/store.h"

namespace choron {

void store(Archive& archive, VertexWeight& term) {
    archive(term.vertex, term.weight);
}

static void store(Archive& archive, Ancestry& vertex) {
    archive(vertex.id, vertex.parent, vertex.origin, vertex.is_inside);
}

static void store(Archive& archive, CutMesh::Tag& tag) {
    archive(tag.volume, tag.fraction, tag.material, tag.mark);
}

static void store(Archive& archive, CellFraction& fraction) {
    archive(fraction.corners, fraction.stiffness, fraction.corners_inside);
}

static void store(Archive& archive, Facet& facet) {
    archive(facet.inner, facet.outer, facet.face, facet.cut, facet.share, facet.corner);
}

static void store(Archive& archive, Surface::Source& source) {
    archive(source.element, source.cut);
}

namespace {

/// The rows of a patch. A cut edits the first six tables in place, and appends to them. Of the
/// surface it drops some tetrahedra, closes up the rest with their points, and appends.
struct Rows {
    std::vector<Vec4> vertices;
    std::vector<Pentachoron> elements;
    std::vector<Ancestry> ancestry;
    std::vector<CutMesh::Tag> tags;
    std::vector<CellFraction> fractions;
    std::vector<Facet> facets;
    std::vector<int> point_sizes;
    std::vector<VertexWeight> point_terms;
    std::vector<Tetrahedron> tetrahedra;
    std::vector<Surface::Source> sources;

    /// For each of the six, the places of the rows that come first, and replace the base's.
    std::array<std::vector<int>, 6> edits;
    std::vector<int> dropped;  ///< ascending

    template <class Visit>
    void for_each_table(Visit visit) {
        std::apply([&](auto&... table) { (visit(table), ...); },
                   std::tie(vertices, elements, ancestry, tags, fractions, facets, point_sizes,
                            point_terms, tetrahedra, sources));
        for (std::vector<int>& places : edits) visit(places);
        visit(dropped);
    }
};

template <class Row>
std::size_t row_size(BlockCache& block_cache) {
    Archive archive(block_cache);
    archive.write(Row{});
    return archive.take().size();
}

template <class Row>
std::string delta_coded(const std::vector<Row>& rows, BlockCache& block_cache) {
    const std::size_t width = row_size<Row>(block_cache);
    Archive archive(block_cache);
    archive.reserve(width * rows.size());
    for (const Row& row : rows) archive.write(row);
    std::string bytes = archive.take();
    char* const data = bytes.data();
    for (std::size_t i = bytes.size(); i-- > width;)
        data[i] = static_cast<char>(data[i] - data[i - width]);
    return bytes;
}

template <class Row>
void read_rows(Archive& archive, std::string bytes, std::vector<Row>& rows) {
    const std::size_t width = row_size<Row>(archive.block_cache());
    for (std::size_t i = width; i < bytes.size(); ++i) bytes[i] += bytes[i - width];
    rows.resize(bytes.size() / width);
    archive.open(std::move(bytes));
    for (Row& row : rows) archive(row);
}

std::vector<Vec4> rows_of(const Points& x) {
    return {x.colwise().begin(), x.colwise().end()};
}

template <class Row>
void find_edits(const std::vector<Row>& base, const std::vector<Row>& table,
                std::vector<int>& places, std::vector<Row>& rows) {
    for (int i = 0; i < std::ssize(base); ++i) {
        if (base[i] == table[i]) continue;
        places.push_back(i);
        rows.push_back(table[i]);
    }
    rows.insert(rows.end(), table.begin() + std::ssize(base), table.end());
}

template <class Row>
std::vector<Row> edited(std::vector<Row> table, const std::vector<int>& places,
                        const std::vector<Row>& rows, const Archive& archive) {
    archive.require(places.size() <= rows.size());
    auto row = rows.begin();
    for (const int place : places) {
        archive.require(place >= 0 && place < std::ssize(table));
        table[place] = *row++;
    }
    table.insert(table.end(), row, rows.end());
    return table;
}

/// Follows the surface for as long as it is what is left of the base.
class SurfaceMatcher {
public:
    SurfaceMatcher(const Surface& base, const Surface& surface)
        : base_(base), surface_(surface), new_points_(base.points.size(), -1) {}

    /// Returns whether this one of the base's comes next.
    bool take(int t) {
        if (tetrahedra == std::ssize(surface_.tetrahedra) ||
            base_.sources[t] != surface_.sources[tetrahedra])
            return false;
        const Tetrahedron& old = base_.tetrahedra[t];
        const Tetrahedron& own = surface_.tetrahedra[tetrahedra];
        int next = points;
        for (int i = 0; i < 4; ++i) {
            if (new_points_[old[i]] == own[i]) continue;
            if (new_points_[old[i]] >= 0 || own[i] != next++ ||
                std::ranges::count(old, old[i]) > 1 ||
                !std::ranges::equal(base_.points[old[i]].terms, surface_.points[own[i]].terms))
                return false;
        }
        for (int i = 0; i < 4; ++i) new_points_[old[i]] = own[i];
        points = next;
        ++tetrahedra;
        return true;
    }

    int tetrahedra = 0;  ///< that have been matched
    int points = 0;

private:
    const Surface& base_;
    const Surface& surface_;
    std::vector<int> new_points_;
};

void find_edits(const Surface& base, const Surface& surface, Rows& rows) {
    SurfaceMatcher matched(base, surface);
    for (int t = 0; t < std::ssize(base.tetrahedra); ++t) {
        if (!matched.take(t)) rows.dropped.push_back(t);
    }
    for (int i = matched.points; i < surface.points.size(); ++i) {
        const auto terms = surface.points[i].terms;
        rows.point_sizes.push_back(static_cast<int>(terms.size()));
        rows.point_terms.insert(rows.point_terms.end(), terms.begin(), terms.end());
    }
    rows.tetrahedra.assign(surface.tetrahedra.begin() + matched.tetrahedra,
                           surface.tetrahedra.end());
    rows.sources.assign(surface.sources.begin() + matched.tetrahedra, surface.sources.end());
}

Surface edited(const Surface& base, const Rows& rows, const Archive& archive) {
    Surface surface;
    std::vector<int> new_points(base.points.size(), -1);
    auto dropped = rows.dropped.begin();
    for (int t = 0; t < std::ssize(base.tetrahedra); ++t) {
        if (dropped != rows.dropped.end() && *dropped == t) {
            ++dropped;
            continue;
        }
        for (int& point : surface.tetrahedra.emplace_back(base.tetrahedra[t])) {
            archive.require(point >= 0 && point < base.points.size());
            if (new_points[point] < 0)
                new_points[point] = surface.points.add(base.points[point].terms);
            point = new_points[point];
        }
        surface.sources.push_back(base.sources[t]);
    }
    std::span<const VertexWeight> terms = rows.point_terms;
    for (const int size : rows.point_sizes) {
        archive.require(size > 0 && size <= std::ssize(terms));
        surface.points.add(terms.first(size));
        terms = terms.subspan(size);
    }
    archive.require(terms.empty() && dropped == rows.dropped.end() &&
                    rows.sources.size() == rows.tetrahedra.size());
    surface.tetrahedra.insert(surface.tetrahedra.end(), rows.tetrahedra.begin(),
                              rows.tetrahedra.end());
    surface.sources.insert(surface.sources.end(), rows.sources.begin(), rows.sources.end());
    return surface;
}

}  // namespace

bool can_patch(const CutMesh& base, const CutMesh& mesh) {
    const int vertices = base.mesh.vertex_count();
    return vertices <= mesh.mesh.vertex_count() && base.tags.size() <= mesh.tags.size() &&
           base.fractions.size() <= mesh.fractions.size() &&
           base.facets.size() <= mesh.facets.size() &&
           base.mesh.vertices == mesh.mesh.vertices.leftCols(vertices);
}

MeshPatch make_patch(const CutMesh& base, const CutMesh& mesh, BlockCache& block_cache) {
    Rows rows;
    find_edits(rows_of(base.mesh.vertices), rows_of(mesh.mesh.vertices), rows.edits[0],
               rows.vertices);
    find_edits(base.mesh.elements, mesh.mesh.elements, rows.edits[1], rows.elements);
    find_edits(base.ancestry, mesh.ancestry, rows.edits[2], rows.ancestry);
    find_edits(base.tags, mesh.tags, rows.edits[3], rows.tags);
    find_edits(base.fractions, mesh.fractions, rows.edits[4], rows.fractions);
    find_edits(base.facets, mesh.facets, rows.edits[5], rows.facets);
    find_edits(base.surface, mesh.surface, rows);
    MeshPatch patch;
    rows.for_each_table(
        [&](const auto& table) { patch.push_back(delta_coded(table, block_cache)); });
    return patch;
}

// The tables that a patch lacks are empty.
CutMesh patched(const CutMesh& base, MeshPatch patch, Archive& archive) {
    Rows rows;
    auto next = patch.begin();
    rows.for_each_table([&](auto& table) {
        if (next != patch.end()) read_rows(archive, std::move(*next++), table);
    });
    CutMesh mesh;
    mesh.mesh = {
        to_points(edited(rows_of(base.mesh.vertices), rows.edits[0], rows.vertices, archive)),
        edited(base.mesh.elements, rows.edits[1], rows.elements, archive)};
    mesh.ancestry = edited(base.ancestry, rows.edits[2], rows.ancestry, archive);
    mesh.tags = edited(base.tags, rows.edits[3], rows.tags, archive);
    mesh.fractions = edited(base.fractions, rows.edits[4], rows.fractions, archive);
    mesh.facets = edited(base.facets, rows.edits[5], rows.facets, archive);
    mesh.surface = edited(base.surface, rows, archive);
    return mesh;
}

}  // namespace choron
