#pragma once

#include <span>
#include <vector>

#include "bodies/body.h"
#include "dynamics/elasticity/chunk_plan.h"
#include "dynamics/elasticity/elasticity.h"
#include "dynamics/elasticity/element_kernel.h"

namespace choron {

/// The fast way: floats, SIMD across elements, and threads across compact chunks of them.
class SimdElasticity final : public Elasticity {
public:
    SimdElasticity(const Solid& solid, const std::vector<Material>& materials,
                   const PlasticStrains& plastic = {});

    double evaluate(const Points& x, Points& gradient) override;
    double stretch_bound(const Points& x) override;
    void update(const Solid& solid, const std::vector<Material>& materials,
                const PlasticStrains& plastic, std::span<const int> elements) override;
    double precision() const override { return 3e-7; }

private:
    /// Neighbouring elements with a copy of their vertices, small enough for the first-level
    /// cache. The copy is measured from one of them, so floats serve far from the origin too.
    struct Chunk {
        std::vector<int> vertices;
        std::vector<ElementBlock> blocks;
        Eigen::Matrix4Xf x;
        Eigen::Matrix4Xf gradient;
        double energy = 0.0;

        void gather(const Points& positions);
        void find_kept_corners(std::size_t block);
    };

    /// Some of a chunk's vertices, which all lie in one range of `kPointsAtOnce`.
    struct Run {
        std::size_t chunk;
        int first;
        int count;
    };

    struct Seat {
        std::uint32_t chunk;
        std::uint16_t block;
        std::uint16_t lane;
    };

    /// What `write` reads.
    struct Source {
        const Solid& solid;
        const std::vector<Material>& materials;
        const PlasticStrains& plastic;
    };

    void make_chunk(const Source& source, std::uint32_t index, const ChunkPlan& plan);
    Seat add_seat();
    void find_runs(Eigen::Index vertices);

    /// `corners` are the element's, in any order.
    void write(const Source& source, int e, const Pentachoron& corners);

    bool is_sheet_;
    std::vector<Energy> energies_;  ///< each over its stiffness; none if all are ARAP
    double unit_weight_ = 0.0;      ///< the blocks' weights are fractions of this
    std::vector<Chunk> chunks_;
    std::vector<std::vector<Run>> runs_;  ///< for each range, or none if they are to be found again
    std::vector<Seat> seats_;             ///< of the elements
    std::size_t later_seats_ = 0;  ///< elements that came with updates, in chunks of their own
};

}  // namespace choron
