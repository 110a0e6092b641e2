#pragma once

#include "archive/archive.h"
#include "bodies/state.h"

// How the world is stored. The order of the fields is the file format: one that is added needs a
// version of recordings and saved bodies that has not been released, and the order of each
// released version must still be read.

namespace choron {

void store(Archive& archive, std::shared_ptr<const Solid>& solid);
void store(Archive& archive, VertexWeight& term);
void store(Archive& archive, Material& material);
void store(Archive& archive, SolverCache& cache);
void store(Archive& archive, Body& body);
void store(Archive& archive, Joint& joint);
void store(Archive& archive, Scalpel& scalpel);
void store(Archive& archive, Indenter& indenter);

/// Pieces may be stored without their positions and velocities.
void store(Archive& archive, State& state);

/// Whether every piece has a pose, or if it is soft a position and a velocity for each vertex.
bool has_motion(const std::vector<Body>& bodies);

}  // namespace choron
