#pragma once

#include <functional>
#include <vector>

#include "math/types.h"

namespace choron {

/// Limited-memory BFGS. It corrects a fixed approximation of the inverse Hessian by what the last
/// few moves showed of the true curvature (Liu, Bouaziz and Kavan 2017).
class Lbfgs {
public:
    /// The move s changed the gradient by y.
    struct Pair {
        Points s;
        Points y;
        double curvature;  ///< s . y
    };

    /// A pair of negative curvature is ignored.
    void learn(Pair pair);

    void forget() { pairs_.clear(); }
    bool is_empty() const { return pairs_.empty(); }

    /// The displacement that these forces should cause. `solve` is the fixed approximation.
    Points apply(Points forces, const std::function<void(Points&)>& solve) const;

private:
    static constexpr int kMemory = 5;

    std::vector<Pair> pairs_;  ///< oldest first
};

}  // namespace choron
