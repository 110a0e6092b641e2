#pragma once

#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "linalg/factor_change.h"
#include "physics/state.h"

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

/// A system for each piece. It is only a cache: it follows whatever happens to the state.
class SystemCache {
public:
    SystemCache();
    SystemCache(SystemCache&&) noexcept;
    SystemCache& operator=(SystemCache&&) noexcept;
    ~SystemCache();

    /// Makes, updates and drops systems until they fit the state.
    void follow(const State& state);

    /// Call it once a step, for the work that goes on in the background.
    void tick(int step);

    PieceSystem& of(const Body& body, const Piece& piece) {
        return *systems_.at({body.id, piece.id});
    }

    /// The worst backward error of a solve with today's factors, against fresh matrices.
    double residual();

    const FactorLog& log() const { return log_; }

private:
    std::map<std::pair<BodyId, PieceId>, std::unique_ptr<PieceSystem>> systems_;
    FactorLog log_;
};

}  // namespace choron
