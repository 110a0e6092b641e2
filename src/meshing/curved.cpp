#include "meshing/curved.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

#include "geometry/shapes.h"
#include "math/frame.h"
#include "math/rotation.h"
#include "meshing/sweep.h"

namespace choron {
namespace {

constexpr double kPi = std::numbers::pi;

/// What an axis of the grid becomes, after those of the round section.
struct GridAxis {
    double length;
    int least = 1;
    int step = 1;
};

/// The counts of cells that best suit both the number of elements and cells of equal sides. A round
/// section needs an even count, so that the cells' diagonals point at its corners.
GridCells round_cells(double diameter, const std::vector<GridAxis>& others, int elements) {
    const int round_axes = 4 - static_cast<int>(others.size());
    double extent = 1.0;
    for (const GridAxis& axis : others) extent *= axis.length;
    GridCells best{};
    double least_cost = std::numeric_limits<double>::infinity();
    for (int n = 2; n == 2 || 24.0 * std::pow(n, round_axes) <= elements; n += 2) {
        GridCells cells{n, n, n, n};
        double count = 24.0 * std::pow(n, round_axes);
        double left = extent;
        double unevenness = 0.0;
        for (int i = 3; i >= round_axes; --i) {
            const GridAxis& axis = others[i - round_axes];
            const double side = std::pow(left * count / elements, 1.0 / (i - round_axes + 1));
            const double steps = std::min(axis.length / side, elements / count) / axis.step;
            cells[i] = std::max(axis.least, axis.step * static_cast<int>(std::lround(steps)));
            count *= cells[i];
            left /= axis.length;
            unevenness = std::max(
                unevenness, std::abs(std::log(axis.length / cells[i] * n / (1.5 * diameter))));
        }
        const double cost = 3.0 * std::abs(std::log(count / elements)) + unevenness;
        if (cost < least_cost) std::tie(least_cost, best) = std::pair(cost, cells);
    }
    return best;
}

/// The grid [-1, 1]^4, bent by a map. The two ends of its last few axes are joined.
SolidMesh bent_grid(const GridCells& cells, int joined_axes,
                    const std::function<Vec4(const Vec4&)>& map) {
    SolidMesh mesh = box_mesh(Vec4::Constant(2.0), cells);
    for (int axis = 0, stride = 1; axis < 4; stride *= cells[axis++] + 1) {
        if (axis < 4 - joined_axes) continue;
        for (Pentachoron& element : mesh.elements) {
            for (int& vertex : element) {
                if (vertex / stride % (cells[axis] + 1) == cells[axis])
                    vertex -= stride * cells[axis];
            }
        }
    }
    drop_unused_vertices(mesh);
    for (auto x : mesh.vertices.colwise()) x = map(x);
    if (volume(mesh) < 0.0) reverse_all(mesh.elements);
    return mesh;
}

/// Takes the first K coordinates from a cube to a ball, which has its exact volume on a grid of n
/// cells across. The others stay as they are.
template <int K>
class RoundSection {
public:
    RoundSection(double radius, int n) {
        const double unit_volume = K == 2 ? kPi : 4.0 * kPi / 3.0;
        const double meshed =
            volume(bent_grid({n, n, K == 3 ? n : 1, 1}, 0, *this)) / (K == 3 ? 2 : 4);
        scale_ = radius * std::pow(unit_volume / meshed, 1.0 / K);
    }

