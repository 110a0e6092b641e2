// The global step: one cycle of linalg/multigrid.h, whose coarse matrix has been inverted.

#include "solver.glsl"

#define b int(gl_WorkGroupID.y)
#define body bodies[b]
#define at(field) FIELD(b, field, item)

uniform float weight;  // Chebyshev's, for this sweep
uniform int source;    // which of the two arrays has x

float number(int word) { return intBitsToFloat(words[body.first_word + word]); }

/// Every `stride`th term of a row of a sparse matrix times a field, from the `offset`th on.
vec4 product(int matrix, int row, int field, int offset, int stride) {
    int base = body.first_word;
    int x = body.first_field + field * body.vertex_count;
    int end = base + words[base + matrix + row + 1];
    vec4 sum = vec4(0.0);
    for (int i = base + words[base + matrix + row] + 2 * offset; i < end; i += 2 * stride)
        sum += intBitsToFloat(words[i + 1]) * fields[x + words[i]];
    return sum;
}

vec4 residual() { return at(kCycleB) - product(body.matrix, item, kCycleX + source, 0, 1); }

/// Ends L-BFGS's first loop, and takes the first sweep, from zero.
void load() {
    vec4 force = at(purpose == kDirecting ? kUnbalanced : kFurtherForces);
    for (int k = 0; k < body.pair_count; ++k)
        force -= scratches[b].coefficients[k] * at(kPairY + slot_of(b, k));
    force *= body.solve_scale * at(kWeights).w;
    at(kCycleB) = force;
    at(kCycleX) = weight * number(body.inverse_sums + item) * force;
}

void sweep() {
    at(kCycleX + 1 - source) =
        at(kCycleX + source) + weight * number(body.inverse_sums + item) * residual();
}

void find_residual() { at(kCycleX + 1 - source) = residual(); }

void prolong() { at(kCycleX + source) += product(body.prolongation, item, kCoarseX, 0, 1); }

// A coarse row is long, so it has a whole group. These return the field for its sum.

int restrict_residual() {
    sums[0] = product(body.restriction, group, kCycleX + 1 - source, thread, kGroup);
    return kCoarseB;
}

int solve_coarse() {
    int row = body.coarse_inverse + group * body.coarse_count;
    sums[0] = vec4(0.0);
    for (int j = thread; j < body.coarse_count; j += kGroup)
        sums[0] += number(row + j) * FIELD(b, kCoarseB, j);
    return kCoarseX;
}

void main() {
    if (rests(b)) return;
#if SUMS > 0
    if (group >= body.coarse_count) return;
    int field = PASS();
    vec4 sum = reduce(1);
    if (thread == 0) FIELD(b, field, group) = sum;
#else
    if (item < body.vertex_count) PASS();
#endif
}
