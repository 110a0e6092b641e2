// What is decided for a body as a whole. One group adds up the sums of the pass of the same name in
// solver_vertices.comp, and its first thread draws the conclusions.

#include "solver.glsl"
#include "polar.glsl"

#define b int(gl_WorkGroupID.y)
#define body bodies[b]
#define own scratches[b]

const Motion kStill = Motion(mat4(0.0), vec4(0.0));

/// Sums that do not come from the vertices: the elements' energy, or the rows' tally.
vec4 further_sums;

float elements_energy() { return further_sums.x; }

/// The sum of f r^T, where `add_moments` left f and f x^T, for arms from a centre.
mat4 products_about(int force, int first, vec4 centre) {
    return mat4(sums[first], sums[first + 1], sums[first + 2], sums[first + 3]) -
           outerProduct(sums[force], centre);
}

mat4 symmetric_part(mat4 m) { return 0.5 * (m + transpose(m)); }

/// Of the masses in the first five sums, with `tension` added to their second moment.
Mobility mobility_of(float mass, mat4 tension) {
    Mobility m;
    m.centre = sums[0] / mass;
    m.inverse_mass = 1.0 / mass;
    vec4 S = max(diagonalise(symmetric_part(products_about(0, 1, m.centre)) + tension, m.axes), 0.0);
    for (int j = 0; j < 4; ++j) m.planes[j] = 1.0 / (S + S[j] + 1e-7 * total(S) + 1e-30);
    return m;
}

Mobility allowed_mobility(mat4 tension) {
    if (body.is_clamped != 0) return Mobility(kIdentity, mat4(0.0), vec4(0.0), 0.0);
    return mobility_of(body.anchored_mass, tension);
}

/// See `RigidResponse`.
Motion rigid_response(out Mobility mobility) {
    mat4 products = products_about(5, 6, sums[0] / body.anchored_mass);
    mat4 V;
    vec4 pulls = diagonalise(symmetric_part(products), V);
    mobility = allowed_mobility(with_eigenvalues(V, max(pulls, 0.0)));
    return motion_under(mobility, sums[5], products);
}

float angle_of(mat4 turn) { return sqrt(0.5 * contract(turn, turn)); }

Motion blend(Motion a, float p, Motion c, float q) {
    return Motion(p * a.turn + q * c.turn, p * a.shift + q * c.shift);
}

void lag_gradient() {
    body.shape_energy = elements_energy();
    own.shape_centre = sums[0] / body.mass;
    own.shape_work = total(sums[2]) - dot(sums[1], own.shape_centre);
    own.is_pushed = false;
    own.restarts = false;
    own.part = 1.0;
}

void place_trial() {
    float energy = elements_energy();
    float share = body.viscous_share;
    Mobility mobility = mobility_of(body.mass, mat4(0.0));
    mat4 spread = mat4(sums[10], sums[11], sums[12], sums[13]);
    mat4 turn = nearest_rotation(spread / (body.mass * body.size * body.size));
    mat4 virial = turn * products_about(5, 6, mobility.centre);
    float loss =
        share * (energy - body.shape_energy) - (total(diagonal_of(virial)) - own.shape_work);
    float rounding = 1e-4 * share * body.shape_energy;

    own.trial_stored_energy = (1.0 - share) * energy;
    own.trial_energy = own.trial_stored_energy + max(loss, -rounding);
    own.gradient_share = loss < -rounding ? 1.0 - share : 1.0;
    own.lagged_share = loss < -rounding ? 0.0 : 1.0;
    own.viscous_turn = turn;
    own.viscous_centre = mobility.centre;
    own.viscous_acceleration = motion_under(mobility, turn * sums[5], virial);
}

void learn(float curvature) {
    if (curvature <= 0.0) return;
    int spare = slot_of(b, body.pair_count);
    for (int k = 0; k < kRing - 1; ++k) {
        if (k < body.pair_count)
            body.products[kRing * slot_of(b, k) + spare] = sums[1 + k / 4][k % 4];
    }
    body.products[kRing * spare + spare] = curvature;
    body.newest_pair = spare;
    body.pair_count = min(body.pair_count + 1, kRing - 1);
}

