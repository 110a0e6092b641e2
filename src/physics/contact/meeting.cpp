#include "physics/contact/meeting.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "physics/contact/overlap.h"

namespace choron {
namespace {

/// Pieces that are in each other part by this fraction of their size each second.
constexpr double kPartingRate = 0.25;

/// Soft pieces that rest on each other are searched in full only once in so many steps.
constexpr int kSearchInterval = 4;

/// In cells of a sheet.
constexpr double kSheetSkin = 0.05;

/// The smaller of two lengths, unless that is a speck's.
double shared_length(double a, double b) {
    return std::max(std::min(a, b), 0.2 * std::max(a, b));
}

std::span<const Touch> touches_with(const Piece& piece, Touch::Other other) {
    return std::ranges::equal_range(piece.touches, other, {}, &Touch::other);
}

bool has_points(const std::array<BlendTerm, 4>& side) {
    return std::ranges::any_of(side, [](const BlendTerm& term) { return term.weight != 0.0; });
}

/// A soft surface has far more encounters than it has ways to move. Of those that ride mostly on
/// one vertex, another is worth a contact only if it is deeper than those that have one.
class Thinning {
public:
    explicit Thinning(double lead) : lead_(lead) {}

    bool admits(const Encounter& encounter, const std::array<int, 2>& vertices, bool must) {
        bool is_deepest = must;
        for (const int side : {0, 1}) {
            if (vertices[side] < 0) continue;
            const auto known = to_beat_[side].find(vertices[side]);
            is_deepest |= known == to_beat_[side].end() || encounter.end_gap < known->second;
        }
        for (const int side : {0, 1}) {
            if (vertices[side] < 0 || !is_deepest) continue;
            double& own =
                to_beat_[side].try_emplace(vertices[side], encounter.end_gap).first->second;
            own = std::min(own, encounter.end_gap - lead_);
        }
        return is_deepest;
    }

private:
    double lead_;
    std::array<std::map<int, double>, 2> to_beat_;
};

/// Such points, as at the end of a gash, could be kept apart only by a lever of huge force.
bool share_a_vertex(const Blend& a, const Blend& b) {
    return std::ranges::find_first_of(a.terms, b.terms, {}, &BlendTerm::vertex,
                                      &BlendTerm::vertex) != a.terms.end();
}

int vertex_under(const Party* party, const std::array<BlendTerm, 4>& side) {
    if (party == nullptr || !has_points(side)) return -1;
    return main_vertex(party->piece.solid->contact_point(main_vertex({side})));
}

}  // namespace

Meeting::Meeting(const State& state, Party& first, Party& second)
    : state_(state),
      first_(first),
      second_(&second),
      name_{second.body.id, second.piece.id},
      touches_(touches_with(first.piece, name_)),
      size_(shared_length(first.piece.solid->size, second.piece.solid->size)),
      margin_(kContactMargin * shared_length(first.scale(), second.scale())) {
    if (second.body.is_half_space) {
        size_ = first.piece.solid->size;
        margin_ = kContactMargin * first.scale();
    } else if (first.piece.solid->is_sheet() || second.piece.solid->is_sheet()) {
        skin_ = kSheetSkin / kContactMargin * margin_;
        margin_ += skin_;
    }
}

Meeting::Meeting(const State& state, Party& first, Hyperplane wall, BodyId id)
    : state_(state),
      first_(first),
      wall_(std::move(wall)),
      name_{id},
      touches_(touches_with(first.piece, name_)),
      size_(first.piece.solid->size),
      margin_(kContactMargin * first.scale()) {}

std::vector<Encounter> Meeting::encounters() const {
    if (second_ == nullptr || second_->body.is_half_space) {
        const auto [start, end] = second_ == nullptr ? std::array{wall_, wall_} : second_->planes();
        return first_.is_ball() ? find_encounters(first_.ball(), start, end, margin_)
                                : find_encounters(first_.seeker(), start, end, margin_);
    }
    if (!first_.is_ball()) return hull_encounters();
    return second_->is_ball() ? find_encounters(first_.ball(), second_->ball(), margin_)
                              : find_encounters(first_.ball(), second_->seeker().swept, margin_);
}

// The search goes as deep as the last step is known to have left them in each other. While they
// are buried, nothing may bar their way out.
std::vector<Encounter> Meeting::hull_encounters() const {
    double depth = 0.0;
    bool has_touched = false;
    std::optional<Vec4> way_out;
    for (const double sign : {1.0, -1.0}) {
        for (const Touch& touch :
             sign > 0.0 ? touches_
                        : touches_with(second_->piece, {first_.body.id, first_.piece.id})) {
            if (touch.features.second == Features::kOverlap) way_out = sign * touch.force;
            depth = std::max(depth, touch.depth);
            has_touched = true;
        }
    }
    const Reach reach{margin_, std::min(margin_ + depth, 5.0 * margin_)};
    const Seeker first = first_.seeker();
    const Seeker second = second_->seeker();
    if (!has_touched && made_.empty() && first.swept.stays_apart_from(second.swept, margin_))
        return {};
    std::vector<Encounter> found;
    if (has_searched_) {
        found = find_round_strays(first, second, reach);
    } else if (has_touched && is_quiet()) {
        found = find_again(first, second, reach, touches_);
    } else {
        found = find_encounters(first, second, reach);
    }
    if (way_out)
        std::erase_if(found, [&](const Encounter& own) { return own.normal.dot(*way_out) < 0.7; });

    const bool is_due = way_out || depth > margin_ || first_.piece.beat % kOverlapInterval == 0;
    if (has_searched_ || !is_due || &first_ > second_) return found;
    for (const Encounter& buried :
         &first_ == second_ ? find_overlap(first.swept) : find_overlap(first.swept, second.swept)) {
        if (std::ranges::find(found, buried.features, &Encounter::features) == found.end())
            found.push_back(buried);
    }
    return found;
}

/// Whether so little happens that the contacts which pushed will do for this step.
bool Meeting::is_quiet() const {
    const double stride = (first_.speed() + second_->speed()) * state_.settings.time_step;
    return (first_.is_soft() || second_->is_soft()) && first_.piece.beat % kSearchInterval != 0 &&
           kSearchInterval * stride < margin_;
}

bool Meeting::are_sheets() const {
    return skin_ > 0.0 && first_.piece.solid->is_sheet() && second_->piece.solid->is_sheet();
}

/// Between sheets only the last force says which side is the right one, so this may turn the
/// encounter round.
const Touch* Meeting::last_touch(Encounter& encounter) const {
    if (encounter.features.second == Features::kOverlap) return nullptr;
    for (const Touch& touch :
         std::ranges::equal_range(touches_, encounter.features, {}, &Touch::features)) {
        const double cosine = touch.force.normalized().dot(encounter.normal);
        const double least = 0.7 / std::hypot(1.0, state_.settings.friction);
        if (cosine > least) return &touch;
        if (are_sheets() && cosine < -least && encounter.gap < margin_) {
            encounter.normal *= -1.0;
            encounter.gap *= -1.0;
            encounter.end_gap *= -1.0;
            return &touch;
        }
    }
    return nullptr;
}

void Meeting::search() {
    std::multimap<Features, Vec4> known;
    for (const Made& old : made_) known.emplace(old.features, old.contact.link.normal);

    struct Entry {
        Encounter encounter;
        const Touch* last;
        bool is_made;
    };
    std::vector<Entry> entries;
    for (Encounter& encounter : encounters()) {
        const Touch* last = last_touch(encounter);
        // An edge and a triangle can be deep in each other along a line that they never came by.
        if (last == nullptr && encounter.features.second >= 0 && encounter.gap < -margin_) continue;
        const auto [from, to] = known.equal_range(encounter.features);
        const bool is_made = std::any_of(
            from, to, [&](const auto& old) { return old.second.dot(encounter.normal) > 0.95; });
        entries.push_back({encounter, last, is_made});
    }
    has_searched_ = true;
    std::ranges::sort(entries, {}, [](const Entry& entry) {
        return std::pair(entry.last == nullptr && !entry.is_made, entry.encounter.end_gap);
    });

    const auto is_fine = [](const Party* party) {
        return party != nullptr && (party->is_soft() || party->piece.solid->detail);
    };
    const bool thins = !first_.is_ball() && (is_fine(&first_) || is_fine(second_));
    Thinning thinning(0.02 * margin_);
    for (const auto& [encounter, last, is_made] : entries) {
        const bool must = last != nullptr || is_made || encounter.is_second_wall ||
                          encounter.features.second == Features::kOverlap;
        const std::array vertices{vertex_under(&first_, encounter.sides[0]),
                                  vertex_under(second_, encounter.sides[1])};
        if (thins && !thinning.admits(encounter, vertices, must)) continue;
        if (!is_made) add(encounter, sides_of(encounter), last);
    }
}

std::array<Party::Side, 2> Meeting::sides_of(const Encounter& encounter) const {
    const std::array<const Party*, 2> parties{&first_, second_};
    std::array<Party::Side, 2> sides;
    for (const int i : {0, 1}) {
        if (has_points(encounter.sides[i])) {
            sides[i] = parties[i]->side_at(encounter.sides[i]);
        } else if (parties[i] != nullptr && parties[i]->is_ball()) {
            sides[i] = parties[i]->side_of_ball(i == 0 ? -encounter.normal : encounter.normal,
                                                state_.settings.time_step);
        }
    }
    for (const int i : {0, 1}) {
        if (parties[i] != nullptr && sides[i].point.terms.empty())
            sides[i] = parties[i]->side_near(sides[1 - i].start);
    }
    return sides;
}

/// How near they may be at the end of the step. Putting an overlap right at once would throw them
/// apart.
double Meeting::least_gap(const Encounter& encounter, double overlap) const {
    const double stride = kPartingRate * size_ * state_.settings.time_step;
    if (encounter.features.second == Features::kOverlap) return encounter.gap + stride;
    const bool is_in_skin = skin_ > 0.0 && encounter.gap > -skin_;
    return std::min(skin_, encounter.gap + (is_in_skin ? 0.05 * skin_ : std::min(stride, overlap)));
}

// What falls to rest in a few steps does not bounce. A fall over the gap adds to the speed, and
// velocities are those of half a step earlier.
double Meeting::rebound(const Encounter& encounter, const Vec4& velocity, double least) const {
    if (first_.is_soft() || (second_ != nullptr && second_->is_soft())) return 0.0;
    const Settings& settings = state_.settings;
    const double h = settings.time_step;
    double speed = -velocity.dot(encounter.normal);
    if (speed < 3.0 * h * settings.gravity.norm()) speed = 0.0;
    const bool is_fixed = second_ == nullptr || !second_->yields() || !first_.yields();
    const double fall = !is_fixed || speed == 0.0 ? 0.0
                                                  : (first_.yields() ? -1.0 : 1.0) *
                                                        settings.gravity.dot(encounter.normal);
    speed = std::sqrt(std::max(
        0.0, std::pow(speed + fall * h / 2.0, 2) + 2.0 * fall * std::max(0.0, encounter.gap)));

    const auto restitution_of = [](const Party* party) {
        return party != nullptr && party->body.kind == Kind::kRigid ? party->body.restitution : 0.0;
    };
    const double restitution = std::max(restitution_of(&first_), restitution_of(second_));
    const double leaving =
        restitution > 0.0 ? std::max(0.0, restitution * speed + fall * h / 2.0) : 0.0;
    const double further = encounter.gap - least + leaving * h;
    return std::abs(further) < 1e-3 * margin_ ? 0.0 : further;
}

void Meeting::add(const Encounter& encounter, std::array<Party::Side, 2> sides, const Touch* last) {
    const std::array<Party*, 2> parties{&first_, second_};
    const auto yields = [&](int i) { return parties[i] != nullptr && parties[i]->yields(); };
    if ((!yields(0) || sides[0].is_pinned) && (!yields(1) || sides[1].is_pinned)) return;
    if (second_ == &first_ && share_a_vertex(sides[0].point, sides[1].point)) return;
    // Sheets that lie in one hyperplane, as the lips of a cut do, are on no side of each other.
    if (are_sheets() && last == nullptr && encounter.gap < 0.1 * skin_) return;

    // Where an overlap is not sure, only what was seen to arise is put right.
    const Vec4 velocity = sides[0].velocity - sides[1].velocity;
    double overlap = std::max(0.0, -encounter.gap);
    if (!encounter.is_sure) {
        const double arisen = 0.3 * state_.settings.time_step * velocity.norm();
        overlap = std::min(overlap, arisen + (last == nullptr ? 0.0 : last->depth));
    }
    const double least = least_gap(encounter, overlap);
    Contact contact{.rebound = rebound(encounter, velocity, least)};
    Link& link = contact.link;
    link.normal = encounter.normal;
    link.friction =
        encounter.features.second == Features::kOverlap ? 0.0 : state_.settings.friction;
    link.anchor = sides[0].start - sides[1].start + (least - encounter.gap) * link.normal;
    if (last != nullptr) link.force = last->force;
    for (const int i : {0, 1}) {
        if (yields(i)) {
            contact.movers[i] = &parties[i]->mover;
            contact.points[i] = std::move(sides[i].point);
        } else {
            link.anchor += i == 0 ? -sides[i].end : sides[i].end;
        }
    }
    made_.push_back(
        {std::move(contact), encounter.features, overlap - std::max(0.0, least - encounter.gap)});
}

void Meeting::attach_new(std::vector<Contact*>& all) {
    for (; attached_ < made_.size(); ++attached_) {
        Contact& contact = made_[attached_].contact;
        for (const int side : {0, 1}) {
            if (contact.movers[side] != nullptr) contact.movers[side]->attach(contact, side);
        }
        all.push_back(&contact);
    }
}

bool Meeting::remember() const {
    bool has_pushed = false;
    for (const auto& [contact, features, overlap] : made_) {
        const Link& link = contact.link;
        if (features.second == Features::kOverlap) {
            first_.piece.touches.push_back({name_, features, link.normal});
            continue;
        }
        if (!link.pushes() || !link.force.allFinite()) continue;
        Vec4 stretch = -link.anchor;
        if (contact.movers[0] != nullptr) stretch += contact.points[0].at(first_.piece.x);
        if (contact.movers[1] != nullptr) stretch -= contact.points[1].at(second_->piece.x);
        const double depth = std::max(0.0, overlap - link.normal.dot(stretch));
        first_.piece.touches.push_back({name_, features, link.force, depth});
        has_pushed = true;
    }
    return has_pushed;
}

}  // namespace choron
