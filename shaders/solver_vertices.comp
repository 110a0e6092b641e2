// The passes over a soft body's vertices. What one sums goes to the pass of the same name in
// solver_bodies.comp. They follow ProjectiveStep, SoftStep and Viscosity.

#include "solver.glsl"

#define b int(gl_WorkGroupID.y)
#define body bodies[b]
#define own scratches[b]
#define at(field) FIELD(b, field, item)

float mass() { return at(kWeights).x; }
float anchored_mass() { return at(kWeights).y; }
float freedom() { return at(kWeights).w; }
vec4 position() { return at(kGuess) + at(kShift); }
vec4 inertial_force(vec4 shift) { return mass() * (at(kToTarget) - shift); }

/// Four sums: the columns of f x^T.
void add_products(int first, vec4 f, vec4 x) {
    for (int j = 0; j < 4; ++j) sums[first + j] = f * x[j];
}

/// Five sums: f, and those.
void add_moments(int first, vec4 f, vec4 x) {
    sums[first] = f;
    add_products(first + 1, f, x);
}

/// Ten sums, which give the body's rigid response where its vertices are so shifted.
void add_response(vec4 shift) {
    vec4 x = at(kGuess) + shift;
    add_moments(0, anchored_mass() * x, x);
    add_moments(5, inertial_force(shift) + at(kForces), x);
}

/// Two sums: the inner products of v with the s or y of each pair, oldest first.
void add_pair_products(int first, int pairs, vec4 v) {
    for (int k = 0; k < kRing - 1; ++k) {
        if (k < body.pair_count) sums[first + k / 4][k % 4] = dot(at(pairs + slot_of(b, k)), v);
    }
}

vec4 gathered_gradient() {
    int start = body.first_word + body.stars + item;
    int first = body.first_word + words[start];
    int end = body.first_word + words[start + 1];
    int first_slot = body.first_slot;
    vec4 sum = vec4(0.0);
    for (int i = first; i < end; ++i) sum += slots[first_slot + words[i]];
    return sum;
}

/// Of its rows' forces, or of the changes to those that the sweeps propose.
vec4 gathered_forces(bool are_changes) {
    int forces = ISLAND(body.island, kRowForces);
    vec4 sum = vec4(0.0);
    if (ISLAND(body.island, kBatchCount) == 0) return sum;
    for (int i = lists[body.terms + item]; i < lists[body.terms + item + 1]; i += 2) {
        vec4 force = fields[forces + lists[i]];
        sum += intBitsToFloat(lists[i + 1]) * (are_changes ? rows[lists[i]].proposed - force : force);
    }
    return sum;
}

void begin() {
    at(kShift) = vec4(0.0);
    at(kTrial) = at(kShape);
    at(kForces) = gathered_forces(false);
}

void lag_gradient() {
    vec4 force = body.viscous_share * gathered_gradient();
    at(kLaggedGradient) = force;
    sums[0] = mass() * at(kShape);
    sums[1] = force;
    sums[2] = force * at(kShape);
}

/// The trial's move also goes into the spare slot, in case it is learnt.
void place_trial() {
    vec4 move = vec4(0.0);
    if (purpose == kCoasting || (purpose == kMoving && own.restarts)) {
        move = freedom() * (at(kToStart) - at(kShift));
    } else if (purpose == kMoving) {
        move = at(kMove);
        if (own.is_pushed) {
            move += own.part * at(kFurtherMove);
            at(kUnbalanced) += own.part * at(kFurtherForces);
        }
    }
    at(kMove) = move;
    at(kPairS + slot_of(b, body.pair_count)) = move;
    vec4 x = at(kGuess) + (at(kShift) + move);
    at(kTrial) = x;
    add_moments(0, mass() * x, x);
    add_moments(5, at(kLaggedGradient), x);
    add_products(10, x, mass() * (at(kShape) - own.shape_centre));
}

void judge_trial() {
    vec4 lagged = own.viscous_turn * at(kLaggedGradient) -
                mass() * motion_at(own.viscous_acceleration, at(kTrial) - own.viscous_centre);
    vec4 gradient = own.gradient_share * gathered_gradient() - own.lagged_share * lagged;
    at(kTrialGradient) = gradient;
    if (purpose == kStarting) {
        at(kGradient) = gradient;
        return;
    }
    int spare = slot_of(b, body.pair_count);
    vec4 s = at(kPairS + spare);
    vec4 y = mass() * s + (gradient - at(kGradient));
    at(kPairY + spare) = y;
    sums[0] = vec4(purpose == kMoving ? dot(s, at(kUnbalanced)) : 0.0, dot(s, y),
                   dot(s, gradient + at(kGradient)), 0.0);
    add_pair_products(1, kPairS, y);
}

void find_unbalanced() {
    vec4 x = position();
    vec4 force = inertial_force(at(kShift)) - at(kGradient) + at(kForces);
    at(kUnbalanced) = force;
    add_moments(0, anchored_mass() * x, x);
    add_moments(5, force, x);
}

void propose() {
    vec4 force = gathered_forces(true);
    at(kProposed) = force;
    at(kFurtherForces) = force;
    add_moments(0, force, position());
    add_products(5, force, position() + at(kMove));
    sums[9] = at(kWeights).z * force * force;
}

/// The first of L-BFGS's two loops needs only these inner products.
void balance() {
    int field = purpose == kDirecting ? kUnbalanced : kFurtherForces;
    vec4 force = at(field) -
                 anchored_mass() * motion_at(own.acceleration, position() - own.inertia.centre);
    at(field) = force;
    add_pair_products(0, kPairS, force);
}

vec4 solved() { return body.step_scale * at(kCycleX); }

/// And the second these.
void project() { add_pair_products(0, kPairY, solved()); }

vec4 deformation() {
    vec4 move = solved();
    for (int k = 0; k < body.pair_count; ++k)
        move += own.coefficients[k] * at(kPairS + slot_of(b, k));
    return move;
}

void aim() {
    vec4 move = deformation();
    if (ISLAND(body.island, kBatchCount) > 0) move = clamp(move, -body.size, body.size);
    at(kMove) = move;
    at(kLocalMove) = vec4(0.0);
    add_response(at(kShift) + move);
}

void respond() {
    vec4 move = deformation();
    at(kFurtherMove) = move;
    sums[0] = move * at(kFurtherForces);
}

void adopt() {
    if (own.has_moved) {
        at(kShift) = at(kShift) + at(kMove);
        at(kGradient) = at(kTrialGradient);
    }
    if (own.is_pushed) at(kForces) += committed_part(b) * at(kProposed);
    add_response(at(kShift));
}

void move_rigidly() {
    at(kShift) = freedom() * (at(kShift) + motion_at(own.rigid_move, position() - own.pivot));
    at(kGradient) += own.rigid_move.turn * at(kGradient);
}

void main() {
    if (rests(b) || group * kGroup >= body.vertex_count) return;
    clear_sums();
    if (item < body.vertex_count) PASS();
#if SUMS > 0
    vec4 sum = reduce(SUMS);
    if (thread < SUMS) fields[partial_sums(b, group) + thread] = sum;
#endif
}
