// Bends a triangle into the quadratic patch that has its corners' normals, so silhouettes are round.

layout(triangles) in;

in vec3 end_position[];
in vec3 end_normal[];
in vec4 end_rest[];
in vec3 arch[];
patch in mat3x4 patch_look;
patch in vec2 patch_whole;

uniform mat4 to_clip;
uniform vec4 floor_plane;

out vec3 position;
out vec3 normal;
out vec4 rest;
flat out mat3x4 look;
flat out vec2 whole;

void main() {
    vec3 share = gl_TessCoord;
    precise vec3 level = share.x * end_position[0] + share.y * end_position[1] + share.z * end_position[2];
    precise vec3 lift = share.y * share.z * arch[0] + share.z * share.x * arch[1] + share.x * share.y * arch[2];
    position = level + lift;
    normal = mat3(end_normal[0], end_normal[1], end_normal[2]) * share;
    rest = mat3x4(end_rest[0], end_rest[1], end_rest[2]) * share;
    look = patch_look;
    whole = patch_whole;
    gl_Position = to_clip * vec4(position, 1.0);
    gl_ClipDistance[0] = dot(floor_plane, vec4(position, 1.0)) + 1e-4;
}
