// Projected Gauss-Seidel on an island's multipliers, as in SoftConstraintSolver.
//
// A group updates a batch of rows at once. They share no vertex, but they do share their bodies'
// rigid motion, so each takes that to be as many times softer as rows are pushing (mass splitting:
// Tonge, Benevolenski and Voroshilov 2012).

#define COHERENT coherent
#include "solver.glsl"

#define island int(gl_WorkGroupID.y)

uniform int first_visit;
uniform int end_visit;

int batch;
int index;  // of this thread's row
#define row rows[index]
#define force_of_row fields[ISLAND(island, kRowForces) + index]

int mover(int side) { return lists[batch + kMovers + side]; }
int owner(int side) { return lists[batch + kOwners + side]; }
bool is_broad() { return lists[batch + kIsBroad] != 0; }
float weight_of(int term) { return intBitsToFloat(lists[term + 1]); }

/// Returns whether this thread has a row in it.
bool take_batch(int number) {
    batch = ISLAND(island, kBatches) + kBatchSize * number;
    index = lists[batch + kFirstRow] + (is_broad() ? 0 : thread);
    return thread < lists[batch + kRowCount];
}

/// A share of how far a side's anchor would go from the guess, with that side's sign.
vec4 aimed_move(int side, int offset, int stride) {
    int o = owner(side);
    vec4 sum = vec4(0.0);
    for (int i = row.terms[side] + 2 * offset; i < row.terms[side + 1]; i += 2 * stride)
        sum += weight_of(i) * (FIELD(o, kShift, lists[i]) + FIELD(o, kMove, lists[i]));
    return sum;
}

void prepare() {
    bool has_row = take_batch(group);
    for (int side = 0; side < 2; ++side) {
        sums[side] = is_broad() ? aimed_move(side, thread, kGroup)
                     : has_row  ? aimed_move(side, 0, 1)
                                : vec4(0.0);
    }
    if (is_broad()) reduce_for_all(2);
    if (!has_row) return;

    vec4 normal = row.normal;
    vec4 response = vec4(0.0);
    float inverse_mass = 0.0;
    float trace = 0.0;
    for (int side = 0; side < 2; ++side) {
        Mobility mobility = bodies[mover(side)].mobility;
        vec4 arm = row.positions[side] + (side == 0 ? sums[0] : -sums[1]) - mobility.centre;
        row.arms[side] = arm;
        inverse_mass += mobility.inverse_mass;
        response += motion_under(mobility, normal, outerProduct(normal, arm)).turn * arm;
        vec4 along_axes = arm * mobility.axes;
        for (int j = 0; j < 4; ++j)
            trace += along_axes[j] * along_axes[j] * (total(mobility.planes[j]) - mobility.planes[j][j]);
    }
    vec2 softness = vec2(bodies[owner(0)].softness, bodies[owner(1)].softness);
    float unshared = dot(softness, row.unshared_compliance);
    float along = dot(normal, response);
    row.own_compliance = row.compliance + unshared;
    row.error = row.offset + sums[0] + sums[1] - unshared * force_of_row;
    row.proposed = force_of_row;
    row.slip_by_normal_force = response - along * normal;
    row.local_response = row.own_compliance + dot(softness, row.shared_compliance);
    row.normal_response = inverse_mass + along;
    row.slip_response = inverse_mass + 0.6 * (trace - along);
}

vec4 error_of_row() {
    vec4 error = row.error + motion_at(bodies[mover(0)].motion, row.arms[0]) -
                 motion_at(bodies[mover(1)].motion, row.arms[1]);
    if (is_broad()) return error;
    ivec4 terms = row.terms;
    for (int i = terms.x; i < terms.z; i += 2)
        error += weight_of(i) * FIELD(owner(i < terms.y ? 0 : 1), kLocalMove, lists[i]);
    return error;
}

