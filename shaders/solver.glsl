// What the passes of the GPU solver share. gpu/records.h has the same records, and
// docs/solver.md the algorithm.
//
// A dispatch runs the function PASS for every body, or island, along y. Stiffnesses, and so forces
// and energies, are in a unit that the host chooses. Positions are from each body's own origin.

const int kGroup = 128;
layout(local_size_x = 128) in;

#define thread int(gl_LocalInvocationID.x)
#define item int(gl_GlobalInvocationID.x)
#define group int(gl_WorkGroupID.x)

const mat4 kIdentity = mat4(1.0);

/// L-BFGS keeps its pairs in a ring, with one slot spare for the move that is on trial.
const int kRing = 6;

/// A small rigid motion: the point at an arm goes by shift + turn * arm.
struct Motion {
    mat4 turn;
    vec4 shift;
};

/// The inverse of a rigid mass matrix. Along the axes of the second moment S, a torque in the plane
/// ij turns that plane alone, by 1 / (S_i + S_j).
struct Mobility {
    mat4 axes;
    mat4 planes;
    vec4 centre;
    float inverse_mass;
};

struct Body {
    int vertex_count;  // 0 if it is rigid
    int element_count;
    int coarse_count;
    int iterations;

    int first_field;
    int first_element;
    int first_slot;
    int first_word;

    int matrix;  // these seven are from its first word
    int smoother;
    int smoother_transposed;
    int prolongation;
    int restriction;
    int coarse_inverse;
    int stars;
    int terms;  // in `lists`
    int island;

    int is_clamped;
    int learns_from_coasting;
    int may_restart;
    int pair_count;
    int newest_pair;

    float weight_scale;
    float solve_scale;
    float viscous_share;
    float mass;  // over h^2, as all masses here
    float anchored_mass;
    float size;
    float slop;
    float rounding;
    float total_weight;
    float hard_pressure;
    float boost;  // of a rigid body's inertia

    float softness;
    float step_scale;
    float energy;
    float stored_energy;
    float shape_energy;
    float products[kRing * kRing];  // s_i . y_j

    Mobility mobility;  // of the model that constraints see
    Motion motion;      // of that model
    Motion correction;  // of a rigid body
    Motion driven;      // what its forces would make that
};

/// What one pass tells the next about a body.
struct Scratch {
    Mobility inertia;
    Motion acceleration;  // that balances the forces at hand
    Motion unconstrained;  // the model's motion before the sweeps
    Motion rigid_move;
    vec4 pivot;

    mat4 viscous_turn;
    Motion viscous_acceleration;
    vec4 viscous_centre;
    vec4 shape_centre;
    float shape_work;
    float gradient_share;
    float lagged_share;
    float trial_energy;
    float trial_stored_energy;

    float coefficients[kRing];
    float known_work;
    float local_work;
    float expected_work;
    float measured_work;
    float pressure;
    float part;  // of the proposed forces
    bool is_pushed;
    bool has_moved;
    bool restarts;
};

struct Element {
    mat4 Dm_inverse;
    ivec4 corners;
    int origin;
    int model;
    float mu;  // times its volume
    float lambda;
};

struct Row {
    vec4 normal;  // zero in an equality
    vec4 offset;
    vec4 positions[2];
    ivec4 terms;      // where each side's begin in `lists`, and where they end
    float friction;  // negative in an equality
    float least;
    float most;
    float compliance;
    vec2 shared_compliance;  // local compliances, before the bodies' softness
    vec2 unshared_compliance;

    vec4 error;  // with no motion and no force
    vec4 arms[2];
    vec4 slip_by_normal_force;
    vec4 proposed;
    vec4 tally;  // of the batch that it begins
    float own_compliance;
    float local_response;
    float normal_response;
    float slip_response;
};

#ifndef COHERENT
#define COHERENT
#endif
layout(std430, binding = 0) COHERENT buffer Bodies { Body bodies[]; };
layout(std430, binding = 1) buffer Scratches { Scratch scratches[]; };
layout(std430, binding = 2) COHERENT buffer Fields { vec4 fields[]; };
layout(std430, binding = 3) readonly buffer Elements { Element elements[]; };
layout(std430, binding = 4) readonly buffer Words { int words[]; };
layout(std430, binding = 5) buffer Slots { vec4 slots[]; };
layout(std430, binding = 6) COHERENT buffer Rows { Row rows[]; };
layout(std430, binding = 7) readonly buffer Lists { int lists[]; };

// The arrays that a soft body has for its vertices. The host writes the first five.
const int kGuess = 0;
const int kToTarget = 1;  // from the guess to y
const int kShape = 2;     // that viscosity holds it in
const int kToStart = 3;   // from the guess to the aligned start
const int kWeights = 4;   // mass, anchored mass, local compliance, and 1 unless it is pinned
const int kShift = 5;     // from the guess to where it is now
const int kGradient = 6;
const int kForces = 7;
const int kLaggedGradient = 8;
const int kUnbalanced = 9;
const int kMove = 10;
const int kProposed = 11;
const int kFurtherForces = 12;
const int kFurtherMove = 13;
const int kTrial = 14;
const int kTrialGradient = 15;
const int kLocalMove = 16;  // what the sweeps add to the move
const int kCycleB = 17;
const int kCycleX = 18;
const int kResidual = 19;
const int kHalfSmoothed = 20;
const int kCoarseB = 21;
const int kCoarseX = 22;
const int kPairS = 23;
const int kPairY = kPairS + kRing;
const int kFieldCount = kPairY + kRing;

