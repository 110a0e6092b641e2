#include "dynamics/block_system.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/disjoint_sets.h"

namespace choron {
namespace {

/// L^-1, where L L^T = A. A pivot that rounding has eaten is given a trace of its diagonal.
Mat10 inverse_cholesky(Mat10 A) {
    const Vec10 least = 1e-15 * A.diagonal().array().abs() + 1e-300;
    Mat10 rows = Mat10::Identity();  // of the inverse, as columns
#pragma GCC unroll 10
    for (int k = 0; k < 10; ++k) {
        const double scale = 1.0 / std::sqrt(std::max(A(k, k), least[k]));
        const int first = (k + 1) / 2 * 2;  // whole SIMD pairs
        const int count = (k + 2) / 2 * 2;
        for (int i = 0; i < count; ++i) rows(i, k) *= scale;
#pragma GCC unroll 10
        for (int j = k + 1; j < 10; ++j) {
            const double entry = scale * A(j, k);
            for (int i = first; i < 10; ++i) A(i, j) -= scale * entry * A(i, k);
            for (int i = 0; i < count; ++i) rows(i, j) -= entry * rows(i, k);
        }
    }
    return rows.transpose();
}

}  // namespace

// Kruskal's algorithm, and then a search from each root.
void BlockSystem::find_tree() {
    const int count = static_cast<int>(diagonal.size());
    std::vector<std::pair<float, int>> order(couplings.size());
    for (int i = 0; i < std::ssize(couplings); ++i)
        order[i] = {static_cast<float>(-couplings[i].strength), i};
    std::ranges::sort(order);

    DisjointSets sets(count);
    std::vector<int> last_arc(count, -1);
    std::vector<std::pair<int, int>> arcs;  // a coupling, and the body's arc before
    off_tree_.clear();
    for (const auto& [weakness, i] : order) {
        const Coupling& own = couplings[i];
        if (sets.are_joined(own.row, own.column)) {
            off_tree_.push_back(i);
            continue;
        }
        sets.join(own.row, own.column);
        for (const int body : {own.row, own.column})
            arcs.emplace_back(i, std::exchange(last_arc[body], static_cast<int>(arcs.size())));
    }
    std::ranges::sort(off_tree_);

    nodes_.resize(count);
    std::vector<bool> is_reached(count);
    int reached = 0;
    const auto reach = [&](int body, int parent, int coupling) {
        if (is_reached[body]) return;
        is_reached[body] = true;
        Node& node = nodes_[reached++];
        std::tie(node.body, node.parent, node.coupling) = std::tuple(body, parent, coupling);
    };
    for (int root = 0, next = 0; root < count; ++root) {
        for (reach(root, -1, -1); next < reached; ++next) {
            const int body = nodes_[next].body;
            for (int arc = last_arc[body]; arc >= 0; arc = arcs[arc].second) {
                const Coupling& own = couplings[arcs[arc].first];
                reach(own.row + own.column - body, body, arcs[arc].first);
            }
        }
    }
}

// The diagonal blocks become the pivots.
void BlockSystem::factor() {
    find_tree();
    for (std::size_t i = nodes_.size(); i-- > 0;) {
        Node& node = nodes_[i];
        node.inverse = inverse_cholesky(diagonal[node.body]);
        if (node.parent < 0) continue;
        const Coupling& own = couplings[node.coupling];
        if (own.row == node.body) {
            node.to_parent.noalias() = node.inverse.lazyProduct(own.block);
        } else {
            node.to_parent.noalias() = node.inverse.lazyProduct(own.block.transpose());
        }
        const Mat10 transposed = node.to_parent.transpose();
        diagonal[node.parent].noalias() -= transposed.lazyProduct(node.to_parent);
    }
}

Motions BlockSystem::approximate(const Motions& load) const {
    Motions x = load;
    for (std::size_t i = nodes_.size(); i-- > 0;) {
        const Node& node = nodes_[i];
        const Vec10 own = node.inverse.lazyProduct(x.col(node.body));
        x.col(node.body) = own;
        if (node.parent >= 0) x.col(node.parent) -= node.to_parent.transpose().lazyProduct(own);
    }
    for (const Node& node : nodes_) {
        Vec10 own = x.col(node.body);
        if (node.parent >= 0) own -= node.to_parent.lazyProduct(x.col(node.parent));
        x.col(node.body) = node.inverse.transpose().lazyProduct(own);
    }
    return x;
}

// The preconditioner times the direction follows from the residuals, so only the other couplings
// need a product.
Motions BlockSystem::solve(Motions load, int most_iterations) const {
    constexpr double kEnough = 1e-5;  // of the error's energy
    Motions direction = approximate(load);
    if (off_tree_.empty()) return direction;

    Motions answer = Motions::Zero(10, load.cols());
    Motions tree_part = load;
    Motions response(10, load.cols());
    double error = load.cwiseProduct(direction).sum();
    const double enough = kEnough * error;
    for (int i = 0; i < most_iterations && error > enough; ++i) {
        response = tree_part;
        for (const int index : off_tree_) {
            const auto& [row, column, strength, block] = couplings[index];
            response.col(row) += block.lazyProduct(direction.col(column));
            response.col(column) += block.transpose().lazyProduct(direction.col(row));
        }
        const double curvature = response.cwiseProduct(direction).sum();
        if (!(curvature > 0.0)) break;
        answer += error / curvature * direction;
        load -= error / curvature * response;
        const Motions next = approximate(load);
        const double before = std::exchange(error, load.cwiseProduct(next).sum());
        direction = next + error / before * direction;
        tree_part = load + error / before * tree_part;
    }
    return answer;
}

}  // namespace choron
