#include "render/gpu_skins.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

namespace choron {
namespace {

/// Where each vertex's list of tetrahedra starts, followed by the lists, as normals.comp reads it.
std::vector<int> vertex_stars(const SmoothPatches& patches) {
    std::vector<int> stars(patches.original.size() + 1);
    stars[0] = static_cast<int>(stars.size());
    for (const Tetrahedron& tetrahedron : patches.tetrahedra) {
        for (const int vertex : tetrahedron) ++stars[vertex + 1];
    }
    std::partial_sum(stars.begin(), stars.end(), stars.begin());
    std::vector<int> next = stars;
    stars.resize(next.back());
    for (int t = 0; t < std::ssize(patches.tetrahedra); ++t) {
        for (const int vertex : patches.tetrahedra[t]) stars[next[vertex]++] = t;
    }
    return stars;
}

/// For each copy of a vertex: -1 on a cut face, or else 0 on a crease and 1 off it.
std::vector<float> smoothness_of(const SmoothPatches& patches, const Skin& skin) {
    std::vector<int> copies(skin.rest.vertex_count());
    for (const int vertex : patches.original) ++copies[vertex];
    std::vector<float> flags(patches.original.size());
    std::ranges::transform(patches.original, flags.begin(),
                           [&](int vertex) { return copies[vertex] == 1 ? 1.0F : 0.0F; });
    for (std::size_t t = 0; t < skin.cuts.size() && !skin.is_sheet; ++t) {
        if (skin.cuts[t] == 0) continue;
        for (const int copy : patches.tetrahedra[t]) flags[copy] = -1.0F;
    }
    return flags;
}

/// The doubled vertices, as floats measured from `origin` in some unit.
Eigen::Matrix4Xf copies(const SmoothPatches& patches, const Points& x, const Vec4& origin,
                        double unit) {
    Eigen::Matrix4Xf result(4, std::ssize(patches.original));
    for (Eigen::Index i = 0; i < result.cols(); ++i)
        result.col(i) = ((x.col(patches.original[i]) - origin) / unit).cast<float>();
    return result;
}

void pass_over(const GpuSkins::Piece& piece, GpuSkins::Offsets& offsets) {
    offsets.tetrahedron += static_cast<int>(piece.patches.tetrahedra.size());
    offsets.vertex += static_cast<int>(piece.patches.original.size());
    offsets.star += static_cast<int>(piece.stars.size());
}

}  // namespace

GpuSkins::Piece::Piece(const Skin& skin)
    : revision(skin.revision),
      patches(split_at_creases(skin.rest, skin.crease_angle, skin.cuts)),
      stars(vertex_stars(patches)),
      smoothness(smoothness_of(patches, skin)) {}

void GpuSkins::upload(const Snapshot& snapshot) {
    keep_known_pieces(snapshot);
    make_room();
    if (atlas_.add(snapshot) || !atlas_texture_) send_atlas(snapshot);
    const Offsets room = std::exchange(room_, {});  // if this fails, all is sent again
    std::vector<Job> jobs;
    Offsets next{};
    for (std::size_t i = 0; i < pieces_.size(); pass_over(pieces_[i++], next)) {
        const Snapshot::Piece& piece = snapshot.pieces[i];
        Piece& own = pieces_[i];
        const bool is_new = std::exchange(own.offsets, next) != next;
        if (is_new) send_topology(own);
        if (is_new || own.has_strain || own.paint != piece.paint || piece.strain.size() > 0)
            send_rest(own, piece);
        if (!is_new && own.positions == piece.positions) continue;
        send_positions(own, piece.positions);
        jobs.push_back({static_cast<int>(own.patches.original.size()), next});
    }
    stars_.bind_storage(3);
    dispatch(normals_program_, std::move(jobs));
    room_ = room;
}

void GpuSkins::slice(const Program& program, std::vector<Job> jobs) const {
    rest_.bind_storage(3);
    smoothness_.bind_storage(6);
    dispatch(program, std::move(jobs));
}

// Copies of a body share its skin.
void GpuSkins::keep_known_pieces(const Snapshot& snapshot) {
    std::multimap<Revision, Piece> known;
    for (Piece& piece : pieces_) {
        const Revision revision = piece.revision;
        known.emplace(revision, std::move(piece));
    }
    pieces_.clear();
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        const auto [old, end] = known.equal_range(piece.skin->revision);
        pieces_.push_back(old != end ? std::move(known.extract(old).mapped()) : Piece(*piece.skin));
    }
}