/// See `ProjectiveStep::try_move`. A restart takes the place of the next iteration's move.
bool is_downhill() {
    float gain = sums[0].x;
    float bend = 0.5 * sums[0].y;
    float excess = own.trial_energy - body.energy - 0.5 * sums[0].z;
    if (own.restarts) {
        own.restarts = false;
        return bend + excess < gain;
    }
    if (gain > body.rounding * sqrt(body.total_weight) * sqrt(abs(body.energy))) bend += excess;
    if (gain > body.rounding * body.rounding * body.total_weight) {
        if (bend > gain || isinf(own.trial_energy) || isnan(own.trial_energy)) {
            if (body.pair_count == 0) {
                own.restarts = body.step_scale == 1.0 && body.may_restart != 0;
                body.step_scale *= bend < 5.0 * gain ? 0.5 * gain / bend : 0.1;
            }
            body.pair_count = 0;
            return false;
        }
        learn(sums[0].y);
    }
    body.step_scale = min(1.0, 1.3 * body.step_scale);
    return true;
}

void judge_trial() {
    if (purpose == kCoasting) {
        if (sums[0].y > body.rounding * body.rounding * body.total_weight) learn(sums[0].y);
        return;
    }
    own.has_moved = purpose == kStarting || is_downhill();
    if (!own.has_moved) return;
    body.energy = own.trial_energy;
    body.stored_energy = own.trial_stored_energy;
}

void find_unbalanced() {
    Mobility inertia = allowed_mobility(mat4(0.0));
    own.inertia = inertia;
    own.acceleration = motion_under(inertia, sums[5], products_about(5, 6, inertia.centre));
}

// L-BFGS's two loops, in terms of inner products alone (Chen, Wang and Zhou 2014).
float pair_product(int i, int j) { return body.products[kRing * slot_of(b, i) + slot_of(b, j)]; }

void balance() {
    for (int i = body.pair_count - 1; i >= 0; --i) {
        float product = i < 4 ? sums[0][i] : sums[1].x;
        for (int j = i + 1; j < body.pair_count; ++j)
            product -= own.coefficients[j] * pair_product(i, j);
        own.coefficients[i] = product / pair_product(i, i);
    }
}

void project() {
    for (int i = 0; i < body.pair_count; ++i) {
        float product = i < 4 ? sums[0][i] : sums[1].x;
        for (int j = 0; j < i; ++j) product += own.coefficients[j] * pair_product(j, i);
        own.coefficients[i] -= product / pair_product(i, i);
    }
}

/// Sets the model that the sweeps see. A boosted body has more inertia about its last motion.
void aim() {
    if (body.vertex_count == 0) {
        body.motion = blend(body.correction, 1.0 - 1.0 / body.boost, body.driven, 1.0 / body.boost);
        own.unconstrained = body.motion;
        return;
    }
    Mobility mobility;
    body.motion = rigid_response(mobility);
    body.mobility = mobility;
}

/// See `SoftStep::respond`.
void propose() {
    own.known_work = further_sums.x;
    own.pressure = further_sums.z;
    own.expected_work = 0.0;
    own.measured_work = 0.0;
    own.is_pushed = body.vertex_count > 0 && further_sums.y > 0.0;
    if (body.vertex_count == 0) {
        vec4 shift = body.boost * (body.motion.shift - own.unconstrained.shift);
        own.known_work += body.mass * dot(shift, shift);
    }
    if (!own.is_pushed) return;
    mat4 products = products_about(0, 5, body.mobility.centre);
    Motion motion = motion_under(body.mobility, sums[0], products);
    own.known_work += dot(motion.shift, sums[0]) + contract(motion.turn, products);
    own.local_work = further_sums.y + total(sums[9]);
    own.acceleration =
        motion_under(own.inertia, sums[0], products_about(0, 1, own.inertia.centre));
}

