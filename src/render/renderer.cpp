#include "render/renderer.h"

#include <algorithm>
#include <cmath>

#include "render/arrow_painter.h"
#include "render/cutaway_painter.h"
#include "render/gesture_painter.h"
#include "render/legend.h"
#include "render/overlay_painter.h"
#include "render/palette.h"

namespace choron {
namespace {

/// As in body.frag.
constexpr int kPaintedPattern = -1;

constexpr double kComparisonOpacity = 0.16;

std::string_view defines_for(Quality quality) {
    return quality == Quality::kFine ? "#define SOFT_SHADOWS 1" : "#define SOFT_SHADOWS 0";
}

/// Keeps drawing to a pane's pixels and channels while it lives.
class InPane {
public:
    InPane(const Pane& pane, const Canvas& canvas) : area(pane.pixels(canvas.extent())) {
        canvas.bind();
        glViewport(area.x, area.y, area.extent.width, area.extent.height);
        const GLboolean red = pane.channels == Pane::Channels::kCyan ? GL_FALSE : GL_TRUE;
        const GLboolean cyan = pane.channels == Pane::Channels::kRed ? GL_FALSE : GL_TRUE;
        glColorMask(red, cyan, cyan, GL_TRUE);
    }
    InPane(const InPane&) = delete;
    InPane& operator=(const InPane&) = delete;
    ~InPane() { glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE); }

    const PixelArea area;
};

void start_blending() {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

/// Puts back what a pass has changed, so that one which fails does not spoil the next picture.
struct RestoreState {
    RestoreState() = default;
    RestoreState(const RestoreState&) = delete;
    RestoreState& operator=(const RestoreState&) = delete;
    ~RestoreState() {
        for (const GLenum each : {GL_BLEND, GL_DEPTH_TEST, GL_POLYGON_OFFSET_FILL}) glDisable(each);
        glDepthMask(GL_TRUE);
    }
};

bool has_cutaway(const DrawParams& params) {
    return params.display.mode == ViewMode::kCutaway &&
           std::ranges::all_of(params.snapshot.pieces, [](const Snapshot::Piece& piece) {
               return piece.interior.has_value();
           });
}

/// Its `packed_look`, with what this picture adds.
Eigen::Matrix<float, 4, 3> look_of(const Snapshot::Piece& piece, const DrawParams& params,
                                   bool is_cutaway) {
    const double pallor = params.display.mode == ViewMode::kProjection ? 0.62 : 0.0;
    const auto flag = [&](const std::vector<BodyId>& bodies, double value) {
        return std::ranges::count(bodies, piece.body) > 0 ? value : 0.0;
    };
    Eigen::Matrix<double, 4, 3> columns = packed_look(piece);
    if (is_cutaway) {
        columns.col(0).w() = kPaintedPattern;
        columns.col(1).w() = static_cast<int>(Finish::kRubber);
    }
    columns.col(2).y() = flag(params.highlighted, 1.0) + flag(params.outlined, 2.0);
    columns.col(2).z() = params.display.contacts && piece.is_asleep ? 0.92 : pallor;
    return columns.cast<float>();
}

/// Round the outlined bodies' slices, in the points of the pane's lens. It is empty if they have
/// none.
Eigen::AlignedBox2d outlined_bounds(const DrawParams& params, const Lens& lens,
                                    std::span<const GpuSlicer::Section> sections) {
    Eigen::AlignedBox2d bounds;
    for (const auto& [piece, centre, radius] : sections) {
        if (std::ranges::count(params.outlined, params.snapshot.pieces[piece].body) == 0) continue;
        for (int corner = 0; corner < 8; ++corner) {
            const auto side = [&](int bit) { return (corner & bit) != 0 ? radius : -radius; };
            const auto seen = lens.project(centre + side(1) * lens.right() + side(2) * lens.up() +
                                           side(4) * lens.forward());
            if (!seen) return {-Vec2::Ones(), Vec2::Ones()};
            bounds.extend(*seen);
        }
    }
    return bounds;
}

}  // namespace

Renderer::Renderer(Quality quality)
    : quality_(quality),
      shadow_map_(quality == Quality::kFine ? 2048 : 1024),
      shadow_program_{"body.vert", "depth.frag"},
      body_program_({"body.vert", "body.frag"}, defines_for(quality)),
      backdrop_program_({"backdrop.vert", "backdrop.frag"}, defines_for(quality)),
      picture_({}, 1) {
    if (quality == Quality::kFine) {
        rounding_program_.emplace(
            std::initializer_list<std::string_view>{"body.vert", "round.tesc", "round.tese",
                                                    "body.frag"},
            defines_for(quality));
    }
}

const Canvas& Renderer::draw(const DrawParams& params, Extent extent, double resolution) {
    const bool is_fine = quality_ == Quality::kFine;
    const auto scaled = [&](int side) { return static_cast<int>(std::ceil(resolution * side)); };
    const Extent drawn = is_fine ? extent : Extent{scaled(extent.width), scaled(extent.height)};
    if (picture_.extent() != extent) picture_ = Canvas(extent, 1);
    if (!is_fine && drawn == extent) {
        intermediate_.reset();
    } else if (!intermediate_ || intermediate_->extent() != drawn) {
        intermediate_ = Canvas(drawn, is_fine ? 8 : 1);
    }
    const Canvas& canvas = intermediate_ ? *intermediate_ : picture_;

    const std::vector<Pane> panes =
        panes_of(params.display, params.snapshot, params.frame, params.camera);
    slicer_.upload(params.snapshot);
    if (params.comparison != nullptr)
        (comparison_slicer_ ? *comparison_slicer_ : comparison_slicer_.emplace())
            .upload(*params.comparison);
    for (const Pane& pane : panes) draw_pane(params, pane, canvas);

    if (intermediate_) intermediate_->copy_to(picture_.framebuffer(), 0, 0, extent);
    annotate(params, panes);
    return picture_;
}

void Renderer::draw_pane(const DrawParams& params, const Pane& pane, const Canvas& canvas) {
    slicer_.slice(pane.frame);
    const std::vector<GpuSlicer::Section>& sections = slicer_.sections();
    cutaways_.resize(has_cutaway(params) ? sections.size() : 0);
    for (std::size_t i = 0; i < cutaways_.size(); ++i) {
        cutaways_[i].fill(cutaway_corners(params.snapshot, sections[i], pane.frame, params.camera,
                                          params.display.opening));
    }
    Stage stage(pane, pane.pixels(canvas.extent()).extent, params.snapshot);
    stage.aim_sun(sections, shadow_map_.size());
    std::vector<Instance> instances(params.snapshot.pieces.size());
    for (const GpuSlicer::Section& section : sections) {
        instances[section.piece] = {
            stage.placement(section).cast<float>(),
            look_of(params.snapshot.pieces[section.piece], params, !cutaways_.empty())};
    }
    instances_.fill(instances);
    contact_shadow_.cast(stage, [&] { draw_sections(); });

    const RestoreState restore;
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CLIP_DISTANCE0);
    shadow_map_.begin();
    shadow_program_.use();
    stage.set_for_sun(shadow_program_);
    draw_sections();

