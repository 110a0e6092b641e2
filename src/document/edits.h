#pragma once

#include <optional>
#include <span>
#include <string>

#include "bodies/joint_rows.h"
#include "document/set_up.h"
#include "scene/writing.h"

// The edits of a document. Each writes plain numbers where a person would, and throws if it cannot
// be made. Those that take a `world` are told how things stand in the running one; while none is
// running, that is the set-up's own start.

namespace choron {

// Bodies.

/// `lines` are the keys of a [[body]]. It gets a name that no other has.
BodyId add_body(Transaction& edit, std::string_view lines);

/// With the joints between them, and as they are in the world. The copies lie on the originals.
BodyIds duplicate_bodies(Transaction& edit, const BodyIds& bodies, const State& world);

/// Their joints go too, as do the captions and a lesson's tasks that name them. The others keep
/// their names and colours.
void remove_bodies(Transaction& edit, const BodyIds& bodies);

/// Joints, captions and a lesson's goals follow.
void rename_body(Transaction& edit, BodyId body, const std::string& name);

/// Any key of a [[body]], by its path. With no value, it is taken out.
void set_body_key(Transaction& edit, BodyId body, std::string_view path,
                  const std::optional<std::string>& value);

/// Index 0 is its own, and the others are those of its regions.
void set_material(Transaction& edit, BodyId body, std::size_t index, const Material& material);
void set_look(Transaction& edit, BodyId body, const Look& look);

// Mesh files.

/// It keeps the file's coordinates, and is stiff enough to stand.
BodyId add_model(Transaction& edit, const std::filesystem::path& file, ImportOptions options);
void set_import_options(Transaction& edit, BodyId body, const ImportOptions& options);

/// For `Transaction::know`.
std::shared_ptr<const BuiltBody> known_shape(std::string text, ShapeSpec shape);

// Arranging. Pins, regions and joints come along.

/// The six angles of `rotation_from_angles`: as they were typed, if they were in that order.
Bivector angles_of(const BodySpec& spec);

void place_body(Transaction& edit, BodyId body, const Vec4& position, const Bivector& angles);
void move_bodies(Transaction& edit, const BodyIds& bodies, const Frame& motion);

/// The factors along a shape's own axes by which it grows when it is pulled along one: a ball grows
/// every way. They are all 1 if it has no such dimension.
Vec4 growth_along(const ShapeSpec& shape, int axis, double factor);

/// By factors that `growth_along` has given, or by the same one every way.
void resize_body(Transaction& edit, BodyId body, const Vec4& factors);
void set_dimension(Transaction& edit, BodyId body, const Dimension& dimension);

/// Lowers or lifts each along y until it touches what is below it.
void set_down(Transaction& edit, BodyIds bodies, const State& world);

/// Moves them by the first of the shifts that leaves them inside any walls and clear of all else,
/// or else by the one after which they need the least lifting.
void make_room(Transaction& edit, const BodyIds& bodies, const State& world,
               std::span<const Vec4> shifts);

// Taking over from a running world.

/// Makes the places that these bodies have in the world their start, and so for all that is joined
/// to them. One that is cut or dented becomes a saved body. So does one that is out of shape by
/// more than `tolerance` times its size, and any other takes its rest shape.
void restate(Transaction& edit, const BodyIds& bodies, const State& world, double tolerance);

/// For arranging, where a jelly that has sagged is to keep its shape's numbers.
inline constexpr double kAnyDeformation = 1e9;

/// The same for every body, with its velocity and spin. Events that have happened are taken out.
void restate_world(Transaction& edit, const State& world);

/// Where a point of a body at rest is in the set-up.
Vec4 point_in_set_up(const SetUp& set_up, BodyId body, const Vec4& rest_point);

/// A ball that falls between the vertices grows to take the nearest.
void add_pin(Transaction& edit, BodyId body, Ball ball);
void remove_pins(Transaction& edit, BodyId body, const Ball& ball);

// Joints.

/// Its ends are to have these frames in the set-up. Of the joint's own ends, only the bodies count.
void add_joint(Transaction& edit, const Joint& joint, const JointFrames& frames);

/// The same, in place of one that is there. Without frames, its ends stay where they are.
void set_joint(Transaction& edit, std::size_t index, const Joint& joint,
               const std::optional<JointFrames>& frames = std::nullopt);
void remove_joint(Transaction& edit, std::size_t index);

/// Gives a spring that has no stiffness, and a motor that has no force, what suits the lighter of
/// the bodies that can move. With its mass m and its width d,
///
///     k = 3 m g / d,    c = 0.05 sqrt(k m),    torque = 10 m g d, or force = 10 m g.
///
/// So the spring sags by a third of that width, with a damping ratio of 2.5%.
Joint suited_to_load(Joint joint, const State& state);

/// The end whose point a joint that is no strand is written with, and so goes with.
int leading_end(const Joint& joint, const State& state);

/// Rewrites the joints' `bodies` wherever names or numbers have changed since `before`.
void name_joined_bodies(Transaction& edit, const SetUp& before, const std::vector<Body>& bodies);

// The world and its views.

void set_settings(Transaction& edit, const Settings& settings);
void set_home(Transaction& edit, const View& view, const Display& display);

/// Shots that are as they were stay as they were typed.
void set_film(Transaction& edit, const Film& film);

void add_bookmark(Transaction& edit, const Bookmark& bookmark);
void rename_bookmark(Transaction& edit, std::size_t index, const std::string& name);
void remove_bookmark(Transaction& edit, std::size_t index);

// What the edits share.

/// Writes the keys that differ, and takes out those that have gone. `prefix` is like "material.".
void change_keys(TableText& table, const std::string& prefix, const Keys& from, const Keys& to);

/// Writes a body's `position` and `rotation` as they are after a motion, and takes its pins and
/// regions along. Its joints are the caller's to see to.
void write_moved(TableText& table, const BodySpec& spec, const Frame& motion, double scale);

/// The scale to which a body's lengths are rounded: its longest side at rest.
double scale_of(const Body& body);

/// Rounded to a millionth of the scale or so, which leaves numbers that people can read.
double tidied(double value, double scale);

template <class Vector>
std::string tidy_list(const Vector& values, double scale) {
    return toml_list(values.unaryExpr([&](double value) { return tidied(value, scale); }).eval());
}

}  // namespace choron
