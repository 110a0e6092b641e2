#include <fmt/core.h>

#include <cmath>
#include <memory>

#include "base/timing.h"
#include "cli/bench.h"
#include "geometry/shapes.h"
#include "geometry/slicer.h"
#include "geometry/surface.h"
#include "gl/context.h"
#include "math/hyperplane.h"
#include "render/gpu_slicer.h"

namespace choron::cli {
namespace {

/// A box's surface, rippled so that the hyperplane meets it at all angles.
Snapshot rippled_box(const GridCells& cells) {
    const SolidMesh mesh = box_mesh(Vec4::Ones(), cells);
    const auto skin = std::make_shared<Skin>(Skin{boundary(mesh).at(mesh.vertices), radians(5.0)});
    Points x = skin->rest.vertices;
    for (auto point : x.colwise()) point.w() += 0.1 * std::sin(7.0 * point.head<3>().sum());
    return {.pieces = {{.skin = skin, .positions = x, .pattern_box = Box::around(x)}}};
}

/// Both make loose triangles from positions that are already in their own memory.
BenchCase slicers_on(const std::string& name, const GridCells& cells) {
    const Snapshot snapshot = rippled_box(cells);
    const Snapshot::Piece& piece = snapshot.pieces.front();
    const Frame frame = Hyperplane{Vec4(0.3, 0.2, 0.4, 1.0).normalized(), 0.05}.frame();
    GpuSlicer slicer;
    slicer.upload(snapshot);

    const auto on_gpu = [&] {
        finish_gl();
        const Stopwatch stopwatch;
        slicer.slice(frame);
        finish_gl();
        return stopwatch.ms();
    };
    const auto on_cpu = [&] {
        const Stopwatch stopwatch;
        slice_corners(piece.positions, piece.skin->rest.elements, frame);
        return stopwatch.ms();
    };
    BenchCase result = compare(name, 31, on_gpu, on_cpu);
    result.note = fmt::format("{} tetrahedra, {} against the CPU slicer",
                              piece.skin->rest.element_count(), renderer_name());
    return result;
}

}  // namespace

std::vector<BenchCase> bench_slice() {
    const OffscreenContext context;
    // A slab has the most surface for its elements.
    return {slicers_on("slice/block", {6, 6, 6, 6}), slicers_on("slice/million", {43, 43, 43, 1})};
}

}  // namespace choron::cli
