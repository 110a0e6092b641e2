#include "dynamics/newton_system.h"

#include <cmath>
#include <utility>

#include "materials/hessian.h"

namespace choron {
namespace {

/// As in the projective matrix, this keeps a very stiff body's mass from being lost in rounding.
constexpr double kHessianLift = 1e-13;

std::vector<int> rows_of(std::span<const int> free_vertices, int vertex_count) {
    std::vector<int> rows(vertex_count, kNoRow);
    for (int row = 0; row < std::ssize(free_vertices); ++row) rows[free_vertices[row]] = row;
    return rows;
}

SymmetricMatrix neighbour_pattern(const Solid& solid, std::span<const int> free_vertices,
                                  const SymmetricMatrix& constant) {
    MatrixBuilder pattern(solid.mesh.vertex_count());
    for (const Pentachoron& element : solid.mesh.elements) {
        for (int i = 0; i < 5; ++i) {
            for (int j = 0; j <= i; ++j) pattern.add(element[i], element[j], 1.0);
        }
    }
    constant.for_each_entry([&](int row, int column, double) { pattern.add(row, column, 1.0); });
    return pattern.build(free_vertices);
}

/// A sheet has three stretches. Its normal takes no part, so it is given a stretch and a stress of
/// zero, and the planes through it then have the stiffness of a string under tension.
std::array<Eigenpair, 16> element_eigenpairs(const Energy& energy, const Mat4& F, bool is_sheet) {
    const SignedSvd svd = signed_svd(F);
    if (!is_sheet) return hessian_eigenpairs(svd, energy.tangent_at(svd.s));
    return hessian_eigenpairs(svd, energy.tangent_at({svd.s[0], svd.s[1], svd.s[2], 1.0}));
}

}  // namespace

NewtonSystem::NewtonSystem(std::shared_ptr<const Solid> solid,
                           const std::vector<Material>& materials, std::vector<int> free_vertices,
                           SymmetricMatrix constant)
    : solid_(std::move(solid)),
      energies_(materials.begin(), materials.end()),
      free_vertices_(std::move(free_vertices)),
      rows_(rows_of(free_vertices_, solid_->mesh.vertex_count())),
      constant_(std::move(constant)),
      hessian_(neighbour_pattern(*solid_, free_vertices_, constant_)),
      factor_(hessian_.entries(), Cholesky::kOrderOnly) {}

void NewtonSystem::assemble(const Points& x, const PlasticStrains& plastic) {
    hessian_.set_zero();
    constant_.for_each_entry([&](int vertex, int other, double value) {
        add_block(vertex, other, value * Mat4::Identity());
    });
    for (int e = 0; e < solid_->mesh.element_count(); ++e) add_element(x, plastic, e);
}

// F = x G^T, so a mode Q of F is the motion Q G of the corners.
void NewtonSystem::add_element(const Points& x, const PlasticStrains& plastic, int e) {
    const Solid& solid = *solid_;
    const CutMesh::Tag& tag = solid.tags[e];
    const Mat4 F =
        edge_matrix(x, solid.mesh.elements[e]) * elastic_inverse_edges(solid, plastic, e);
    Eigen::Matrix<double, 4, 5> G = solid.shape_gradients(e);
    if (plastic) G = (*plastic)[e].inverse.cast<double>().transpose() * G;
    const double volume = solid.fraction(e).stiffness * tag.volume;

    Eigen::Matrix<double, 20, 16> roots;
    int k = 0;
    for (const auto& [value, mode] :
         element_eigenpairs(energies_[tag.material], F, solid.is_sheet()))
        roots.col(k++) = (std::sqrt(volume * std::max(0.0, value)) * mode * G).reshaped();

    const std::span<const int> corners = solid.corners(e);
    for (Eigen::Index a = 0; a < std::ssize(corners); ++a) {
        for (Eigen::Index b = 0; b <= a; ++b) {
            Mat4 block =
                roots.middleRows<4>(4 * a).lazyProduct(roots.middleRows<4>(4 * b).transpose());
            if (a == b) block.diagonal().array() += kHessianLift * block.trace();
            add_block(corners[a], corners[b], block);
        }
    }
}

// A point that is embedded in several elements would fill the matrix. A bound on the diagonal
// serves then.
void NewtonSystem::add(EmbeddedView point, const Mat4& stiffness) {
    bool fits = true;
    double spread = 0.0;
    for (const VertexWeight& a : point.terms) {
        spread += std::abs(a.weight);
        for (const VertexWeight& b : point.terms) {
            const auto [column, row] = std::minmax(rows_[a.vertex], rows_[b.vertex]);
            fits = fits && (row == kNoRow || column == kNoRow || hessian_.has(row, column));
        }
    }
    for (const VertexWeight& a : point.terms) {
        if (!fits) add_block(a.vertex, a.vertex, std::abs(a.weight) * spread * stiffness);
        for (const VertexWeight& b : point.terms) {
            if (fits && a.vertex >= b.vertex)
                add_block(a.vertex, b.vertex, a.weight * b.weight * stiffness);
        }
    }
}

void NewtonSystem::add_block(int vertex, int other, const Mat4& block) {
    const int row = rows_[vertex];
    const int column = rows_[other];
    if (row == kNoRow || column == kNoRow) return;
    if (row >= column) return hessian_.add(row, column, block);
    hessian_.add(rows_[other], rows_[vertex], block.transpose());
}

bool NewtonSystem::factor() {
    return factor_.refactor(hessian_.entries());
}

Points NewtonSystem::solve(const Points& forces) {
    const Points own = forces(Eigen::all, free_vertices_);
    Points moves = Points::Zero(4, forces.cols());
    moves(Eigen::all, free_vertices_) = factor_.solved(own.reshaped()).reshaped(4, own.cols());
    return moves;
}

}  // namespace choron
