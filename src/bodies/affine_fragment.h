#pragma once

#include "bodies/body.h"

// Cuts double every element that they cross, so a fragment of a cell or two has hundreds of them,
// and hardly a way to bend. It is simulated as one pentachoron instead: a cage under which it can
// only move affinely. Its own mesh is embedded in that, and is still what is drawn and cut.

namespace choron {

/// Whether a soft piece of this body is small enough, and so nearly affine that the change of shape
/// could not be seen.
bool can_be_affine(const Piece& piece, const Body& body);

/// Keeps the piece's mass, centre, momenta and second moment. Its vertices take the body's next
/// ids. `cell_size` is that of the mesh on which it would otherwise be simulated.
void make_affine(Piece& piece, double cell_size, Body& body);

/// An affine fragment as it would be on its own mesh, with no pins and no cache; or else the piece
/// as it is. That is how users see it.
Piece unreduced(Piece piece);

}  // namespace choron
