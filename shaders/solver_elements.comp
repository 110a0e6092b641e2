// The local step: each element's energy at the trial positions, and its gradient, in five slots.
// The models are those of materials/models, written in the strains e = s - 1, so that floats keep
// the energy of a small strain.

#include "solver.glsl"
#include "polar.glsl"

// As in materials/material.h.
const int kArap = 0;
const int kCorotational = 1;
const int kStvk = 2;
const int kHencky = 3;
const int kNeoHookean = 6;
const int kStableNeoHookean = 8;
const float kCrushed = 0.2;

struct Response {
    float energy;
    vec4 stresses;
};

/// e - log(1 + e).
vec4 log_excess(vec4 e) {
    vec4 t = e / (2.0 + e);
    vec4 u = t * t;
    vec4 series = e * t - 2.0 * t * u * (1.0 / 3.0 + u * (0.2 + u * (1.0 / 7.0 + u / 9.0)));
    return mix(e - log(1.0 + e), series, lessThan(abs(e), vec4(0.3)));
}

/// (1 + a) (1 + b) - 1.
vec4 compound(vec4 a, vec4 b) { return a + b + a * b; }

Response hooke(vec4 f, vec4 slopes, float mu, float lambda) {
    float sum = total(f);
    return Response(mu * dot(f, f) + 0.5 * lambda * sum * sum,
                    (2.0 * mu * f + lambda * sum) * slopes);
}

Response stable_neo_hookean(vec4 e, float mu, float lambda) {
    vec4 halves = compound(e, e.yxwz);
    vec4 cofactors = compound(e.yxwz, halves.zwxy);  // less one
    float cross_terms = e.x * e.y + e.z * e.w + halves.x * halves.z;
    float growth = total(e) + cross_terms;
    float q = dot(e, 2.0 + e);  // I2 - 4
    float lack = max(0.0, -1.0 - q);
    float bulk = lambda + 0.9 * mu;
    return Response(
        mu * (0.5 * dot(e, e) - cross_terms + 0.625 * log_excess(vec4(0.2 * q)).x +
              0.1 * lack * lack) + 0.5 * bulk * growth * growth,
        mu * (e - cofactors + (1.0 + e) * (0.25 * q / (5.0 + q) - 0.4 * lack)) +
            bulk * growth * (1.0 + cofactors));
}

Response logarithmic(int model, vec4 e, float mu, float lambda) {
    vec4 excess = log_excess(e);
    vec4 inverses = 1.0 / (1.0 + e);
    if (model == kHencky) return hooke(e - excess, inverses, mu, lambda);
    vec4 halves = compound(e, e.yxwz);
    float swell = model == kNeoHookean ? total(e - excess) : compound(halves, halves.zwxy).x;
    float slope = model == kNeoHookean ? 1.0 : 1.0 + swell;
    return Response(mu * total(0.5 * e * e + excess) + 0.5 * lambda * swell * swell,
                    (mu * e * (2.0 + e) + lambda * swell * slope) * inverses);
}

/// See `energy_formula`.
Response respond(int model, vec4 e, float mu, float lambda) {
    if (model == kCorotational) return hooke(e, vec4(1.0), mu, lambda);
    if (model == kStvk) return hooke(e + 0.5 * e * e, 1.0 + e, mu, lambda);
    if (model == kStableNeoHookean) return stable_neo_hookean(e, mu, lambda);
    vec4 lack = max(vec4(0.0), kCrushed - 1.0 - e);
    vec4 flattening = kCrushed / (2.0 * lack + kCrushed);
    Response shown = logarithmic(model, e + lack - lack * flattening, mu, lambda);
    return Response(shown.energy + mu * dot(lack, lack),
                    shown.stresses * flattening * flattening - 2.0 * mu * lack);
}

float evaluate(int b) {
    Element element = elements[bodies[b].first_element + item];
    vec4 origin = FIELD(b, kTrial, element.origin);
    mat4 Ds;
    for (int j = 0; j < 4; ++j) Ds[j] = FIELD(b, kTrial, element.corners[j]) - origin;
    mat4 F = Ds * element.Dm_inverse;
    mat4 R = nearest_rotation(F);
    mat4 distortion = F - R;

    float mu = bodies[b].weight_scale * element.mu;
    float energy = mu * contract(distortion, distortion);
    mat4 stress = 2.0 * mu * distortion;
    if (element.model != kArap) {
        mat4 E = transpose(R) * distortion;
        mat4 V;
        vec4 strains = diagonalise(0.5 * (E + transpose(E)), V);
        Response response =
            respond(element.model, strains, mu, bodies[b].weight_scale * element.lambda);
        energy = response.energy;
        stress = R * with_eigenvalues(V, response.stresses);
    }

    mat4 on_corners = stress * transpose(element.Dm_inverse);
    int first = bodies[b].first_slot + 5 * item;
    slots[first] = -(on_corners[0] + on_corners[1]) - (on_corners[2] + on_corners[3]);
    for (int j = 0; j < 4; ++j) slots[first + 1 + j] = on_corners[j];
    return energy;
}

void main() {
    int b = int(gl_WorkGroupID.y);
    if (rests(b) || group * kGroup >= bodies[b].element_count) return;
    sums[0] = vec4(item < bodies[b].element_count ? evaluate(b) : 0.0, vec3(0.0));
    vec4 sum = reduce(1);
    if (thread == 0) fields[partial_energies(b) + group] = sum;
}
