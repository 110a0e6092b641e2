#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "physics/state.h"

namespace choron {

/// Codes the positions and velocities of a run of steps in a few bits each.
///
/// A position x, and a move h v, are rounded to whole quanta: a power of two that is at most
/// 2^-15 of the body's longest side. The position is foretold as the last one plus the last move,
/// and the move as the difference of the two positions. What is stored is how the error of that
/// guess differs from the vertex before's, which takes out gravity and other rigid motion.
class MotionCoder {
public:
    /// Appends one step.
    void encode(const State& state, std::string& bytes);

    struct PieceMotion {
        Points x;
        Points moves;  ///< h v
    };

    /// Takes the next step off the front of the bytes: each piece, in the state's order. If the
    /// bytes end too soon, pieces are missing.
    std::vector<PieceMotion> decode(std::string_view& bytes);

private:
    /// In quanta, with a column for each coordinate. Sums may wrap round, and are still undone.
    using Counts = Eigen::Array<std::uint64_t, Eigen::Dynamic, 4>;
    using Key = std::array<std::uint64_t, 3>;  ///< body, piece, and the quantum's exponent

    struct Quantised {
        Counts x;
        Counts moves;
    };

    /// The piece at the last step, with zeros for vertices that it lacked, and how many it had.
    std::pair<Quantised, Eigen::Index> recall(const Key& key, Eigen::Index vertices);

    std::map<Key, Quantised> last_;
};

}  // namespace choron
