#include "scene/reading/joint_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <Eigen/LU>
#include <algorithm>
#include <span>

#include "bodies/joining.h"
#include "scene/reading/body_reader.h"

namespace choron {
namespace {

constexpr Range kForce{1e-15, 1e30};

/// A rope may start taut by this share of its length, as when that was rounded.
constexpr double kRoundedLength = 0.01;

std::vector<std::string_view> keys_of(const Joint& joint) {
    std::vector<std::string_view> keys{"type", "bodies", "at", "breaks_at", "collide", "saved"};
    if (joint.has_travel()) keys.insert(keys.end(), {"limits", "motor"});
    if (joint.is_strand()) keys.insert(keys.end(), {"to", "length"});
    switch (joint.type) {
        case JointType::kSlider:
        case JointType::kAxle: keys.emplace_back("axis"); break;
        case JointType::kHinge:
        case JointType::kDoubleHinge: keys.emplace_back("plane"); break;
        case JointType::kSpring: keys.insert(keys.end(), {"stiffness", "damping"}); break;
        default: break;
    }
    return keys;
}

const Body& read_joined_body(const Value& value, const State& state) {
    if (!value.is_text()) {
        const int id = value.integer(kStep);
        if (const Body* body = state.find_body(id)) return *body;
        throw value.error(
            fmt::format("has the number {}, which is no body's; they count from 0", id));
    }
    const std::string name = value.text();
    for (const bool heeds_case : {true, false}) {
        const auto has_it = [&](const Body& body) {
            return heeds_case ? body.name == name : lowercase(body.name) == lowercase(name);
        };
        const auto count = std::ranges::count_if(state.bodies, has_it);
        if (count == 1) return *std::ranges::find_if(state.bodies, has_it);
        if (count > 1)
            throw value.error(
                fmt::format("names {}, but {} bodies have that name", quoted_word(name), count));
    }
    throw unknown_body(value, state.bodies);
}

/// The second is null for the world.
std::array<const Body*, 2> read_bodies(const Value& value, const State& state) {
    const std::vector<Value> names = value.is_text() ? std::vector{value} : value.list();
    if (names.empty() || names.size() > 2)
        throw value.error("must name two bodies, or one that is tied to the world");
    const std::array bodies{&read_joined_body(names[0], state),
                            names.size() == 2 ? &read_joined_body(names[1], state) : nullptr};
    if (bodies[0] == bodies[1]) throw value.error("names the same body twice");
    return bodies;
}

std::vector<Vec4> read_plane(const Value& value) {
    if (value.is_text()) {
        const std::string name = lowercase(value.text());
        const auto reversed = find_name(std::string(name.rbegin(), name.rend()), kPlaneNames);
        const auto [i, j] = kPlaneAxes[reversed ? *reversed : value.choice(kPlaneNames)];
        return {Vec4::Unit(reversed ? j : i), Vec4::Unit(reversed ? i : j)};
    }
    const std::vector<Value> items = value.list(2);
    const Vec4 first = items[0].direction();
    const Vec4 second = items[1].direction();
    const Vec4 across = second - second.dot(first) * first;
    if (across.norm() < 1e-6) throw value.error("has two vectors in line, which span no plane");
    return {first, across.normalized()};
}

/// The first are the axis or the plane.
Mat4 read_axes(const Table& table, JointType type) {
    std::vector<Vec4> given;
    if (type == JointType::kSlider || type == JointType::kAxle)
        given = {table.require("axis").direction()};
    if (type == JointType::kHinge || type == JointType::kDoubleHinge)
        given = read_plane(table.require("plane"));
    Mat4 axes;
    Mat4 left = Mat4::Identity();
    for (int i = 0; i < 4; ++i) {
        int longest = 0;
        left.diagonal().maxCoeff(&longest);
        axes.col(i) = i < std::ssize(given) ? given[i] : left.col(longest).normalized();
        left -= axes.col(i) * axes.col(i).transpose();
    }
    return axes;
}

JointEnd read_end(const Value& place, const Mat4& axes, const Body* body) {
    const JointFrame frame{axes, place.vector<4>(kCoordinate)};
    if (body == nullptr) return {.rest = frame};
    if (std::optional<JointEnd> end = end_on(*body, frame)) return std::move(*end);
    if (body->pieces.empty())
        throw place.error(fmt::format("is on {}, which has been erased", quoted_word(body->name)));
    const Foothold held = nearest_now(body->pieces, frame.origin);
    const Vec4 nearest = held.nearest.point.at(held.piece->x());
    throw place.error(fmt::format("lies outside the soft body {}, whose nearest point is [{:.4g}]",
                                  quoted_word(body->name),
                                  fmt::join(std::span(nearest.data(), 4), ", ")));
}

void read_ends(const Table& table, std::array<const Body*, 2> bodies, Joint& joint) {
    const Mat4 axes = read_axes(table, joint.type);
    const Value at = table.require("at");
    const Value to = joint.is_strand() ? table.require("to") : at;
    joint.ends = {read_end(at, axes, bodies[0]), read_end(to, axes, bodies[1])};
    joint.lever = lever_for(joint);
    for (const JointEnd& end : joint.ends) {
        if (end.grip && end.solid->is_sheet() && !joint.has_no_axes())
            throw table.require("type").error(
                R"(must be "ball", "spring" or "rope" on a soft sheet)");
    }
    const double span = (to.vector<4>() - at.vector<4>()).norm();
    joint.length = span;
    table.read("length", joint.length, {0.0, kLength.max});
    if (joint.type == JointType::kRope && joint.length < (1.0 - kRoundedLength) * span)
        throw table.require("length").error(
            fmt::format("must be at least {:.6g}, for the rope to reach", span));
}

/// A saved scene says where the ends are at rest, since the bodies may be cut and bent.
void read_saved_ends(const Table& table, std::array<const Body*, 2> bodies, Joint& joint) {
    for (const std::string_view key : {"at", "to", "axis", "plane"}) table.exclude("saved", key);
    const Table saved = table.require("saved").table();
    saved.allow_only({"lever", "travel", "ends"});
    joint.lever = saved.require("lever").real({1e-12, kLength.max});
    saved.read("travel", joint.travel, kCoordinate);
    table.read("length", joint.length, {0.0, kAnyNumber.max});
    const std::vector<Value> ends = saved.require("ends").list(2);
    for (const int side : {0, 1}) {
        const Table own = ends[side].table();
        own.allow_only({"origin", "axes", "foothold", "piece"});
        JointEnd& end = joint.ends[side];
        if (bodies[side] != nullptr) end.body = bodies[side]->id;
        end.rest.origin = own.require("origin").vector<4>(kCoordinate);
        end.rest.axes = own.require("axes").vector<16>(kCoordinate).reshaped(4, 4);
        if (std::abs(end.rest.axes.determinant()) < 1e-6)
            throw own.require("axes").error("must span four dimensions");
        own.read("foothold", end.foothold, kCoordinate);
        own.read("piece", end.piece, kStep);
    }
}

void read_drive(const Table& table, Joint& joint) {
    if (const auto value = table.find("limits")) {
        const Eigen::Vector2d limits = value->vector<2>(kCoordinate);
        if (limits[0] > 0.0 || limits[1] < 0.0)
            throw value->error("must run from at most 0 to at least 0, where the joint starts");
        joint.limits = {joint.travel_unit() * limits[0], joint.travel_unit() * limits[1]};
    }
    if (const auto value = table.find("motor")) {
        const Table motor = value->table();
        motor.allow_only({"speed", "max_force"});
        joint.motor = {motor.require("speed").real(kCoordinate),
                       motor.require("max_force").real(kForce)};
    }
}

}  // namespace

Joint read_joint(const Table& table, const State& state) {
    if (std::ssize(state.joints) >= kMostJoints)
        throw Error(table.place(), fmt::format("a world holds up to {} joints", kMostJoints));
    Joint joint{.type = static_cast<JointType>(table.require("type").choice(kJointNames))};
    table.allow_only(keys_of(joint));
    const std::array<const Body*, 2> bodies = read_bodies(table.require("bodies"), state);
    (table.find("saved") ? read_saved_ends : read_ends)(table, bodies, joint);
    read_drive(table, joint);
    table.read("breaks_at", joint.breaks_at, kForce);
    joint.collides = joint.is_strand();
    table.read("collide", joint.collides);
    if (joint.type == JointType::kSpring) joint.stiffness = table.require("stiffness").real(kForce);
    table.read("damping", joint.damping, {0.0, kForce.max});
    return joint;
}

}  // namespace choron
