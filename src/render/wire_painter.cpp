#include "render/wire_painter.h"

#include <algorithm>

#include "render/ghost_painter.h"

namespace choron {

WirePainter::WirePainter() {
    glBindVertexArray(layout_.name());
    for (const GLuint end : {0U, 1U}) {
        glVertexAttribFormat(end, 4, GL_FLOAT, GL_FALSE, end * sizeof(Eigen::Vector4f));
        glVertexAttribBinding(end, 0);
        glEnableVertexAttribArray(end);
    }
    glVertexBindingDivisor(0, 1);
}

void WirePainter::paint(const std::vector<Eigen::Vector4f>& ends, double width, const Stage& stage,
                        Opacities opacities) const {
    if (ends.empty()) return;
    const Extent extent = stage.extent();
    const double half_width = width * std::max(0.6, std::min(extent.width, extent.height) / 480.0);
    ends_.fill(ends);
    program_.use();
    stage.set_for_camera(program_);
    set_side_tints(program_, kTintDepth);
    program_.set("picture", Vec4(extent.width, extent.height, half_width, 0.0));
    program_.set("far_opacity", opacities.far);
    glBindVertexArray(layout_.name());
    glBindVertexBuffer(0, ends_.name(), 0, 2 * sizeof(Eigen::Vector4f));

    for (const auto& [test, opacity] :
         {std::pair(GL_GREATER, opacities.hidden), {GL_LEQUAL, 1.0}}) {
        glDepthFunc(test);
        program_.set("opacity", opacity);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(ends.size() / 2));
    }
}

}  // namespace choron
