#pragma once

#include <Eigen/Geometry>

#include "materials/material.h"

namespace choron {

/// Plots a material's stress against its stretch, and lets a spline's points be dragged.
class StressCard {
public:
    /// Returns whether the material has changed.
    bool draw(Material& material);

    bool is_open = false;

private:
    bool edit_spline(ModelParameters& parameters);

    int curve_ = 0;  ///< f, g or h
    Eigen::AlignedBox2d spline_range_;
};

}  // namespace choron
