#pragma once

#include <vector>

#include "bodies/body.h"
#include "dynamics/elasticity/elasticity.h"
#include "materials/energy.h"

namespace choron {

/// The plain way: one element at a time, in double precision, with an SVD for each.
class ReferenceElasticity final : public Elasticity {
public:
    ReferenceElasticity(const Solid& solid, const std::vector<Material>& materials,
                        const PlasticStrains& plastic = {});

    double evaluate(const Points& x, Points& gradient) override;
    double stretch_bound(const Points& x) override;
    void update(const Solid& solid, const std::vector<Material>& materials,
                const PlasticStrains& plastic, std::span<const int> elements) override;
    double precision() const override { return 1e-14; }

private:
    struct Element {
        Pentachoron vertices;
        Mat4 Dm_inverse;
        Vec4 normal;  ///< a sheet's, at rest; zero in a solid
        double volume;
        int material;
    };
    std::vector<Energy> energies_;
    std::vector<Element> elements_;
};

}  // namespace choron
