#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "api/inner.h"
#include "base/background.h"
#include "base/parallel.h"
#include "bodies/affine_fragment.h"
#include "scene/load.h"
#include "scene/reading/body_reader.h"
#include "scene/reading/event_reader.h"
#include "scene/reading/joint_reader.h"
#include "scene/reading/scene_reader.h"
#include "scene/reading/shape_reader.h"
#include "scene/save.h"
#include "scene/simulation.h"
#include "world/measures.h"

namespace choron::api {
namespace {

/// Background factors borrow `rand` and OpenBLAS from the host, so none may outlast a call.
struct BackgroundFence {
    ~BackgroundFence() { wait_for_background(); }
};

choron::Hyperplane checked_plane(const Hyperplane& plane) {
    const Vec4 normal(plane.normal.data());
    if (!normal.allFinite() || normal.isZero(0.0))
        throw Error("a normal must be finite, and not zero");
    require_within("an offset", plane.offset, kCoordinate);
    return {normal.stableNormalized(), plane.offset};
}

double element_count(const State& state) {
    double count = 0.0;
    for (const choron::Body& body : state.bodies) {
        for (const choron::Piece& piece : body.pieces) count += piece.solid->mesh.element_count();
    }
    return count;
}

Scene empty_scene(std::string_view settings) {
    return guarded([&] {
        return Scene{.start = {.settings = read_world(Table::parse(settings, "world.toml"))}};
    });
}

}  // namespace

std::vector<Vector> plain_points(const Points& points) {
    std::vector<Vector> list(points.cols());
    std::ranges::transform(points.colwise(), list.begin(),
                           [](const Vec4& point) { return plain(point); });
    return list;
}

Piece plain_piece(const choron::Piece& simulated) {
    const choron::Piece piece = unreduced(simulated);
    const Solid& solid = *piece.solid;
    std::vector<int> ids(solid.ancestry.size());
    std::ranges::transform(solid.ancestry, ids.begin(), &Ancestry::id);
    return {{plain_points(solid.mesh.vertices), solid.mesh.elements},
            std::move(ids),
            plain_points(piece.positions()),
            plain_points(piece.velocities()),
            solid.rest_volume};
}

Body totals_of(const choron::Body& body) {
    const BodyMeasures totals = measure(body);
    return {.name = body.name,
            .mass = totals.mass,
            .volume = totals.volume,
            .centre = plain(totals.centre),
            .momentum = plain(totals.momentum),
            .angular_momentum = plain(totals.angular_momentum),
            .kinetic_energy = totals.kinetic_energy,
            .elastic_energy = totals.elastic_energy};
}

choron::Body& World::Inner::body(BodyId id) {
    if (choron::Body* found = state().find_body(id)) return *found;
    throw Error(fmt::format("there is no body {}", id));
}

choron::Piece& World::Inner::piece(BodyId id, int index) {
    std::vector<choron::Piece>& pieces = body(id).pieces;
    if (index >= 0 && index < std::ssize(pieces)) return pieces[index];
    throw Error(fmt::format("body {} has no piece {}", id, index));
}

void World::Inner::require_hand(HandId hand) const {
    if (hand < 0 || hand >= next_hand) throw Error(fmt::format("there is no hand {}", hand));
}

World::World(std::unique_ptr<Inner> inner) : inner_(std::move(inner)) {}

World::World(std::string_view settings) : inner_(std::make_unique<Inner>(empty_scene(settings))) {}

World World::load(const std::string& source) {
    const Scene scene = guarded([&] { return load_scene(source); });
    return World(std::make_unique<Inner>(scene));
}

World::World(const World& other) : inner_(std::make_unique<Inner>(*other.inner_)) {}

World& World::operator=(const World& other) {
    if (this != &other) inner_ = std::move(World(other).inner_);
    return *this;
}

World::~World() = default;

BodyId World::add_body(std::string_view keys) {
    return guarded([&] {
        State& state = inner_->state();
        const BodyId id = state.next_body_id;
        const BodySpec spec = read_body(Table::parse(keys, "body.toml"), id);
        check_element_limit(element_count(state) + spec.shape.elements, spec.shape.place);
        const choron::Body body = make_body(spec);
        check_solver_limits({.settings = state.settings, .bodies = {body}});
        execute(AddBody{body}, state);
        return id;
    });
}

// As text, the mesh goes through the same checks as one in a scene file.
BodyId World::add_body(const Mesh& mesh, std::string_view keys) {
    return add_body(fmt::format("{}\n[shape]\ntype = 'mesh'\nvertices = {}\npentachora = {}", keys,
                                mesh.vertices, mesh.pentachora));
}

void World::remove_body(BodyId body) {
    execute(RemoveBody{inner_->body(body).id}, inner_->state());
}

int World::add_joint(std::string_view keys) {
    return guarded([&] {
        State& state = inner_->state();
        execute(AddJoint{read_joint(Table::parse(keys, "joint.toml"), state)}, state);
        return static_cast<int>(state.joints.size()) - 1;
    });
}

void World::break_joint(int joint) {
    State& state = inner_->state();
    if (joint < 0 || joint >= std::ssize(state.joints))
        throw Error(fmt::format("there is no joint {}", joint));
    execute(BreakJoint{static_cast<std::size_t>(joint)}, state);
}

void World::step(int count) {
    require_within("the number of steps", count, {0.0, kStep.max - steps()});
    const BackgroundFence fence;
    guarded([&] {
        with_threads(inner_->threads, [&] {
            for (int i = 0; i < count; ++i) inner_->step();
        });
    });
    if (const auto failure = inner_->recorder ? inner_->recorder->take_failure() : std::nullopt)
        throw Error(*failure);
}

void World::set_threads(int count) {
    require_within("the number of threads", count, {0, kMostThreads});
    inner_->threads = count;
}

HandId World::grab(const Vector& point) {
    State& state = inner_->state();
    const auto nearest = Grab::take_nearest(state.bodies, checked_point("a coordinate", point));
    if (!nearest) throw Error("there is nothing to grab");
    state.grabs[inner_->next_hand] = *nearest;
    move(inner_->next_hand++, plain(nearest->hand));
    return inner_->next_hand - 1;
}

void World::move(HandId hand, const Vector& goal, int steps) {
    inner_->require_hand(hand);
    require_within("the number of steps", steps, {1.0, kStep.max});
    execute(MoveGrab{hand, checked_point("a coordinate", goal), steps}, inner_->state());
}

void World::release(HandId hand) {
    inner_->require_hand(hand);
    execute(EndGrab{hand}, inner_->state());
}

void World::cut(const Hyperplane& blade, double part) {
    require_within("the speed of parting", part, {0.0, kCoordinate.max});
    guarded([&] { execute(Cut{{.plane = checked_plane(blade)}, part}, inner_->state()); });
}

void World::use(std::string_view keys) {
    guarded([&] {
        const Table table = Table::parse(keys, "event.toml");
        if (const auto step = table.find("step"))
            throw step->error("cannot be given, since the tool is used now");
        for (const Event& event : read_events(table, inner_->view()))
            execute(event.command, inner_->state());
    });
}

Section World::slice(const Hyperplane& plane) const {
    TriangleMesh mesh = choron::slice(take_snapshot(inner_->state()), checked_plane(plane).frame());
    Section section{.volume = enclosed_volume(mesh), .area = area(mesh)};
    for (const Vec3& vertex : mesh.vertices) section.vertices.push_back(plain(vertex));
    section.triangles = std::move(mesh.triangles);
    return section;
}

std::vector<BodyId> World::bodies() const {
    std::vector<BodyId> ids(inner_->state().bodies.size());
    std::ranges::transform(inner_->state().bodies, ids.begin(), &choron::Body::id);
    return ids;
}

Body World::body(BodyId body) const {
    Body copy = totals_of(inner_->body(body));
    copy.pieces = pieces(body);
    return copy;
}

std::vector<Piece> World::pieces(BodyId body) const {
    const std::vector<choron::Piece>& own = inner_->body(body).pieces;
    std::vector<Piece> copies(own.size());
    std::ranges::transform(own, copies.begin(), plain_piece);
    return copies;
}

std::vector<Joint> World::joints() const {
    std::vector<Joint> copies;
    for (const choron::Joint& joint : inner_->state().joints) {
        const JointMeasures own = measure(joint, inner_->state());
        copies.push_back({plain(joint.force), own.gap, own.travel, own.is_broken});
    }
    return copies;
}

int World::steps() const {
    return inner_->state().step;
}

double World::time() const {
    return inner_->state().time;
}

int World::recoveries() const {
    return inner_->state().recoveries;
}

std::uint64_t World::state_hash() const {
    return inner_->state().hash();
}

void World::save(const std::filesystem::path& scene) const {
    guarded([&] { save_as_scene(scene, inner_->state(), inner_->view()); });
}

// A recording goes on until the next has started, unless it holds the lock on that very file.
void World::record(const std::filesystem::path& file) {
    std::error_code unreadable;
    const std::filesystem::path canonical =
        std::filesystem::weakly_canonical(std::filesystem::absolute(file, unreadable), unreadable);
    if (!unreadable && !file.empty() && canonical == inner_->recorded_file) stop_recording();
    guarded([&] {
        auto recorder = std::make_unique<Recorder>(0.0);
        recorder->add(RecordedStep::of(inner_->simulation));
        recorder->start(file);
        stop_recording();
        inner_->recorder = std::move(recorder);
        inner_->recorded_file = canonical;
    });
}

void World::stop_recording() {
    const std::unique_ptr<Recorder> recorder = std::move(inner_->recorder);
    if (!recorder) return;
    recorder->stop();
    if (const auto failure = recorder->take_failure()) throw Error(*failure);
}

}  // namespace choron::api
