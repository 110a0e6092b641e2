#pragma once

#include <array>
#include <optional>

#include "dynamics/projective_step.h"

namespace choron {

/// The step of a soft piece that the shaders cover. Its iterations run on the GPU if its island's
/// do, and are otherwise those of a `ProjectiveStep`.
class GpuStep final : public ProjectiveStep {
public:
    using ProjectiveStep::ProjectiveStep;

    /// The shaders know solids that do not flow, in the models that have no parameters of their
    /// own, and only as far as floats will do.
    static bool covers(const PieceSystem& system);

    void begin(TimeStage stage) override;
    void find_direction() override;

    /// Of this stage, wherever they ran.
    int iterations_taken() const { return iterations_taken_; }
    int iterations_left() const;

    bool has_run_on_gpu() const { return memory.first_field.has_value(); }

    /// The stage's problem, beside `positions`.
    using SoftStep::aligned_start;
    using SoftStep::viscous_shape;
    const Points& target() const { return y_; }
    double inverse_h2() const { return inverse_h2_; }
    double softness() const { return softness_; }
    bool learns_from_coasting() const {
        return iterations_taken_ == 0 && stage() != TimeStage::kSecond && sways_falsely();
    }

    struct Answer {
        Points x;
        int iterations;
        double energy;         ///< viscosity's included
        double stored_energy;  ///< with none
        double shape_energy;   ///< of the stiffened piece, in its viscous shape
        double softness;
    };
    void accept(Answer answer);

    /// What one run on the GPU leaves for the next of the same step: where its vertices' arrays
    /// are, and the L-BFGS pairs that those hold.
    struct Memory {
        std::optional<int> first_field;
        int pair_count = 0;
        int newest_pair = 0;
        float step_scale = 1.0F;
        std::array<float, 36> products{};
    };
    Memory memory;

private:
    int iterations_taken_ = 0;
};

}  // namespace choron
