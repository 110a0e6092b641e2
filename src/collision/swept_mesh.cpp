#include "collision/swept_mesh.h"

#include <algorithm>
#include <utility>

namespace choron {

SweptMesh::SweptMesh(const CollisionMesh& its_mesh, Points its_start, Points its_shift,
                     Mat4 rotation)
    : solid(its_mesh.solid),
      mesh(its_mesh),
      start(std::move(its_start)),
      shift(std::move(its_shift)),
      rotation_(std::move(rotation)) {}

SweptMesh SweptMesh::soft(const CollisionMesh& mesh, const Points& from, const Points& to,
                          std::vector<bool> strays) {
    const int count = mesh.solid.contact_point_count();
    SweptMesh swept(mesh, Points(4, count), Points(4, count));
    for (int i = 0; i < count; ++i) {
        const EmbeddedView point = mesh.solid.contact_point(i);
        swept.start.col(i) = point.at(from);
        swept.shift.col(i) = point.at(to) - swept.start.col(i);
    }
    swept.from_ = &from;
    swept.strays_ = std::move(strays);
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
    origin = start.rowwise().mean();
    drift = shift.rowwise().mean();
    point_bounds_.reserve(start.cols());
    for (int i = 0; i < start.cols(); ++i) {
        const Vec4 x = start.col(i) - origin;
        point_bounds_.push_back(Bounds::of(x, x + shift.col(i) - drift));
    }

    normals.resize(4, std::ssize(mesh.tetrahedra));
    area_normals.setZero(4, start.cols());
    tetrahedron_bounds_.reserve(mesh.tetrahedra.size());
    for (int t = 0; t < normals.cols(); ++t) {
        const Vec4 normal = area_normal(start, mesh.tetrahedra[t]);
        for (const int point : mesh.tetrahedra[t]) area_normals.col(point) += 0.25 * normal;
        if (mesh.is_soft) {
            const bool has_grown = mesh.seeds[t] != mesh.tetrahedra[t];
            normals.col(t) = (has_grown ? area_normal(start, mesh.seeds[t]) : normal).normalized();
        } else {
            normals.col(t) = rotation_ * mesh.rest_normals.col(t);
        }
        tetrahedron_bounds_.push_back(bounds_of(mesh.tetrahedra[t]));
    }

    node_bounds_.resize(mesh.nodes.size());
    node_normals_.resize(mesh.nodes.size());
    slabs_.resize(mesh.nodes.size());
    stray_nodes_.resize(mesh.nodes.size());
    for (std::size_t i = mesh.nodes.size(); i-- > 0;) {
        const auto [first, last, second_child, is_keen] = mesh.nodes[i];
        if (second_child != 0) {
            for (std::vector<Bounds>* boxes : {&node_bounds_, &node_normals_}) {
                (*boxes)[i] = (*boxes)[i + 1];
                (*boxes)[i].add((*boxes)[second_child]);
            }
            stray_nodes_[i] = stray_nodes_[i + 1] || stray_nodes_[second_child];
            continue;
        }
        stray_nodes_[i] = std::ranges::any_of(mesh.points[static_cast<int>(i)],
                                              [&](int point) { return is_stray(point); });
        for (int t = first; t < last; ++t) {
            const Eigen::Array4f normal = normals.col(t).cast<float>();
            node_bounds_[i].add(tetrahedron_bounds_[t]);
            node_normals_[i].add({normal, normal});
        }
        const Vec4 axis = (node_normals_[i].min + node_normals_[i].max).cast<double>();
        slabs_[i] = slab_of(mesh.points[static_cast<int>(i)], axis.normalized());
    }
    for (const int t : mesh.cut_faces) cut_slabs_.push_back(slab_of(mesh.corners, normals.col(t)));
}

bool SweptMesh::has_stray_in(const Bounds& box) const {
    bool is_found = false;
    descend(
        [&](int node) { return !is_found && stray_nodes_[node] && node_bounds_[node].meets(box); },
        [&](int) { is_found = true; });
    return is_found;
}

SweptMesh::Slab SweptMesh::slab_of(std::span<const int> points, const Vec4& axis) const {
    const Eigen::Array2d far = Eigen::Array2d::Constant(std::numeric_limits<double>::infinity());
    Slab slab{axis, far, -far};
    for (const int point : points) {
        const double height = axis.dot(start.col(point));
        const Eigen::Array2d heights(height, height + axis.dot(shift.col(point)));
        slab.low = slab.low.min(heights);
        slab.high = slab.high.max(heights);
    }
    return slab;
}

bool SweptMesh::stays_clear(int leaf, const Slab& slab, double room) const {
    const std::span<const int> points = mesh.points[leaf];
    const bool is_above = slab.axis.dot(start.col(points[0])) > slab.high[0];
    const Vec4 away = is_above ? slab.axis : -slab.axis;
    const Eigen::Array2d limit = (is_above ? slab.high : -slab.low) + room;
    return std::ranges::all_of(points, [&](int point) {
        const double height = away.dot(start.col(point));
        return height > limit[0] && height + away.dot(shift.col(point)) > limit[1];
    });
}

// Gilbert's iteration towards the nearest points of the two convex hulls.
bool SweptMesh::stays_apart_from(const SweptMesh& other, double room) const {
    Vec4 nearest = origin - other.origin;
    for (int i = 0; i < 12 && nearest.norm() > room; ++i) {
        const Eigen::RowVector4d axis = nearest.normalized();
        Eigen::Index own = 0;
        Eigen::Index its = 0;
        const double gap =
            axis.lazyProduct(start).minCoeff(&own) - axis.lazyProduct(other.start).maxCoeff(&its);
        if (gap > room) {
            return (axis.lazyProduct(start) + axis.lazyProduct(shift)).minCoeff() -
                       (axis.lazyProduct(other.start) + axis.lazyProduct(other.shift)).maxCoeff() >
                   room;
        }
        const Vec4 stride = start.col(own) - other.start.col(its) - nearest;
        if (stride.isZero(0.0)) break;
        nearest += std::clamp(-nearest.dot(stride) / stride.squaredNorm(), 0.0, 1.0) * stride;
    }
    return false;
}

// Boxes are loose round a slanting surface, and the more so in 4D. Slabs are not.
void SweptMesh::find_near_leaves(int leaf, const SweptMesh& other, double room, float cosine,
                                 std::vector<int>& near) const {
    near.clear();
    const Bounds box = node_bounds_[leaf] + offset_to(other).grown(room);
    const Vec4& axis = slabs_[leaf].axis;
    const auto is_keen = [&](int node) {
        return !solid.is_sheet() && (mesh.nodes[leaf].is_keen || other.mesh.nodes[node].is_keen);
    };
    const int first = &other == this ? mesh.nodes[leaf].last : 0;
    const Bounds home =
        &other == this ? mesh.rest_bounds[leaf].grown(2.0 * solid.cell_size) : Bounds();
    other.descend(
        [&](int node) {
            return other.mesh.nodes[node].last > first && other.node_bounds_[node].meets(box) &&
                   !home.holds(other.mesh.rest_bounds[node]) &&
                   (cosine > 1.0F || is_keen(node) || other.faces(node, axis, cosine));
        },
        [&](int found) {
            const Slab& slab = other.slabs_[found];
            const bool counts = slab.axis.dot(axis) < cosine || is_keen(found);
            if (counts && !other.stays_clear(found, slabs_[leaf], room) &&
                !stays_clear(leaf, slab, room))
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
    Bounds ray = Bounds::of(from - origin, from - origin).grown(1e-6 * solid.size);
    if (!ray.meets(bounds())) return 0;
    int axis = 0;
    (bounds().max - ray.max).min(ray.min - bounds().min).minCoeff(&axis);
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
