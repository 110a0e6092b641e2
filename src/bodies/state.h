#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "bodies/blade.h"
#include "bodies/body.h"
#include "bodies/grab.h"
#include "bodies/indenter.h"
#include "bodies/joint.h"
#include "bodies/settings.h"

namespace choron {

/// Chosen by whoever sends the grab, so that it can be moved and released later.
using GrabId = int;

/// All that decides the next step. It is a plain value: a copy can be kept, and run again.
struct State {
    Settings settings;
    int step = 0;
    double time = 0.0;
    int recoveries = 0;        ///< steps that diverged and were rolled back
    std::vector<Body> bodies;  ///< their ids ascend
    BodyId next_body_id = 0;
    std::vector<Joint> joints;  ///< one that breaks keeps its place
    std::map<GrabId, Grab> grabs;
    std::map<StrokeId, Scalpel> scalpels;  ///< those that are under way
    StrokeId last_scalpel = kNoStroke;
    std::optional<Indenter> indenter;

    /// The bodies as they were before a tool was used.
    struct Checkpoint {
        std::shared_ptr<const std::vector<Body>> bodies;
        StrokeId stroke;
        std::shared_ptr<const std::vector<Joint>> joints = std::make_shared<std::vector<Joint>>();
    };
    std::vector<Checkpoint> history;  ///< the newest is last
    std::vector<Checkpoint> future;   ///< the bodies as they were before each undo

    /// Null if there is no such body.
    Body* find_body(BodyId id) { return const_cast<Body*>(std::as_const(*this).find_body(id)); }
    const Body* find_body(BodyId id) const;

    /// Of all positions, velocities and topology.
    std::uint64_t hash() const;
};

}  // namespace choron
