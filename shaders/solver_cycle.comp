// The global step: one cycle of linalg/multigrid.h, with one sweep on either side, and a coarse
// matrix that has been inverted.

#include "solver.glsl"

#define b int(gl_WorkGroupID.y)
#define body bodies[b]
#define at(field) FIELD(b, field, item)

uniform float weight;  // of the smoothing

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

vec4 product(int matrix, int field) { return product(matrix, item, field, 0, 1); }

/// Ends L-BFGS's first loop, and starts from zero.
void load() {
    vec4 force = at(purpose == kDirecting ? kUnbalanced : kFurtherForces);
    for (int k = 0; k < body.pair_count; ++k)
        force -= scratches[b].coefficients[k] * at(kPairY + slot_of(b, k));
    force *= body.solve_scale * at(kWeights).w;
    at(kCycleB) = force;
    at(kCycleX) = vec4(0.0);
    at(kResidual) = force;
}

void begin_smoothing() { at(kHalfSmoothed) = weight * product(body.smoother, kResidual); }

void end_smoothing() { at(kCycleX) += product(body.smoother_transposed, kHalfSmoothed); }

void find_residual() { at(kResidual) = at(kCycleB) - product(body.matrix, kCycleX); }

void prolong() { at(kCycleX) += product(body.prolongation, kCoarseX); }

// A coarse row is long, so it has a whole group. These return the field for its sum.

int restrict_residual() {
    sums[0] = product(body.restriction, group, kResidual, thread, kGroup);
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
