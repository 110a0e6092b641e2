#include "editing/warp.h"

#include <algorithm>

#include "base/indices.h"
#include "linalg/cholesky.h"
#include "math/rotation.h"

namespace choron {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// There are up to 2 to this power of patches.
constexpr int kHalvings = 5;

struct Patch {
    std::span<int> elements;
    Box box;  ///< round their middles
};

void divide(std::span<int> elements, const Points& middles, int halvings,
            std::vector<Patch>& patches) {
    Box box;
    for (const int e : elements) box.add(middles.col(e));
    if (halvings == 0 || elements.size() == 1) return patches.push_back({elements, box});
    int axis = 0;
    box.size().maxCoeff(&axis);
    const std::size_t half = elements.size() / 2;
    std::ranges::sort(elements, {}, [&](int e) { return std::pair(middles(axis, e), e); });
    divide(elements.first(half), middles, halvings - 1, patches);
    divide(elements.subspan(half), middles, halvings - 1, patches);
}

/// Bell curves as wide as the patches, scaled to sum to 1.
VectorXd shares_at(const Vec4& point, std::span<const Patch> patches, double cell_size) {
    VectorXd shares(std::ssize(patches));
    for (int i = 0; const Patch& patch : patches) {
        const Vec4 width = patch.box.size().array() + 0.5 * cell_size;
        shares[i++] =
            std::exp(-2.5 * (point - patch.box.centre()).cwiseQuotient(width).squaredNorm());
    }
    return shares / shares.sum();
}

/// The mean over a patch, of each mode. A sheet's normal turns with it, and is not strained.
MatrixXd mean_gradients(const Modes& modes, const Patch& patch) {
    const Solid& solid = *modes.solid;
    MatrixXd sum = MatrixXd::Zero(16, modes.elastic_count());
    double volume = 0.0;
    for (const int e : patch.elements) {
        const Eigen::Matrix<double, 4, 5> G = solid.shape_gradients(e);
        const Vec4 normal = solid.rest_normal(e);
        volume += solid.volume_of(e);
        for (int mode = 0; mode < modes.elastic_count(); ++mode) {
            const auto shape = modes.shapes.col(modes.rigid_count() + mode);
            Mat4 gradient = Mat4::Zero();
            for (int corner = 0; const Eigen::Index vertex : solid.corners(e))
                gradient += shape.segment<4>(4 * vertex) * G.col(corner++).transpose();
            const Vec4 tilt = gradient.transpose() * normal;
            sum.col(mode) += solid.volume_of(e) * (gradient - tilt * normal.transpose()).reshaped();
        }
    }
    return sum / volume;
}

/// The displacement whose gradient is nearest to each entry of each patch's, by Poisson's equation.
/// Pins hold it, or else it leaves the centre of mass where it is.
MatrixXd spread_of(const Modes& modes, std::span<const Patch> patches, const Points& middles) {
    const Solid& solid = *modes.solid;
    const int vertices = solid.mesh.vertex_count();
    MatrixBuilder laplacian(vertices);
    MatrixXd loads = MatrixXd::Zero(4 * std::ssize(patches), vertices);
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const double volume = solid.fraction(e).stiffness * solid.tags[e].volume;
        const Eigen::Matrix<double, 4, 5> G = solid.shape_gradients(e);
        const VectorXd shares = volume * shares_at(middles.col(e), patches, solid.cell_size);
        const std::span<const int> corners = solid.corners(e);
        for (int a = 0; a < std::ssize(corners); ++a) {
            Eigen::Matrix4Xd::Map(loads.col(corners[a]).data(), 4, shares.size()).noalias() +=
                G.col(a) * shares.transpose();
            for (int b = 0; b <= a; ++b)
                laplacian.add(corners[a], corners[b], volume * G.col(a).dot(G.col(b)));
        }
    }
    std::vector<int> free;
    for (int vertex = modes.pinned.empty() ? 1 : 0; vertex < vertices; ++vertex) {
        if (!std::ranges::binary_search(modes.pinned, vertex)) free.push_back(vertex);
    }
    MatrixXd spread = MatrixXd::Zero(loads.rows(), vertices);
    spread(Eigen::all, free) =
        Cholesky(laplacian.build(free)).solved(loads(Eigen::all, free).transpose()).transpose();
    const VectorXd masses = lumped_masses(solid, modes.materials);
    if (modes.pinned.empty()) spread.colwise() -= VectorXd(spread * masses / masses.sum());
    return spread;
}

