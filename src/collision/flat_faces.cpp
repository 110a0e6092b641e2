#include "collision/flat_faces.h"

#include <algorithm>
#include <cmath>

#include "bodies/tolerances.h"
#include "collision/point_tree.h"

namespace choron {
namespace {

/// A curved surface would have no end of them.
constexpr int kMostUncutFaces = 24;
constexpr int kMostFaces = 64;

/// Of the whole area, for one that is no cut's.
constexpr double kLeastFaceShare = 0.01;

/// A shape whose hollows are fewer cells deep than this counts as convex.
constexpr double kDeepestHollow = 0.3;

struct FaceSum {
    int cut;
    Hyperplane plane;  ///< of its first tetrahedron
    Vec4 normal = Vec4::Zero();
    Vec4 moment = Vec4::Zero();
    double area = 0.0;
};

double height_over(const CollisionMesh& mesh, const Vec4& point, const Vec4& normal) {
    return normal.transpose().lazyProduct(mesh.rest).maxCoeff() - normal.dot(point);
}

}  // namespace

void find_flat_faces(CollisionMesh& mesh, std::span<const int> cuts) {
    const double flatness = 2.0 * kMeshMargin * mesh.scale;
    std::vector<FaceSum> sums;
    int uncut = 0;
    double whole = 0.0;
    for (int t = 0; t < std::ssize(mesh.tetrahedra); ++t) {
        const Vec4 normal = mesh.rest_normals.col(t);
        const Vec4 middle = centroid(mesh.rest, mesh.tetrahedra[t]);
        const Vec4 own = area_normal(mesh.rest, mesh.tetrahedra[t]);
        whole += own.dot(normal);
        auto sum = std::ranges::find_if(sums, [&](const FaceSum& known) {
            const double cosine = known.plane.normal.dot(normal);
            return known.cut == cuts[t] &&
                   (cuts[t] != 0 ? cosine > kSameWall
                                 : cosine > 0.999 &&
                                       std::abs(known.plane.signed_distance(middle)) < flatness);
        });
        if (sum == sums.end()) {
            if (std::ssize(sums) == kMostFaces || (cuts[t] == 0 && ++uncut > kMostUncutFaces))
                continue;
            sum = sums.insert(sum, {cuts[t], Hyperplane::through(middle, normal)});
        }
        sum->normal += own;
        sum->moment += own.dot(normal) * middle;
        sum->area += own.dot(normal);
        mesh.face_of[t] = static_cast<int>(sum - sums.begin());
    }

    std::vector<int> numbers;
    for (const FaceSum& sum : sums) {
        const bool is_large = sum.area > (sum.cut != 0 ? 1e-4 : kLeastFaceShare) * whole;
        const double height =
            is_large ? height_over(mesh, sum.moment / sum.area, sum.normal.normalized()) : 0.0;
        numbers.push_back(is_large && height <= kDeepestHollow * mesh.solid.cell_size
                              ? mesh.face_count++
                              : CollisionMesh::kNoFace);
    }
    for (int& face : mesh.face_of) {
        if (face != CollisionMesh::kNoFace) face = numbers[face];
    }
}

void find_hollows(CollisionMesh& mesh) {
    const PointTree points(mesh.rest);
    bool is_found = false;
    // A sliver that a cut has snapped askew may have lent its normal to a larger tetrahedron.
    const auto is_true = [&](int t) {
        const Vec4 own = area_normal(mesh.rest, mesh.tetrahedra[t]);
        return own.dot(mesh.rest_normals.col(t)) > kSameNormal * own.norm() &&
               own.norm() > 1e-4 * std::pow(mesh.scale, 3);
    };
    for (int i = 0; i < std::ssize(mesh.nodes); ++i) {
        CollisionMesh::Node& node = mesh.nodes[i];
        Vec4 tried = Vec4::Zero();
        for (int t = node.first; t < node.last && mesh.is_leaf(i) && !node.is_hollow; ++t) {
            if (tried.dot(mesh.rest_normals.col(t)) > kSameNormal || !is_true(t)) continue;
            tried = mesh.rest_normals.col(t);
            node.is_hollow =
                points.height(tried) - tried.dot(mesh.rest.col(mesh.tetrahedra[t][0])) >
                kDeepestHollow * mesh.solid.cell_size;
            is_found |= node.is_hollow;
        }
    }
    if (!is_found) return;

    // A point on a hollow's rim may be listed under the leaf beyond it.
    std::vector<bool> is_in_hollow(mesh.rest.cols());
    for (int i = 0; i < std::ssize(mesh.nodes); ++i) {
        for (const int point : mesh.points[i])
            is_in_hollow[point] = is_in_hollow[point] || mesh.nodes[i].is_hollow;
    }
    for (int i = 0; i < std::ssize(mesh.nodes); ++i) {
        mesh.nodes[i].is_hollow |= std::ranges::any_of(
            mesh.probes[i],
            [&](const CollisionMesh::Probe& probe) { return is_in_hollow[probe.point]; });
    }
}

}  // namespace choron
