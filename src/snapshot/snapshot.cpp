#include "snapshot/snapshot.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "geometry/nearest_point.h"
#include "geometry/slicer.h"

namespace choron {
namespace {

TriangleMesh slice(const Snapshot::Piece& piece, const Frame& frame) {
    return weld(slice_corners(piece.positions, piece.skin->rest.elements, frame));
}

/// How far along a ray in the slice a piece's bounding box begins, if the ray meets that.
std::optional<double> entry_of(const Snapshot::Piece& piece, const Frame& frame, const Ray& ray) {
    const Box bounds = Box::around(piece.positions);
    const Box box = bounds.grown(1e-6 * bounds.size().norm());
    const Vec4 origin = frame * in_slice(ray.origin);
    const Eigen::Array4d way = frame.rotation * in_slice(ray.direction);
    const Eigen::Array4d to_min = (box.min - origin).array() / way;
    const Eigen::Array4d to_max = (box.max - origin).array() / way;
    const double entry = std::max(0.0, to_min.min(to_max).maxCoeff());
    return entry > to_min.max(to_max).minCoeff() ? std::nullopt : std::optional(entry);
}

/// The tetrahedra that a ray's line may meet: those that reach across each of three hyperplanes
/// which hold it.
std::vector<Tetrahedron> tetrahedra_along(const Snapshot::Piece& piece, const Frame& frame,
                                          const Ray& ray) {
    const Vec3 aside = ray.direction.unitOrthogonal();
    Eigen::Matrix<double, 4, 3> normals;
    normals << in_slice(aside), in_slice(ray.direction.normalized().cross(aside)), Vec4::UnitW();
    const Eigen::Matrix3Xd heights = (frame.rotation * normals).transpose() *
                                     (piece.positions.colwise() - frame * in_slice(ray.origin));
    const double hair = 1e-9 * piece.positions.cwiseAbs().maxCoeff();
    std::vector<unsigned> outcodes(heights.cols());
    for (int i = 0; i < heights.size(); ++i) {
        if (std::abs(heights(i)) > hair) outcodes[i / 3] |= (heights(i) > 0.0 ? 1U : 8U) << i % 3;
    }
    std::vector<Tetrahedron> near;
    for (const Tetrahedron& t : piece.skin->rest.elements) {
        if ((outcodes[t[0]] & outcodes[t[1]] & outcodes[t[2]] & outcodes[t[3]]) == 0)
            near.push_back(t);
    }
    return near;
}

}  // namespace

Box Snapshot::bounds() const {
    Box box;
    for (const Piece& piece : pieces) box.add(piece.positions);
    for (const JointLines& joint : joints) {
        if (joint.cords.size() > 0) box.add(joint.cords);
    }
    return box;
}

std::optional<Box> Snapshot::bounds_of(BodyId body, const Frame& frame) const {
    const Frame to_frame = frame.inverse();
    Box box;
    for (const Piece& piece : pieces) {
        if (piece.body != body) continue;
        for (const auto x : piece.positions.colwise()) box.add(to_frame * Vec4(x));
    }
    return box.min.allFinite() ? std::optional(box) : std::nullopt;
}

Snapshot between(Snapshot earlier, const Snapshot& later, double fraction) {
    if (later.step != earlier.step + 1) return earlier;  // the scene was started again
    earlier.time = std::lerp(earlier.time, later.time, fraction);
    const auto move = [&](Points& x, const Points& to) {
        if (x.cols() == to.cols()) x += fraction * (to - x);
    };
    for (std::size_t i = 0; i < std::min(earlier.joints.size(), later.joints.size()); ++i) {
        move(earlier.joints[i].cords, later.joints[i].cords);
        move(earlier.joints[i].marks, later.joints[i].marks);
    }
    for (Snapshot::Piece& piece : earlier.pieces) {
        const auto next = std::ranges::find_if(later.pieces, [&](const Snapshot::Piece& other) {
            return other.body == piece.body && other.skin == piece.skin;
        });
        if (next == later.pieces.end()) continue;
        move(piece.positions, next->positions);
        if (piece.interior && next->interior)
            move(piece.interior->positions, next->interior->positions);
    }
    return earlier;
}

TriangleMesh slice(const Snapshot& snapshot, const Frame& frame) {
    TriangleMesh mesh;
    for (const Snapshot::Piece& piece : snapshot.pieces) mesh.append(slice(piece, frame));
    return mesh;
}

std::optional<Pick> pick(const Snapshot& snapshot, const Frame& frame, const Ray& ray) {
    const Snapshot::Piece* hit = nullptr;
    std::vector<Tetrahedron> near_hit;
    double nearest = std::numeric_limits<double>::infinity();
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        if (entry_of(piece, frame, ray).value_or(nearest) >= nearest) continue;
        std::vector<Tetrahedron> near = tetrahedra_along(piece, frame, ray);
        const auto t = first_hit(weld(slice_corners(piece.positions, near, frame)), ray);
        if (!t || *t >= nearest) continue;
        nearest = *t;
        hit = &piece;
        near_hit = std::move(near);
    }
    if (hit == nullptr) return std::nullopt;

    const Vec4 position = frame * in_slice(ray.at(nearest));
    const SurfaceMesh& rest = hit->skin->rest;
    const NearestPoint nearest_on_skin = nearest_point(hit->positions, near_hit, position);
    const Tetrahedron& corners = near_hit[nearest_on_skin.element];
    const Vec4 outwards = area_normal(rest.vertices, corners);
    const double hair = hit->skin->is_sheet ? 0.0 : 1e-6 * std::cbrt(outwards.norm());
    return Pick{hit->body, position, nearest_on_skin.point.at(rest.vertices),
                -hair * outwards.normalized(), area_normal(hit->positions, corners)};
}

}  // namespace choron
