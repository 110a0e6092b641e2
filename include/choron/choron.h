#pragma once

// Choron's library: a 4D world to build, step, grab, cut, slice and read. Units are SI, and y is
// up. Bodies and tools are described in the words of scene files, which scenes.md in the manual
// lists.

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

namespace choron::api {

/// x, y, z and w.
using Vector = std::array<double, 4>;

/// Bad input, or a step that cannot be taken. A call that is refused leaves its world as it was.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The 3-space { x : n . x = offset }, where n is `normal` brought to unit length.
struct Hyperplane {
    Vector normal{0.0, 0.0, 0.0, 1.0};
    double offset = 0.0;
};

/// A solid. Its pentachora count vertices from 0, and may have either orientation.
struct Mesh {
    std::vector<Vector> vertices;
    std::vector<std::array<int, 5>> pentachora;
};

/// What a hyperplane shows of all bodies, in its own coordinates: x, y and z, turned by the
/// shortest rotation that takes w to its normal.
struct Section {
    std::vector<std::array<double, 3>> vertices;
    std::vector<std::array<int, 3>> triangles;  ///< anticlockwise from outside
    double volume = 0.0;
    double area = 0.0;
};

/// A connected part of a body. An element that a cut crosses is kept whole on both sides of it, so
/// the mesh can reach beyond the matter.
struct Piece {
    Mesh rest;             ///< a sheet's tetrahedra have their first corner again as the fifth
    std::vector<int> ids;  ///< of the vertices, which keep them through cuts
    std::vector<Vector> positions;
    std::vector<Vector> velocities;
    double rest_volume = 0.0;  ///< of its matter
};

/// A copy of a body's state, with its totals.
struct Body {
    std::string name;
    std::vector<Piece> pieces;
    double mass = 0.0;
    double volume = 0.0;  ///< now, with inverted elements counting as negative
    Vector centre{};
    Vector momentum{};
    std::array<double, 6> angular_momentum{};  ///< about its centre: xy, xz, xw, yz, yw, zw
    double kinetic_energy = 0.0;
    double elastic_energy = 0.0;
};

/// A copy of a joint's state.
struct Joint {
    Vector force{};       ///< on its first body, as a mean over the last step
    double gap = 0.0;     ///< how far its ends are from where it should hold them
    double travel = 0.0;  ///< of a slider in metres, or of a hinge in radians
    bool broken = false;
};

/// A scene's bodies are 0, 1, 2 and so on. A world never gives out the same id twice.
using BodyId = int;
using HandId = int;

/// In place of a body: the floor, a wall or the poking ball.
inline constexpr BodyId kNoBody = -1;

/// A point at which two things pushed on each other in the last step.
struct Contact {
    std::array<BodyId, 2> bodies{};
    Vector position{};
    Vector normal{};  ///< from the second body to the first
    Vector force{};   ///< on the first, friction included
};

/// The ways in which a piece vibrates about its rest shape. A free piece's first ten are rigid.
struct Modes {
    std::vector<double> eigenvalues;          ///< in rad^2/s^2, ascending
    std::vector<std::vector<Vector>> shapes;  ///< at its vertices, with unit modal mass
};

/// A copy is a world of its own. Different worlds may be used from different threads at once.
class World {
public:
    /// One with no bodies. `settings` holds the keys of a scene's [world] table.
    explicit World(std::string_view settings = "");

    /// From a scene file, a mesh file or a built-in scene's name. Its events come on time.
    static World load(const std::string& source);

    World(const World& other);
    World& operator=(const World& other);
    ~World();

    /// `keys` are those of a scene's [[body]] table. With a mesh, they have no `shape`.
    BodyId add_body(std::string_view keys);
    BodyId add_body(const Mesh& mesh, std::string_view keys = "");
    void remove_body(BodyId body);

    /// `keys` are those of a scene's [[joint]] table, with places as they are now. Returns its
    /// index among the `joints`, which it keeps when it breaks.
    int add_joint(std::string_view keys);
    void break_joint(int joint);

    void step(int count = 1);

    /// For `step`; 0, the default, is one for each core. The results do not depend on it.
    void set_threads(int count);

    /// Takes hold of the body point that is nearest to `point`.
    HandId grab(const Vector& point);

    /// Sends a hand to `goal` in a straight line, over the next steps. These two do nothing to one
    /// whose matter has gone, or that an undo has opened.
    void move(HandId hand, const Vector& goal, int steps = 1);
    void release(HandId hand);

    /// Cuts right through all that the hyperplane meets. Pieces move apart at the speed `part`.
    void cut(const Hyperplane& blade, double part = 0.0);

    /// Uses any tool now. `keys` are those of a scene's [[event]] table, without `step`.
    void use(std::string_view keys);

    /// One for each vertex of a piece, which is counted as in `Body::pieces`. A rigid piece takes
    /// the nearest rigid motion, and pins take their vertices back.
    void set_positions(BodyId body, const std::vector<Vector>& positions, int piece = 0);
    void set_velocities(BodyId body, const std::vector<Vector>& velocities, int piece = 0);

    /// Pushes during the next steps: at the body's point that is now nearest to `point`, or else on
    /// all of it, as gravity does. Forces add up.
    void apply_force(BodyId body, const Vector& force, const std::optional<Vector>& point = {},
                     int steps = 1);

    Section slice(const Hyperplane& plane = {}) const;

    std::vector<BodyId> bodies() const;
    Body body(BodyId body) const;
    std::vector<Joint> joints() const;
    std::vector<Contact> contacts() const;

    /// As `body` has them, but without the cost of its totals.
    std::vector<Piece> pieces(BodyId body) const;

    /// Each element's principal stretches, descending. The last is negative if it is inverted, and
    /// 1 in a sheet.
    std::vector<Vector> stretches(BodyId body, int piece = 0) const;

    Modes modes(BodyId body, int count = 30, int piece = 0) const;

    int steps() const;
    double time() const;

    /// Steps that diverged and were rolled back.
    int recoveries() const;

    /// Of all positions, velocities and topology.
    std::uint64_t state_hash() const;

    /// Writes a scene that starts from here, for `load` or the window, and a .chbody beside it.
    void save(const std::filesystem::path& scene) const;

    /// Writes every step from here on to a .chrec file, until `stop_recording` or the world's end.
    void record(const std::filesystem::path& file);
    void stop_recording();

    struct [[gnu::visibility("hidden")]] Inner;

private:
    explicit World(std::unique_ptr<Inner> inner);

    std::unique_ptr<Inner> inner_;
};

}  // namespace choron::api

#pragma GCC visibility pop
