#include "scene/reading/curved_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "geometry/shapes.h"
#include "meshing/curved.h"
#include "meshing/implicit.h"
#include "scene/reading/shape_reader.h"

namespace choron {
namespace {

/// Bends gentler than this are shaded as smooth.
constexpr double kRoundCrease = radians(70.0);

constexpr std::size_t kMostParts = 256;
constexpr std::size_t kMostPathPoints = 1000;

double read_length(const Table& table, std::string_view key, double usual) {
    table.read(key, usual, kLength);
    return usual;
}

Radii read_pair(const Table& table, std::string_view key, double usual) {
    const auto value = table.find(key);
    return value ? value->vector<2>(kLength) : Radii(usual, usual);
}

/// A shape that `mesh(elements)` makes. If even its coarsest mesh is too fine, it gets a cage.
ShapeSpec round_shape(const Table& table, std::vector<Dimension> dimensions,
                      const std::function<SolidMesh(int)>& mesh) {
    const int elements = read_elements(table).value_or(kDefaultElements);
    return {.elements = static_cast<double>(elements),
            .budget = elements,
            .crease_angle = kRoundCrease,
            .make_mesh = [=] { return mesh(elements); },
            .dimensions = std::move(dimensions)};
}

Dimension length_along(std::string_view axes, std::string_view key, double length) {
    return {key, {{length, axes}}};
}

Dimension pair_of(std::string_view key, const Radii& radii) {
    return {key, {{radii[0], "xy"}, {radii[1], "zw"}}};
}

std::vector<Dimension> radius_and_cavity(double radius, double cavity) {
    std::vector dimensions{length_along("xyzw", "radius", radius)};
    if (cavity > 0.0) dimensions.push_back(length_along("xyzw", "cavity", cavity));
    return dimensions;
}

void check_ring(const Table& table, double radius, double ring) {
    if (radius <= 0.9 * ring) return;
    throw Error(table.place(),
                fmt::format("a radius of {:g} leaves no hole in a ring of {:g}; it can "
                            "be 0.9 times that at most",
                            radius, ring));
}

ShapeSpec ball_with_cavity(const Table& table, double usual_part) {
    table.allow_only({"type", "radius", "cavity", "elements"});
    const double radius = read_length(table, "radius", 0.5);
    double cavity = usual_part * radius;
    table.read("cavity", cavity, {0.0, 0.99 * radius});
    return round_shape(table, radius_and_cavity(radius, cavity), [=](int elements) {
        return cavity > 0.0 ? hollow_ball_mesh(radius, cavity, elements)
                            : ball_mesh(radius, elements);
    });
}

std::vector<Vec4> read_curve(const Value& path) {
    std::vector<Vec4> points;
    for (const Value& row : path.list()) {
        const Vec4 point = row.vector<4>(kCoordinate);
        if (!points.empty() && (point - points.back()).norm() < kLength.min)
            throw row.error("repeats the point before it");
        points.push_back(point);
    }
    if (points.size() < 2 || points.size() > kMostPathPoints)
        throw path.error(fmt::format("must have from 2 to {} points", kMostPathPoints));
    return points;
}

Implicit::Capsule read_capsule(const Table& table) {
    table.allow_only({"centre", "from", "to", "radius", "radii"});
    table.exclude("centre", "from");
    table.exclude("centre", "to");
    table.exclude("centre", "radii");
    table.exclude("radius", "radii");
    const Radii radii = table.find("radii")
                            ? read_pair(table, "radii", 0.0)
                            : Radii::Constant(table.require("radius").real(kLength)).eval();
    if (table.find("from") || table.find("to"))
        return {table.require("from").vector<4>(kCoordinate),
                table.require("to").vector<4>(kCoordinate), radii};
    Vec4 centre = Vec4::Zero();
    table.read("centre", centre, kCoordinate);
    return {centre, centre, radii};
}

}  // namespace

ShapeSpec read_ball(const Table& table) {
    ShapeSpec shape = ball_with_cavity(table, 0.0);
    shape.budget = 0;
    return shape;
}

ShapeSpec read_hollow_ball(const Table& table) {
    return ball_with_cavity(table, 0.7);
}

ShapeSpec read_bowl(const Table& table) {
    table.allow_only({"type", "radius", "cavity", "elements"});
    const double radius = read_length(table, "radius", 1.0);
    double cavity = 0.9 * radius;
    table.read("cavity", cavity, {0.01 * radius, 0.99 * radius});
    return round_shape(table, radius_and_cavity(radius, cavity),
                       [=](int elements) { return bowl_mesh(radius, cavity, elements); });
}

ShapeSpec read_spherinder(const Table& table) {
    table.allow_only({"type", "radius", "length", "elements"});
    const double radius = read_length(table, "radius", 0.5);
    const double length = read_length(table, "length", 2.0 * radius);
    return round_shape(table,
                       {length_along("xyz", "radius", radius), length_along("w", "length", length)},
                       [=](int elements) { return spherinder_mesh(radius, length, elements); });
}

ShapeSpec read_cubinder(const Table& table) {
    table.allow_only({"type", "radius", "size", "elements"});
    const double radius = read_length(table, "radius", 0.5);
    const Eigen::Vector2d size = read_pair(table, "size", 2.0 * radius);
    return round_shape(
        table, {length_along("xy", "radius", radius), {"size", {{size[0], "z"}, {size[1], "w"}}}},
        [=](int elements) { return cubinder_mesh(radius, size, elements); });
}

ShapeSpec read_duocylinder(const Table& table) {
    table.allow_only({"type", "radii", "elements"});
    const Radii radii = read_pair(table, "radii", 0.5);
    return round_shape(table, {pair_of("radii", radii)},
                       [=](int elements) { return duocylinder_mesh(radii, elements); });
}

ShapeSpec read_spheritorus(const Table& table) {
    table.allow_only({"type", "radius", "ring", "elements"});
    const double ring = read_length(table, "ring", 0.5);
    const double radius = read_length(table, "radius", 0.4 * ring);
    check_ring(table, radius, ring);
    return round_shape(table,
                       {length_along("xz", "ring", ring), length_along("xyzw", "radius", radius)},
                       [=](int elements) { return spheritorus_mesh(radius, ring, elements); });
}

ShapeSpec read_torisphere(const Table& table) {
    table.allow_only({"type", "radius", "sphere", "elements"});
    const double sphere = read_length(table, "sphere", 0.5);
    const double radius = read_length(table, "radius", 0.4 * sphere);
    check_ring(table, radius, sphere);
    return round_shape(
        table, {length_along("xyz", "sphere", sphere), length_along("xyzw", "radius", radius)},
        [=](int elements) { return torisphere_mesh(radius, sphere, elements); });
}

ShapeSpec read_tiger(const Table& table) {
    table.allow_only({"type", "radius", "rings", "elements"});
    const Radii rings = read_pair(table, "rings", 0.5);
    const double radius = read_length(table, "radius", 0.4 * rings.minCoeff());
    check_ring(table, radius, rings.minCoeff());
    return round_shape(table, {pair_of("rings", rings), length_along("xyzw", "radius", radius)},
                       [=](int elements) { return tiger_mesh(radius, rings, elements); });
}

ShapeSpec read_noodle(const Table& table) {
    table.allow_only({"type", "radius", "path", "elements", "scale"});
    const double radius = read_length(table, "radius", 0.1);
    const std::vector<Vec4> path = read_curve(table.require("path"));
    ShapeSpec shape = round_shape(table, {}, [=, place = table.place()](int elements) {
        SolidMesh mesh = noodle_mesh(radius, path, elements);
        if (worst_quality(mesh) > 0.0) return mesh;
        throw Error(place,
                    "the noodle's path bends more tightly than its radius; round its corners, or "
                    "make it thinner");
    });
    shape = scaled(std::move(shape), table);
    shape.dimensions.push_back(length_along("", "radius", radius));
    return shape;
}

ShapeSpec read_implicit(const Table& table) {
    table.allow_only({"type", "parts", "blend", "elements", "scale"});
    const Value parts = table.require("parts");
    Implicit implicit;
    for (const Table& part : parts.tables()) implicit.parts.push_back(read_capsule(part));
    if (implicit.parts.empty() || implicit.parts.size() > kMostParts)
        throw parts.error(fmt::format("must list from 1 to {} balls and capsules", kMostParts));
    const auto radius_of = [](const Implicit::Capsule& part) { return part.radii.maxCoeff(); };
    implicit.blend = radius_of(std::ranges::min(implicit.parts, {}, radius_of));
    table.read("blend", implicit.blend,
               {0.0, 4.0 * radius_of(std::ranges::max(implicit.parts, {}, radius_of))});

    ShapeSpec shape = round_shape(table, {}, [=, place = table.place()](int elements) {
        try {
            return implicit_mesh(implicit, elements);
        } catch (const Error& error) {
            throw Error(place, fmt::format("the shape cannot be meshed: {}", error.what()));
        }
    });
    shape.crease_angle = radians(180.0);
    return scaled(std::move(shape), table);
}

}  // namespace choron