    const Eigen::AlignedBox2d outlined =
        outlined_bounds(params, Lens(pane.camera, stage.extent().aspect()), sections);
    if (!outlined.isEmpty())
        (selection_ ? *selection_ : selection_.emplace()).trace(stage, [&] { draw_sections(); });

    const InPane in_pane(pane, canvas);
    glClear(GL_DEPTH_BUFFER_BIT);
    slicer_.bind_atlas();
    shadow_map_.bind_textures();
    draw_bodies(stage);
    glDisable(GL_CLIP_DISTANCE0);

    backdrop_program_.use();
    stage.set_for_camera(backdrop_program_);
    backdrop_program_.set("backdrop", static_cast<int>(params.display.backdrop));
    glBindVertexArray(no_inputs_.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindSampler(0, 0);

    draw_off_slice(stage, params);
    glDisable(GL_DEPTH_TEST);
    if (selection_ && !outlined.isEmpty()) selection_->paint(in_pane.area, outlined);
}

void Renderer::draw_sections(GLenum primitive) const {
    if (cutaways_.empty()) return slicer_.draw(instances_, primitive);
    for (std::size_t i = 0; i < cutaways_.size(); ++i)
        cutaways_[i].draw(instances_, slicer_.sections()[i].piece);
}

void Renderer::draw_bodies(const Stage& stage) const {
    const bool is_rounded = rounding_program_ && cutaways_.empty();
    const Program& program = is_rounded ? *rounding_program_ : body_program_;
    program.use();
    stage.set_for_camera(program);
    draw_sections(is_rounded ? GL_PATCHES : GL_TRIANGLES);
}

void Renderer::draw_off_slice(const Stage& stage, const DrawParams& params) {
    const Display& display = params.display;
    start_blending();
    glDepthMask(GL_FALSE);
    // Where a shell lies in a face of the slice, the slice wins.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.0F, 1000.0F);
    if (params.comparison != nullptr && comparison_slicer_) {
        std::vector<GhostPainter::Shell> shells;
        shells.reserve(params.comparison->pieces.size());
        for (std::size_t piece = 0; piece < params.comparison->pieces.size(); ++piece)
            shells.push_back({piece, 0.0, kComparisonOpacity});
        ghosts_.paint(shells, 1.0, stage, *comparison_slicer_);
    }
    if (display.mode == ViewMode::kGhosts) ghosts_.paint(params.snapshot, stage, slicer_);
    if (display.mode == ViewMode::kProjection)
        projection_.paint(params.snapshot, display.projection, stage, ghosts_, slicer_);
    draw_joints(stage, params.snapshot);
    draw_trails(stage, params.annotations);
    if (display.contacts) draw_contacts(stage, params.snapshot);
}

/// A line meets the slice in a point at most, so joints are drawn as if they lay in it.
void Renderer::draw_joints(const Stage& stage, const Snapshot& snapshot) const {
    constexpr double kFar = 0.3;
    std::vector<Eigen::Vector4f> cords;
    std::vector<Eigen::Vector4f> marks;
    std::vector<Eigen::Vector4f> dots;
    for (const Snapshot::JointLines& joint : snapshot.joints) {
        const Eigen::Matrix4Xf own_cords = stage.points(joint.cords).cast<float>();
        const Eigen::Matrix4Xf own_marks = stage.points(joint.marks).cast<float>();
        cords.insert(cords.end(), own_cords.colwise().begin(), own_cords.colwise().end());
        for (Eigen::Index i = 0; i < own_marks.cols(); i += 2) {
            auto& list = joint.marks.col(i) == joint.marks.col(i + 1) ? dots : marks;
            list.insert(list.end(), {own_marks.col(i), own_marks.col(i + 1)});
        }
    }
    wires_.paint(cords, 1.1, stage, {0.0, kFar});
    wires_.paint(marks, 0.7, stage, {0.3, kFar});
    wires_.paint(dots, 2.6, stage, {0.3, kFar});
}

/// Few contacts lie in the slice itself, so all are drawn as if they did, in their side's tint.
void Renderer::draw_contacts(const Stage& stage, const Snapshot& snapshot) const {
    constexpr double kNormalLength = 0.025;
    std::vector<Eigen::Vector4f> dots;
    std::vector<Eigen::Vector4f> normals;
    for (const auto& [position, normal] : snapshot.contacts) {
        const Vec4 foot = stage.points(position);
        const Vec4 tip = foot + kNormalLength * (stage.frame().rotation.transpose() * normal);
        dots.insert(dots.end(), 2, foot.cast<float>());
        normals.insert(normals.end(), {foot.cast<float>(), tip.cast<float>()});
    }
    wires_.paint(normals, 0.7, stage);
    wires_.paint(dots, 2.4, stage);
}

void Renderer::draw_trails(const Stage& stage, const Annotations& annotations) const {
    std::vector<Eigen::Vector4f> ends;
    for (const Points& trail : annotations.trails) {
        const Eigen::Matrix4Xf points = stage.points(trail).cast<float>();
        for (Eigen::Index i = 1; i < points.cols(); ++i)
            ends.insert(ends.end(), {points.col(i - 1), points.col(i)});
    }
    wires_.paint(ends, 1.0, stage);
}

void Renderer::annotate(const DrawParams& params, const std::vector<Pane>& panes) {
    const Extent extent = picture_.extent();
    const int line = line_height.value_or(std::max(12, extent.height / 42));
    const RestoreState restore;
    start_blending();
    std::vector<Tag> tags;
    for (const Pane& pane : panes) {
        const InPane in_pane(pane, picture_);
        brush_.begin(pane, in_pane.area);
        tags = paint_arrows(params.annotations, pane, brush_);
        paint_gesture(params.gesture, pane.frame, brush_);
    }
    if (panes.size() == 1 && !tags.empty()) {
        text_.begin(picture_, line);
        for (const Tag& tag : tags) draw_tag(text_, tag, extent);
    }
    if (params.display.mode != ViewMode::kSlice || panes.size() > 1) {
        text_.begin(picture_, line);
        for (const Pane& pane : panes)
            label_pane(text_, pane, extent, params.display, params.snapshot);
    }
    if (params.display.overlays == Overlays() && params.annotations.caption.empty() &&
        params.annotations.labels.empty())
        return;
    OverlayPainter overlays(picture_, std::max(10, std::min(extent.width, extent.height) / 36),
                            brush_, text_);
    const Pane view{.frame = params.frame, .camera = params.camera};
    if (panes.size() == 1) overlays.paint_labels(params.annotations, params.snapshot, view);
    overlays.paint_bearings(params.display.overlays, params.snapshot, view);
    overlays.paint_caption(params.annotations.caption);
}

}  // namespace choron
