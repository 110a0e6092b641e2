// One invocation finds the 4D normal of one vertex, from the tetrahedra round it.

#include "surface.glsl"

layout(std430, binding = 2) writeonly buffer Normals { vec4 normals[]; };

// Within a piece, the tetrahedra round vertex v are stars[stars[v]] to stars[stars[v + 1] - 1].
layout(std430, binding = 3) readonly buffer Stars { int stars[]; };

// The twin of cross() in math/types.h.
vec4 cross4(vec4 a, vec4 b, vec4 c) {
    return vec4(dot(a.yzw, cross(b.yzw, c.yzw)), -dot(a.xzw, cross(b.xzw, c.xzw)),
                dot(a.xyw, cross(b.xyw, c.xyw)), -dot(a.xyz, cross(b.xyz, c.xyz)));
}

void main() {
    int vertex = take_job();
    if (vertex < 0) return;

    Job own = jobs[job];
    vec4 sum = vec4(0.0);
    for (int i = stars[own.first_star + vertex]; i < stars[own.first_star + vertex + 1]; ++i) {
        ivec4 corners = own.first_vertex + tetrahedra[own.first_tetrahedron + stars[own.first_star + i]];
        vec4 origin = positions[corners.x];
        sum += cross4(positions[corners.y] - origin, positions[corners.z] - origin,
                      positions[corners.w] - origin);
    }
    normals[own.first_vertex + vertex] = sum / max(length(sum), 1e-18);
}