/// A gradient, taken apart.
struct TurnAndStretch {
    explicit TurnAndStretch(const Mat4& gradient)
        : half_turn(exp_rotation(wedge(gradient) / 4.0)),
          turn(half_turn * half_turn),
          stretch(Mat4::Identity() + (gradient + gradient.transpose()) / 2.0),
          defect(turn * stretch - Mat4::Identity() - gradient) {}

    /// The derivative of <weights, defect> by the gradient. It takes d exp(W) to be
    /// exp(W/2) dW exp(W/2), which is exact for a turn that stays in its plane.
    Mat4 jacobian(const Mat4& weights) const {
        const Mat4 by_strain = turn.transpose() * weights;
        const Mat4 by_turn = half_turn.transpose() * weights * stretch * half_turn.transpose();
        return (by_strain + by_strain.transpose() + by_turn - by_turn.transpose()) / 2.0 - weights;
    }

    Mat4 half_turn;
    Mat4 turn;
    Mat4 stretch;
    Mat4 defect;  ///< exp(W) (I + S), less its linear part I + W + S
};

}  // namespace

Warp::Warp(const Modes& modes) : spread_(0, modes.solid->mesh.vertex_count()) {
    if (modes.elastic_count() == 0) return;
    const Solid& solid = *modes.solid;
    Points middles(4, solid.mesh.element_count());
    for (int e = 0; e < middles.cols(); ++e)
        middles.col(e) = solid.mesh.vertices(Eigen::all, solid.corners(e)).rowwise().mean();
    std::vector<int> elements = indices(middles.cols());
    std::vector<Patch> patches;
    divide(elements, middles, kHalvings, patches);

    gradients_.resize(16 * std::ssize(patches), modes.elastic_count());
    for (Eigen::Index i = 0; i < std::ssize(patches); ++i)
        gradients_.middleRows(16 * i, 16) = mean_gradients(modes, patches[i]);
    spread_ = spread_of(modes, patches, middles);
}

Eigen::Matrix4Xd Warp::gradients_at(const VectorXd& z) const {
    Eigen::Matrix4Xd gradients(4, spread_.rows());
    VectorXd::Map(gradients.data(), gradients.size()).noalias() = gradients_ * z;
    return gradients;
}

Points Warp::correction(const VectorXd& z) const {
    Eigen::Matrix4Xd defects = gradients_at(z);
    for (Eigen::Index i = 0; i < defects.cols(); i += 4)
        defects.middleCols<4>(i) = TurnAndStretch(defects.middleCols<4>(i)).defect;
    return defects * spread_;
}

void Warp::add_to(Stencil& stencil, int vertex, const Mat4& weight) const {
    if (stencil.size() == 0) stencil.setZero(4, gradients_.rows());
    for (Eigen::Index i = 0; i < spread_.rows(); ++i)
        stencil.middleCols<4>(4 * i) += spread_(i, vertex) * weight;
}

Vec4 Warp::evaluate(const Stencil& stencil, const VectorXd& z, Eigen::Matrix4Xd* jacobian) const {
    const Eigen::Matrix4Xd gradients = gradients_at(z);
    Eigen::Matrix4Xd by_gradients(4, stencil.cols());
    Vec4 value = Vec4::Zero();
    for (Eigen::Index i = 0; i < gradients.cols(); i += 4) {
        const TurnAndStretch patch(gradients.middleCols<4>(i));
        const auto own = stencil.middleCols<16>(4 * i);
        value += own * Eigen::Vector<double, 16>::Map(patch.defect.data());
        for (int row = 0; jacobian != nullptr && row < 4; ++row)
            by_gradients.row(row).segment<16>(4 * i) =
                patch.jacobian(own.row(row).reshaped(4, 4)).reshaped();
    }
    if (jacobian != nullptr) jacobian->noalias() += by_gradients * gradients_;
    return value;
}

double Warp::turn(const VectorXd& z) const {
    const Eigen::Matrix4Xd gradients = gradients_at(z);
    double most = 0.0;
    for (Eigen::Index i = 0; i < gradients.cols(); i += 4)
        most = std::max(most, wedge(Mat4(gradients.middleCols<4>(i))).norm() / 2.0);
    return most;
}

double Warp::strain(const VectorXd& z) const {
    const Eigen::Matrix4Xd gradients = gradients_at(z);
    double most = 0.0;
    for (Eigen::Index i = 0; i < gradients.cols(); i += 4) {
        const Mat4 own = gradients.middleCols<4>(i);
        most = std::max(most, (own + own.transpose()).norm() / 2.0);
    }
    return most;
}

}  // namespace choron