#define FIELD(b, field, i) fields[bodies[b].first_field + (field) * bodies[b].vertex_count + (i)]

// An island's record in `lists`.
const int kFirstBody = 0;
const int kBodyCount = 1;
const int kBatches = 2;
const int kBatchCount = 3;
const int kVisits = 4;
const int kVisitCount = 5;
const int kRowForces = 6;  // row i's is this field, plus i
#define ISLAND(i, entry) lists[8 * (i) + (entry)]

// A batch's record. Its rows join the same bodies, and share no vertex.
const int kFirstRow = 0;
const int kRowCount = 1;
const int kIsBroad = 2;  // it is one row, with very many terms
const int kMovers = 4;   // the two bodies that it moves as a whole
const int kOwners = 6;   // the same, but also where a piece touches itself
const int kBatchSize = 8;

// What the passes at hand are for.
const int kStarting = 0;
const int kCoasting = 1;
const int kDirecting = 2;
const int kResponding = 3;
const int kMoving = 4;
uniform int purpose;
uniform int iteration;

bool rests(int b) {
    return iteration >= bodies[b].iterations ||
           (purpose == kResponding && !scratches[b].is_pushed) ||
           (purpose == kCoasting && bodies[b].learns_from_coasting == 0);
}

/// The slot of its kth oldest pair. After the newest comes the spare one.
int slot_of(int b, int k) {
    return (bodies[b].newest_pair - bodies[b].pair_count + 1 + k + kRing) % kRing;
}

/// An island is stalled if it is all soft, and every move in it has failed.
bool is_stalled(int island) {
    int first = ISLAND(island, kFirstBody);
    for (int b = first; b < first + ISLAND(island, kBodyCount); ++b) {
        if (bodies[b].vertex_count == 0 || scratches[b].has_moved) return false;
    }
    return true;
}

float committed_part(int b) { return is_stalled(bodies[b].island) ? 0.0 : scratches[b].part; }

vec4 motion_at(Motion motion, vec4 arm) { return motion.shift + motion.turn * arm; }

/// Under a force whose products with its arms, f r^T, are these.
Motion motion_under(Mobility m, vec4 force, mat4 products) {
    mat4 torque = transpose(m.axes) * (products - transpose(products)) * m.axes;
    return Motion(m.axes * matrixCompMult(torque, m.planes) * transpose(m.axes),
                  m.inverse_mass * force);
}

float total(vec4 v) { return (v.x + v.y) + (v.z + v.w); }

float contract(mat4 a, mat4 b) {
    return (dot(a[0], b[0]) + dot(a[1], b[1])) + (dot(a[2], b[2]) + dot(a[3], b[3]));
}

// Sums are taken in a fixed order, with no atomics, so runs repeat. A pass has SUMS of them. Each
// group leaves its own after the body's fields, and the elements' groups theirs after that.
const int kMostSums = 14;
vec4 sums[kMostSums];

int groups_for(int count) { return (count + kGroup - 1) / kGroup; }

int partial_sums(int b, int of_group) {
    return bodies[b].first_field + kFieldCount * bodies[b].vertex_count + kMostSums * of_group;
}

int partial_energies(int b) { return partial_sums(b, groups_for(bodies[b].vertex_count)); }

void clear_sums() {
    for (int k = 0; k < kMostSums; ++k) sums[k] = vec4(0.0);
}

void synchronise() {
    groupMemoryBarrier();
    barrier();
}

#if SUMS > 0
shared vec4 addends[SUMS * kGroup];
shared vec4 eighths[SUMS * 8];

/// Adds up the first `count` sums of all the group's threads. Each thread below `count` gets one.
vec4 reduce(int count) {
    for (int k = 0; k < count; ++k) addends[k * kGroup + thread] = sums[k];
    synchronise();
    vec4 sum = vec4(0.0);
    if (thread < 8 * count) {
        for (int i = 0; i < kGroup / 8; ++i) sum += addends[thread / 8 * kGroup + 8 * i + thread % 8];
        eighths[thread] = sum;
    }
    synchronise();
    sum = vec4(0.0);
    if (thread < count) {
        for (int i = 0; i < 8; ++i) sum += eighths[8 * thread + i];
    }
    return sum;
}

shared vec4 totals[SUMS];

/// The same, but every thread gets them all.
void reduce_for_all(int count) {
    vec4 sum = reduce(count);
    if (thread < count) totals[thread] = sum;
    synchronise();
    for (int k = 0; k < count; ++k) sums[k] = totals[k];
}
#endif
