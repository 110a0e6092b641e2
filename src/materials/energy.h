#pragma once

#include "materials/stretches.h"

namespace choron {

/// An energy per unit rest 4-volume, and its derivative by the deformation gradient.
struct Response {
    double energy;
    Mat4 stress;
};

/// A material's elastic energy. Both solver paths get it from here.
class Energy {
public:
    explicit Energy(const Material& material);

    /// At these signed singular values, with its derivatives by them: the principal stresses.
    OfAll at(const Vec4& stretches) const { return function_({stretches}, moduli_); }

    Response respond(const Mat4& F) const;

private:
    OfAll (*function_)(const Stretches&, const Moduli&);
    Moduli moduli_;
};

}  // namespace choron