    Vec4 operator()(Vec4 x) const {
        Vec4 own = Vec4::Zero();
        own.head<K>() = x.head<K>();
        x.head<K>() = scale_ * cube_to_ball(own).head<K>();
        return x;
    }

private:
    double scale_ = 1.0;
};

/// The point at this radius, a part of the way from -1 to 1 round a ring.
Eigen::Vector2d on_ring(double radius, double along, int segments) {
    return equal_area_scale(segments) * radius *
           Eigen::Vector2d(-std::cos(kPi * along), std::sin(kPi * along));
}

/// Points along the centripetal Catmull-Rom spline through these, close enough to stand for it.
std::vector<Vec4> smooth_curve(const std::vector<Vec4>& points) {
    constexpr int kPerSpan = 64;
    const std::size_t last = points.size() - 1;
    const auto knot = [&](std::size_t i) { return std::sqrt((points[i + 1] - points[i]).norm()); };
    const auto slope = [&](std::size_t i) -> Vec4 { return (points[i + 1] - points[i]) / knot(i); };
    const auto inner_tangent = [&](std::size_t i) -> Vec4 {
        return (knot(i) * slope(i - 1) + knot(i - 1) * slope(i)) / (knot(i - 1) + knot(i));
    };
    // The first and last spans are parabolas.
    const auto tangent = [&](std::size_t i) -> Vec4 {
        if (last == 1) return slope(0);
        if (i == 0) return 2.0 * slope(0) - inner_tangent(1);
        return i == last ? 2.0 * slope(i - 1) - inner_tangent(i - 1) : inner_tangent(i);
    };
    std::vector<Vec4> curve;
    for (std::size_t i = 0; i < last; ++i) {
        for (int k = 0; k < kPerSpan; ++k) {
            const double t = 1.0 * k / kPerSpan;
            curve.emplace_back(points[i] + t * t * (3.0 - 2.0 * t) * (points[i + 1] - points[i]) +
                               knot(i) * t * (1.0 - t) *
                                   ((1.0 - t) * tangent(i) - t * tangent(i + 1)));
        }
    }
    curve.push_back(points.back());
    return curve;
}

/// So many and one more, evenly spaced along the curve. Each has its w axis along the curve, and
/// turns no more than it must from the last.
std::vector<Frame> frames_along(const std::vector<Vec4>& curve, const std::vector<double>& lengths,
                                int spans) {
    const auto at = [&](double length) -> Vec4 {
        const auto i = std::clamp<long>(std::ranges::upper_bound(lengths, length) - lengths.begin(),
                                        1, std::ssize(curve) - 1);
        return curve[i - 1] + (length - lengths[i - 1]) / (lengths[i] - lengths[i - 1]) *
                                  (curve[i] - curve[i - 1]);
    };
    const double stride = lengths.back() / spans;
    std::vector<Frame> frames;
    Mat4 axes = Mat4::Identity();
    for (int i = 0; i <= spans; ++i) {
        const Vec4 ahead = at((i + 0.5) * stride) - at((i - 0.5) * stride);
        axes = axes * rotation_from_w_to((axes.transpose() * ahead).normalized());
        frames.push_back({.rotation = axes, .position = at(i * stride)});
    }
    return frames;
}

}  // namespace

SolidMesh spherinder_mesh(double radius, double length, int elements) {
    const GridCells cells = round_cells(2.0 * radius, {{length}}, elements);
    const RoundSection<3> ball(radius, cells[0]);
    return bent_grid(cells, 0, [&](const Vec4& x) -> Vec4 {
        return ball(x).cwiseProduct(Vec4(1, 1, 1, length / 2.0));
    });
}

SolidMesh cubinder_mesh(double radius, const Eigen::Vector2d& size, int elements) {
    const GridCells cells = round_cells(2.0 * radius, {{size[0]}, {size[1]}}, elements);
    const RoundSection<2> disc(radius, cells[0]);
    return bent_grid(cells, 0, [&](const Vec4& x) -> Vec4 {
        return disc(x).cwiseProduct(Vec4(1, 1, size[0] / 2.0, size[1] / 2.0));
    });
}

SolidMesh duocylinder_mesh(const Radii& radii, int elements) {
    const GridAxis across{3.0 * radii[1], 2, 2};
    GridCells cells = round_cells(2.0 * radii[0], {across, across}, elements);
    cells[2] = cells[3];
    const RoundSection<2> first(radii[0], cells[0]);
    const RoundSection<2> second(radii[1], cells[2]);
    return bent_grid(cells, 0,
                     [&](const Vec4& x) -> Vec4 { return second(first(x).reverse()).reverse(); });
}

SolidMesh spheritorus_mesh(double radius, double ring, int elements) {
    const GridCells cells = round_cells(2.0 * radius, {{2.0 * kPi * ring, 8}}, elements);
    const RoundSection<3> ball(radius, cells[0]);
    return bent_grid(cells, 1, [&](const Vec4& x) {
        const Vec4 own = ball(x);
        const Eigen::Vector2d xz = on_ring(ring + own[0], x[3], cells[3]);
        return Vec4(xz[0], own[1], xz[1], own[2]);
    });
}

// The sphere is a cube's six faces. Their grids have even counts, and so agree where they meet.
SolidMesh torisphere_mesh(double radius, double sphere, int elements) {
    const GridAxis across{kPi / 2.0 * sphere, 2, 2};
    GridCells cells = round_cells(2.0 * radius, {across, across}, elements / 6);
    cells[2] = cells[3];
    const RoundSection<2> disc(radius, cells[0]);
    const SolidMesh grid = box_mesh(Vec4::Constant(2.0), cells);
    SolidMesh mesh;
    std::vector<Vec4> vertices;
    std::map<std::array<long, 5>, int> known;
    for (int face = 0; face < 6; ++face) {
        const auto on_cube = [&](const Vec4& x) {
            Vec3 place;
            place[face / 2] = face % 2 == 0 ? 1.0 : -1.0;
            place[(face / 2 + 1) % 3] = x[2];
            place[(face / 2 + 2) % 3] = x[3];
            return place;
        };
        std::vector<int> numbers;
        for (const Vec4 x : grid.vertices.colwise()) {
            const Vec3 place = on_cube(x);
            const auto node = [](double along) { return std::lround(1e6 * along); };
            const auto [entry, is_new] = known.try_emplace(
                {node(x[0]), node(x[1]), node(place[0]), node(place[1]), node(place[2])},
                vertices.size());
            numbers.push_back(entry->second);
            if (!is_new) continue;
            const Vec3 way = (kPi / 4.0 * place).array().tan().matrix().normalized();
            vertices.push_back((Vec4() << (sphere + disc(x)[0]) * way, disc(x)[1]).finished());
        }
        for (Pentachoron element : grid.elements) {
            for (int& vertex : element) vertex = numbers[vertex];
            mesh.elements.push_back(element);
        }
    }
    mesh.vertices = to_points(vertices);
    orient(mesh);
    const double exact =
        4.0 * kPi * kPi * radius * radius * (sphere * sphere + radius * radius / 4.0);
    mesh.vertices.topRows<3>() *= std::cbrt(exact / volume(mesh));
    return mesh;
}

SolidMesh tiger_mesh(double radius, const Radii& rings, int elements) {
    const GridCells cells =
        round_cells(2.0 * radius, {{2.0 * kPi * rings[0], 6}, {2.0 * kPi * rings[1], 6}}, elements);
    const RoundSection<2> disc(radius, cells[0]);
    return bent_grid(cells, 2, [&](const Vec4& x) {
        const Vec4 own = disc(x);
        return (Vec4() << on_ring(rings[0] + own[0], x[2], cells[2]),
                on_ring(rings[1] + own[1], x[3], cells[3]))
            .finished();
    });
}

SolidMesh noodle_mesh(double radius, const std::vector<Vec4>& points, int elements) {
    const std::vector<Vec4> curve = smooth_curve(points);
    std::vector<double> lengths{0.0};
    for (std::size_t i = 1; i < curve.size(); ++i)
        lengths.push_back(lengths.back() + (curve[i] - curve[i - 1]).norm());
    const int least = points.size() == 2 ? 1 : 3 * static_cast<int>(points.size() - 1);
    const GridCells cells = round_cells(2.0 * radius, {{lengths.back(), least}}, elements);
    const std::vector<Frame> frames = frames_along(curve, lengths, cells[3]);

    const auto mesh_of = [&](double section_radius) {
        const RoundSection<3> ball(section_radius, cells[0]);
        return bent_grid(cells, 0, [&](const Vec4& x) -> Vec4 {
            return frames[std::lround((x[3] + 1.0) / 2.0 * cells[3])] * in_slice(ball(x).head<3>());
        });
    };
    // Straight segments are shorter than the curve.
    const double exact = 4.0 / 3.0 * kPi * std::pow(radius, 3) * lengths.back();
    return mesh_of(radius * std::cbrt(exact / volume(mesh_of(radius))));
}

}  // namespace choron
