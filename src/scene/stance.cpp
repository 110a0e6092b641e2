#include "scene/stance.h"

#include <algorithm>
#include <cmath>

#include "base/indices.h"
#include "base/notices.h"
#include "bodies/caged.h"
#include "dynamics/elasticity/rest_stiffness.h"
#include "linalg/cholesky.h"
#include "meshing/delaunay.h"
#include "meshing/grid_fill.h"

namespace choron {
namespace {

/// A face is steady if its centre of mass is inside it by this part of its height.
constexpr double kLeastMargin = 0.08;

/// Only what is within this angle of upright counts as that.
constexpr double kMostLean = radians(12.0);

/// As parts of its size, under its weight; and of its height, if gravity were sideways. The second
/// is about the inverse of its margin against buckling.
constexpr double kMostSag = 0.02;
constexpr double kMostSway = 0.15;

/// On a narrow base it must sway still less, or it would rock off that.
constexpr double kSwayInMargins = 0.2;

constexpr int kMostStanceVertices = 6000;

/// From its centre of mass to those points of its surface that could touch a floor.
Points support_points_of(const Body& body, const Vec4& centre, bool is_lifted) {
    std::vector<Vec4> all;
    for (const Piece& piece : body.pieces) {
        for (const auto x : piece.solid->skin->rest.vertices.colwise())
            all.emplace_back(x - centre);
    }
    Points arms = to_points(all);
    if (is_lifted) arms.row(3).setZero();
    std::vector<int> furthest;
    const Eigen::Matrix<float, Eigen::Dynamic, 4> rough = arms.transpose().cast<float>();
    for (int i = 0; Vec4 way : samples_in({-Vec4::Ones(), Vec4::Ones()})) {
        if (i++ % 4 == 0) way = 0.2 * way - Vec4::UnitY();  // its feet matter most
        (rough * way.cast<float>()).maxCoeff(&furthest.emplace_back());
    }
    sort_unique(furthest);
    return arms(Eigen::all, furthest);
}

/// The least rate at which its centre rises, as a part of its height, when it is tipped a little.
double margin_of(const Points& arms, const Vec4& down, bool is_lifted) {
    constexpr double kTilt = radians(3.0);
    const auto height = [&](const Vec4& way) {
        return way.transpose().lazyProduct(arms).maxCoeff();
    };
    const std::vector<Vec4> ways = samples_in({-Vec4::Ones(), Vec4::Ones()}, 200);
    double margin = 1.0;
    for (Vec4 way : std::span(ways).subspan(1)) {
        if (is_lifted) way.w() = 0.0;
        const Vec4 aside = (way - way.dot(down) * down).normalized();
        margin = std::min(margin, (height(down + kTilt * aside) / height(down) - 1.0) / kTilt);
    }
    return margin;
}

Vec4 steady_way_down(const Points& arms, bool is_lifted) {
    constexpr int kMostTries = 200;
    Vec4 upright = -Vec4::UnitY();
    const Vec4 leaning_back(0.0, -1.0, -0.3, 0.0);  // so that it does not lie on its front
    std::vector<Hyperplane> faces = is_lifted ? convex_hull<3>(arms) : convex_hull<4>(arms);
    std::ranges::sort(faces, std::greater(), [&](const Hyperplane& face) {
        const double uprightness = face.normal.dot(upright);
        return uprightness > std::cos(kMostLean) ? 2.0 + uprightness
                                                 : face.normal.dot(leaning_back);
    });
    Vec4 last = Vec4::Zero();
    for (int tries = 0; const Hyperplane& face : faces) {
        const auto is_nearer = [&](const Hyperplane& other) {
            return other.signed_distance(0.999 * face.offset * face.normal) > 0.0;
        };
        if ((std::exchange(last, face.normal) - face.normal).norm() < 1e-6 ||
            std::ranges::any_of(faces, is_nearer))
            continue;
        if (margin_of(arms, face.normal, is_lifted) > kLeastMargin)
            return (face.normal - upright).norm() < 1e-3 ? upright : face.normal;
        if (++tries == kMostTries) break;
    }
    // It is round, and rests where its centre is lowest. A ball is not turned.
    if (faces.empty()) return upright;
    const Hyperplane lowest = std::ranges::min(faces, {}, &Hyperplane::offset);
    return lowest.offset > 0.97 * arms.colwise().norm().maxCoeff() ? upright : lowest.normal;
}

/// The shortest rotation that takes a unit vector to -y.
Mat4 rotation_to_foot(const Vec4& down) {
    const Vec4 sum = down - Vec4::UnitY();
    if (sum.norm() < 1e-6) return Vec4(-1.0, -1.0, 1.0, 1.0).asDiagonal();
    return Mat4::Identity() - 2.0 * sum * sum.transpose() / sum.squaredNorm() -
           2.0 * Vec4::UnitY() * down.transpose();
}

/// How many times stiffer than the default material it must be. With its feet held, K u = M g gives
/// the displacement under gravity along each axis, whose mass-weighted RMS goes as 1 / stiffness.
double stiffening_for(const Solid& solid, const Mat4& rotation, const Box& whole,
                      double most_sway) {
    const std::vector<Material> materials(1);
    const Eigen::RowVectorXd heights = rotation.row(1).lazyProduct(solid.finest().mesh.vertices);
    std::vector<double> sorted(heights.begin(), heights.end());
    std::ranges::sort(sorted);
    const double foot_top = std::max(sorted[0] + 0.02 * whole.size().y(),
                                     sorted[std::min<std::size_t>(11, sorted.size() - 1)]);
    std::vector<int> free = indices(solid.mesh.vertex_count());
    const std::vector<int> feet =
        vertices_holding(solid, [&](int vertex) { return heights[vertex] <= foot_top; });
    std::erase_if(free, [&](int vertex) { return std::ranges::binary_search(feet, vertex); });
    if (free.empty() || free.size() > kMostStanceVertices) return 1.0;

    SymmetricMatrix K = rest_stiffness(solid, materials, free);
    for (int i = 0; i < K.size(); ++i)
        K.values[K.column_starts[i]] *= 1.0 + 1e-9;  // for parts that hang by a hinge
    Cholesky factor(K, Cholesky::kOrderOnly);
    if (!factor.refactor(K)) return 1.0;
    const Eigen::VectorXd masses = lumped_masses(solid, materials)(free);
    Eigen::MatrixXd weights(K.size(), 4);
    for (Eigen::Index i = 0; i < masses.size(); ++i)
        weights.middleRows<4>(4 * i) = 9.81 * masses[i] * rotation.transpose();
    const Eigen::MatrixXd shifts = factor.solved(weights);

    double factor_needed = 1.0;
    for (int axis = 0; axis < 4; ++axis) {
        const double mean = std::sqrt(
            shifts.col(axis).reshaped(4, masses.size()).colwise().squaredNorm().dot(masses) /
            masses.sum());
        factor_needed = std::max(
            factor_needed,
            mean / (axis == 1 ? kMostSag * whole.size().maxCoeff() : most_sway * whole.size().y()));
    }
    return factor_needed;
}

}  // namespace

Stance stance_of(ShapeSpec& shape, bool may_turn) {
    if (!shape.at_rest) shape.at_rest = std::make_shared<Body>(rest_body(shape));
    const Body& body = *shape.at_rest;
    Listener::tell_stage("Standing it up");
    Vec4 centre = Vec4::Zero();
    double mass = 0.0;
    for (const Piece& piece : body.pieces) {
        const Eigen::VectorXd masses = lumped_masses(*piece.solid, {Material()});
        centre += piece.solid->mesh.vertices.lazyProduct(masses);
        mass += masses.sum();
    }
    centre /= mass;

    // Loose parts do not tip as one.
    const auto largest = std::ranges::max_element(
        body.pieces, {}, [](const Piece& piece) { return piece.solid->rest_volume; });
    const bool is_whole = largest->solid->rest_volume * Material().density > 0.9 * mass;
    Stance stance;
    double most_sway = kMostSway;
    if (may_turn && is_whole) {
        const Points arms = support_points_of(body, centre, shape.is_lifted);
        const Vec4 down = steady_way_down(arms, shape.is_lifted);
        stance.rotation = rotation_to_foot(down);
        if (const double margin = margin_of(arms, down, shape.is_lifted); margin > kLeastMargin)
            most_sway = std::min(kMostSway, kSwayInMargins * margin);
    }
    Box box;
    for (const Piece& piece : body.pieces)
        box.add(Points(stance.rotation.lazyProduct(piece.solid->skin->rest.vertices)));
    stance.position =
        -Vec4(box.centre().x(), box.min.y(), box.centre().z(),
              shape.is_lifted ? box.centre().w() : stance.rotation.row(3).dot(centre));

    const double for_height = std::max(1.0, 2.0 * box.size().y());
    stance.young = Material().young *
                   std::clamp(stiffening_for(*largest->solid, stance.rotation, box, most_sway),
                              for_height, 3000.0 * for_height);
    return stance;
}

}  // namespace choron
