#pragma once

#include <span>
#include <vector>

#include "physics/body.h"
#include "physics/elasticity/arap_kernel.h"
#include "physics/elasticity/elasticity.h"

namespace choron {

/// The fast way: floats, SIMD across elements, and threads across compact chunks of them.
class SimdElasticity final : public Elasticity {
public:
    SimdElasticity(const Solid& solid, const std::vector<Material>& materials);

    double evaluate(const Points& x, Points& gradient) override;
    double precision() const override { return 3e-7; }

private:
    /// Neighbouring elements with a copy of their vertices, small enough for the first-level
    /// cache. The copy is measured from one of them, so floats serve far from the origin too.
    struct Chunk {
        std::vector<int> vertices;
        std::vector<ElementBlock> blocks;
        double unit_weight = 0.0;  ///< the blocks' weights are fractions of this
        Eigen::Matrix4Xf x;
        Eigen::Matrix4Xf gradient;
        double energy = 0.0;
    };

    static Chunk make_chunk(const Solid& solid, const std::vector<Material>& materials,
                            std::span<const int> elements);

    std::vector<Chunk> chunks_;
};

}  // namespace choron
