#include "snapshot/snapshot.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/nearest_point.h"
#include "geometry/slicer.h"

namespace choron {
namespace {

TriangleMesh slice(const Snapshot::Piece& piece, const Frame& frame) {
    return weld(slice_corners(piece.positions, piece.skin->rest.elements, frame));
}

}  // namespace

Box Snapshot::bounds() const {
    Box box;
    for (const Piece& piece : pieces) box.add(piece.positions);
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
    for (Snapshot::Piece& piece : earlier.pieces) {
        const auto next = std::ranges::find_if(later.pieces, [&](const Snapshot::Piece& other) {
            return other.body == piece.body && other.skin == piece.skin;
        });
        if (next == later.pieces.end()) continue;
        const auto move = [&](Points& x, const Points& to) { x += fraction * (to - x); };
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
    double nearest = std::numeric_limits<double>::infinity();
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        if (const auto t = first_hit(slice(piece, frame), ray); t && *t < nearest) {
            nearest = *t;
            hit = &piece;
        }
    }
    if (hit == nullptr) return std::nullopt;

    const Vec4 position = frame * in_slice(ray.at(nearest));
    const SurfaceMesh& rest = hit->skin->rest;
    const NearestPoint nearest_on_skin = nearest_point(hit->positions, rest.elements, position);
    const Vec4 outwards = area_normal(rest.vertices, rest.elements[nearest_on_skin.element]);
    const double hair = hit->skin->is_sheet ? 0.0 : 1e-6 * std::cbrt(outwards.norm());
    return Pick{hit->body, position, nearest_on_skin.point.at(rest.vertices),
                -hair * outwards.normalized(),
                area_normal(hit->positions, rest.elements[nearest_on_skin.element])};
}

}  // namespace choron
