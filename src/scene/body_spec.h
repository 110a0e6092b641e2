#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "bodies/body.h"
#include "geometry/budgeted_mesh.h"
#include "scene/region.h"

namespace choron {

/// A shape that has been read but not meshed, so that a bad scene is refused before the slow part.
struct ShapeSpec {
    bool is_sheet() const {
        return saved ? !saved->pieces.empty() && saved->pieces.front().solid->is_sheet()
                     : make_sheet != nullptr;
    }

    /// Of a solid that is not saved.
    BudgetedMesh meshed() const { return {make_mesh(), budget, crease_angle}; }

    Place place;
    double elements = 0.0;  ///< about how many it will have
    int budget = 0;         ///< as in `BudgetedMesh`
    double crease_angle = radians(5.0);
    bool is_half_space = false;
    std::function<SolidMesh()> make_mesh;
    std::function<SurfaceMesh()> make_sheet;  ///< in its place, for a sheet
    std::optional<Body> saved;  ///< in place of both: a body that is already under way
};

struct PinSpec {
    Place place;
    Box region;                  ///< it holds the vertices that start in here
    std::optional<Vec4> centre;  ///< by default, the middle of those vertices
    Pin motion;
};

/// A scene's [[body]] table.
struct BodySpec {
    std::string name;
    Kind kind = Kind::kSoft;
    std::optional<double> restitution;
    std::optional<double> friction;
    ShapeSpec shape;
    Frame placement;
    Vec4 stretch = Vec4::Ones();
    Vec4 velocity = Vec4::Zero();
    Bivector spin = Bivector::Zero();
    Material material;
    Look look;
    std::vector<PinSpec> pins;
    std::vector<RegionSpec> regions;
};

/// Meshes the body and sets it going. Throws if the mesh has a flat element, or a pin or a region
/// catches nothing.
Body make_body(const BodySpec& spec);

}  // namespace choron
