#pragma once

#include <map>
#include <memory>

#include "physics/state.h"

namespace choron {

class PieceSystem;

/// Steps a `State`. The state may be changed or replaced freely between steps: the factors kept
/// here are only a cache, and are made again when they no longer fit.
class World {
public:
    explicit World(State initial = {});
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    /// Advances by one time step. If that diverges, each piece that did keeps its old place and
    /// loses its velocity, and `state.recoveries` goes up.
    void step();

    /// Makes the factors now, so that the next step does not have to.
    void prepare();

    /// How many factors have been made from scratch.
    int factorisations() const { return factorisations_; }

    /// The worst backward error of a solve with today's factors, against fresh matrices.
    double residual();

    State state;

private:
    std::map<Revision, std::unique_ptr<PieceSystem>> systems_;
    int factorisations_ = 0;
};

}  // namespace choron