/// Returns the change of its force, among so many rows that push.
vec4 update_row(vec4 error, float crowd) {
    vec4 normal = row.normal;
    vec4 old = row.proposed;
    float old_push = dot(old, normal);
    float height = dot(normal, error);
    float push = old_push - (height + row.own_compliance * old_push) /
                                (row.local_response + crowd * row.normal_response);
    push = clamp(push, row.least, row.most);

    vec4 friction = old - old_push * normal;
    vec4 slip = error - height * normal + crowd * (push - old_push) * row.slip_by_normal_force +
                row.own_compliance * friction;
    friction -= slip / (row.local_response + crowd * row.slip_response);
    float limit = max(0.0, row.friction * push);
    if (row.friction >= 0.0 && length(friction) > limit) friction *= limit / length(friction);

    vec4 change = push * normal + friction - old;
    row.proposed = push * normal + friction;
    if (is_broad()) return change;
    ivec4 terms = row.terms;
    for (int i = terms.x; i < terms.z; i += 2) {
        int o = owner(i < terms.y ? 0 : 1);
        FIELD(o, kLocalMove, lists[i]) +=
            weight_of(i) * bodies[o].softness * FIELD(o, kWeights, lists[i]).z * change;
    }
    return change;
}

/// Two sums: the six parts of a torque, in the planes of neighbouring axes and of opposite ones.
void add_torque(int first, vec4 force, vec4 arm) {
    sums[first] = force.yzwx * arm - force * arm.yzwx;
    sums[first + 1] = force.zwxy * arm - force * arm.zwxy;
}

void push_body(int b, vec4 force, vec4 next, vec4 opposite) {
    if (bodies[b].mobility.inverse_mass == 0.0) return;
    mat4 products = mat4(0.0, next.x, opposite.x, 0.0,
                         0.0, 0.0, next.y, opposite.y,
                         0.0, 0.0, 0.0, next.z,
                         next.w, 0.0, 0.0, 0.0);
    Motion more = motion_under(bodies[b].mobility, force, products);
    bodies[b].motion.turn += more.turn;
    bodies[b].motion.shift += more.shift;
}

shared int pushing;

void sweep() {
    for (int visit = first_visit; visit < min(end_visit, ISLAND(island, kVisitCount)); ++visit) {
        if (thread == 0) pushing = 0;
        synchronise();
        bool pushes = take_batch(lists[ISLAND(island, kVisits) + visit]);
        vec4 error = vec4(0.0);
        if (pushes) {
            error = error_of_row();
            pushes = row.friction < 0.0 || row.least != 0.0 || row.proposed != vec4(0.0) ||
                     dot(row.normal, error) < 0.0;
        }
        if (pushes) atomicAdd(pushing, 1);
        synchronise();

        clear_sums();
        if (pushes) {
            sums[0] = update_row(error, float(pushing));
            add_torque(1, sums[0], row.arms[0]);
            add_torque(3, sums[0], row.arms[1]);
        }
        reduce_for_all(5);
        if (thread == 0) push_body(mover(0), sums[0], sums[1], sums[2]);
        if (thread == 1) push_body(mover(1), -sums[0], -sums[3], -sums[4]);
    }
}

/// The changes' work over the rows' own compliances and over each side's unshared ones, and the sum
/// of the forces' sizes.
void tally() {
    sums[0] = vec4(0.0);
    if (take_batch(group)) {
        vec4 change = row.proposed - force_of_row;
        sums[0] = vec4(dot(change, change) * vec3(row.compliance, row.unshared_compliance),
                       length(row.proposed));
    }
    vec4 sum = reduce(1);
    if (thread == 0) row.tally = sum;
}

void commit() {
    if (!take_batch(group)) return;
    float part = committed_part(ISLAND(island, kFirstBody));
    force_of_row = part == 1.0 ? row.proposed : mix(force_of_row, row.proposed, part);
}

void main() {
    if (!rests(ISLAND(island, kFirstBody)) && group < ISLAND(island, kBatchCount)) PASS();
}
