#pragma once

#include <deque>

#include "physics/contact/party.h"

namespace choron {

/// Deep overlaps are looked for once in so many steps, and in every step while they last.
inline constexpr int kOverlapInterval = 8;

/// The contacts that one piece makes with one other thing during a step: with its points and edges,
/// or as a ball. The other may be the piece itself.
class Meeting {
public:
    Meeting(const State& state, Party& first, Party& second);

    /// With a wall or the floor, whose id is negative.
    Meeting(const State& state, Party& first, Hyperplane wall, BodyId id);

    /// Whether the parties' hierarchies are needed.
    bool needs_wrapping() const { return second_ != nullptr && second_->is_hull(); }

    /// Makes contacts for the encounters that have none yet. Meetings may search side by side.
    void search();

    /// Has the movers feel the new ones, and adds them to a list.
    void attach_new(std::vector<Contact*>& all);

    /// Adds those that push to the first piece's touches, once the pieces have moved. Returns
    /// whether there were any.
    bool remember() const;

    bool is_empty() const { return made_.empty(); }
    Party& first() const { return first_; }
    Party* second() const { return second_; }

private:
    struct Made {
        Contact contact;
        Features features;
        double overlap;  ///< what is known to be left of one, if the contact holds
    };

    std::vector<Encounter> encounters() const;
    std::vector<Encounter> hull_encounters() const;
    bool is_quiet() const;
    bool are_sheets() const;
    const Touch* last_touch(Encounter& encounter) const;
    std::array<Party::Side, 2> sides_of(const Encounter& encounter) const;
    void add(const Encounter& encounter, std::array<Party::Side, 2> sides, const Touch* last);
    double least_gap(const Encounter& encounter, double overlap) const;
    double rebound(const Encounter& encounter, const Vec4& velocity, double least) const;

    const State& state_;
    Party& first_;
    Party* second_ = nullptr;
    Hyperplane wall_;
    Touch::Other name_;  ///< of the second
    std::span<const Touch> touches_;

    double size_;
    double margin_;
    double skin_ = 0.0;  ///< the gap that is kept, so that a sheet knows which side it is on

    bool has_searched_ = false;
    std::deque<Made> made_;
    std::size_t attached_ = 0;
};

}  // namespace choron
