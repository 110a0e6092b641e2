#include "dynamics/system_matrix.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/indices.h"
#include "dynamics/elasticity/bending.h"

namespace choron {
namespace {

/// In a very stiff body the mass would vanish in the stiffness's rounding, and leave A singular.
/// So the diagonal is raised by this fraction. That changes no answer, since A only chooses the
/// direction of search, and the motion that it would slow is solved for separately.
constexpr double kDiagonalLift = 1e-6;

/// Entries that are only rounding are left out. On a grid that is most of them, since only edges
/// along the axes carry weight.
void add_block(MatrixBuilder& A, std::span<const int> vertices, const Mat5& K, double sign) {
    const double rounding = 1e-13 * K.trace();
    for (int i = 0; i < std::ssize(vertices); ++i) {
        for (int j = 0; j <= i; ++j) {
            if (std::abs(K(i, j)) > rounding) A.add(vertices[i], vertices[j], sign * K(i, j));
        }
    }
}

bool is_same_element(const Solid& old, const Solid& now, int e) {
    const CutMesh::Tag& before = old.tags[e];
    const CutMesh::Tag& after = now.tags[e];
    int difference = before.material ^ after.material;
    for (int i = 0; i < 5; ++i) difference |= old.mesh.elements[e][i] ^ now.mesh.elements[e][i];
    return difference == 0 &&
           ((before.fraction == 0 && after.fraction == 0) || old.fraction(e) == now.fraction(e));
}

std::vector<int> changed_hinges(const Solid& old, const Solid& now, std::span<const int> elements) {
    std::vector<bool> has_changed(now.mesh.elements.size());
    for (const int e : elements) has_changed[e] = true;
    const auto is_same = [&](const Facet& a, const Facet& b) {
        return a.inner == b.inner && a.outer == b.outer && a.share == b.share &&
               (a.is_bare() || (!has_changed[a.inner] && !has_changed[a.outer]));
    };
    std::vector<int> facets;
    for (int w = 0; w < std::ssize(now.facets); ++w) {
        if (w >= std::ssize(old.facets) || !is_same(old.facets[w], now.facets[w]))
            facets.push_back(w);
    }
    return facets;
}

}  // namespace

std::optional<SolidChanges> SolidChanges::between(const Solid& old, const Solid& now) {
    if (&old == &now) return SolidChanges();
    const int vertices = old.mesh.vertex_count();
    const int elements = old.mesh.element_count();
    if (now.corner_count != old.corner_count || now.mesh.vertex_count() < vertices ||
        now.mesh.element_count() < elements || now.facets.size() < old.facets.size() ||
        now.mesh.vertices.leftCols(vertices) != old.mesh.vertices) {
        return std::nullopt;
    }
    SolidChanges changes;
    changes.elements = now.delta.before.lock().get() == &old ? now.delta.elements
                                                             : indices(now.mesh.element_count());
    std::erase_if(changes.elements,
                  [&](int e) { return e < elements && is_same_element(old, now, e); });
    if (now.is_sheet()) changes.facets = changed_hinges(old, now, changes.elements);
    return changes;
}

SystemMatrix::SystemMatrix(const Solid& solid, std::vector<Material> materials, double time_step)
    : materials_(std::move(materials)),
      inverse_h2_(1.0 / (time_step * time_step)),
      all_(solid.mesh.vertex_count()),
      bending_(solid.is_sheet() ? solid.mesh.vertex_count() : 0) {
    for (int e = 0; e < solid.mesh.element_count(); ++e) add_element(solid, e, 1.0);
    if (!solid.is_sheet()) return;
    for (const Facet& facet : solid.facets) add_hinge(solid, facet, 1.0);
}

void SystemMatrix::change(const Solid& old, const Solid& now, const SolidChanges& changes) {
    all_.grow(now.mesh.vertex_count());
    if (now.is_sheet()) bending_.grow(now.mesh.vertex_count());
    for (const int e : changes.elements) {
        if (e < old.mesh.element_count()) add_element(old, e, -1.0);
        add_element(now, e, 1.0);
    }
    for (const int w : changes.facets) {
        if (w < std::ssize(old.facets)) add_hinge(old, old.facets[w], -1.0);
        add_hinge(now, now.facets[w], 1.0);
    }
}

void SystemMatrix::add_element(const Solid& solid, int e, double sign) {
    const Eigen::Matrix<double, 4, 5> G = solid.shape_gradients(e);
    Mat5 K = element_weight(solid, materials_, e) * G.transpose() * G;
    K.diagonal() +=
        kDiagonalLift * K.diagonal() + inverse_h2_ * corner_masses(solid, materials_, e);
    add_block(all_, solid.corners(e), K, sign);
}

void SystemMatrix::add_hinge(const Solid& solid, const Facet& facet, double sign) {
    if (facet.is_bare()) return;
    const Hinge hinge(solid, materials_, facet);
    Mat5 K = hinge.c * hinge.c.transpose();
    add_block(bending_, hinge.vertices, K, sign);
    K.diagonal() *= 1.0 + kDiagonalLift;
    add_block(all_, hinge.vertices, K, sign);
}

}  // namespace choron
