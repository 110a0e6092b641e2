// Points against tetrahedra.

#include <algorithm>
#include <cmath>
#include <optional>

#include "collision/search_pair.h"

namespace choron {
namespace {

/// Round a mesh, along the range's axis if that has one.
std::optional<Slab> slab_across(const SweptMesh& swept, const SearchRange& range) {
    if (!range.axis) return std::nullopt;
    return swept.slab_along(*range.axis);
}

class PointSearch : SearchPair {
public:
    PointSearch(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                const std::optional<Slab>& across, std::vector<Proximity>& found)
        : SearchPair(first, second, range, found), across_(across) {
        depth_ = std::max(depth_, static_cast<float>(range.point_depth));
        if (range.axis) aside_ = static_cast<float>(kSideRoom) * margin_;
    }

    void try_cached(std::span<const Features> cached) {
        int last = -1;
        for (const auto [side, point, other] : cached) {
            if (other == Features::kSurface && point > last && point < std::ssize(a_.paths))
                try_point(last = point);
        }
    }

    void try_leaf(int leaf) {
        if (range_.only_hollows && !a_.mesh.nodes[leaf].is_hollow) return;
        for (const auto [point, is_corner] : a_.mesh.probes[leaf]) {
            if (is_corner || a_.mesh.is_soft || b_.mesh.is_soft) try_if_near(point);
        }
    }

    /// A hard blow could push the inner points out through the surface.
    void try_inner_points() {
        if (is_self_) return;
        for (auto point = static_cast<int>(a_.mesh.rest.cols()); point < std::ssize(a_.paths);
             ++point)
            try_if_near(point);
    }

private:
    /// A tetrahedron that the point may touch.
    struct Face {
        Float4 normal;
        Float4 weights;
        int tetrahedron;
        float height;
        float miss;  ///< by which the point passes it
        bool leads;  ///< see `kSteepestDip`
        float cost;  ///< the point belongs to the face whose cost is least
    };

    void try_if_near(int point) {
        const Path path = path_of(point);
        if (across_ && across_->height_of(path) > ahead_) return;
        if (!is_self_ && is_cleared(path)) return;
        if (range_.is_repeat && !a_.is_redirected(point) &&
            !b_.has_redirected_in(path.bounds().grown(range_.room())))
            return;
        try_point(point);
    }

    /// Whether a point keeps outside one of the other's flat faces. The fragments in a heap are
    /// bounded by little else.
    bool is_cleared(const Path& path) const {
        return std::ranges::any_of(b_.face_slabs, [&](const Slab& face) {
            const float height = face.height_of(path);
            return height > aside_ &&
                   (!across_ || height > aside_ + ahead_ * dot(face.axis, across_->axis));
        });
    }

    // A solid's own neighbourhood faces the same way as the point. So may the next turn of a rolled
    // sheet, whose neighbourhood is therefore told by where it rests.
    void try_point(int point) {
        SweptMesh::Query query{path_of(point), std::max(ahead_, depth_)};
        Bounds home;
        is_head_on_ = range_.axis || (point < a_.mesh.rest.cols() && a_.mesh.is_flat[point] &&
                                      !b_.solid.is_sheet());
        if (range_.axis) {
            query.normal = -*range_.axis;
            query.cosine = -kSameContact;
            query.box = query.path.bounds().grown(aside_) +
                        Bounds::of(-ahead_ * *range_.axis, depth_ * *range_.axis);
        } else if (is_self_ && point >= a_.mesh.rest.cols()) {
            return;
        } else if (is_self_ && a_.solid.is_sheet()) {
            home = Bounds::at(a_.mesh.rest.col(point)).grown(a_.solid.cell_size * 1.1);
            query.home = &home;
        } else if (is_head_on_) {
            query.normal = normalized(a_.area_normals[point]);
            query.cosine = kFacing;
            query.box = query.path.bounds().grown(static_cast<float>(kSideRoom) * margin_) +
                        Bounds::of(ahead_ * query.normal, -depth_ * query.normal);
        } else if (is_self_) {
            query.normal = normalized(a_.area_normals[point]);
            query.cosine = a_.mesh.nodes.front().is_sharp ? kSharpFacing : kFacing;
        }
        b_.for_each_near(query, [&](int t) { add_face(point, query.path, t); });
        if (!faces_.empty()) choose_faces(point);
    }