void respond() {
    own.expected_work = body.softness * own.local_work;
    own.measured_work = total(sums[0]);
    body.softness = sqrt(body.softness * clamp(own.measured_work / own.local_work, 0.5, 1e3));
}

/// See `Island::dual_step`.
void find_dual_step() {
    int first = ISLAND(body.island, kFirstBody);
    vec3 works = vec3(0.0);
    for (int i = first; i < first + ISLAND(body.island, kBodyCount); ++i)
        works += vec3(scratches[i].known_work, scratches[i].expected_work, scratches[i].measured_work);
    own.part = works.z <= works.y ? 1.0 : (works.x + works.y) / (works.x + works.z);
}

float size_of(Motion motion) { return length(motion.shift) + body.size * angle_of(motion.turn); }

/// See `Island::drive_rigid_members`.
void drive() {
    Motion change = blend(body.motion, 1.0, own.unconstrained, -1.0);
    Motion driven = blend(body.driven, 1.0, change, own.part * body.boost);
    float doubt = size_of(body.correction) + size_of(body.motion) + body.slop;
    body.driven = driven;
    body.correction = size_of(blend(driven, 1.0, body.motion, -1.0)) < doubt ? driven : body.motion;
}

/// See `SoftStep::move_rigidly`. The move's turn is the rotation less the identity.
void adopt() {
    if (body.vertex_count == 0) {
        drive();
        return;
    }
    Mobility mobility;
    Motion q = rigid_response(mobility);
    if (own.is_pushed && own.pressure > body.hard_pressure) {
        Motion expected = blend(body.motion, committed_part(b), kStill, 0.0);
        q.turn = expected.turn;
        if (distance(q.shift, expected.shift) > length(expected.shift) + body.slop) q = expected;
    }
    if (ISLAND(body.island, kBodyCount) == 1 && !own.has_moved) q = kStill;

    float angle = angle_of(q.turn);
    mat4 W = angle > 1e-2 ? atan(angle) / angle * q.turn : q.turn;
    mat4 series = mat4(0.0);
    for (int n = 12; n > 0; --n) series = (W + W * series) / float(n);
    own.rigid_move = Motion(series, q.shift);
    own.pivot = mobility.centre;
}

/// This thread's share of what the island's rows have tallied for the body: the work over their own
/// compliances, that over its unshared ones, and the pressure on it.
vec4 share_of_tallies() {
    vec4 sum = vec4(0.0);
    for (int i = thread; i < ISLAND(body.island, kBatchCount); i += kGroup) {
        int batch = ISLAND(body.island, kBatches) + kBatchSize * i;
        vec4 tally = rows[lists[batch + kFirstRow]].tally;
        if (lists[batch + kOwners] == b) sum.xy += tally.xy;
        if (lists[batch + kOwners + 1] == b) sum.y += tally.z;
        if (lists[batch + kMovers] == b || lists[batch + kMovers + 1] == b) sum.z += tally.w;
    }
    return sum;
}

vec4 share_of_energies() {
    vec4 sum = vec4(0.0);
    for (int i = thread; i < groups_for(body.element_count); i += kGroup)
        sum += fields[partial_energies(b) + i];
    return sum;
}

vec4 share_of_nothing() { return vec4(0.0); }

void main() {
    if (rests(b) || (body.vertex_count == 0 && !IS_FOR_RIGID_BODIES)) return;
#if SUMS > 0
    clear_sums();
    for (int i = thread; i < groups_for(body.vertex_count); i += kGroup) {
        for (int k = 0; k < SUMS; ++k) sums[k] += fields[partial_sums(b, i) + k];
    }
    reduce_for_all(SUMS);
    vec4 first = sums[0];
    sums[0] = FURTHER_SUMS();
    reduce_for_all(1);
    further_sums = sums[0];
    sums[0] = first;
#endif
    if (thread == 0) PASS();
}
