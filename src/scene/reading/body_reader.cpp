#include "scene/reading/body_reader.h"

#include <fmt/core.h>

#include <charconv>

#include "scene/reading/material_reader.h"
#include "scene/reading/shape_reader.h"
#include "scene/reading/view_reader.h"

namespace choron {
namespace {

constexpr std::size_t kMostRegions = 16;

Bivector read_spin(const Table& owner) {
    Bivector spin = Bivector::Zero();
    for (const Table& table : owner.tables("spin")) {
        for (const Value& rate : table.values()) {
            const auto plane = find_name(rate.key(), kPlaneNames);
            if (!plane) throw Error(rate.place(), unknown_name("plane", rate.key(), kPlaneNames));
            spin[static_cast<Plane>(*plane)] += rate.real();
        }
    }
    return spin;
}

Colour read_colour(const Value& value) {
    const std::string text = value.text();
    unsigned rgb = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, rgb, 16).ptr != end) {
        throw value.error(fmt::format("must look like \"#ff8800\", not {}", quoted_word(text)));
    }
    const auto channel = [&](unsigned shift) {
        return static_cast<float>(rgb >> shift & 255U) / 255;
    };
    return {channel(16), channel(8), channel(0)};
}

void read_look(const Table& table, Look& look) {
    table.allow_only({"pattern", "colour", "accent", "finish"});
    table.read_choice("finish", look.finish, kFinishNames);
    if (look.pattern == Pattern::kModel && (table.find("colour") || table.find("accent")))
        look.pattern = Pattern::kGrid;
    table.read_choice("pattern", look.pattern, kPatternNames);
    if (const auto colour = table.find("colour")) look.colour = read_colour(*colour);
    if (const auto accent = table.find("accent")) look.accent = read_colour(*accent);
}

Frame read_frame(const Table& table) {
    Frame frame{rotation_of(read_turns(table))};
    table.read("position", frame.position, kCoordinate);
    return frame;
}

PinSpec read_pin(const Table& table) {
    table.allow_only({"min", "max", "radius", "velocity", "spin", "centre", "start", "stop",
                      "position", "rotation"});
    table.exclude("min", "radius");
    table.exclude("max", "radius");
    PinSpec pin{.place = table.place(), .frame = read_frame(table)};
    if (const auto radius = table.find("radius")) {
        pin.ball = {table.require("centre").vector<4>(kCoordinate), radius->real(kLength)};
    } else {
        pin.region = {table.require("min").vector<4>(), table.require("max").vector<4>()};
        if (pin.region.size().minCoeff() < 0.0)
            throw Error(pin.place, "this pin catches no vertex, since its min is above its max");
    }
    table.read("velocity", pin.motion.velocity);
    pin.motion.spin = read_spin(table);
    if (const auto centre = table.find("centre")) pin.centre = centre->vector<4>(kCoordinate);
    table.read("start", pin.motion.start, kStep);
    table.read("stop", pin.motion.stop, {static_cast<double>(pin.motion.start), kStep.max});
    return pin;
}

void check_fit_for(const ShapeSpec& shape, const Material& material, const Table& owner) {
    if (shape.is_sheet() && material.model != Model::kArap)
        throw owner.require("material").error(R"(must have the model "arap" for a sheet)");
    if (shape.is_sheet() && material.yields())
        throw owner.require("material")
            .error("cannot have a yield_strain for a sheet: only solids flow");
}

