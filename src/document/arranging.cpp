#include <algorithm>
#include <cmath>
#include <limits>

#include "bodies/joining.h"
#include "document/clearance.h"
#include "document/edits.h"

namespace choron {
namespace {

/// Of 'x', 'y', 'z' or 'w'.
int axis_named(char name) {
    return static_cast<int>(std::string_view("xyzw").find(name));
}

void write_position(TableText& table, const std::string& prefix, const Vec4& position,
                    double scale) {
    const std::string value = tidy_list(position, scale);
    if (value != "[0, 0, 0, 0]" || table.has(prefix + "position"))
        table.set(prefix + "position", value);
}

void write_angles(TableText& table, const std::string& prefix, const Bivector& angles) {
    const std::string value = toml_rotation(turns_of(
        angles.unaryExpr([](double angle) { return radians(tidied(degrees(angle), 100.0)); })));
    value == "[]" ? table.erase(prefix + "rotation") : table.set(prefix + "rotation", value);
}

void write_frame(TableText& table, const std::string& prefix, const Frame& frame, bool has_turned,
                 double scale) {
    write_position(table, prefix, frame.position, scale);
    if (has_turned) write_angles(table, prefix, angles_from_rotation(frame.rotation));
}

/// Visits the path and the spec of each pin and region that has a place.
template <class Visit>
void for_each_part(const TableText& table, const BodySpec& spec, const Visit& visit) {
    const std::vector<std::string> pins = table.tables("pin");
    const std::vector<std::string> regions = table.tables("region");
    for (std::size_t i = 0; i < pins.size(); ++i) {
        const PinSpec& pin = spec.pins[i];
        visit(pins[i] + ".", pin.frame, pin.ball ? std::nullopt : std::optional(pin.region),
              pin.ball);
    }
    for (std::size_t i = 0; i < regions.size(); ++i) {
        const RegionSpec& region = spec.regions[i];
        if (region.box || region.ball)
            visit(regions[i] + ".", region.frame, region.box, region.ball);
    }
}

/// `map` is affine, and need not be rigid.
void carry_joints(Transaction& edit, const SetUp& before, const BodyIds& bodies, const Frame& map,
                  bool is_rigid) {
    const State& start = before.scene.start;
    const std::vector<SceneText::Entry*> entries = edit.text.list("joint");
    for (std::size_t i = 0; i < start.joints.size(); ++i) {
        Joint joint = start.joints[i];
        const auto moves = [&](int side) {
            return std::ranges::count(bodies, joint.ends[side].body) > 0;
        };
        const auto mapped = [&](const JointFrame& frame) {
            return JointFrame{is_rigid ? map.rotation * frame.axes : frame.axes,
                              map * frame.origin};
        };
        std::optional<JointFrames> frames = frames_of(joint, start);
        if (!frames || !(moves(0) || moves(1))) continue;
        if (entries[i]->table.has("saved")) {
            if (joint.is_strand() || !joint.ends[1].is_world()) continue;
            joint.ends[1].rest = mapped(joint.ends[1].rest);
            entries[i]->table.set("saved", toml_saved_ends(joint));
            continue;
        }
        for (const int side : {0, 1}) {
            if (moves(joint.is_strand() ? side : leading_end(joint, start)))
                (*frames)[side] = mapped((*frames)[side]);
        }
        if (!entries[i]->table.has("length"))
            joint.length = ((*frames)[1].origin - (*frames)[0].origin).norm();
        set_joint(edit, i, joint, frames);
    }
}

/// The part of a shape's dimensions that says most narrowly how far it reaches along an axis.
const Dimension::Part* governing_part(const ShapeSpec& shape, int axis) {
    const Dimension::Part* best = nullptr;
    for (const Dimension& dimension : shape.dimensions) {
        for (const Dimension::Part& part : dimension.parts) {
            if (part.axes.find("xyzw"[axis]) == std::string_view::npos) continue;
            if (best == nullptr || part.axes.size() < best->axes.size()) best = &part;
        }
    }
    return best;
}

void write_dimension(TableText& table, const Dimension& dimension) {
    std::vector<double> values;
    values.reserve(dimension.parts.size());
    for (const auto& [value, axes] : dimension.parts) {
        if (value <= 0.0) throw Error("a shape's lengths must be above zero");
        values.push_back(tidied(value, 10.0 * value));
    }
    table.set(fmt::format("shape.{}", dimension.key),
              values.size() == 1 ? fmt::to_string(values[0]) : toml_list(values));
}

/// Pins, regions and joints keep their places in a body that grows about its own origin.
void carry_growth(Transaction& edit, const SetUp& before, BodyId id, const Vec4& factors) {
    const BuiltBody& built = before.built(id);
    const Frame& placement = built.spec.placement;
    const Frame growth = placement * Frame{factors.asDiagonal()} * placement.inverse();
    const double scale = scale_of(built.body);
    TableText& table = edit.text.body(id).table;
    for_each_part(built.entry.table, built.spec,
                  [&](const std::string& prefix, const Frame& frame, const std::optional<Box>& box,
                      const std::optional<Ball>& ball) {
                      const Frame own = frame.inverse() * growth * frame;
                      if (ball) {
                          table.set(prefix + "centre", tidy_list(own * ball->centre, scale));
                          table.set(
                              prefix + "radius",
                              fmt::to_string(tidied(factors.maxCoeff() * ball->radius, scale)));
                      }
                      if (!box) return;
                      const Vec4 half = own.rotation.cwiseAbs() * box->size() / 2.0;
                      table.set(prefix + "min", tidy_list(Vec4(own * box->centre() - half), scale));
                      table.set(prefix + "max", tidy_list(Vec4(own * box->centre() + half), scale));
                  });
    carry_joints(edit, before, {id}, growth, false);
}

/// The height by which a box must rise to be clear of all the others.
double lift_over(Box box, const std::vector<Box>& others) {
    const double bottom = box.min.y();
    for (const Box& other : others) {
        Box column = box.grown(-1e-6 * box.size().maxCoeff());
        column.max.y() = std::max(column.max.y(), other.max.y());
        if (column.meets(other)) box.min.y() = other.max.y();
    }
    return box.min.y() - bottom;
}

}  // namespace

void write_moved(TableText& table, const BodySpec& spec, const Frame& motion, double scale) {
    const bool has_turned = !motion.rotation.isIdentity(1e-9);
    const Vec4 pivot = pivot_of(spec.shape);
    for_each_part(TableText(table), spec,
                  [&](const std::string& prefix, const Frame& frame, const auto&, const auto&) {
                      write_frame(table, prefix, motion * frame, has_turned, scale);
                  });
    write_frame(table, "",
                {motion.rotation * spec.placement.rotation,
                 motion * Vec4(pivot + spec.placement.position) - pivot},
                has_turned, scale);
}

double scale_of(const Body& body) {
    return body.rest_box.size().maxCoeff();
}

Bivector angles_of(const BodySpec& spec) {
    Bivector typed = Bivector::Zero();
    for (const Turn& turn : spec.turns) typed[turn.plane] += turn.angle;
    const Mat4& rotation = spec.placement.rotation;
    return rotation_from_angles(typed).isApprox(rotation) ? typed : angles_from_rotation(rotation);
}

void move_bodies(Transaction& edit, const BodyIds& bodies, const Frame& motion) {
    const auto before = edit.built();
    for (const BodyId id : bodies) {
        const BuiltBody& built = before->built(id);
        write_moved(edit.text.body(id).table, built.spec, motion, scale_of(built.body));
    }
    carry_joints(edit, *before, bodies, motion, true);
}

void place_body(Transaction& edit, BodyId body, const Vec4& position, const Bivector& angles) {
    const auto before = edit.built();
    const BodySpec& spec = before->built(body).spec;
    const Mat4 turn = rotation_from_angles(angles) * spec.placement.rotation.transpose();
    const Vec4& old = spec.placement.position;
    move_bodies(edit, {body}, Frame::about(pivot_of(spec.shape) + old, turn, position - old));
    if (angles != angles_of(spec)) write_angles(edit.text.body(body).table, "", angles);
}

Vec4 growth_along(const ShapeSpec& shape, int axis, double factor) {
    Vec4 factors = Vec4::Ones();
    if (const Dimension::Part* part = governing_part(shape, axis)) {
        for (const char name : part->axes) factors[axis_named(name)] = factor;
    }
    return factors;
}

// A part grows if all of its axes do. The others are written too, or their defaults would follow.
void resize_body(Transaction& edit, BodyId body, const Vec4& factors) {
    const auto before = edit.built();
    const ShapeSpec& shape = before->built(body).spec.shape;
    if (shape.dimensions.empty()) throw Error("a body that is cut or bent cannot be resized");
    for (Dimension dimension : shape.dimensions) {
        for (auto& [value, axes] : dimension.parts) {
            const auto grows = [&](char name) { return factors[axis_named(name)] != 1.0; };
            if (!axes.empty() && std::ranges::all_of(axes, grows))
                value *= factors[axis_named(axes.front())];
        }
        write_dimension(edit.text.body(body).table, dimension);
    }
    carry_growth(edit, *before, body, factors);
}

void set_dimension(Transaction& edit, BodyId body, const Dimension& dimension) {
    const auto before = edit.built();
    const ShapeSpec& shape = before->built(body).spec.shape;
    const auto old = std::ranges::find(shape.dimensions, dimension.key, &Dimension::key);
    if (old == shape.dimensions.end()) return;
    write_dimension(edit.text.body(body).table, dimension);
    Vec4 factors = Vec4::Ones();
    for (int axis = 0; axis < 4; ++axis) {
        for (std::size_t i = 0; i < old->parts.size(); ++i) {
            if (governing_part(shape, axis) == &old->parts[i])
                factors[axis] = dimension.parts[i].value / old->parts[i].value;
        }
    }
    carry_growth(edit, *before, body, factors);
}

void set_down(Transaction& edit, BodyIds bodies, const State& world) {
    std::vector<Body> others = world.bodies;
    std::erase_if(others,
                  [&](const Body& body) { return std::ranges::count(bodies, body.id) > 0; });
    std::ranges::sort(bodies, {},
                      [&](BodyId id) { return bounds_of(edit.built()->body(id)).min.y(); });
    for (const BodyId id : bodies) {
        const Settings settings = edit.built()->scene.start.settings;
        const std::optional<double> floor =
            settings.floor || !settings.walls ? settings.floor : settings.walls->min.y();
        if (const auto gap = clearance(edit.built()->body(id), others, floor))
            move_bodies(edit, {id}, {.position = -*gap * Vec4::UnitY()});
        others.push_back(edit.built()->body(id));
    }
}

void make_room(Transaction& edit, const BodyIds& bodies, const State& world,
               std::span<const Vec4> shifts) {
    const auto before = edit.built();
    Box own;
    for (const BodyId id : bodies) own = own.joined(bounds_of(before->body(id)));
    std::vector<Box> others;
    for (const Body& body : world.bodies) {
        if (std::ranges::count(bodies, body.id) == 0 && !body.pieces.empty())
            others.push_back(bounds_of(body));
    }
    std::ranges::sort(others, {}, [](const Box& box) { return box.max.y(); });

    Vec4 best = Vec4::Zero();
    double least_lift = std::numeric_limits<double>::infinity();
    for (Vec4 shift : shifts) {
        if (const auto& walls = before->scene.start.settings.walls)
            shift = shift.cwiseMin(walls->max - own.max).cwiseMax(walls->min - own.min);
        const double lift = lift_over({own.min + shift, own.max + shift}, others);
        if (lift >= least_lift) continue;
        least_lift = lift;
        best = shift + lift * Vec4::UnitY();
    }
    move_bodies(edit, bodies, {.position = best});
}

}  // namespace choron
