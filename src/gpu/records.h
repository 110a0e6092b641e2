#pragma once

#include <array>
#include <bit>

#include "math/types.h"

// The records of shaders/solver.glsl, which explains them, as std430 lays them out.

namespace choron::gpu {

using Vector = Eigen::Matrix<float, 4, 1, Eigen::DontAlign>;
using Matrix = Eigen::Matrix<float, 4, 4, Eigen::DontAlign>;

inline constexpr int kGroup = 128;
inline constexpr int kWrittenFields = 5;  ///< the shifts follow them
inline constexpr int kFieldCount = 35;
inline constexpr int kMostSums = 14;
inline constexpr int kScratchBytes = 672;

inline int groups_for(int count) {
    return (count + kGroup - 1) / kGroup;
}

/// A number, for a buffer of integers.
inline int word_of(double number) {
    return std::bit_cast<int>(static_cast<float>(number));
}

struct alignas(16) Motion {
    Matrix turn = Matrix::Zero();
    Vector shift = Vector::Zero();
};

struct alignas(16) Mobility {
    Matrix axes = Matrix::Zero();
    Matrix planes = Matrix::Zero();
    Vector centre = Vector::Zero();
    float inverse_mass = 0.0F;
};

/// Where a piece's arrays begin among its words.
struct WordOffsets {
    int matrix = 0;
    int smoother = 0;
    int smoother_transposed = 0;
    int prolongation = 0;
    int restriction = 0;
    int coarse_inverse = 0;
    int stars = 0;
};

struct Body {
    int vertex_count = 0;
    int element_count = 0;
    int coarse_count = 0;
    int iterations = 0;

    int first_field = 0;
    int first_element = 0;
    int first_slot = 0;
    int first_word = 0;

    WordOffsets offsets;
    int terms = 0;
    int island = 0;

    int is_clamped = 0;
    int learns_from_coasting = 0;
    int may_restart = 0;
    int pair_count = 0;
    int newest_pair = 0;

    float weight_scale = 0.0F;
    float solve_scale = 0.0F;
    float viscous_share = 0.0F;
    float mass = 0.0F;
    float anchored_mass = 0.0F;
    float size = 0.0F;
    float slop = 0.0F;
    float rounding = 0.0F;
    float total_weight = 0.0F;
    float hard_pressure = 0.0F;
    float boost = 1.0F;

    float softness = 0.0F;
    float step_scale = 1.0F;
    float energy = 0.0F;
    float stored_energy = 0.0F;
    float shape_energy = 0.0F;
    std::array<float, 36> products{};

    Mobility mobility;
    Motion motion;
    Motion correction;
    Motion driven;
};
static_assert(sizeof(Body) == 704);

struct Element {
    Matrix Dm_inverse;
    std::array<int, 4> corners;
    int origin;
    int model;
    float mu;
    float lambda;
};
static_assert(sizeof(Element) == 96);

struct Row {
    Vector normal;
    Vector offset;
    std::array<Vector, 2> positions{Vector::Zero(), Vector::Zero()};
    std::array<int, 4> terms{};
    float friction = 0.0F;
    float least = 0.0F;
    float most = 0.0F;
    float compliance = 0.0F;
    std::array<float, 2> shared_compliance{};
    std::array<float, 2> unshared_compliance{};
    std::array<float, 28> for_the_shaders{};
};
static_assert(sizeof(Row) == 224);

struct IslandRecord {
    int first_body = 0;
    int body_count = 0;
    int batches = 0;
    int batch_count = 0;
    int visits = 0;
    int visit_count = 0;
    int row_forces = 0;
    int unused = 0;
};

struct Batch {
    int first_row = 0;
    int row_count = 0;
    int is_broad = 0;
    int unused = 0;
    std::array<int, 2> movers{};
    std::array<int, 2> owners{};
};

}  // namespace choron::gpu
