#pragma once

#include <cmath>
#include <functional>
#include <numbers>

#include "math/hyperplane.h"
#include "support/scenes.h"

// Facts that the CPU slicer and the compute slicer must both show.

namespace choron::test {

using Slicer = std::function<TriangleMesh(const Snapshot&, const Frame&)>;

inline Snapshot snapshot_of(std::string_view body) {
    return take_snapshot(one_body("", body).start);
}

inline Snapshot tesseract(double edge, int cells) {
    return snapshot_of(fmt::format(
        "shape = {{ type = 'box', size = [{0}, {0}, {0}, {0}], cells = [{1}, {1}, {1}, {1}] }}",
        edge, cells));
}

// The section is the hull of the six corners with two coordinates of each sign: a regular
// octahedron of edge a = sqrt(2), with volume sqrt(2) a^3 / 3 and area 2 sqrt(3) a^2.
inline void expect_octahedron_across_the_diagonal(const Slicer& slicer, double tolerance) {
    for (const double scale : {1e-3, 1.0, 1e3}) {
        for (const int cells : {1, 3, 4}) {
            const TriangleMesh section =
                slicer(tesseract(scale, cells), Hyperplane{Vec4::Constant(0.5)}.frame());
            EXPECT_NEAR(volume(section) / std::pow(scale, 3), 4.0 / 3.0, tolerance);
            EXPECT_NEAR(area(section) / std::pow(scale, 2), 4.0 * std::numbers::sqrt3,
                        10 * tolerance);
            EXPECT_TRUE(is_closed(section));
        }
    }
}

// The tesseract [-1, 1]^4. A doubled face would show in the area.
inline void expect_clean_slices_through_vertices(const Slicer& slicer, double tolerance) {
    struct Case {
        Hyperplane plane;
        double volume;
        double area;
    };
    const Vec4 diagonal = Vec4::Constant(0.5);
    const double root3 = std::numbers::sqrt3;
    const std::vector<Case> cases{
        {{Vec4::UnitW(), 1.0}, 8.0, 24.0},            // its top cell
        {{Vec4::UnitW(), 0.0}, 8.0, 24.0},            // a layer of the grid's vertices
        {{Vec4::UnitW(), -1.0}, 0.0, 0.0},            // its bottom cell, which counts as above
        {{diagonal, 0.0}, 32.0 / 3.0, 16.0 * root3},  // x + y + z + w = 0: an octahedron
        {{diagonal, 1.0}, 8.0 / 3.0, 8.0 * root3},    // ... = 2: a tetrahedron
        {{diagonal, 2.0}, 0.0, 0.0},                  // ... = 4: one vertex
        {{Vec4(1, 1, 0, 0).normalized(), std::numbers::sqrt2}, 0.0, 0.0},  // one square
    };
    for (const int cells : {1, 2, 4}) {
        const Snapshot snapshot = tesseract(2.0, cells);
        for (const auto& [plane, expected_volume, expected_area] : cases) {
            for (const double towards : {-9.0, plane.offset, 9.0}) {
                const Hyperplane moved{plane.normal, std::nextafter(plane.offset, towards)};
                SCOPED_TRACE(fmt::format("{} cells, x = {}, offset {}", cells, plane.normal.x(),
                                         moved.offset));
                const TriangleMesh section = slicer(snapshot, moved.frame());
                EXPECT_TRUE(is_closed(section));
                EXPECT_NEAR(volume(section), expected_volume, 10 * tolerance);
                EXPECT_NEAR(area(section), expected_area, 30 * tolerance);
                EXPECT_EQ(section.triangles.empty(), expected_area == 0.0);
            }
        }
    }
}

}  // namespace choron::test
