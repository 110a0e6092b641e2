#pragma once

#include <limits>
#include <vector>

namespace choron {

/// What one stroke of a blade has done to one piece so far.
///
/// The blade turns and the body moves, so the next element would not be cut quite where its
/// neighbour was, and threads of matter would be left between the two sides. So each vertex
/// remembers how the blade passed it, and keeps that once one of its elements has been cut.
struct Incision {
    struct Trace {
        static constexpr double kFar = std::numeric_limits<double>::infinity();

        double level = 0.0;          ///< its signed distance from the blade
        double distance = kFar;      ///< from the move of the blade that came nearest
        double ahead = kFar;         ///< of the blade's edge; negative once that has passed
        double since_start = -kFar;  ///< negative behind where the stroke began
        bool is_settled = false;
    };

    int cut = 0;
    std::vector<Trace> traces;  ///< one for each vertex
};

}  // namespace choron
