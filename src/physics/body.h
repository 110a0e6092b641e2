#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "geometry/surface.h"
#include "materials/material.h"
#include "math/bivector.h"
#include "snapshot/snapshot.h"

namespace choron {

/// The rest shape and topology of one connected piece. It never changes, so states share it.
struct Solid {
    /// Every element starts whole, and of its body's first material.
    Solid(SolidMesh rest, double crease_angle);

    /// The rest volume of the matter in an element.
    double volume_of(int element) const {
        return shares[element] * signed_volume(mesh.vertices, mesh.elements[element]);
    }

    SolidMesh mesh;
    std::vector<double> shares;         ///< how much of each element is filled with matter
    std::vector<int> material_indices;  ///< each element's, among its body's materials
    Surface surface;
    std::shared_ptr<const Skin> skin;  ///< the surface at rest

    /// The points that obstacles hold back: the surface's, and the inner vertices, which a hard
    /// landing could otherwise push out through it.
    std::vector<Blend> contact_points;

    double size;  ///< the diagonal of its bounding box
    Revision revision = new_revision();
};

/// Holds vertices in place, or carries them along a screw motion from step `start` to `stop`.
struct Pin {
    Vec4 velocity = Vec4::Zero();
    Bivector spin = Bivector::Zero();
    Vec4 centre = Vec4::Zero();  ///< of the spin, at first; it travels with the velocity
    int start = 0;
    int stop = std::numeric_limits<int>::max();
    double time_moved = 0.0;

    /// From where its vertices began to where they are now.
    Frame placement() const;
};

struct PinnedVertex {
    int vertex;
    int pin;  ///< among its body's pins
    Vec4 origin;
};

/// The force on one of a solid's contact points, kept as the next step's first guess.
struct ContactForce {
    int point;
    Vec4 force;
};

/// A connected part of a body. Each has a system of equations of its own.
struct Piece {
    std::shared_ptr<const Solid> solid;
    Points x;
    Points v;
    std::vector<PinnedVertex> pinned;
    std::vector<ContactForce> contact_forces;
};

struct Body {
    BodyId id = 0;
    std::string name;
    std::vector<Material> materials;
    Look look;
    Box rest_box;
    std::vector<Pin> pins;
    std::vector<Piece> pieces;
};

/// An element's weight in Projective Dynamics, 2 mu V.
inline double element_weight(const Solid& solid, const std::vector<Material>& materials, int e) {
    return 2.0 * materials[solid.material_indices[e]].mu() * solid.volume_of(e);
}

/// Each element gives a fifth of its mass to each of its vertices.
Eigen::VectorXd lumped_masses(const Solid& solid, const std::vector<Material>& materials);

}  // namespace choron
