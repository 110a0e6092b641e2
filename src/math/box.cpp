#include "math/box.h"

namespace choron {

Box Box::around(const Points& points) {
    return around(points.cols(), [&](Eigen::Index i, Box& box) { box.add(points.col(i)); });
}

}  // namespace choron
