// While a piece is being cut, its solid is stored as a patch on the last step's. The face lattice
// is shared in chunks, and is stored so.

#include <algorithm>
#include <functional>

#include "archive/mesh_patch.h"
#include "archive/solid_check.h"
#include "archive/store.h"

namespace choron {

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
constexpr int kLongestPatchChain = 32;

using MeshPtr = std::shared_ptr<const CutMesh>;

void store_all_but_tables(Archive& archive, FaceLattice& lattice, SolidHeader& header) {
    archive(header.is_sheet, header.crease_angle, header.cell_size);
    std::apply(std::ref(archive), lattice.tables());
    bool is_cage = header.detail != nullptr;
    archive(is_cage);
    if (is_cage) archive(header.detail, header.grid.origin, header.grid.spacing);
}

/// A cage is stored with its embedded vertices in place of its surface, which follows from them.
MeshPtr stored_mesh(const std::shared_ptr<const Solid>& solid) {
    if (!solid->detail) return solid;
    auto cage = std::make_shared<CutMesh>(static_cast<const CutMesh&>(*solid));
    cage->surface = {solid->detail->embedding};
    return cage;
}

BlockCache::Base& base_for(const CutMesh& mesh, BlockCache& block_cache) {
    return block_cache.bases[{mesh.cell_size, mesh.ancestry.front().id}];
}

BlockPtr pack_solid(const std::shared_ptr<const Solid>& solid, BlockCache& block_cache) {
    SolidHeader header{.cell_size = solid->cell_size,
                       .crease_angle = solid->skin->crease_angle,
                       .is_sheet = solid->is_sheet()};
    if (solid->detail) {
        header.detail = solid->detail->solid;
        header.grid = solid->detail->grid.value_or(Grid{.spacing = Vec4::Zero()});
    }
    const MeshPtr mesh = stored_mesh(solid);
    BlockCache::Base base = base_for(*mesh, block_cache);
    const bool has_base = base.block && base.block->version == kArchiveVersion &&
                          base.block->depth < kLongestPatchChain && can_patch(*base.mesh, *mesh);
    const CutMesh none;
    Archive archive(block_cache);
    archive.write(has_base, make_patch(has_base ? *base.mesh : none, *mesh, block_cache));
    if (has_base) archive.link(base.block);
    store_all_but_tables(archive, const_cast<FaceLattice&>(solid->lattice), header);
    return (base_for(*mesh, block_cache) = {archive.pack(), mesh}).block;
}

MeshPtr mesh_in(const BlockPtr& block, BlockCache& block_cache);

/// Version 5 stored whole tables, some as their bytewise differences from the base's.
MeshPatch read_version_5(Archive& archive, bool has_base) {
    MeshPatch tables(archive.count(0));
    MeshPatch base;
    if (has_base) {
        BlockPtr block;
        archive.link(block);
        base = make_patch({}, *mesh_in(block, archive.block_cache()), archive.block_cache());
    }
    for (std::size_t i = 0; i < tables.size(); ++i) {
        bool is_difference = false;
        archive(is_difference, tables[i]);
        if (!is_difference) continue;
        archive.require(i < base.size());
        base[i].resize(tables[i].size());
        std::ranges::transform(tables[i], base[i], tables[i].begin(),
                               [](char own, char old) { return static_cast<char>(own + old); });
    }
    return tables;
}

/// A patch, and what it applies to.
std::pair<MeshPtr, MeshPatch> read_patch(Archive& archive) {
    bool has_base = false;
    archive(has_base);
    if (archive.version() == 5)
        return {std::make_shared<CutMesh>(), read_version_5(archive, has_base)};
    MeshPatch patch;
    archive(patch);
    if (!has_base) return {std::make_shared<CutMesh>(), std::move(patch)};
    BlockPtr block;
    archive.link(block);
    return {mesh_in(block, archive.block_cache()), std::move(patch)};
}

/// Only its tables, for use as a base.
MeshPtr mesh_in(const BlockPtr& block, BlockCache& block_cache) {
    for (const auto& [key, known] : block_cache.bases) {
        if (known.block == block) return known.mesh;
    }
    Archive archive(block_cache, *block);
    auto [base, patch] = read_patch(archive);
    return std::make_shared<CutMesh>(patched(*base, std::move(patch), archive));
}

std::shared_ptr<const Solid> make_solid(CutMesh mesh, const SolidHeader& header) {
    if (!header.detail) return std::make_shared<Solid>(std::move(mesh), header.crease_angle);
    Solid::Detail detail{header.detail, header.grid, std::move(mesh.surface.points)};
    if (header.is_affine()) detail.grid.reset();
    return std::make_shared<Solid>(std::move(mesh), std::move(detail));
}

std::shared_ptr<const Solid> unpack_solid(const BlockPtr& block, BlockCache& block_cache) {
    Archive archive(block_cache, *block);
    auto [base, patch] = read_patch(archive);
    FaceLattice lattice;
    SolidHeader header;
    store_all_but_tables(archive, lattice, header);
    CutMesh mesh = patched(*base, std::move(patch), archive);
    mesh.lattice = std::move(lattice);
    mesh.cell_size = header.cell_size;
    mesh.corner_count = header.is_sheet ? 4 : 5;
    archive.require(is_sound(mesh, header));
    std::shared_ptr<const Solid> solid = make_solid(std::move(mesh), header);
    base_for(*solid, block_cache) = {block, stored_mesh(solid)};
    return solid;
}

}  // namespace

void store(Archive& archive, std::shared_ptr<const Solid>& solid) {
    store_shared(
        archive, solid,
        [&](const Solid& /*own*/) { return pack_solid(solid, archive.block_cache()); },
        [&](const BlockPtr& block) { return unpack_solid(block, archive.block_cache()); });
}

}  // namespace choron
