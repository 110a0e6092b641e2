#include "render/renderer.h"

#include <algorithm>
#include <cmath>

#include "render/arrow_painter.h"
#include "render/cutaway_painter.h"
#include "render/gesture_painter.h"
#include "render/legend.h"
#include "render/palette.h"

namespace choron {
namespace {

/// As in body.frag.
constexpr int kPaintedPattern = -1;

constexpr double kShadeOpacity = 0.16;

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
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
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

bool has_cutaway(const Subject& subject) {
    return subject.display.sight == Sight::kCutaway &&
           std::ranges::all_of(subject.snapshot.pieces, [](const Snapshot::Piece& piece) {
               return piece.interior.has_value();
           });
}

/// As body.frag reads it.
Eigen::Matrix<float, 4, 3> look_of(const Snapshot::Piece& piece, const Subject& subject,
                                   bool is_cutaway) {
    const Look& look = piece.look;
    const Vec4 size = piece.pattern_box.size();
    const double pallor = subject.display.sight == Sight::kProjection ? 0.62 : 0.0;
    const auto flag = [&](const std::vector<BodyId>& bodies, double value) {
        return std::ranges::count(bodies, piece.body) > 0 ? value : 0.0;
    };
    Eigen::Matrix<double, 4, 3> columns;
    columns.col(0) << to_vector(look.colour),
        is_cutaway ? kPaintedPattern : static_cast<int>(look.pattern);
    columns.col(1) << to_vector(look.accent),
        static_cast<int>(is_cutaway ? Finish::kRubber : look.finish);
    columns.col(2) << size.w() / size.maxCoeff(),
        flag(subject.highlighted, 1.0) + flag(subject.outlined, 2.0),
        subject.display.contacts && piece.is_asleep ? 0.92 : pallor,
        piece.skin->is_sheet ? 1.0 : 0.0;
    return columns.cast<float>();
}

/// Round the outlined bodies' slices, in the points of the pane's lens. It is empty if they have
/// none.
Eigen::AlignedBox2d outlined_bounds(const Subject& subject, const Lens& lens,
                                    std::span<const GpuSlicer::LevelSet> sections) {
    Eigen::AlignedBox2d bounds;
    for (const auto& [piece, centre, radius] : sections) {
        if (std::ranges::count(subject.outlined, subject.snapshot.pieces[piece].body) == 0)
            continue;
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

const Canvas& Renderer::draw(const Subject& subject, Extent extent, double resolution) {
    const bool is_fine = quality_ == Quality::kFine;
    const auto scaled = [&](int side) { return static_cast<int>(std::ceil(resolution * side)); };
    const Extent drawn = is_fine ? extent : Extent{scaled(extent.width), scaled(extent.height)};
    if (picture_.extent() != extent) picture_ = Canvas(extent, 1);
    if (!is_fine && drawn == extent) {
        draft_.reset();
    } else if (!draft_ || draft_->extent() != drawn) {
        draft_ = Canvas(drawn, is_fine ? 8 : 1);
    }
    const Canvas& canvas = draft_ ? *draft_ : picture_;

    const std::vector<Pane> panes =
        panes_of(subject.display, subject.snapshot, subject.frame, subject.camera);
    slicer_.upload(subject.snapshot);
    if (subject.shade != nullptr)
        (shade_slicer_ ? *shade_slicer_ : shade_slicer_.emplace()).upload(*subject.shade);
    for (const Pane& pane : panes) draw_pane(subject, pane, canvas);

    if (draft_) draft_->copy_to(picture_.framebuffer(), 0, 0, extent);
    annotate(subject, panes);
    return picture_;
}

void Renderer::draw_pane(const Subject& subject, const Pane& pane, const Canvas& canvas) {
    slicer_.slice(pane.frame);
    const std::vector<GpuSlicer::LevelSet>& sections = slicer_.sections();
    cutaways_.resize(has_cutaway(subject) ? sections.size() : 0);
    for (std::size_t i = 0; i < cutaways_.size(); ++i) {
        cutaways_[i].fill(cutaway_corners(subject.snapshot, sections[i], pane.frame, subject.camera,
                                          subject.display.opening));
    }
    Stage stage(pane, pane.pixels(canvas.extent()).extent, subject.snapshot);
    stage.aim_sun(sections, shadow_map_.size());
    std::vector<Instance> instances(subject.snapshot.pieces.size());
    for (const GpuSlicer::LevelSet& section : sections) {
        instances[section.piece] = {
            stage.placement(section).cast<float>(),
            look_of(subject.snapshot.pieces[section.piece], subject, !cutaways_.empty())};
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
        outlined_bounds(subject, Lens(pane.camera, stage.extent().aspect()), sections);
    if (!outlined.isEmpty())
        (selection_ ? *selection_ : selection_.emplace()).trace(stage, [&] { draw_sections(); });

    const InPane in_pane(pane, canvas);
    glClear(GL_DEPTH_BUFFER_BIT);
    shadow_map_.bind_textures();
    draw_bodies(stage);
    glDisable(GL_CLIP_DISTANCE0);

    backdrop_program_.use();
    stage.set_for_camera(backdrop_program_);
    glBindVertexArray(no_inputs_.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindSampler(0, 0);

    draw_off_slice(stage, subject);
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

void Renderer::draw_off_slice(const Stage& stage, const Subject& subject) {
    const Display& display = subject.display;
    start_blending();
    glDepthMask(GL_FALSE);
    // Where a shell lies in a face of the slice, the slice wins.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.0F, 1000.0F);
    if (subject.shade != nullptr && shade_slicer_) {
        std::vector<GhostPainter::Shell> shells;
        shells.reserve(subject.shade->pieces.size());
        for (std::size_t piece = 0; piece < subject.shade->pieces.size(); ++piece)
            shells.push_back({piece, 0.0, kShadeOpacity});
        ghosts_.paint(shells, 1.0, stage, *shade_slicer_);
    }
    if (display.sight == Sight::kGhosts) ghosts_.paint(subject.snapshot, stage, slicer_);
    if (display.sight == Sight::kProjection)
        projection_.paint(subject.snapshot, display.projection, stage, ghosts_, slicer_);
    draw_joints(stage, subject.snapshot);
    draw_trails(stage, subject.tracers);
    if (display.contacts) draw_contacts(stage, subject.snapshot);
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

void Renderer::draw_trails(const Stage& stage, const Tracers& tracers) const {
    std::vector<Eigen::Vector4f> ends;
    for (const Points& trail : tracers.trails) {
        const Eigen::Matrix4Xf points = stage.points(trail).cast<float>();
        for (Eigen::Index i = 1; i < points.cols(); ++i)
            ends.insert(ends.end(), {points.col(i - 1), points.col(i)});
    }
    wires_.paint(ends, 1.0, stage);
}

void Renderer::annotate(const Subject& subject, const std::vector<Pane>& panes) {
    const Extent extent = picture_.extent();
    const int line = line_height.value_or(std::max(12, extent.height / 42));
    const RestoreState restore;
    start_blending();
    std::vector<Tag> tags;
    for (const Pane& pane : panes) {
        const InPane in_pane(pane, picture_);
        brush_.begin(pane, in_pane.area);
        tags = paint_arrows(subject.tracers, pane, brush_);
        paint_gesture(subject.gesture, pane.frame, brush_);
    }
    if (panes.size() == 1 && !tags.empty()) {
        captions_.begin(picture_, line);
        for (const Tag& tag : tags) draw_tag(captions_, tag, extent);
    }
    if (subject.display.sight != Sight::kSlice || panes.size() > 1) {
        captions_.begin(picture_, line);
        for (const Pane& pane : panes)
            label_pane(captions_, pane, extent, subject.display, subject.snapshot);
    }
}

}  // namespace choron
