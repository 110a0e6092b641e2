// A solid is a few long tables. Each row is stored as its difference from the row above, which on
// a grid repeats. While a piece is being cut, a table is stored as its difference from the last
// step's, which is nearly all zeros. The face lattice is shared in chunks, and is stored so.

#include <algorithm>
#include <functional>

#include "archive/solid_check.h"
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

static void store(Archive& archive, LatticePoint& point) {
    archive(point.count, point.origins, point.weights);
    archive.require(point.count >= 0 && point.count <= 5);
}

static void store(Archive& archive, FaceLattice::Node& node) {
    archive(node.apex, node.first_side, node.first_half, node.sides, node.dimension);
}

static void store(Archive& archive, FaceLattice::Branch& branch) {
    archive(branch.origin, branch.face, branch.first_child, branch.next_sibling);
}

template <class T>
static void store(Archive& archive, SharedVector<T>& items) {
    typename SharedVector<T>::Chunks chunks = items.chunks();
    unsigned size = items.size();
    archive(chunks, size);
    constexpr std::size_t kChunkSize = SharedVector<T>::kChunkSize;
    archive.require(chunks.size() == (size + kChunkSize - 1) / kChunkSize);
    if (archive.is_reading()) items = {std::move(chunks), size};
}

namespace {

/// A patch needs its base unpacked first. This bounds that chain, and so the cost of a seek.
constexpr int kLongestPatchChain = 16;

/// A cut only appends to these first tables, or edits them in place. The surface's rows shift, and
/// a patch would only add noise to them.
constexpr std::size_t kSteadyTables = 6;

using Tables = std::vector<std::string>;

template <class Visit>
void for_each_table(CutMesh& cut_mesh, SolidRest& rest, Visit visit) {
    std::apply([&](auto&... table) { (visit(table), ...); },
               std::tie(rest.vertices, cut_mesh.mesh.elements, cut_mesh.ancestry, cut_mesh.tags,
                        cut_mesh.fractions, cut_mesh.facets, rest.point_sizes, rest.point_terms,
                        cut_mesh.surface.tetrahedra, cut_mesh.surface.sources));
}

void store_all_but_tables(Archive& archive, CutMesh& cut_mesh, SolidRest& rest) {
    archive(rest.is_sheet, rest.crease_angle, cut_mesh.cell_size);
    std::apply(std::ref(archive), cut_mesh.lattice.tables());
    bool is_cage = rest.detail != nullptr;
    archive(is_cage);
    if (is_cage) archive(rest.detail, rest.grid.origin, rest.grid.spacing);
}

template <class Row>
std::size_t row_size(Shelf& shelf) {
    Archive archive(shelf);
    archive.write(Row{});
    return archive.take().size();
}

/// bytes + Sign other, modulo 256, with `other` cut or padded with zeros to fit.
template <int Sign>
std::string combined(const std::string& bytes, std::string other) {
    other.resize(bytes.size());
    const char* const first = bytes.data();
    char* const second = other.data();
    for (std::size_t i = 0, size = bytes.size(); i < size; ++i)
        second[i] = static_cast<char>(first[i] + Sign * second[i]);
    return other;
}

template <class Row>
std::string differences_of(const std::vector<Row>& rows, Shelf& shelf) {
    const std::size_t width = row_size<Row>(shelf);
    Archive archive(shelf);
    archive.reserve(width * rows.size());
    for (const Row& row : rows) archive.write(row);
    const std::string bytes = archive.take();
    return combined<-1>(bytes, std::string(width, '\0') + bytes);
}

template <class Row>
void read_rows(Archive& archive, std::string bytes, std::vector<Row>& rows) {
    const std::size_t width = row_size<Row>(archive.shelf());
    for (std::size_t i = width; i < bytes.size(); ++i) bytes[i] += bytes[i - width];
    rows.resize(bytes.size() / width);
    archive.open(std::move(bytes));
    for (Row& row : rows) archive(row);
}

std::pair<double, int> lineage_of(const CutMesh& cut_mesh) {
    return {cut_mesh.cell_size, cut_mesh.ancestry.front().id};
}

void write_tables(Archive& archive, const Tables& tables, Shelf::Base base) {
    const bool has_base = base.block && base.block->depth < kLongestPatchChain;
    archive.write(has_base, static_cast<std::uint32_t>(tables.size()));
    if (has_base) archive.link(base.block);
    for (std::size_t i = 0; i < tables.size(); ++i) {
        const bool is_patch = has_base && i < kSteadyTables;
        if (is_patch) base.tables[i] = combined<-1>(tables[i], std::move(base.tables[i]));
        archive.write(is_patch, is_patch ? base.tables[i] : tables[i]);
    }
}

Tables read_tables(Archive& archive) {
    bool has_base = false;
    archive(has_base);
    Tables tables(archive.count(0));
    Tables base;
    if (has_base) {
        BlockPtr block;
        archive.link(block);
        for (const auto& [lineage, known] : archive.shelf().bases) {
            if (known.block == block) base = known.tables;
        }
        if (base.empty()) {
            Archive earlier(archive.shelf(), *block);
            base = read_tables(earlier);
        }
    }
    for (std::size_t i = 0; i < tables.size(); ++i) {
        bool is_patch = false;
        archive(is_patch, tables[i]);
        archive.require(!is_patch || i < base.size());
        if (is_patch) tables[i] = combined<1>(tables[i], std::move(base[i]));
    }
    return tables;
}

BlockPtr pack_cut_mesh(const CutMesh& solid, SolidRest rest, Shelf& shelf) {
    for (const auto vertex : solid.mesh.vertices.colwise()) rest.vertices.emplace_back(vertex);
    for (int i = 0; i < solid.surface.points.size(); ++i) {
        const auto terms = solid.surface.points[i].terms;
        rest.point_sizes.push_back(static_cast<int>(terms.size()));
        rest.point_terms.insert(rest.point_terms.end(), terms.begin(), terms.end());
    }
    auto& cut_mesh = const_cast<CutMesh&>(solid);
    Tables tables;
    for_each_table(cut_mesh, rest,
                   [&](const auto& rows) { tables.push_back(differences_of(rows, shelf)); });

    Archive archive(shelf);
    Shelf::Base& base = shelf.bases[lineage_of(solid)];
    write_tables(archive, tables, std::exchange(base, {}));
    store_all_but_tables(archive, cut_mesh, rest);
    base = {archive.pack(), std::move(tables)};
    return base.block;
}

BlockPtr pack_solid(const Solid& solid, Shelf& shelf) {
    SolidRest rest{.crease_angle = solid.skin->crease_angle, .is_sheet = solid.is_sheet()};
    if (!solid.detail) return pack_cut_mesh(solid, std::move(rest), shelf);
    rest.detail = solid.detail->solid;
    rest.grid = solid.detail->grid.value_or(Grid{.spacing = Vec4::Zero()});
    CutMesh cage = static_cast<const CutMesh&>(solid);
    cage.surface = {solid.detail->embedding};
    return pack_cut_mesh(cage, std::move(rest), shelf);
}

std::shared_ptr<const Solid> unpack_solid(const BlockPtr& block, Shelf& shelf) {
    Archive archive(shelf, *block);
    Tables tables = read_tables(archive);
    CutMesh cut_mesh;
    SolidRest rest;
    store_all_but_tables(archive, cut_mesh, rest);
    std::size_t next = 0;
    for_each_table(cut_mesh, rest, [&](auto& rows) {
        archive.require(next < tables.size());
        read_rows(archive, tables[next++], rows);
    });
    cut_mesh.corner_count = rest.is_sheet ? 4 : 5;
    cut_mesh.mesh.vertices = to_points(rest.vertices);
    archive.require(is_sound(cut_mesh, rest));
    std::span<const VertexWeight> terms = rest.point_terms;
    for (const int size : rest.point_sizes) {
        cut_mesh.surface.points.add(terms.first(size));
        terms = terms.subspan(size);
    }
    shelf.bases[lineage_of(cut_mesh)] = {block, std::move(tables)};
    if (!rest.detail) return std::make_shared<Solid>(std::move(cut_mesh), rest.crease_angle);
    Solid::Detail detail{rest.detail, rest.grid, std::move(cut_mesh.surface.points)};
    if (rest.is_affine()) detail.grid.reset();
    return std::make_shared<Solid>(std::move(cut_mesh), std::move(detail));
}

}  // namespace

void store(Archive& archive, std::shared_ptr<const Solid>& solid) {
    store_shared(
        archive, solid, [&](const Solid& own) { return pack_solid(own, archive.shelf()); },
        [&](const BlockPtr& block) { return unpack_solid(block, archive.shelf()); });
}

}  // namespace choron
