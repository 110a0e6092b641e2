#include "geometry/polytope.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/indices.h"
#include "math/box.h"
#include "math/decompositions.h"

namespace choron {
namespace {

std::vector<int> vertices_of(const Polytope& polytope, const std::vector<std::vector<int>>& cells) {
    std::vector<int> vertices;
    for (const std::vector<int>& cell : cells) {
        for (const int face : cell) {
            std::ranges::copy(polytope.faces[face], std::back_inserter(vertices));
        }
    }
    sort_unique(vertices);
    return vertices;
}

/// A polytope cut into cones: faces from a vertex or their centre, cells from theirs, and
/// the whole from its own.
class Cones {
public:
    explicit Cones(const Polytope& polytope) : polytope_(polytope) {
        for (const auto x : polytope.vertices.colwise()) vertices_.emplace_back(x);
        for (const std::vector<int>& face : polytope.faces) triangles_.push_back(triangulate(face));
        const int centre = add_centre(vertices_of(polytope, polytope.cells));

        for (const std::vector<int>& cell : polytope.cells) {
            for (const auto [a, b, c, d] : tetrahedralise(cell)) {
                mesh.elements.push_back({centre, a, b, c, d});
            }
        }
        mesh.vertices = to_points(vertices_);
        orient(mesh);
    }

    SolidMesh mesh;

private:
    int add_centre(const std::vector<int>& vertices) {
        vertices_.emplace_back(polytope_.vertices(Eigen::all, vertices).rowwise().mean());
        return static_cast<int>(vertices_.size()) - 1;
    }

    bool has_straight_corner(const std::vector<int>& face) const {
        const std::size_t n = face.size();
        for (std::size_t i = 0; i < n; ++i) {
            const Vec4 in = vertices_[face[(i + 1) % n]] - vertices_[face[i]];
            const Vec4 out = vertices_[face[(i + 2) % n]] - vertices_[face[(i + 1) % n]];
            if (in.normalized().dot(out.normalized()) > 0.9) return true;
        }
        return false;
    }

    std::vector<Triangle> triangulate(const std::vector<int>& face) {
        const std::size_t n = face.size();
        const bool from_corner = n == 3 || (n <= 5 && !has_straight_corner(face));
        const int apex = from_corner ? face[0] : add_centre(face);
        std::vector<Triangle> triangles;
        for (std::size_t i = 0; i < n; ++i) {
            const int next = face[(i + 1) % n];
            if (face[i] != apex && next != apex) triangles.push_back({apex, face[i], next});
        }
        return triangles;
    }

    std::vector<Tetrahedron> tetrahedralise(const std::vector<int>& cell) {
        const std::vector<int> corners = vertices_of(polytope_, {cell});
        if (corners.size() == 4) return {{corners[0], corners[1], corners[2], corners[3]}};

        const int apex = add_centre(corners);
        std::vector<Tetrahedron> tetrahedra;
        for (const int face : cell) {
            for (const auto [a, b, c] : triangles_[face]) tetrahedra.push_back({apex, a, b, c});
        }
        return tetrahedra;
    }

    const Polytope& polytope_;
    std::vector<Vec4> vertices_;
    std::vector<std::vector<Triangle>> triangles_;  ///< of each face
};

std::optional<PolytopeFault> find_open_cell(const Polytope& polytope) {
    std::vector<int> cells_at_face(polytope.faces.size());
    for (const std::vector<int>& cell : polytope.cells) {
        for (const int face : cell) ++cells_at_face[face];
    }
    for (int cell = 0; cell < std::ssize(polytope.cells); ++cell) {
        for (const int face : polytope.cells[cell]) {
            if (cells_at_face[face] % 2 == 0) continue;
            return PolytopeFault{cell, fmt::format("has face {}, which is listed by {} cells; a "
                                                   "closed solid has two at every face",
                                                   face, cells_at_face[face])};
        }
    }
    return std::nullopt;
}

std::optional<PolytopeFault> find_bent_cell(const Polytope& polytope) {
    const Points all = polytope.vertices(Eigen::all, vertices_of(polytope, polytope.cells));
    const double tolerance = 1e-3 * Box::around(all).size().maxCoeff();
    for (int cell = 0; cell < std::ssize(polytope.cells); ++cell) {
        Points own = polytope.vertices(Eigen::all, vertices_of(polytope, {polytope.cells[cell]}));
        const Vec4 centre = own.rowwise().mean();
        own.colwise() -= centre;
        const Vec4 normal = symmetric_eigensystem(own.lazyProduct(own.transpose())).vectors.col(0);
        if (normal.transpose().lazyProduct(own).cwiseAbs().maxCoeff() > tolerance) {
            return PolytopeFault{cell, "is bent: its vertices do not lie in one hyperplane"};
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<PolytopeFault> find_fault(const Polytope& polytope) {
    if (auto fault = find_open_cell(polytope)) return fault;
    return find_bent_cell(polytope);
}

SurfaceMesh triangulate_cells(const Polytope& polytope) {
    const SolidMesh cones = Cones(polytope).mesh;
    SurfaceMesh cells{.vertices = cones.vertices};
    for (const Pentachoron& cone : cones.elements) cells.elements.push_back(facet(cone, 0));
    return cells;
}

SolidMesh fill_convex(const Polytope& polytope) {
    SolidMesh mesh = Cones(polytope).mesh;
    drop_unused_vertices(mesh);
    return mesh;
}

}  // namespace choron
