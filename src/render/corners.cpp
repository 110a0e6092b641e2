#include "render/corners.h"

#include "render/palette.h"

namespace choron {

Corner Corner::of(const Vec3& position, const Vec3& normal, const Vec4& paint) {
    Corner corner{};
    Eigen::Vector3f::Map(corner.position.data()) = position.cast<float>();
    for (int i = 0; i < 3; ++i) corner.normal[i] = static_cast<std::int8_t>(127.0 * normal[i]);
    Eigen::Vector4f::Map(corner.paint.data()) = paint.cast<float>();
    return corner;
}

Eigen::Matrix<double, 4, 3> packed_look(const Snapshot::Piece& piece) {
    const Vec4 size = piece.pattern_box.size();
    Eigen::Matrix<double, 4, 3> columns;
    columns.col(0) << to_vector(piece.look.colour), static_cast<int>(piece.look.pattern);
    columns.col(1) << to_vector(piece.look.accent), static_cast<int>(piece.look.finish);
    columns.col(2) << size.w() / size.maxCoeff(), 0.0, 0.0, piece.skin->is_sheet ? 1.0 : 0.0;
    return columns;
}

CornerLayout::CornerLayout() {
    glBindVertexArray(array_.name());
    glVertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, offsetof(Corner, position));
    glVertexAttribFormat(1, 4, GL_BYTE, GL_TRUE, offsetof(Corner, normal));
    glVertexAttribFormat(2, 4, GL_FLOAT, GL_FALSE, offsetof(Corner, paint));
    for (GLuint column = 0; column < 4; ++column)
        glVertexAttribFormat(3 + column, 4, GL_FLOAT, GL_FALSE, column * sizeof(Eigen::Vector4f));
    glVertexBindingDivisor(1, 1);
    for (GLuint attribute = 0; attribute < 7; ++attribute) {
        glVertexAttribBinding(attribute, attribute < 3 ? 0 : 1);
        glEnableVertexAttribArray(attribute);
    }
}

void CornerLayout::bind(const Buffer& corners, const Buffer& instances) const {
    glBindVertexArray(array_.name());
    glBindVertexBuffer(0, corners.name(), 0, sizeof(Corner));
    glBindVertexBuffer(1, instances.name(), 0, sizeof(Instance));
}

void TriangleBatch::fill(const std::vector<Corner>& corners) {
    corners_.fill(corners);
    count_ = static_cast<GLsizei>(corners.size());
}

void TriangleBatch::draw(const Buffer& instances, std::size_t instance) const {
    if (count_ == 0) return;
    layout_.bind(corners_, instances);
    glDrawArraysInstancedBaseInstance(GL_TRIANGLES, 0, count_, 1, static_cast<GLuint>(instance));
}

}  // namespace choron
