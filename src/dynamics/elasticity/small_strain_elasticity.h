#pragma once

#include <vector>

#include "dynamics/elasticity/simd_elasticity.h"

namespace choron {

/// For a solid so stiff that its strains would be lost in the rounding of floats. While they are
/// small all models are StVK, which is cheap in doubles. Beyond that, floats will do.
class SmallStrainElasticity final : public Elasticity {
public:
    SmallStrainElasticity(const Solid& solid, const std::vector<Material>& materials,
                          const PlasticStrains& plastic = {});

    double evaluate(const Points& x, Points& gradient) override;
    double stretch_bound(const Points& x) override { return in_floats_.stretch_bound(x); }
    void update(const Solid& solid, const std::vector<Material>& materials,
                const PlasticStrains& plastic, std::span<const int> elements) override;

    /// Of the last evaluation.
    double precision() const override { return was_small_ ? 1e-14 : in_floats_.precision(); }

private:
    struct Element {
        Mat4 Dm_inverse;
        Pentachoron vertices;
        double mu;  ///< times its volume
        double lambda;
    };

    void write(const Solid& solid, const std::vector<Material>& materials,
               const PlasticStrains& plastic, std::span<const int> elements);

    SimdElasticity in_floats_;
    std::vector<Element> elements_;
    bool was_small_ = true;
};

}  // namespace choron
