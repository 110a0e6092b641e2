#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bodies/state.h"

namespace choron {

/// The rest points that stand for a rigid piece's vertices: a regular pentachoron round it.
Points markers_of(const Solid& solid);

/// Codes the positions and velocities of a run of steps in a few bits each.
///
/// A position x, and a move h v, are rounded to whole quanta: a power of two that is at most
/// 2^-15 of the body's longest side. What is stored are the residuals of a linear prediction,
///
///     r_x = x[n] - x[n-1] - (h v)[n-1],    r_v = (h v)[n] - (x[n] - x[n-1]),
///
/// each less that of the vertex before, which takes out gravity and other rigid motion.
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
    /// One coordinate of one vertex, in quanta. Sums may wrap round, and are still undone.
    struct Counts {
        std::uint64_t x = 0;
        std::uint64_t move = 0;
    };
    using Key = std::array<std::uint64_t, 3>;  ///< body, piece, and the quantum's exponent

    /// `counts` are the piece's at the last step, and become this step's.
    static void encode_piece(const Points& positions, const Points& velocities, double scale,
                             double h, std::vector<Counts>& counts, std::string& bytes);

    std::map<Key, std::vector<Counts>> last_;
};

}  // namespace choron
