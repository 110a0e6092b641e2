#include "render/gpu_slicer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "base/error.h"
#include "geometry/slicer.h"

namespace choron {
namespace {

struct DrawCommand {
    GLuint corners;
    GLuint instances;
    GLuint first_corner;
    GLuint first_instance;
};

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

/// Room for two triangles from every tetrahedron, if the driver allows a buffer so large.
std::vector<int> lay_out_corners(const std::vector<GpuSkins::Piece>& pieces, int most) {
    const auto wish = [](const GpuSkins::Piece& piece) {
        return 2.0 * static_cast<double>(piece.patches.tetrahedra.size()) + 1.0;
    };
    double triangles = 0.0;
    for (const GpuSkins::Piece& piece : pieces) triangles += wish(piece);
    const double share = std::min(1.0, most / (3.0 * triangles));
    std::vector<int> firsts{0};
    for (const GpuSkins::Piece& piece : pieces)
        firsts.push_back(firsts.back() + 3 * static_cast<int>(share * wish(piece)));
    return firsts;
}

int most_corners() {
    GLint64 bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
    return static_cast<int>(std::min<GLint64>(bytes, INT32_MAX) / sizeof(Corner));
}

}  // namespace

GpuSlicer::GpuSlicer() {
    slice_program_.set("cases", packed_slice_cases());
}

void GpuSlicer::upload(const Snapshot& snapshot) {
    sections_.clear();
    skins_.upload(snapshot);
    const int most = most_corners();
    first_corners_ = lay_out_corners(skins_.pieces(), most);
    const int needed = first_corners_.back();
    if (needed <= corner_room_ && needed >= corner_room_ / 4) return;
    const int room = std::min(most, needed + needed / 4);
    corner_room_ = 0;
    corners_.allocate(room * sizeof(Corner));
    corner_room_ = room;
}

void GpuSlicer::slice(const Frame& frame) {
    std::vector<Level> levels(skins_.pieces().size());
    for (std::size_t i = 0; i < levels.size(); ++i) levels[i].piece = i;
    sections_ = slice(frame, levels);
}

std::vector<GpuSlicer::Section> GpuSlicer::slice(const Frame& frame,
                                                 std::span<const Level> levels) {
    const Frame to_slice = frame.inverse();
    std::vector<Section> sections;
    std::vector<GpuSkins::Job> jobs;
    std::vector<DrawCommand> commands(skins_.pieces().size());
    for (const auto [index, w] : levels) {
        const GpuSkins::Piece& piece = skins_.pieces()[index];
        const Vec4 centre = to_slice * piece.centre;
        const double height = (centre.w() - w) / piece.radius;
        if (std::abs(height) > 1.001) continue;
        const int first = first_corners_[index];
        sections.push_back({index, centre.head<3>(), piece.radius});
        commands[index] = {0, 1, static_cast<GLuint>(first), static_cast<GLuint>(index)};
        jobs.push_back({static_cast<int>(piece.patches.tetrahedra.size()), piece.offsets,
                        static_cast<int>(index), first, first_corners_[index + 1] - first,
                        static_cast<float>(height)});
    }
    draw_commands_.fill(commands);
    corners_.bind_storage(4);
    draw_commands_.bind_storage(5);
    slice_program_.set("to_slice", to_slice.rotation);
    skins_.slice(slice_program_, std::move(jobs));

    // The corners and their counts can then be drawn, read back or replaced.
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
    return sections;
}

void GpuSlicer::draw(const Buffer& instances, GLenum primitive) const {
    if (skins_.pieces().empty()) return;
    corner_layout_.bind(corners_, instances);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, draw_commands_.name());
    glMultiDrawArraysIndirect(primitive, nullptr, static_cast<GLsizei>(skins_.pieces().size()), 0);
}

std::vector<Corner> GpuSlicer::read_corners(const Section& section) const {
    DrawCommand command{};
    draw_commands_.read(std::span(&command, 1), section.piece);
    if (std::cmp_equal(command.first_corner + command.corners, first_corners_[section.piece + 1]))
        throw Error("the slice has more triangles than this driver's buffers hold; use --cpu");
    std::vector<std::array<Corner, 3>> triangles(command.corners / 3);
    corners_.read(std::span(triangles), command.first_corner / 3);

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
