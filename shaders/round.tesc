// Divides the edges over which a surface bends, for round.tese. All that an edge gets depends on its
// two ends alone, so neighbours agree and no crack opens.

layout(vertices = 3) out;

in vec3 position[];
in vec3 normal[];
in vec4 rest[];
in float smoothness[];
flat in mat3x4 look[];
flat in vec2 whole[];

out vec3 end_position[];
out vec3 end_normal[];
out vec4 end_rest[];
out vec3 arch[];  // of the opposite edge: four times how far its middle is to move
patch out mat3x4 patch_look;
patch out vec2 patch_whole;

// Of the edge opposite a corner.
vec3 turn_along(int corner) {
    int a = (corner + 1) % 3;
    int b = (corner + 2) % 3;
    return max(smoothness[a], smoothness[b]) * (normal[b] - normal[a]);
}

float parts_of(int corner) {
    return clamp(ceil(length(turn_along(corner)) / 0.12), 1.0, 5.0);
}

void main() {
    end_position[gl_InvocationID] = position[gl_InvocationID];
    end_normal[gl_InvocationID] = normal[gl_InvocationID];
    end_rest[gl_InvocationID] = rest[gl_InvocationID];

    int a = (gl_InvocationID + 1) % 3;
    int b = (gl_InvocationID + 2) % 3;
    float bend = dot(position[b] - position[a], turn_along(gl_InvocationID));
    arch[gl_InvocationID] = 0.25 * step(1.5, parts_of(gl_InvocationID)) * bend * (normal[a] + normal[b]);

    if (gl_InvocationID == 0) {
        patch_look = look[0];
        patch_whole = whole[0];
        gl_TessLevelOuter[0] = parts_of(0);
        gl_TessLevelOuter[1] = parts_of(1);
        gl_TessLevelOuter[2] = parts_of(2);
        gl_TessLevelInner[0] = max(parts_of(0), max(parts_of(1), parts_of(2)));
    }
}
