#include "collision/swept_mesh.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"

namespace choron {

SweptMesh::SweptMesh(const CollisionMesh& its_mesh, Points its_start, Points its_shift,
                     Mat4 rotation)
    : solid(its_mesh.solid),
      mesh(its_mesh),
      start(std::move(its_start)),
      shift(std::move(its_shift)),
      rotation_(std::move(rotation)) {}

SweptMesh SweptMesh::soft(const CollisionMesh& mesh, const Points& from, const Points& to,
                          std::vector<bool> redirected) {
    const int count = mesh.embedding.size();
    SweptMesh swept(mesh, Points(4, count), Points(4, count));
    for_each_point(count, [&](Eigen::Index i) {
        const EmbeddedView point = mesh.embedding[static_cast<int>(i)];
        swept.start.col(i) = point.at(from);
        swept.shift.col(i) = point.at(to) - swept.start.col(i);
    });
    swept.from_ = &from;
    swept.redirected_ = std::move(redirected);
    return swept;
}

void SweptMesh::change_frame(const Frame& frame, const Mat4& turn, const Vec4& frame_shift) {
    const Frame inverse = frame.inverse();
    for (int i = 0; i < start.cols(); ++i) {
        shift.col(i) = inverse.rotation * (shift.col(i) - turn * start.col(i) - frame_shift);
        start.col(i) = inverse * Vec4(start.col(i));
    }
    rotation_ = inverse.rotation * rotation_;
}

void SweptMesh::refit() {
    refit_points();
    refit_tetrahedra();
    refit_nodes();
}

void SweptMesh::refit_points() {
    origin = start.rowwise().mean();
    drift = shift.rowwise().mean();
    const int count = static_cast<int>(start.cols());
    paths.reserve(count);
    for (int i = 0; i < count; ++i) {
        const Vec4 x = start.col(i) - origin;
        paths.push_back({to_floats(x), to_floats(x + shift.col(i) - drift)});
    }
    quads_.reserve(count / 4 + 1);
    for (int first = 0; first < count; first += 4) {
        Float4x4 starts;
        Float4x4 ends;
        for (int lane = 0; lane < 4; ++lane) {
            const Path& path = paths[std::min(first + lane, count - 1)];
            starts.columns[lane] = path.start;
            ends.columns[lane] = path.end;
        }
        quads_.push_back({starts.transposed(), ends.transposed()});
    }
}

void SweptMesh::refit_tetrahedra() {
    const auto count = std::ssize(mesh.tetrahedra);
    normals.resize(count);
    tetrahedron_bounds_.resize(count);
    std::vector<Float4> areas(count);
    for_each_point(count, [&](Eigen::Index t) {
        const Tetrahedron& corners = mesh.tetrahedra[t];
        const auto edge = [&](int i) { return paths[corners[i]].start - paths[corners[0]].start; };
        areas[t] = cross(edge(1), wedge(edge(2), edge(3)));
        normals[t] =
            mesh.is_soft ? normalized(areas[t]) : to_floats(rotation_ * mesh.rest_normals.col(t));
        tetrahedron_bounds_[t] = bounds_of(corners);
    });
    area_normals.resize(paths.size());
    std::vector<Float4> face_normals(mesh.face_count);
    for (int t = 0; t < count; ++t) {
        for (const int point : mesh.tetrahedra[t]) area_normals[point] += areas[t] * (1.0F / 24.0F);
        if (mesh.face_of[t] != CollisionMesh::kNoFace) face_normals[mesh.face_of[t]] += areas[t];
    }
    for (const auto [t, lender] : mesh.borrowed_normals) normals[t] = normals[lender];
    face_slabs.reserve(face_normals.size());
    for (const Float4 normal : face_normals) face_slabs.push_back(slab_along(normalized(normal)));
}

void SweptMesh::refit_nodes() {
    nodes_.resize(mesh.nodes.size());
    slabs_.resize(mesh.nodes.size());
    redirected_nodes_.resize(redirected_.empty() ? 0 : mesh.nodes.size());
    for_each_range(std::ssize(nodes_), kPointsAtOnce / 8,
                   [&](std::ptrdiff_t first, std::ptrdiff_t end) {
                       for (auto i = static_cast<int>(first); i < end; ++i) {
                           if (mesh.is_leaf(i)) refit_leaf(i);
                       }
                   });
    for (int i = static_cast<int>(mesh.nodes.size()) - 1; i >= 0; --i) {
        if (mesh.is_leaf(i)) {
            if (!redirected_.empty())
                redirected_nodes_[i] = std::ranges::any_of(
                    mesh.points[i], [&](int point) { return redirected_[point]; });
            continue;
        }
        const int second = mesh.nodes[i + 1].after;
        nodes_[i] = nodes_[i + 1];
        nodes_[i].box.add(nodes_[second].box);
        nodes_[i].normals.add(nodes_[second].normals);
        if (!redirected_.empty())
            redirected_nodes_[i] = redirected_nodes_[i + 1] || redirected_nodes_[second];
    }
}

void SweptMesh::refit_leaf(int leaf) {
    NodeBounds& own = nodes_[leaf];
    for (int t = mesh.nodes[leaf].first; t < mesh.nodes[leaf].last; ++t) {
        own.box.add(tetrahedron_bounds_[t]);
        own.normals.add({normals[t], normals[t]});
    }
    Slab slab{normalized(own.normals.min + own.normals.max)};
    for (const int point : mesh.points[leaf]) slab.add(paths[point]);
    slabs_[leaf] = slab;
}

bool SweptMesh::has_redirected_in(const Bounds& box) const {
    bool is_found = false;
    descend(
        [&](int node) { return !is_found && has_redirected(node) && nodes_[node].box.meets(box); },
        [&](int) { is_found = true; });
    return is_found;
}

Slab SweptMesh::slab_along(Float4 axis) const {
    Bounds first;
    Bounds last;
    for (const auto& [starts, ends] : quads_) {
        const Float4 before = starts * axis;
        const Float4 after = ends * axis;
        first.add({before, before});
        last.add({after, after});
    }
    return {axis, Float4{most_of(first.max), most_of(last.max), -least_of(first.min),
                         -least_of(last.min)}};
}

bool SweptMesh::stays_clear(int leaf, const Slab& slab, float room) const {
    Float4 gaps = splat(std::numeric_limits<float>::infinity());
    for (const int point : mesh.points[leaf]) {
        gaps = lower(gaps, slab.heights_of(paths[point]) - slab.extents);
        if (std::min(gaps[0], gaps[1]) <= room && std::min(gaps[2], gaps[3]) <= room) return false;
    }
    return true;
}

// So that no branch is guessed wrongly, each lane keeps the number of its highest quad.
int SweptMesh::support(Float4 direction, float time) const {
    Float4 best = splat(-std::numeric_limits<float>::infinity());
    Float4 best_quads{};
    Float4 quad{};
    const Float4 early = (1.0F - time) * direction;
    const Float4 late = time * direction;
    for (const auto& [starts, ends] : quads_) {
        const Float4 heights = time == 0.0F ? starts * early : starts * early + ends * late;
        best_quads = heights > best ? quad : best_quads;
        best = higher(heights, best);
        quad += 1.0F;
    }
    int lane = 0;
    for (int i = 1; i < 4; ++i) lane = best[i] > best[lane] ? i : lane;
    return std::min(4 * static_cast<int>(best_quads[lane]) + lane,
                    static_cast<int>(paths.size()) - 1);
}

void SweptMesh::find_near_leaves(int leaf, const SweptMesh& other, float room, float cosine,
                                 std::vector<int>& near) const {
    near.clear();
    const Bounds box = nodes_[leaf].box + offset_to(other).grown(room);
    const Slab own = slabs_[leaf].moved(path_to(other));
    const Path back = other.path_to(*this);
    const auto is_sharp = [&](int node) {
        return !solid.is_sheet() && (mesh.nodes[leaf].is_sharp || other.mesh.nodes[node].is_sharp);
    };
    const bool is_self = &other == this;
    const Bounds home = mesh.rest_bounds[leaf].grown(2.0 * solid.cell_size);
    other.descend(
        [&](int node) {
            return other.nodes_[node].box.meets(box) &&
                   (!is_self || (mesh.nodes[node].last > mesh.nodes[leaf].last &&
                                 !home.holds(mesh.rest_bounds[node]))) &&
                   (cosine > 1.0F || is_sharp(node) || other.faces(node, own.axis, cosine));
        },
        [&](int found) {
            const Slab& slab = other.slabs_[found];
            const bool counts = dot(slab.axis, own.axis) < cosine || is_sharp(found);
            if (counts && !other.stays_clear(found, own, room) &&
                !stays_clear(leaf, slab.moved(back), room))
                near.push_back(found);
        });
}

bool SweptMesh::is_crushed(int t) const {
    const int e = mesh.elements[t];
    return !solid.detail && solid.volume_of(e, *from_) < 0.05 * solid.volume_of(e);
}

// It counts the crossings of a ray along an axis, the shortest way out of the bounds. The ray is
// set a little aside, so that it misses the seams of a grid.
int SweptMesh::winding(const Vec4& point) const {
    const Vec4 from = point + 1e-7 * mesh.scale * Vec4(0.13, 0.31, 0.59, 0.97);
    Bounds ray = Bounds::at(from - origin).grown(1e-6 * solid.size);
    if (!ray.meets(bounds())) return 0;
    int axis = 0;
    to_doubles(lower(bounds().max - ray.max, ray.min - bounds().min)).minCoeff(&axis);
    const double way =
        bounds().max[axis] - ray.max[axis] < ray.min[axis] - bounds().min[axis] ? 1.0 : -1.0;
    (way > 0.0 ? ray.max : ray.min)[axis] = (way > 0.0 ? bounds().max : bounds().min)[axis];
    const std::array across{(axis + 1) % 4, (axis + 2) % 4, (axis + 3) % 4};
    int sum = 0;
    for_each_meeting(ray, [&](int t) {
        const auto edges = edge_matrix(start, mesh.tetrahedra[t]);
        const Vec4 arm = from - start.col(mesh.tetrahedra[t][0]);
        const Vec3 weights =
            Eigen::Matrix3d(edges(across, Eigen::all)).inverse() * Vec3(arm(across));
        const bool is_hit = weights.allFinite() && weights.minCoeff() >= 0.0 && weights.sum() < 1.0;
        if (is_hit && way * (edges.row(axis).dot(weights) - arm[axis]) > 0.0)
            sum += way * area_normal(start, mesh.tetrahedra[t])[axis] > 0.0 ? 1 : -1;
    });
    return sum;
}

}  // namespace choron
