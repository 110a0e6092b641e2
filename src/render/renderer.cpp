#include "render/renderer.h"

#include <algorithm>

namespace choron {
namespace {

std::string_view defines_for(Quality quality) {
    return quality == Quality::kFine ? "#define SOFT_SHADOWS 1" : "#define SOFT_SHADOWS 0";
}

Vec3 to_vector(const Colour& colour) {
    return Eigen::Vector3f(colour.data()).cast<double>();
}

}  // namespace

Renderer::Renderer(Quality quality)
    : quality_(quality),
      shadow_map_(quality == Quality::kFine ? 2048 : 1024),
      shadow_program_{"body.vert", "depth.frag"},
      body_program_({"body.vert", "body.frag"}, defines_for(quality)),
      backdrop_program_({"backdrop.vert", "backdrop.frag"}, defines_for(quality)),
      picture_({}, 1) {}

const Canvas& Renderer::draw(const Snapshot& snapshot, const Frame& frame, const Camera& camera,
                             Extent extent, const Gesture& gesture,
                             std::span<const BodyId> highlighted) {
    if (picture_.extent() != extent) {
        picture_ = Canvas(extent, 1);
        if (quality_ == Quality::kFine) samples_ = Canvas(extent, 8);
    }
    slicer_.upload(snapshot);
    slicer_.slice(frame);
    Stage stage(frame, camera, extent.aspect(), snapshot.floor);
    stage.aim_sun(slicer_.sections(), shadow_map_.size());

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CLIP_DISTANCE0);
    draw_shadows(stage);

    (samples_ ? *samples_ : picture_).bind();
    glClear(GL_DEPTH_BUFFER_BIT);
    shadow_map_.bind_textures();
    draw_bodies(stage, snapshot, highlighted);
    glDisable(GL_CLIP_DISTANCE0);
    draw_backdrop(stage);
    glDisable(GL_DEPTH_TEST);
    glBindSampler(0, 0);

    if (samples_) samples_->copy_to(picture_.framebuffer(), 0, 0, extent);
    gestures_.paint(gesture, frame, camera, picture_);
    return picture_;
}

void Renderer::draw_shadows(const Stage& stage) {
    shadow_map_.begin();
    shadow_program_.use();
    stage.set_for_sun(shadow_program_);
    for (const GpuSlicer::Section& section : slicer_.sections()) {
        shadow_program_.set("placement", stage.placement(section));
        slicer_.draw(section);
    }
}

void Renderer::draw_bodies(const Stage& stage, const Snapshot& snapshot,
                           std::span<const BodyId> highlighted) {
    body_program_.use();
    stage.set_for_camera(body_program_);
    for (const GpuSlicer::Section& section : slicer_.sections()) {
        const Snapshot::Piece& piece = snapshot.pieces[section.piece];
        const Vec4 size = piece.pattern_box.size();
        body_program_.set("placement", stage.placement(section));
        body_program_.set("pattern", static_cast<int>(piece.look.pattern));
        body_program_.set("colour", to_vector(piece.look.colour));
        body_program_.set("accent", to_vector(piece.look.accent));
        body_program_.set("half_depth", size.w() / size.maxCoeff());
        body_program_.set("is_sheet", piece.skin->is_sheet ? 1 : 0);
        body_program_.set("highlight", std::ranges::count(highlighted, piece.body) > 0 ? 1.0 : 0.0);
        slicer_.draw(section);
    }
}

void Renderer::draw_backdrop(const Stage& stage) {
    backdrop_program_.use();
    stage.set_for_camera(backdrop_program_);
    glBindVertexArray(no_inputs_.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace choron
