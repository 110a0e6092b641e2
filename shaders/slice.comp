// One invocation slices one tetrahedron, and appends its triangles for an indirect draw.
// This is the twin of geometry/slicer.cpp, which also supplies the table of cases.

#include "bulge.glsl"
#include "surface.glsl"

struct Corner {
    vec3 position;
    uint normal;  // four signed bytes, of which the last is the bulge
    vec4 rest;
};

layout(std430, binding = 2) readonly buffer Normals { vec4 normals[]; };
layout(std430, binding = 3) readonly buffer Rest { vec4 rest[]; };
layout(std430, binding = 4) writeonly buffer Corners { Corner corners[]; };
layout(std430, binding = 5) buffer DrawCommands { uint commands[]; };  // four a piece, from its count
layout(std430, binding = 6) readonly buffer Smoothness { float smoothness[]; };  // 1; 0 on a crease; -1 on a cut

uniform mat4 to_slice;  // the rotation from the world's axes to the slice's

// For each mask of corners below: 4 bits for the number of cut edges, then for each of those
// 2 bits for its lower corner and 2 for its upper.
uniform int cases[16];

const float kRounding = 1e-6;

float centre_w;  // the job's

// `precise` makes neighbours agree to the bit, whatever the compiler would like to fuse.
vec4 in_slice(int vertex) {
    vec4 x = positions[vertex];
    precise vec4 p = to_slice[0] * x.x + to_slice[1] * x.y + to_slice[2] * x.z + to_slice[3] * x.w;
    p.w += centre_w;
    if (abs(p.w) <= kRounding) p.w = 0.0;
    return p;
}

Corner crossing(ivec4 tetrahedron, int edge) {
    int below = tetrahedron[edge & 3];
    int above = tetrahedron[(edge >> 2) & 3];
    vec4 low = in_slice(below);
    vec4 high = in_slice(above);
    precise float t = high.w / (high.w - low.w);
    precise vec3 position = high.xyz + t * (low.xyz - high.xyz);

    // The slice's normal is the part of the 4D normal that lies in it.
    vec3 normal = (to_slice * mix(normals[above], normals[below], t)).xyz;
    float steepness = length(normal);
    normal /= max(steepness, 1e-18);

    // The edge is a chord of the arc that has these normals at its ends. That arc is so much
    // further out, and further still within a slice that only grazes it. Creases stay straight.
    float bend = dot(positions[above] - positions[below], normals[above] - normals[below]);
    float bulge = 0.5 * t * (1.0 - t) * bend * steepness / max(steepness * steepness, 0.1);
    bool is_on_crease = smoothness[above] == 0.0 && (smoothness[below] == 0.0 || t == 0.0);
    float stored = smoothness[above] < 0.0 ? kOnCut : is_on_crease ? kOnCrease : max(bulge / kMostBulge, -0.98);
    return Corner(position, packSnorm4x8(vec4(normal, stored)), mix(rest[above], rest[below], t));
}

void append(Corner a, Corner b, Corner c) {
    int count = 4 * jobs[job].piece;
    uint capacity = uint(jobs[job].corner_capacity);
    uint first = atomicAdd(commands[count], 3u);
    if (first >= capacity) {
        atomicMin(commands[count], capacity);
        return;
    }
    first += uint(jobs[job].first_corner);
    corners[first] = a;
    corners[first + 1u] = b;
    corners[first + 2u] = c;
}

void main() {
    int place = take_job();
    if (place < 0) return;
    centre_w = jobs[job].centre_w;
    ivec4 tetrahedron = jobs[job].first_vertex + tetrahedra[jobs[job].first_tetrahedron + place];

    int mask = 0;
    for (int i = 0; i < 4; ++i) mask |= in_slice(tetrahedron[i]).w < 0.0 ? 1 << i : 0;
    int section = cases[mask];

    // A triangle, or a quadrilateral as a fan of two. As a loop this also lets a software
    // renderer skip the work where no lane has any.
    for (int last = 2; last < (section & 15); ++last) {
        append(crossing(tetrahedron, section >> 4), crossing(tetrahedron, section >> (4 * last)),
               crossing(tetrahedron, section >> (4 * last + 4)));
    }
}
