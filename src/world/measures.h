#pragma once

#include <vector>

#include "bodies/state.h"

namespace choron {

/// A body's totals, measured from its state in double precision.
struct BodyMeasures {
    int vertices = 0;
    int elements = 0;
    int detail_elements = 0;     ///< those that are embedded in a cage, and are not simulated
    double worst_quality = 1.0;  ///< of the simulated ones, at rest
    std::vector<double> piece_volumes;  ///< at rest, descending
    double rest_volume = 0.0;
    double volume = 0.0;           ///< now, with inverted elements counting as negative
    double boundary_volume = 0.0;  ///< the 3D measure of its surface at rest
    double mass = 0.0;
    Vec4 centre = Vec4::Zero();
    Vec4 momentum = Vec4::Zero();
    Bivector angular_momentum = Bivector::Zero();  ///< about its centre
    Box bounds;
    double max_speed = 0.0;
    double kinetic_energy = 0.0;
    double elastic_energy = 0.0;
    int inverted = 0;
    int asleep = 0;  ///< of its pieces
};

BodyMeasures measure(const Body& body);

struct JointMeasures {
    double force = 0.0;  ///< as a mean over the last step
    double gap = 0.0;
    double travel = 0.0;  ///< in metres or radians
    double elastic_energy = 0.0;
    bool is_broken = true;
};

JointMeasures measure(const Joint& joint, const State& state);

/// Of the springs and all but the static bodies, in joules.
struct Energies {
    double kinetic = 0.0;
    double elastic = 0.0;
    double potential = 0.0;  ///< of gravity, from the floor's height or else the origin

    double total() const { return kinetic + elastic + potential; }
};

Energies energies_of(const State& state);

/// Of those that pushed in the last step, with the floor and the walls too.
struct ContactCount {
    int pairs = 0;
    int points = 0;
};

ContactCount count_contacts(const State& state);

/// How far the deepest point of any piece lies inside an obstacle, another piece, or itself. It is
/// measured on the surfaces that are drawn, and shares no code with the narrow phase.
double max_penetration(const State& state);

}  // namespace choron
