#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "bodies/state.h"
#include "snapshot/display.h"

namespace choron {

/// What explains a picture. Its places are in the world's coordinates.
struct Annotations {
    struct Arrow {
        Vec4 from;
        Vec4 value;  ///< in m/s or N
    };

    /// A velocity's arrow is as long as the way covered in this time.
    static constexpr double kArrowSeconds = 0.25;

    std::string caption;
    std::vector<std::pair<BodyId, std::string>> labels;
    std::vector<Points> trails;
    std::vector<Arrow> velocities;   ///< of the pieces' centres of mass
    std::vector<Arrow> forces;       ///< the resultant between each touching pair, drawn upwards
    double metres_per_newton = 0.0;  ///< a mean body's weight on Earth is as long as it is wide
};

/// Remembers where the pieces' centres of mass have been.
class Trails {
public:
    static constexpr double kSeconds = 3.0;

    /// A state that is earlier than the last starts them afresh.
    void follow(const State& state);

    /// Those that the overlays ask for. The state must be the last that was followed.
    Annotations annotations(const State& state, Overlays overlays) const;

private:
    using Trail = std::deque<std::pair<double, Vec4>>;

    std::map<std::pair<BodyId, PieceId>, Trail> trails_;
    double time_ = 0.0;
};

}  // namespace choron
