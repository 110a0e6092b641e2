#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "bodies/body.h"
#include "geometry/budgeted_mesh.h"
#include "scene/import.h"
#include "scene/region.h"
#include "snapshot/keyframes.h"

namespace choron {

/// A key of a shape that is a length, a factor, or a list of them.
struct Dimension {
    struct Part {
        double value;
        std::string_view axes;  ///< those of the shape along which it grows, such as "xy"
    };

    std::string_view key;
    std::vector<Part> parts;
};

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
    bool is_lifted = false;
    std::shared_ptr<const Paint> paint;
    std::function<SolidMesh()> make_mesh;
    std::function<SurfaceMesh()> make_sheet;  ///< in its place, for a sheet
    std::optional<Body> saved;            ///< in place of both: a body that is already under way
    std::vector<Dimension> dimensions;    ///< with their defaults filled in
    std::optional<ImportOptions> import;  ///< of a mesh file

    /// What `rest_body` has given for it, if that is kept for the next time.
    std::shared_ptr<const Body> at_rest;
};

struct PinSpec {
    Place place;
    Box region;                  ///< it holds the vertices that start in here
    std::optional<Ball> ball;    ///< or else in here
    Frame frame;                 ///< turns and moves all of it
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
    std::vector<Turn> turns;  ///< that make its rotation
    Vec4 stretch = Vec4::Ones();
    Vec4 velocity = Vec4::Zero();
    Bivector spin = Bivector::Zero();
    Material material;
    Look look;
    std::vector<PinSpec> pins;
    std::vector<RegionSpec> regions;
};

/// Meshes a shape that is not saved. The pieces have their solids, and no place.
Body rest_body(const ShapeSpec& shape);

/// As it is now, in the world's axes.
Box bounds_of(const Body& body);

/// What a body's `rotation` turns about, before its `position` moves it.
Vec4 pivot_of(const ShapeSpec& shape);

/// Meshes the body and sets it going. Throws if the mesh has a flat element, or a pin or a region
/// catches nothing.
Body make_body(const BodySpec& spec);

}  // namespace choron
