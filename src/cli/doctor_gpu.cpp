// The GPU's paths, each against a twin that shares no shader with it.

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <utility>

#include "base/timing.h"
#include "cli/doctor.h"
#include "geometry/shapes.h"
#include "geometry/slicer.h"
#include "geometry/surface.h"
#include "gl/context.h"
#include "gl/debug.h"
#include "render/capture.h"
#include "render/renderer.h"
#include "scene/load.h"
#include "scene/simulation.h"

namespace choron::cli {
namespace {

/// The median of three runs, to the end of what the GPU was given.
double median_ms(const std::function<void()>& work) {
    std::vector<double> times;
    for (int run = 0; run < 3; ++run) {
        finish_gl();
        const Stopwatch stopwatch;
        work();
        finish_gl();
        times.push_back(stopwatch.ms());
    }
    return quantile(times, 0.5);
}

/// Unlike `std::max`, this keeps a NaN.
double worse(double a, double b) {
    return std::isnan(a) || a > b ? a : b;
}

/// A plain red body, moved from its rest shape by x -> F x + shift.
Snapshot lone_body(const SolidMesh& mesh, double crease_degrees, const Mat4& F, const Vec4& shift) {
    const auto skin =
        std::make_shared<Skin>(Skin{boundary(mesh).at(mesh.vertices), radians(crease_degrees)});
    return {.pieces = {{.skin = skin,
                        .positions = (F * skin->rest.vertices).colwise() + shift,
                        .look = {Pattern::kPlain, {1.0F, 0.0F, 0.0F}, {}, Finish::kRubber},
                        .pattern_box = Box::around(skin->rest.vertices)}}};
}

/// A corner of a slice, with all that slice.comp gives it.
struct Crossing {
    Vec3 position;
    Vec3 normal;
    Vec4 paint;
};

/// The twin of normals.comp.
Points vertex_normals(const Snapshot::Piece& piece) {
    Points normals = Points::Zero(4, piece.positions.cols());
    for (const Tetrahedron& tetrahedron : piece.skin->rest.elements)
        normals(Eigen::all, tetrahedron).colwise() += area_normal(piece.positions, tetrahedron);
    return normals.colwise().normalized();
}

/// One for each edge that the hyperplane cuts. The piece must have no creases.
std::vector<Crossing> crossings_of(const Snapshot::Piece& piece, const Frame& frame) {
    Points x = piece.positions;
    frame.inverse().move(x);
    const Points normals = frame.rotation.transpose() * vertex_normals(piece);
    const Points paint = (piece.skin->rest.vertices.colwise() - piece.pattern_box.centre()) /
                         (piece.pattern_box.size().maxCoeff() / 2.0);
    std::vector<Crossing> crossings;
    for (const Tetrahedron& tetrahedron : piece.skin->rest.elements) {
        for (const int below : tetrahedron) {
            for (const int above : tetrahedron) {
                if (x(3, below) >= 0.0 || x(3, above) < 0.0) continue;
                const double t = x(3, above) / (x(3, above) - x(3, below));
                const auto mix = [&](const Points& values) -> Vec4 {
                    return (1.0 - t) * values.col(above) + t * values.col(below);
                };
                crossings.push_back(
                    {mix(x).head<3>(), mix(normals).head<3>().normalized(), mix(paint)});
            }
        }
    }
    return crossings;
}

/// Takes one of the GPU's corners, its place, and the processor's corner that is nearest to that.
using CornerError = std::function<double(const Vec3&, const Corner&, const Crossing&)>;

/// An ellipsoid about a metre across, off the origin, and a hyperplane askew to its mesh.
struct Specimen {
    const Snapshot snapshot = lone_body(
        ball_mesh(0.5, 20'000), 180.0,
        plane_rotation(kXW, 0.4) * plane_rotation(kYZ, 0.7) * Vec4(1.3, 0.8, 1.0, 1.1).asDiagonal(),
        Vec4(0.3, 1.0, -0.2, 0.1));
    const Snapshot::Piece& piece = snapshot.pieces.front();
    const Frame frame =
        Hyperplane::through({0.4, 1.1, -0.1, 0.2}, Vec4(0.3, 0.2, 0.4, 1.0).normalized()).frame();
};

/// The largest error of any corner, or 1 if there are none.
double worst_corner(const Specimen& specimen, const GpuSlicer& slicer, const CornerError& error) {
    const std::vector<Crossing> crossings = crossings_of(specimen.piece, specimen.frame);
    const GpuSlicer::Section& section = slicer.sections().front();
    const std::vector<Corner> corners = slicer.read_corners(section);
    double worst = corners.empty() ? 1.0 : 0.0;
    for (const Corner& corner : corners) {
        const Vec3 position = section.place(corner);
        const Crossing& nearest = *std::ranges::min_element(
            crossings, {},
            [&](const Crossing& each) { return (each.position - position).squaredNorm(); });
        worst = worse(worst, error(position, corner, nearest));
    }
    return worst;
}

/// Corners and their rest coordinates, and the measures of what they enclose. Floats hold seven
/// digits, of which an edge that lies nearly in the hyperplane loses some.
GpuCheck check_slice() {
    const Specimen specimen;
    GpuSlicer slicer;
    slicer.upload(specimen.snapshot);
    GpuCheck check{.tolerance = 1e-4};
    check.gpu_ms = median_ms([&] { slicer.slice(specimen.frame); });
    check.cpu_ms = median_ms([&] {
        slice_corners(specimen.piece.positions, specimen.piece.skin->rest.elements, specimen.frame);
    });

    check.error = worst_corner(
        specimen, slicer, [](const Vec3& position, const Corner& corner, const Crossing& twin) {
            const Vec4 paint = Eigen::Vector4f(corner.paint.data()).cast<double>();
            return worse((position - twin.position).norm(), (paint - twin.paint).norm());
        });
    if (!check.agrees()) return check;
    const TriangleMesh gpu = slicer.read_back();
    const TriangleMesh cpu = slice(specimen.snapshot, specimen.frame);
    for (const double error :
         {volume(gpu) / volume(cpu) - 1.0, area(gpu) / area(cpu) - 1.0, is_closed(gpu) ? 0.0 : 1.0})
        check.error = worse(check.error, std::abs(error));
    return check;
}

/// A corner holds its normal in bytes, so each part of it may be half a step off.
GpuCheck check_normals() {
    const Specimen specimen;
    GpuSlicer slicer;
    GpuCheck check{.tolerance = 1.0 / 127.0};
    Snapshot moving = specimen.snapshot;
    check.gpu_ms = median_ms([&] {
        moving.pieces.front().positions.row(0).array() += 1.0;
        slicer.upload(moving);
    });
    slicer.upload(specimen.snapshot);
    check.cpu_ms = median_ms([&] { vertex_normals(specimen.piece); });
    slicer.slice(specimen.frame);
    check.error =
        worst_corner(specimen, slicer, [](const Vec3&, const Corner& corner, const Crossing& twin) {
            return (Vec3(corner.normal[0], corner.normal[1], corner.normal[2]) / 127.0 -
                    twin.normal)
                .norm();
        });
    return check;
}

constexpr Extent kPictureSize{192, 144};

/// What a pixel shows that it would not without the body.
enum class Cover : std::uint8_t { kNothing, kBody, kShadow, kGhost };

/// Tells it from the pixel's colour with a red body and without.
Cover cover_of(const Image::Pixel& with, const Image::Pixel& without) {
    if (with[0] > 3 * with[1] + 60) return Cover::kBody;
    if (with[1] < without[1] - 25 && with[0] < without[0] - 25) return Cover::kShadow;
    const auto is_close = [](int a, int b) { return std::abs(a - b) <= 2; };
    return std::ranges::equal(with, without, is_close) ? Cover::kNothing : Cover::kGhost;
}

/// The twin of the renderer: a ray through each pixel, and one more from the floor to the sun.
std::vector<Cover> trace(const TriangleMesh& mesh, Cover solid, const Camera& camera,
                         bool has_floor) {
    const auto [width, height] = kPictureSize;
    const Lens lens(camera, kPictureSize.aspect());
    std::vector<Cover> covers;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Ray ray =
                lens.ray_through({(2.0 * x + 1.0) / width - 1.0, 1.0 - (2.0 * y + 1.0) / height});
            const Ray to_sun{ray.at(-ray.origin.y() / ray.direction.y()), sun_direction()};
            if (first_hit(mesh, ray)) {
                covers.push_back(solid);
            } else {
                covers.push_back(has_floor && first_hit(mesh, to_sun) ? Cover::kShadow
                                                                      : Cover::kNothing);
            }
        }
    }
    return covers;
}

/// The part of the pixels that show something else than they should. Those near an edge are left
/// out, since lines, penumbras and antialiasing blur it.
double part_wrong(const std::vector<Cover>& expected, const Image& with, const Image& without) {
    constexpr int kMargin = 4;
    const auto [width, height] = kPictureSize;
    int judged = 0;
    int wrong = 0;
    for (int y = kMargin; y < height - kMargin; ++y) {
        for (int x = kMargin; x < width - kMargin; ++x) {
            const int at = y * width + x;
            bool is_inner = true;
            for (int row = -kMargin; row <= kMargin; ++row) {
                const auto near =
                    std::span(expected).subspan(at + row * width - kMargin, 2 * kMargin + 1);
                is_inner = is_inner && std::ranges::count(near, expected[at]) == std::ssize(near);
            }
            if (!is_inner) continue;
            ++judged;
            if (cover_of(with.pixels[at], without.pixels[at]) != expected[at]) ++wrong;
        }
    }
    return static_cast<double>(wrong) / judged;
}

/// A tesseract that is turned only within the slice, so that all its slices are one cube. That is
/// then also the shape of its ghosts and of its parallel projection, when it lies beyond the slice.
GpuCheck check_picture(Quality quality, ViewMode mode) {
    const bool is_solid = mode == ViewMode::kSlice;
    const double w = is_solid ? 0.0 : 0.7;
    Snapshot snapshot =
        lone_body(box_mesh(Vec4::Ones(), {1, 1, 1, 1}), 5.0,
                  plane_rotation(kXZ, 0.5) * plane_rotation(kXY, 0.3), {-0.5, 1.4, 0.0, w});
    if (is_solid) snapshot.floor = 0.0;
    const Snapshot empty{.floor = snapshot.floor};
    const Camera camera{{1.0, 5.5, 3.0}, {0.0, 0.7, -0.4}};
    const Display display{.mode = mode, .projection = Projection::kOrthographic};

    Renderer renderer(quality);
    const auto draw = [&](const Snapshot& drawn) -> const Canvas& {
        return renderer.draw({drawn, Frame(), camera, display}, kPictureSize);
    };
    const Image without = read_pixels(draw(empty));
    GpuCheck check;
    check.gpu_ms = median_ms([&] { draw(snapshot); });

    std::vector<Cover> expected;
    check.cpu_ms = median_ms([&] {
        expected = trace(slice(snapshot, Hyperplane{Vec4::UnitW(), w}.frame()),
                         is_solid ? Cover::kBody : Cover::kGhost, camera, is_solid);
    });
    check.error = part_wrong(expected, read_pixels(draw(snapshot)), without);
    return check;
}

/// A soft box lands on its edge, with a rigid ball on top. The error is in units of its size.
GpuCheck check_solver() {
    constexpr int kSteps = 4;
    Scene scene = parse_scene(R"(
        [[body]]
        shape = { type = 'box', cells = [4, 3, 3, 3] }
        position = [0, 0.58, 0, 0]
        rotation = [{ plane = 'xy', degrees = 10 }]
        velocity = [0, -1, 0, 0.5]
        material.model = 'neo-hookean'
        [[body]]
        kind = 'rigid'
        shape = { type = 'ball', radius = 0.2, elements = 100 }
        position = [0, 1.29, 0, 0]
        velocity = [0, -2, 0, 0])",
                              "the doctor's scene");
    const auto run = [&](Solver solver, double& ms) {
        scene.start.settings.solver = solver;
        Simulation simulation(scene);
        for (int step = 0; step < kSteps; ++step) ms = simulation.step();
        return simulation.world.state.bodies.front().pieces.front().x();
    };
    GpuCheck check{.tolerance = 1e-3};
    const Points gaps = run(Solver::kGpu, check.gpu_ms) - run(Solver::kProjective, check.cpu_ms);
    check.error = gaps.colwise().norm().maxCoeff<Eigen::PropagateNaN>();
    return check;
}

}  // namespace

GpuReport check_gpu() {
    std::string complaint;
    const GlErrorListener listener([&](std::string_view message) {
        if (complaint.empty()) complaint = message;
    });
    const OffscreenContext context;
    GpuReport report{renderer_name(), driver_name()};
    const auto run = [&](const char* name, const std::function<GpuCheck()>& make) {
        GpuCheck check{.error = std::numeric_limits<double>::quiet_NaN()};
        try {
            check = make();
        } catch (const Error& error) {
            complaint = error.what();
        }
        check.name = name;
        check.problem = std::exchange(complaint, {});
        report.checks.push_back(check);
    };
    run("slice", check_slice);
    run("normals", check_normals);
    run("picture/fast", [] { return check_picture(Quality::kFast, ViewMode::kSlice); });
    run("picture/fine", [] { return check_picture(Quality::kFine, ViewMode::kSlice); });
    run("ghosts", [] { return check_picture(Quality::kFast, ViewMode::kGhosts); });
    run("projection", [] { return check_picture(Quality::kFast, ViewMode::kProjection); });
    run("solver", check_solver);
    return report;
}

}  // namespace choron::cli
