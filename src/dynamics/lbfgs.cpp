#include "dynamics/lbfgs.h"

#include <array>
#include <utility>

#include "linalg/point_sums.h"

namespace choron {

void Lbfgs::learn(Pair pair) {
    if (pair.curvature <= 0.0) return;
    if (std::ssize(pairs_) == kMemory) pairs_.erase(pairs_.begin());
    pairs_.push_back(std::move(pair));
}

// The two-loop recursion (Nocedal 1980). Each update of q also takes the next pair's inner product.
Points Lbfgs::apply(Points forces, const std::function<void(Points&)>& solve) const {
    Points& q = forces;
    const int last = static_cast<int>(pairs_.size()) - 1;
    std::array<double, kMemory> alpha{};
    double product = is_empty() ? 0.0 : dot(pairs_[last].s, q);
    for (int i = last; i >= 0; --i) {
        alpha[i] = product / pairs_[i].curvature;
        product = add_then_dot(q, -alpha[i], pairs_[i].y, i > 0 ? pairs_[i - 1].s : q);
    }
    solve(q);
    product = is_empty() ? 0.0 : dot(pairs_[0].y, q);
    for (int i = 0; i <= last; ++i) {
        const double beta = product / pairs_[i].curvature;
        product = add_then_dot(q, alpha[i] - beta, pairs_[i].s, i < last ? pairs_[i + 1].y : q);
    }
    return forces;
}

}  // namespace choron
