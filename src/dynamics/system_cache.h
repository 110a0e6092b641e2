#pragma once

#include <deque>
#include <future>
#include <map>
#include <memory>
#include <utility>

#include "bodies/state.h"
#include "linalg/factor_change.h"

namespace choron {

class PieceSystem;

/// What has been done to the factors.
struct FactorLog {
    struct Entry {
        int step;
        FactorChange change;
        double ms;  ///< all the work up to where the piece could be stepped again
    };

    void add(const Entry& entry);

    int factorisations = 0;  ///< from scratch
    int updates = 0;
    std::deque<Entry> latest;  ///< the newest is first
};

/// A system for each soft piece. It is only a cache: it follows
/// whatever happens to the state.
class SystemCache {
public:
    SystemCache();
    SystemCache(SystemCache&&) noexcept;
    SystemCache& operator=(SystemCache&&) noexcept;
    ~SystemCache();

    /// Makes, updates and drops systems until they fit the state.
    void follow(const State& state);

    /// Call it once a step, for the work that goes on in the background. A system that has been
    /// updated, and then left alone for a while, is made afresh there.
    void tick(int step);

    /// Whether every system is as a new cache would make it.
    bool is_fresh() const;

    PieceSystem& of(const Body& body, const Piece& piece) {
        return *systems_.at({body.id, piece.id}).system;
    }

    /// No element of the piece is stretched more. It is infinite if the piece has just changed, or
    /// has flowed.
    double stretch_bound(const Body& body, const Piece& piece);

    /// The worst backward error of a solve with today's factors, against fresh matrices.
    double residual();

    const FactorLog& log() const { return log_; }

private:
    struct Entry {
        std::unique_ptr<PieceSystem> system;
        int age = 0;  ///< ticks since it last changed
    };
    using Systems = std::map<std::pair<BodyId, PieceId>, Entry>;

    void start_renewals();
    void adopt_renewals(int step);

    Systems systems_;
    int ticks_ = 0;
    std::map<int, std::future<Systems>> renewals_;  ///< by the tick at which they are due
    FactorLog log_;
};

}  // namespace choron
