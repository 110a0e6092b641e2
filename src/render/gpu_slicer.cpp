#include "render/gpu_slicer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "geometry/slicer.h"
#include "geometry/surface.h"

namespace choron {
namespace {

/// No corners yet, one instance, and no offsets.
constexpr std::array<GLuint, 4> kEmptyDrawCommand{0, 1, 0, 0};

std::array<int, 16> packed_slice_cases() {
    std::array<int, 16> packed{};
    std::ranges::transform(slice_cases(), packed.begin(), [](const SliceCase& section) {
        int bits = section.count;
        for (int i = 0; i < section.count; ++i) {
            bits |= (section.edges[i].below | section.edges[i].above << 2) << (4 * i + 4);
        }
        return bits;
    });
    return packed;
}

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

/// For each copy of a vertex: 1 if it is the only one, and 0 if it lies on a crease.
std::vector<float> smoothness(const SmoothPatches& patches, int vertices) {
    std::vector<int> copies(vertices);
    for (const int vertex : patches.original) ++copies[vertex];
    std::vector<float> flags(patches.original.size());
    std::ranges::transform(patches.original, flags.begin(),
                           [&](int vertex) { return copies[vertex] == 1 ? 1.0F : 0.0F; });
    return flags;
}

// What a shader stores is ordered against other commands only by a barrier (OpenGL 4.3, 7.12.2).

/// Later shaders see what earlier ones stored, and store nothing until earlier commands have read.
void order_storage() {
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

/// The corners and their count can then be drawn, read back or replaced.
void wait_for_slices() {
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
}

/// Room for two triangles from every tetrahedron, if the driver allows a buffer so large.
int corner_capacity(int tetrahedra) {
    GLint64 largest = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
    const auto triangles = largest / static_cast<GLint64>(3 * sizeof(Corner));
    return 3 * static_cast<int>(std::min<GLint64>(2LL * tetrahedra + 1, triangles));
}

void dispatch(const Program& program, int invocations) {
    constexpr GLuint kGroupSize = 64;
    constexpr GLuint kMostGroups = 65'535;
    const GLuint groups = (invocations + kGroupSize - 1) / kGroupSize;
    program.set("count", invocations);
    program.use();
    glDispatchCompute(std::min(groups, kMostGroups), (groups + kMostGroups - 1) / kMostGroups, 1);
}

}  // namespace

struct GpuSlicer::GpuPiece {
    explicit GpuPiece(const Snapshot::Piece& piece)
        : revision(piece.skin->revision),
          tetrahedron_count(piece.skin->rest.element_count()),
          capacity(corner_capacity(tetrahedron_count)) {
        const SmoothPatches patches =
            split_at_creases(piece.skin->rest, piece.skin->crease_angle, piece.skin->cuts);
        original = patches.original;
        tetrahedra.fill(patches.tetrahedra);
        stars.fill(vertex_stars(patches));
        is_smooth.fill(smoothness(patches, piece.skin->rest.vertex_count()));
        fill_rest(piece);
        normals.allocate(original.size() * sizeof(Eigen::Vector4f));
        corners.allocate(capacity * sizeof(Corner));
    }

    /// What the pattern is painted from: the rest coordinates, with any strain in place of x.
    void fill_rest(const Snapshot::Piece& piece) {
        Eigen::Matrix4Xf values = copies(piece.skin->rest.vertices, piece.pattern_box.centre(),
                                         piece.pattern_box.size().maxCoeff() / 2.0);
        has_strain = piece.strain.size() > 0;
        if (has_strain) values.row(0) = piece.strain(original).cast<float>();
        rest.fill(values);
    }

    /// The doubled vertices, as floats measured from `origin` in some unit.
    Eigen::Matrix4Xf copies(const Points& x, const Vec4& origin, double unit) const {
        Eigen::Matrix4Xf result(4, std::ssize(original));
        for (Eigen::Index i = 0; i < result.cols(); ++i) {
            result.col(i) = ((x.col(original[i]) - origin) / unit).cast<float>();
        }
        return result;
    }

