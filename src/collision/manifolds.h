#pragma once

#include "collision/contact_pair.h"

// The narrow phase for each kind of pair. Each adds to the pair's points.

namespace choron {

/// Two convex hulls that are their solids.
void add_convex_manifold(ContactPair& pair);

/// Whether two rigid colliders' hulls stay further apart than their margins.
bool hulls_stay_apart(const ContactPair& pair);

/// A rigid collider and a half-space.
void add_half_space_manifold(ContactPair& pair, double time_step);

/// A soft piece and a half-space: the cached contacts, with their forces.
void resume_half_space_manifold(ContactPair& pair, double time_step);

/// A soft piece and itself, where only the lips of its gashes can touch.
void add_lip_manifold(ContactPair& pair, double time_step);

/// A mesh, and another or a ball. A convex collider serves as a mesh here.
void add_mesh_manifold(ContactPair& pair, double time_step);

}  // namespace choron