    void add_face(int point, const Path& path, int t) {
        const Tetrahedron& corners = b_.mesh.tetrahedra[t];
        const Float4 arm = path.start - b_.paths[corners[0]].start;
        const Float4 normal = facing(b_.normals[t], point, arm);
        const float height = dot(normal, arm);
        if (height < -depth_) return;
        const auto twin = std::ranges::find_if(faces_, [&](const Face& other) {
            return dot(other.normal, normal) > (is_head_on_ ? kSameWall : 0.99F);
        });
        const bool has_twin = twin != faces_.end();
        if (has_twin && twin->miss < 0.01F * margin_ && twin->height < height + margin_) return;

        Float4x4 arms;
        Float4x4 travels;
        for (int i = 0; i < 4; ++i) {
            const Path& corner = b_.paths[corners[i]];
            arms.columns[i] = path.start - corner.start;
            travels.columns[i] = path.end - corner.end - arms.columns[i];
        }
        const float widest_miss =
            is_head_on_ ? static_cast<float>(kNearMiss) * margin_ - 0.5F * std::min(0.0F, height)
                        : margin_;
        const Float4x4 travel_rows = travels.transposed();
        if (height + std::min(0.0F, least_of(travel_rows * normal)) > ahead_ ||
            passes_by(arms, travel_rows, normal, widest_miss))
            return;

        const Crossing crossing(
            {arm - arms.columns[1], arm - arms.columns[2], arm - arms.columns[3]}, normal);
        const Float4 at_start = crossing.coordinates(arm);
        const Float4 weights = tetrahedron_weights(
            crossing.at_touch(at_start, travels * clamped_weights(tetrahedron_weights(at_start))));
        const float miss = miss_of(crossing, weights);
        if (!(miss <= widest_miss) || (has_twin && miss > twin->miss) ||
            is_self_neighbour(point, t))
            return;

        const bool leads = has_twin ? twin->leads : dip(point, normal) < kSteepestDip;
        const float cost =
            4.0F * (miss + (leads ? 0.0F : margin_)) + std::max(-height, 0.25F * height);
        (has_twin ? *twin : faces_.emplace_back()) =
            Face{normal, clamped_weights(weights), t, height, miss, leads, cost};
    }

    /// Whether a point is well to one side of a tetrahedron all the way, seen along the normal. It
    /// is a quick test, which lets some such points pass.
    bool passes_by(const Float4x4& arms, const Float4x4& travel_rows, Float4 normal,
                   float widest_miss) const {
        Float4 aside = arms * splat(1.0F);
        aside -= dot(normal, aside) * normal;
        const Float4 clearances = arms.transposed() * aside;
        const float least = least_of(lower(clearances, clearances + travel_rows * aside));
        return least > 0.0F && least * least > widest_miss * widest_miss * dot(aside, aside);
    }

    /// How far a point with these weights is outside the tetrahedron. It is NaN if that is flat.
    static float miss_of(const Crossing& crossing, Float4 weights) {
        const auto [u, v, w, height] = crossing.gradients;
        const auto [a, b, c, d] = Float4x4{{u + v + w, u, v, w}}.transposed().columns;
        const Float4 outside = lower(weights, Float4{});
        const float worst = most_of(outside * outside / (a * a + b * b + c * c + d * d));
        return std::sqrt(worst) + 0.0F * sum_of(weights);
    }

    // A point near a corner of the other surface is near several of its faces. It belongs to the
    // one that it is least deep in, and that it leads towards: a box that stands flush on another
    // must not catch on the other's sides. In a valley it has further walls.
    void choose_faces(int point) {
        std::ranges::sort(faces_, {}, &Face::cost);
        const std::size_t before = found_.size();
        for (const Face& face : faces_) {
            Proximity own{.normal = to_doubles(face.normal).normalized(),
                          .features = {.first = point}};
            own.sides[0][0] = {point, 1.0};
            own.sides[1] = side_of(b_.mesh.tetrahedra[face.tetrahedron], face.weights);
            own.measure(a_, b_);

            const bool is_best = &face == faces_.data();
            const bool hits = face.miss < kNearMiss * margin_ + 0.5 * std::max(0.0, -own.gap);
            if (!hits || own.end_gap > ahead_) continue;
            const auto is_same_wall = [&](const Proximity& other) {
                return other.normal.dot(own.normal) > kSameWall;
            };
            own.is_sure = is_best && face.leads;
            own.is_second_wall = found_.size() > before;
            if (is_best || (face.leads && own.gap > -0.1 * margin_ &&
                            std::ranges::none_of(std::span(found_).subspan(before), is_same_wall)))
                found_.push_back(own);
        }
        faces_.clear();
    }

    std::optional<Slab> across_;  ///< a point that stays above it is not tried
    float aside_ = ahead_;  ///< how far to the side of the axis a point can be, and still touch it

    /// The point's way of touching is known, from that axis or because it is inside a face. It then
    /// needs only the tetrahedron that it would hit, and no look at the corners near that.
    bool is_head_on_ = false;
    std::vector<Face> faces_;  ///< for one point: the best for each normal
};

}  // namespace

void search_points(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                   std::vector<Proximity>& found) {
    const std::optional<Slab> across = slab_across(second, range);
    search_leaves<PointSearch>(first, second, range, across, found);
    PointSearch(first, second, range, across, found).try_inner_points();
}

void search_points(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                   std::span<const Features> cached, std::vector<Proximity>& found) {
    PointSearch(first, second, range, std::nullopt, found).try_cached(cached);
}

}  // namespace choron