    Revision revision;
    int tetrahedron_count;
    int capacity;
    std::vector<int> original;
    Vec4 centre = Vec4::Zero();
    double radius = 1.0;
    bool has_strain = false;
    Buffer tetrahedra, stars, is_smooth, rest, positions, normals, corners, draw_command;
};

GpuSlicer::GpuSlicer() {
    slice_program_.set("cases", packed_slice_cases());
}

GpuSlicer::~GpuSlicer() = default;

void GpuSlicer::upload(const Snapshot& snapshot) {
    // Copies of a body share its skin.
    std::multimap<Revision, std::unique_ptr<GpuPiece>> known;
    for (std::unique_ptr<GpuPiece>& piece : pieces_) {
        const Revision revision = piece->revision;
        known.emplace(revision, std::move(piece));
    }
    pieces_.clear();
    sections_.clear();

    order_storage();
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        auto old = known.extract(piece.skin->revision);
        pieces_.push_back(old ? std::move(old.mapped()) : std::make_unique<GpuPiece>(piece));
        GpuPiece& own = *pieces_.back();

        if (own.has_strain || piece.strain.size() > 0) own.fill_rest(piece);
        own.centre = Box::around(piece.positions).centre();
        own.radius = std::max((piece.positions.colwise() - own.centre).colwise().norm().maxCoeff(),
                              std::numeric_limits<double>::min());
        own.positions.fill(own.copies(piece.positions, own.centre, own.radius));

        own.tetrahedra.bind_storage(0);
        own.positions.bind_storage(1);
        own.normals.bind_storage(2);
        own.stars.bind_storage(3);
        dispatch(normals_program_, static_cast<int>(own.original.size()));
    }
}

void GpuSlicer::slice(const Frame& frame) {
    const Frame to_slice = frame.inverse();
    sections_.clear();
    order_storage();
    for (std::size_t index = 0; index < pieces_.size(); ++index) {
        if (const auto section = start_slicing(index, to_slice)) sections_.push_back(*section);
    }
    wait_for_slices();
}

std::optional<GpuSlicer::Section> GpuSlicer::slice(std::size_t index, const Frame& frame) {
    order_storage();
    std::optional<Section> section = start_slicing(index, frame.inverse());
    wait_for_slices();
    return section;
}

std::optional<GpuSlicer::Section> GpuSlicer::start_slicing(std::size_t index,
                                                           const Frame& to_slice) {
    const GpuPiece& piece = *pieces_[index];
    const Vec4 centre = to_slice * piece.centre;
    if (std::abs(centre.w()) > 1.001 * piece.radius) return std::nullopt;

    piece.draw_command.fill(kEmptyDrawCommand);
    piece.tetrahedra.bind_storage(0);
    piece.positions.bind_storage(1);
    piece.normals.bind_storage(2);
    piece.rest.bind_storage(3);
    piece.corners.bind_storage(4);
    piece.draw_command.bind_storage(5);
    piece.is_smooth.bind_storage(6);
    slice_program_.set("to_slice", to_slice.rotation);
    slice_program_.set("capacity", piece.capacity);
    slice_program_.set("centre_w", centre.w() / piece.radius);
    dispatch(slice_program_, piece.tetrahedron_count);
    return Section{index, centre.head<3>(), piece.radius};
}

void GpuSlicer::draw(const Section& section, GLenum primitive) const {
    const GpuPiece& piece = *pieces_[section.piece];
    corner_layout_.bind(piece.corners);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, piece.draw_command.name());
    glDrawArraysIndirect(primitive, nullptr);
}

std::vector<Corner> GpuSlicer::read_corners(const Section& section) const {
    const GpuPiece& piece = *pieces_[section.piece];
    int count = 0;
    piece.draw_command.read(std::span(&count, 1));
    if (count == piece.capacity) {
        throw Error("the slice has more triangles than this driver's buffers hold; use --cpu");
    }
    std::vector<std::array<Corner, 3>> triangles(count / 3);
    piece.corners.read(std::span(triangles));

    // Invocations append in whatever order they run. Bits tell -0 from 0, as a file would.
    std::ranges::sort(triangles, {}, [](const std::array<Corner, 3>& triangle) {
        return std::bit_cast<std::array<std::uint32_t, sizeof(triangle) / 4>>(triangle);
    });
    std::vector<Corner> corners;
    for (const auto& triangle : triangles)
        corners.insert(corners.end(), triangle.begin(), triangle.end());
    return corners;
}

TriangleMesh GpuSlicer::read_back() const {
    TriangleMesh mesh;
    for (const Section& section : sections_) {
        const std::vector<Corner> corners = read_corners(section);
        std::vector<Vec3> points(corners.size());
        std::ranges::transform(corners, points.begin(),
                               [&](const Corner& corner) { return section.place(corner); });
        mesh.append(weld(points));
    }
    return mesh;
}

}  // namespace choron
