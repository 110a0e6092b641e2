#include "materials/arap.h"

#include "math/decompositions.h"

namespace choron {

Response arap(const Mat4& F, double mu) {
    const Mat4 strain = F - nearest_rotation(F);
    return {mu * strain.squaredNorm(), 2.0 * mu * strain};
}

}  // namespace choron
