#include "snapshot/cutaway.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <map>

#include "geometry/slicer.h"
#include "math/hyperplane.h"

namespace choron {
namespace {

using Polygon = ElementSection::Polygon;

/// Of vertices in the slice's coordinates. It is empty if the slice misses the tetrahedron.
Polygon section_of(const Points& x, const Tetrahedron& tetrahedron) {
    int mask = 0;
    for (int i = 0; i < 4; ++i) mask |= x(3, tetrahedron[i]) < 0.0 ? 1 << i : 0;
    const SliceCase& section = slice_cases()[mask];
    Polygon polygon(section.count);
    for (int i = 0; i < section.count; ++i) {
        polygon[i] = crossing(x.col(tetrahedron[section.edges[i].below]),
                              x.col(tetrahedron[section.edges[i].above]));
    }
    return polygon;
}

Vec3 mean_of(const Polygon& points) {
    Vec3 sum = Vec3::Zero();
    for (const Vec3& point : points) sum += point;
    return sum / static_cast<double>(points.size());
}

/// Takes from a convex polyhedron what lies above a hyperplane, and closes the hole.
void clip(std::vector<Polygon>& faces, const Hyperplane& plane) {
    Polygon cap;
    for (Polygon& face : faces) {
        Polygon kept;
        for (std::size_t i = 0; i < face.size(); ++i) {
            const Vec3& next = face[(i + 1) % face.size()];
            const double from = plane.signed_distance(in_slice(face[i]));
            const double to = plane.signed_distance(in_slice(next));
            if (from <= 0.0) kept.push_back(face[i]);
            if ((from <= 0.0) == (to <= 0.0)) continue;
            kept.emplace_back(face[i] + from / (from - to) * (next - face[i]));
            if (from <= 0.0) cap.push_back(kept.back());
        }
        face = std::move(kept);
    }
    if (cap.size() >= 3) {
        const Vec3 middle = mean_of(cap);
        const Vec3 first = cap.front() - middle;
        const Vec3 second = plane.normal.head<3>().normalized().cross(first);
        std::ranges::sort(cap, {}, [&](const Vec3& point) {
            return std::atan2(second.dot(point - middle), first.dot(point - middle));
        });
        faces.push_back(std::move(cap));
    }
    std::erase_if(faces, [](const Polygon& face) { return face.size() < 3; });
}

/// For each element that has been cut, the hyperplanes of those cuts in the slice's coordinates.
/// Each comes from the largest tetrahedron that lies in it, since a sliver's normal is mere noise.
std::multimap<int, Hyperplane> cuts_through(const Snapshot::Piece& piece, const CutMesh& cut_mesh,
                                            const Frame& to_slice) {
    struct CutFace {
        Vec4 point = Vec4::Zero();
        Vec4 normal = Vec4::Zero();
    };
    std::map<std::pair<int, int>, CutFace> largest;
    const Surface& surface = cut_mesh.surface;
    for (std::size_t t = 0; t < surface.sources.size(); ++t) {
        const auto [element, cut] = surface.sources[t];
        if (cut == 0) continue;
        const Vec4 normal = area_normal(piece.positions, surface.tetrahedra[t]);
        CutFace& best = largest[{element, cut}];
        if (normal.squaredNorm() > best.normal.squaredNorm())
            best = {piece.positions.col(surface.tetrahedra[t][0]), normal};
    }
    std::multimap<int, Hyperplane> planes;
    for (const auto& [key, face] : largest) {
        planes.emplace(key.first,
                       Hyperplane::through(to_slice * face.point,
                                           to_slice.rotation * face.normal.normalized()));
    }
    return planes;
}

Points in_frame(Points x, const Frame& to_slice) {
    to_slice.move(x);
    snap_to_slice(x, x.cwiseAbs().maxCoeff());
    return x;
}

ElementSection element_section(std::vector<Polygon> faces, const Interior& interior, int element) {
    Vec3 centre = Vec3::Zero();
    for (const Polygon& face : faces) centre += mean_of(face) / static_cast<double>(faces.size());
    const auto corners = interior.cut_mesh->corners(element);
    return {std::move(faces), centre,
            interior.values.size() == 0 ? 0.0 : interior.values(corners).mean()};
}

std::vector<ElementSection> sheet_sections(const Snapshot::Piece& piece, const Interior& interior,
                                           const Frame& to_slice) {
    const Points x = in_frame(piece.positions, to_slice);
    const Surface& surface = interior.cut_mesh->surface;
    std::vector<ElementSection> sections;
    for (std::size_t t = 0; t < surface.tetrahedra.size(); ++t) {
        if (Polygon face = section_of(x, surface.tetrahedra[t]); !face.empty())
            sections.push_back(
                element_section({std::move(face)}, interior, surface.sources[t].element));
    }
    return sections;
}

}  // namespace

std::vector<ElementSection> cut_away(const Snapshot::Piece& piece, const Frame& frame,
                                     const Vec3& towards_eye, double opening) {
    if (!piece.interior) return {};
    const Interior& interior = *piece.interior;
    const CutMesh& cut_mesh = *interior.cut_mesh;
    const Frame to_slice = frame.inverse();
    if (cut_mesh.is_sheet()) return sheet_sections(piece, interior, to_slice);

    const Eigen::RowVectorXd nearness =
        in_slice(towards_eye).transpose() * in_frame(piece.positions, to_slice);
    const Hyperplane front{in_slice(towards_eye),
                           std::lerp(nearness.maxCoeff(), nearness.minCoeff(), opening)};
    const Points x = in_frame(interior.positions, to_slice);
    const std::multimap<int, Hyperplane> cuts = cuts_through(piece, cut_mesh, to_slice);

    std::vector<ElementSection> sections;
    for (int e = 0; e < cut_mesh.mesh.element_count(); ++e) {
        const Pentachoron& element = cut_mesh.mesh.elements[e];
        const auto below = std::ranges::count_if(element, [&](int v) { return x(3, v) < 0.0; });
        if (below == 0 || below == 5) continue;
        std::vector<Polygon> faces;
        for (int corner = 0; corner < 5; ++corner) {
            if (Polygon face = section_of(x, facet(element, corner)); !face.empty())
                faces.push_back(std::move(face));
        }
        for (auto [cut, end] = cuts.equal_range(e); cut != end; ++cut) clip(faces, cut->second);
        if (opening > 0.0) clip(faces, front);
        if (!faces.empty()) sections.push_back(element_section(std::move(faces), interior, e));
    }
    return sections;
}

}  // namespace choron
