#include "physics/solver/lbfgs.h"

#include <array>
#include <utility>

namespace choron {

void Lbfgs::learn(Pair pair) {
    if (pair.curvature <= 0.0) return;
    if (std::ssize(pairs_) == kMemory) pairs_.erase(pairs_.begin());
    pairs_.push_back(std::move(pair));
}

// The two-loop recursion (Nocedal 1980).
Points Lbfgs::apply(Points forces, const std::function<void(Points&)>& solve) const {
    Points& q = forces;
    std::array<double, kMemory> alpha{};
    for (std::size_t i = pairs_.size(); i-- > 0;) {
        alpha[i] = dot(pairs_[i].s, q) / pairs_[i].curvature;
        q -= alpha[i] * pairs_[i].y;
    }
    solve(q);
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        const double beta = dot(pairs_[i].y, q) / pairs_[i].curvature;
        q += (alpha[i] - beta) * pairs_[i].s;
    }
    return forces;
}

}  // namespace choron