RegionSpec read_body_region(const Table& table, const BodySpec& body) {
    table.allow_only(
        {"name", "material", "rind", "min", "max", "centre", "radius", "position", "rotation"});
    if (body.regions.size() == kMostRegions)
        throw Error(table.place(), "a body can have at most 16 regions");
    const Value material = table.require("material");
    RegionSpec region{.place = table.place(),
                      .frame = read_frame(table),
                      .material = read_material(material, body.material)};
    check_fit_for(body.shape, region.material, table);
    for (const std::string_view key : {"mass_damping", "stiffness_damping"}) {
        if (const auto value = material.is_text() ? std::nullopt : material.table().find(key))
            throw value->error("holds for a whole body, so give it in the body's own material");
    }
    region.material.region = fmt::format("region {}", body.regions.size() + 1);
    table.read("name", region.material.region);

    if (table.find("min") || table.find("max"))
        region.box = {table.require("min").vector<4>(), table.require("max").vector<4>()};
    if (table.find("centre") || table.find("radius"))
        region.ball = {table.require("centre").vector<4>(kCoordinate),
                       table.require("radius").real(kLength)};
    if (const auto rind = table.find("rind")) {
        if (body.shape.is_sheet()) throw rind->error("needs a solid: a sheet is all surface");
        region.rind = rind->real(kLength);
    }
    if (!region.box && !region.ball && !region.rind)
        throw Error(table.place(),
                    "this region needs a rind, a min and max, or a centre and radius");
    return region;
}

/// A saved body's own name, material and look take the place of the defaults.
void start_from(const Body& saved, const Table& table, BodySpec& body) {
    for (const std::string_view key : {"velocity", "spin", "stretch"}) {
        if (const auto value = table.find(key))
            throw value->error("cannot be given to a saved body, which keeps its own motion");
    }
    body.name = saved.name;
    body.material = saved.materials.front();
    body.look = saved.look;
    body.kind = saved.kind;
    body.restitution = saved.restitution;
    body.friction = saved.friction;
}

void read_identity(const Table& table, BodySpec& body) {
    table.read("name", body.name);
    if (const auto material = table.find("material"))
        body.material = read_material(*material, body.material);
    if (const auto look = table.find("look")) read_look(look->table(), body.look);
    table.read("hidden", body.look.is_hidden);
    table.read_choice("kind", body.kind, kKindNames);
    table.read("restitution", body.restitution, {0.0, 1.0});
    table.read("friction", body.friction, {0.0, 1e3});
}

void check_kind(const Table& table, BodySpec& body) {
    if (body.shape.is_half_space) {
        if (const auto kind = table.find("kind"); kind && body.kind != Kind::kStatic)
            throw kind->error(R"(must be "static" for a half-space, which has no end)");
        body.kind = Kind::kStatic;
    }
    if (body.kind != Kind::kSoft && body.stretch != Vec4::Ones())
        throw table.require("stretch").error("needs a soft body: no other can start deformed");
    if (body.kind == Kind::kStatic && !body.pins.empty())
        throw Error(body.pins.front().place,
                    "a static body needs no pin: give it a velocity or spin");
}

}  // namespace

std::string read_name_of_body(const Value& value, std::span<const BodySpec> bodies) {
    for (const BodySpec& body : bodies) {
        if (lowercase(body.name) == lowercase(value.text())) return body.name;
    }
    throw unknown_body(value, bodies);
}

BodySpec read_body(const Table& table, int index, const ShapeReader& shape_of) {
    table.allow_only({"name", "shape", "position", "rotation", "velocity", "spin", "stretch",
                      "material", "look", "kind", "restitution", "friction", "pin", "region",
                      "hidden"});
    BodySpec body{.name = fmt::format("body {}", index + 1), .look = default_look(index)};
    body.placement = read_frame(table);
    body.turns = read_turns(table);
    table.read("velocity", body.velocity);
    body.spin = read_spin(table);
    table.read("stretch", body.stretch, {-1e6, 1e6});
    for (const Table& pin : table.tables("pin")) body.pins.push_back(read_pin(pin));
    const Table shape = table.require("shape").table();
    body.shape = shape_of ? shape_of(shape, index) : read_shape(shape);
    if (body.shape.paint) body.look.pattern = Pattern::kModel;
    if (body.shape.saved) start_from(*body.shape.saved, table, body);
    read_identity(table, body);
    check_kind(table, body);
    check_fit_for(body.shape, body.material, table);
    for (const Table& region : table.tables("region"))
        body.regions.push_back(read_body_region(region, body));
    return body;
}

}  // namespace choron
