#include "scene/reading/shape_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "archive/body_file.h"
#include "base/memory.h"
#include "geometry/refine.h"
#include "geometry/regular_polytopes.h"
#include "geometry/shapes.h"
#include "scene/reading/curved_reader.h"

namespace choron {
namespace {

/// Bends gentler than this are shaded as smooth.
constexpr double kInlineCrease = radians(25.0);

/// A positive count that multiplies the number of elements.
int read_count(const Value& value, double least) {
    check_element_limit(value.real({least, kAnyNumber.max}), value.place());
    return value.integer({least, kMaxElements});
}

void read_cells(const Table& table, std::span<int> cells) {
    if (const auto value = table.find("cells")) {
        std::ranges::transform(value->list(cells.size()), cells.begin(),
                               [](const Value& item) { return read_count(item, 1); });
    }
}

ShapeSpec refined(SolidMesh coarse, int elements) {
    return {.elements = static_cast<double>(std::max(elements, coarse.element_count())),
            .make_mesh = [coarse = std::move(coarse), elements] {
                SolidMesh mesh = coarse;
                refine(mesh, elements);
                return mesh;
            }};
}

Dimension level_size(const Vec3& size) {
    return {"size", {{size[0], "x"}, {size[1], "z"}, {size[2], "w"}}};
}

ShapeSpec read_box(const Table& table) {
    table.allow_only({"type", "size", "cells", "elements"});
    table.exclude("cells", "elements");
    Vec4 size = Vec4::Ones();
    table.read("size", size, kLength);

    GridCells cells = box_cells(size, read_elements(table).value_or(kDefaultElements));
    read_cells(table, cells);
    return {
        .elements = 24.0 * cells[0] * cells[1] * cells[2] * cells[3],
        .make_mesh = [=] { return box_mesh(size, cells); },
        .dimensions = {{"size", {{size[0], "x"}, {size[1], "y"}, {size[2], "z"}, {size[3], "w"}}}}};
}

/// It is drawn as a slab, whose top is at y = 0.
ShapeSpec read_half_space(const Table& table) {
    table.allow_only({"type", "size"});
    Vec3 size = Vec3::Constant(6.0);
    if (const auto value = table.find("size")) size = value->vector<3>(kLength);
    return {.elements = 24.0,
            .is_half_space = true,
            .make_mesh =
                [=] {
                    const double thickness = 0.02 * size.minCoeff();
                    SolidMesh slab = box_mesh({size[0], thickness, size[1], size[2]}, {1, 1, 1, 1});
                    slab.vertices.row(1).array() -= thickness / 2.0;
                    return slab;
                },
            .dimensions = {level_size(size)}};
}

ShapeSpec read_sheet(const Table& table) {
    table.allow_only({"type", "size", "cells", "elements"});
    table.exclude("cells", "elements");
    Vec3 size = Vec3::Ones();
    if (const auto value = table.find("size")) size = value->vector<3>(kLength);

    std::array cells = sheet_cells(size, read_elements(table).value_or(kDefaultElements));
    read_cells(table, cells);
    return {.elements = 6.0 * cells[0] * cells[1] * cells[2],
            .crease_angle = radians(180.0),
            .make_sheet = [=] { return sheet_mesh(size, cells); },
            .dimensions = {level_size(size)}};
}

ShapeSpec read_polytope(const Table& table) {
    table.allow_only({"type", "name", "edge", "elements"});
    Regular kind = Regular::k8Cell;
    table.read_choice("name", kind, kRegularNames);
    double edge = 1.0;
    table.read("edge", edge, kLength);
    ShapeSpec shape = refined(fill_convex(regular_polytope(kind, edge)),
                              read_elements(table).value_or(kDefaultElements));
    shape.dimensions = {{"edge", {{edge, "xyzw"}}}};
    return shape;
}

ShapeSpec read_duoprism(const Table& table) {
    table.allow_only({"type", "sides", "radii", "elements"});
    std::array sides{6, 6};
    if (const auto value = table.find("sides")) {
        std::ranges::transform(value->list(2), sides.begin(),
                               [](const Value& item) { return read_count(item, 3); });
    }
    Eigen::Vector2d radii(0.5, 0.5);
    if (const auto value = table.find("radii")) radii = value->vector<2>(kLength);
    const int elements = read_elements(table).value_or(kDefaultElements);
    return {.elements = std::max<double>(elements, 6.0 * sides[0] * sides[1]),
            .crease_angle = radians(20.0),
            .make_mesh = [=] { return duoprism_mesh(sides, {radii[0], radii[1]}, elements); },
            .dimensions = {{"radii", {{radii[0], "xy"}, {radii[1], "zw"}}}}};
}

Pentachoron read_pentachoron(const Value& row, int vertices) {
    Pentachoron element{};
    std::ranges::transform(row.list(5), element.begin(), [&](const Value& item) {
        if (const double index = item.real(); index < 0 || index >= vertices) {
            throw Error(item.place(), fmt::format("vertex index {} is out of range: they run from "
                                                  "0 to {}",
                                                  index, vertices - 1));
        }
        return item.integer({0.0, static_cast<double>(vertices)});
    });
    return element;
}

ShapeSpec read_inline_mesh(const Table& table) {
    table.allow_only({"type", "vertices", "pentachora", "elements", "scale"});
    std::vector<Vec4> vertices;
    for (const Value& row : table.require("vertices").list()) {
        vertices.push_back(row.vector<4>(kCoordinate));
    }
    SolidMesh mesh{.vertices = to_points(vertices)};
    const std::vector<Value> rows = table.require("pentachora").list();
    if (rows.empty()) throw table.require("pentachora").error("is empty");
    for (const Value& row : rows)
        mesh.elements.push_back(read_pentachoron(row, mesh.vertex_count()));

    orient(mesh);
    if (const auto fault = find_fault(mesh)) {
        throw Error(rows[fault->element].place(),
                    fmt::format("element {} {}", fault->element, fault->cause));
    }
    check_size(mesh.vertices, table.place());
    ShapeSpec shape = refined(std::move(mesh), read_elements(table).value_or(0));
    shape.crease_angle = kInlineCrease;
    return scaled(std::move(shape), table);
}

std::filesystem::path read_path(const Table& table) {
    const Value path = table.require("path");
    auto file = std::filesystem::path(table.place().file).parent_path() / path.text();
    if (std::error_code code; !std::filesystem::is_regular_file(file, code)) {
        throw Error(path.place(), fmt::format("there is no file {}", file.string()));
    }
    return file;
}

Lift read_lift(const Table& table) {
    for (const std::string_view key : {"extrude", "taper", "twist"}) {
        table.exclude(key, "inflate");
        table.exclude(key, "revolve");
    }
    table.exclude("inflate", "revolve");
    Lift lift;
    if (const auto layers = table.find("layers")) lift.layers = read_count(*layers, 1);
    table.read("extrude", lift.depth, kLength);
    table.read("taper", lift.taper, {0.01, 100.0});
    table.read("twist", lift.twist, {-3600.0, 3600.0});
    if (table.find("inflate")) lift.kind = Lift::Kind::kInflate;
    table.read("inflate", lift.fullness, {0.01, 100.0});
    if (table.find("revolve")) lift.kind = Lift::Kind::kRevolve;
    table.read("revolve", lift.radius, {0.0, kLength.max});
    return lift;
}

ShapeSpec read_file_shape(const Table& table) {
    table.allow_only({"type", "path", "scale", "size", "elements", "extrude", "layers", "taper",
                      "twist", "inflate", "revolve", "up", "merge", "crease"});
    ImportOptions options{.elements = read_elements(table), .lift = read_lift(table)};
    table.exclude("scale", "size");
    table.read("scale", options.scale, kLength);
    table.read("size", options.size, kLength);
    constexpr std::array<std::string_view, 2> kUpAxes{"y", "z"};
    table.read_choice("up", options.has_z_up, kUpAxes);
    table.read("merge", options.merges);
    ShapeSpec shape = imported_shape(read_path(table), options);
    if (const auto crease = table.find("crease"))
        shape.crease_angle = radians(crease->real({0.0, 180.0}));
    return shape;
}

ShapeSpec read_saved(const Table& table) {
    table.allow_only({"type", "path", "index"});
    const BodyFile file(read_path(table));
    int index = 0;
    table.read("index", index, {0.0, file.size() - 1.0});
    return saved_shape(file.read(index));
}

}  // namespace

ShapeSpec read_shape(const Table& table) {
    constexpr std::array<std::string_view, 19> kTypes{
        "box",      "sheet",       "polytope",    "duoprism",    "mesh",
        "file",     "saved",       "ball",        "hollow-ball", "spherinder",
        "cubinder", "duocylinder", "spheritorus", "torisphere",  "tiger",
        "noodle",   "implicit",    "bowl",        "half-space"};
    constexpr std::array kReaders{
        read_box,        read_sheet,       read_polytope,    read_duoprism,    read_inline_mesh,
        read_file_shape, read_saved,       read_ball,        read_hollow_ball, read_spherinder,
        read_cubinder,   read_duocylinder, read_spheritorus, read_torisphere,  read_tiger,
        read_noodle,     read_implicit,    read_bowl,        read_half_space};
    if (!table.find("type")) {
        // It may be there, misspelt.
        table.allow_only({"type",    "size",    "cells",   "elements", "radius",   "cavity",
                          "name",    "edge",    "sides",   "radii",    "vertices", "pentachora",
                          "path",    "scale",   "index",   "length",   "ring",     "rings",
                          "parts",   "blend",   "extrude", "layers",   "taper",    "twist",
                          "inflate", "revolve", "up",      "merge",    "crease",   "sphere"});
    }
    ShapeSpec shape = kReaders[table.require("type").choice(kTypes)](table);
    shape.place = table.place();
    return shape;
}

std::optional<int> read_elements(const Table& table) {
    if (const auto value = table.find("elements")) return read_count(*value, 1);
    return std::nullopt;
}

ShapeSpec imported_shape(const std::filesystem::path& path, const ImportOptions& options) {
    const auto solid = std::make_shared<const BudgetedMesh>(import_mesh(path, options));
    return {.place = {path.string()},
            .elements = static_cast<double>(solid->mesh.element_count()),
            .budget = solid->budget,
            .crease_angle = solid->crease_angle,
            .is_lifted = solid->is_lifted,
            .paint = solid->paint,
            .make_mesh = [solid] { return solid->mesh; },
            .dimensions = {{options.size ? "size" : "scale",
                            {{options.size.value_or(options.scale), "xyzw"}}}},
            .import = options};
}

ShapeSpec saved_shape(Body body) {
    ShapeSpec shape;
    for (const Piece& piece : body.pieces)
        shape.elements += piece.solid->finest().mesh.element_count();
    shape.saved = std::move(body);
    return shape;
}

ShapeSpec scaled(ShapeSpec shape, const Table& table) {
    double scale = 1.0;
    table.read("scale", scale, kLength);
    shape.dimensions = {{"scale", {{scale, "xyzw"}}}};
    shape.make_mesh = [scale, make = std::move(shape.make_mesh), place = table.place()] {
        SolidMesh mesh = make();
        mesh.vertices *= scale;
        check_size(mesh.vertices, place);
        return mesh;
    };
    return shape;
}

void check_element_limit(double elements, const Place& place) {
    if (elements > kMaxElements) {
        throw Error(
            place,
            fmt::format("this makes at least {:.0f} elements; the limit is 5 million", elements));
    }
    // A soft body takes more, and a rigid one hardly less while its surface is found.
    constexpr double kLeastBytesPerElement = 350.0;
    constexpr double kLeastCounted = 100'000;
    if (elements < kLeastCounted) return;
    if (const double limit = memory_limit_in_bytes(); kLeastBytesPerElement * elements > limit) {
        throw Error(
            place,
            fmt::format("{:.0f} elements need more than {:.2g} GB of memory, and there are {:.2g}",
                        elements, kLeastBytesPerElement * elements / 1e9, limit / 1e9));
    }
}

}  // namespace choron
