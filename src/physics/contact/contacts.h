#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "physics/contact/meeting.h"
#include "physics/solver/island.h"

namespace choron {

/// The floor and the walls, each with the world on its positive side, by their `Touch::Other` ids.
std::map<BodyId, Hyperplane> walls_of(const Settings& settings);
inline constexpr BodyId kFloorId = -1;

/// For each of a body's pieces, whether it touches the others. Only the largest few do, since the
/// shards of many cuts are all each other's neighbours, and would hold the world up for seconds.
std::vector<bool> sociable_pieces(const Body& body);

/// All contacts of one step, but for soft pieces on the floor.
class Contacts {
public:
    /// Searches along the way to where the movers have predicted.
    Contacts(State& state, std::span<const std::unique_ptr<Mover>> movers);

    /// Searches again round the pieces that forces have since sent elsewhere.
    void look_again();

    /// The movers that are awake.
    const std::vector<Mover*>& awake() const { return awake_; }

    /// Each of those is in one.
    std::vector<Island>& islands() { return islands_; }

    /// Keeps what the next step needs. Call it when the movers have finished.
    void finish();

private:
    using Pair = std::pair<int, int>;

    std::vector<Pair> neighbours() const;
    void put_to_sleep(std::span<const Pair> pairs);
    void search(std::span<const Pair> pairs, const std::vector<char>& is_new);
    void meet_walls(int party, std::vector<Meeting*>& meetings);
    void meet(int first, int second, std::vector<Meeting*>& meetings);
    void form_islands();

    State& state_;
    std::vector<Party> parties_;
    std::vector<bool> is_sociable_;
    std::map<Pair, Meeting> meetings_;
    std::vector<Contact*> contacts_;
    std::vector<Mover*> awake_;
    std::vector<Island> islands_;
};

}  // namespace choron
