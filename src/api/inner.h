#pragma once

#include <choron/choron.h>
#include <fmt/core.h>

#include <algorithm>

#include "recording/recorder.h"
#include "scene/reading/table.h"

// What the library's files share, with each other and with the Python module.

namespace choron::api {

/// A force on a piece for some more steps. It accelerates the piece as a whole. If it acts at a
/// point, the remainder, which sums to zero, turns or deforms the piece.
struct AppliedForce {
    ColliderId target;
    Vec4 force;
    std::optional<Vec4> rest_point;
    int steps;
};

struct World::Inner {
    explicit Inner(const Scene& scene) : simulation(scene) {}

    /// The copy makes its own factors, and is not recorded.
    Inner(const Inner& other)
        : simulation(*other.simulation.scene(), other.simulation.world.state),
          threads(other.threads),
          next_hand(other.next_hand),
          forces(other.forces) {}

    static Inner& of(const World& world) { return *world.inner_; }

    State& state() { return simulation.world.state; }
    View view() { return simulation.scene()->view_at(state().time); }

    /// These throw if there is none.
    choron::Body& body(BodyId id);
    choron::Piece& piece(BodyId id, int index);
    void require_hand(HandId hand) const;

    void step();

    Simulation simulation;
    int threads = 0;
    HandId next_hand = 0;
    std::vector<AppliedForce> forces;
    std::unique_ptr<Recorder> recorder;
    std::filesystem::path recorded_file;  ///< as a canonical path
};

/// The library's users know only its own kind of error.
template <class Work>
auto guarded(Work work) {
    try {
        return work();
    } catch (const choron::Error& error) {
        throw Error(error.what());
    }
}

template <class Number>
void require_within(std::string_view name, Number number, Range range) {
    if (number >= range.min && number <= range.max) return;
    throw Error(
        fmt::format("{} must be from {} to {}, not {}", name, range.min, range.max, number));
}

inline Vec4 checked_point(std::string_view name, const Vector& point) {
    for (const double coordinate : point) require_within(name, coordinate, kCoordinate);
    return Vec4(point.data());
}

template <int N>
std::array<double, N> plain(const Eigen::Matrix<double, N, 1>& vector) {
    std::array<double, N> numbers{};
    std::copy_n(vector.data(), N, numbers.begin());
    return numbers;
}

std::vector<Vector> plain_points(const Points& points);
Piece plain_piece(const choron::Piece& simulated);

/// Without its pieces.
Body totals_of(const choron::Body& body);

}  // namespace choron::api