// With room to spare, a stroke does not need new buffers in every step.
void GpuSkins::make_room() {
    Offsets needed{};
    for (const Piece& piece : pieces_) pass_over(piece, needed);
    if (needed.tetrahedron <= room_.tetrahedron && needed.vertex <= room_.vertex &&
        needed.star <= room_.star && 4 * needed.tetrahedron >= room_.tetrahedron)
        return;
    room_ = {};
    for (Piece& piece : pieces_) piece.offsets = Piece::kUnsent;
    const auto spare = [](int count) { return count + std::min(count / 4, 1 << 18); };
    const Offsets room{spare(needed.tetrahedron), spare(needed.vertex), spare(needed.star)};
    tetrahedra_.allocate(room.tetrahedron * sizeof(Tetrahedron));
    stars_.allocate(room.star * sizeof(int));
    smoothness_.allocate(room.vertex * sizeof(float));
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    for (const Buffer* each : {&rest_, &positions_, &normals_})
        each->allocate(room.vertex * sizeof(Eigen::Vector4f));
    room_ = room;
}

// It starts afresh, so that it does not keep every model that has ever been opened.
void GpuSkins::send_atlas(const Snapshot& snapshot) {
    atlas_ = {};
    atlas_.add(snapshot);
    for (Piece& piece : pieces_) piece.paint = nullptr;
    const auto [width, height, depth] = atlas_.size();
    const std::vector<Paint::Voxel> voxels = atlas_.voxels();
    glBindTexture(GL_TEXTURE_3D, atlas_texture_.emplace().name());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, width, height, depth, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 voxels.data());
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    check_allocation("the models' colours", 3 * voxels.size());
}

void GpuSkins::bind_atlas() const {
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_3D, atlas_texture_ ? atlas_texture_->name() : 0);
    glActiveTexture(GL_TEXTURE0);
}

void GpuSkins::send_topology(const Piece& own) const {
    tetrahedra_.write(own.offsets.tetrahedron * sizeof(Tetrahedron), own.patches.tetrahedra);
    stars_.write(own.offsets.star * sizeof(int), own.stars);
    smoothness_.write(own.offsets.vertex * sizeof(float), own.smoothness);
}

/// What the pattern is painted from: the rest coordinates, with any strain in place of x.
void GpuSkins::send_rest(Piece& own, const Snapshot::Piece& piece) const {
    Eigen::Matrix4Xf values =
        copies(own.patches, atlas_.pattern_coordinates(piece), Vec4::Zero(), 1.0);
    own.paint = piece.paint;
    own.has_strain = piece.strain.size() > 0;
    if (own.has_strain) values.row(0) = piece.strain(own.patches.original).cast<float>();
    rest_.write(own.offsets.vertex * sizeof(Eigen::Vector4f), values);
}

void GpuSkins::send_positions(Piece& own, const Points& positions) const {
    own.positions = positions;
    own.centre = Box::around(positions).centre();
    own.radius = std::max((positions.colwise() - own.centre).colwise().norm().maxCoeff(),
                          std::numeric_limits<double>::min());
    positions_.write(own.offsets.vertex * sizeof(Eigen::Vector4f),
                     copies(own.patches, positions, own.centre, own.radius));
}

void GpuSkins::dispatch(const Program& program, std::vector<Job> jobs) const {
    constexpr GLuint kGroupSize = 64;
    constexpr GLuint kMostGroups = 65'535;
    int invocations = 0;
    for (Job& job : jobs) invocations += std::exchange(job.invocations, invocations);
    if (invocations == 0) return;
    jobs_.fill(jobs);
    tetrahedra_.bind_storage(0);
    positions_.bind_storage(1);
    normals_.bind_storage(2);
    jobs_.bind_storage(7);
    program.set("job_count", static_cast<int>(jobs.size()));
    program.set("invocation_count", invocations);
    program.use();

    // It sees what earlier shaders stored, and stores nothing until earlier commands have read
    // (OpenGL 4.3, 7.12.2).
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    const GLuint groups = (invocations + kGroupSize - 1) / kGroupSize;
    glDispatchCompute(std::min(groups, kMostGroups), (groups + kMostGroups - 1) / kMostGroups, 1);
}

}  // namespace choron
