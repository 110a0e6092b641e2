#pragma once

#include <functional>
#include <span>
#include <vector>

#include "gpu/device.h"
#include "gpu/gpu_step.h"
#include "gpu/packed_piece.h"

namespace choron::gpu {

/// A piece that is on the GPU.
struct Resident {
    PackedPiece::Header header;
    int first_element;
    int first_word;
};

/// Some islands' problems as they stand, in the shaders' records.
class PackedRun {
public:
    using FindResident = std::function<const Resident&(const PieceSystem&)>;

    /// Each soft member must have its fields. The rows' forces go from `first_force` on.
    PackedRun(std::span<const IslandRun> runs, double unit_stiffness, int first_force,
              const FindResident& find_resident);

    /// Gives the islands the `bodies`, `forces` and `shifts` as they have been read back.
    void unpack() const;

    std::vector<Body> bodies;  ///< the last is the world
    std::vector<Row> rows;
    std::vector<Vector> forces;
    std::vector<int> lists;

    /// For each body. The shifts have only their size.
    std::vector<std::vector<Vector>> fields;
    std::vector<std::vector<Vector>> shifts;

    int island_count;
    int slot_count = 0;
    int most_batches = 0;
    int most_visits = 0;

private:
    /// A constraint's anchors, as indices of `bodies`.
    Batch ends_of(const Constraint& constraint, int first_body) const;

    void add_soft_body(GpuStep& step, const Resident& resident, Body& body);
    void add_rigid_body(RigidStep& step, const Island& island, Body& body);
    void add_rows(const IslandRun& run, IslandRecord& record);
    void add_row(Constraint& constraint, const Batch& batch, double time_step);
    void add_terms_by_vertex(int body, std::span<const Batch> batches);

    double unit_;
    std::vector<SolverBody*> members_;
    std::vector<Vec4> origins_;
    std::vector<Constraint*> constraints_;  ///< of the rows
};

}  // namespace choron::gpu
