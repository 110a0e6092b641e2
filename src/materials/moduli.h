#pragma once

#include "materials/material.h"
#include "materials/valanis_landel.h"

namespace choron {

/// What a model is told of its material.
struct Moduli {
    explicit Moduli(const Material& material)
        : model(material.model),
          mu(material.mu()),
          lambda(material.lambda()),
          parameters(material.parameters),
          splines(model == Model::kSpline ? ValanisLandel(material) : ValanisLandel()) {}

    Model model;
    double mu;
    double lambda;
    ModelParameters parameters;
    ValanisLandel splines;
};

}  // namespace choron
