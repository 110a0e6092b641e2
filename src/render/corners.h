#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gl/objects.h"
#include "snapshot/snapshot.h"

namespace choron {

/// A triangle's corner, as slice.comp writes it and body.vert reads it.
struct Corner {
    static Corner of(const Vec3& position, const Vec3& normal, const Vec4& paint);

    std::array<float, 3> position;
    std::array<std::int8_t, 4> normal;  ///< and how far a smooth surface would bulge along it
    std::array<float, 4> paint;         ///< what its colour is made from
};

/// What body.vert is told of a whole piece.
struct Instance {
    Eigen::Vector4f placement = Eigen::Vector4f::UnitW();  ///< its centre on the stage, and radius
    Eigen::Matrix<float, 4, 3> look = Eigen::Matrix<float, 4, 3>::Zero();  ///< for the fragments
};

/// An `Instance::look`, as body.frag reads it. Its columns are
///
///     (colour, pattern),  (accent, finish),  (depth in w, marks, pallor, 1 for a sheet).
///
/// The depth is a part of the body's longest side. The marks are 1 for a highlight plus 2 for an
/// outline; they and the pallor are left at zero.
Eigen::Matrix<double, 4, 3> packed_look(const Snapshot::Piece& piece);

/// Feeds a buffer of corners, and one of instances, to body.vert.
class CornerLayout {
public:
    CornerLayout();

    void bind(const Buffer& corners, const Buffer& instances) const;

private:
    VertexArray array_;
};

/// Triangles that the processor has made.
class TriangleBatch {
public:
    void fill(const std::vector<Corner>& corners);
    void draw(const Buffer& instances, std::size_t instance = 0) const;

private:
    CornerLayout layout_;
    Buffer corners_;
    GLsizei count_ = 0;
};

}  // namespace choron
