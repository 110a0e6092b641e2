// Places a piece's slice on the stage: the slice's own space, centred on the camera's target
// and scaled so that the eye is one unit from it.

#include "bulge.glsl"

layout(location = 0) in vec3 corner_position;
layout(location = 1) in vec4 corner_normal;
layout(location = 2) in vec4 corner_rest;
layout(location = 3) in vec4 placement;  // the piece's centre, and its radius
layout(location = 4) in mat3x4 piece_look;

uniform mat4 to_clip;
uniform vec4 floor_plane;

out vec3 position;
out vec3 normal;
out vec4 rest;
out float smoothness;  // 0 on a crease or a cut, and otherwise 1
flat out mat3x4 look;
flat out vec2 whole;  // the piece's radius, and 1 on a cut face

void main() {
    smoothness = step(kOnCrease + 0.01, corner_normal.w);
    vec3 rounded = corner_position + smoothness * kMostBulge * corner_normal.w * corner_normal.xyz;
    position = placement.xyz + placement.w * rounded;
    normal = corner_normal.xyz;
    rest = corner_rest;
    look = piece_look;
    whole = vec2(placement.w, abs(corner_normal.w - kOnCut) < 0.002);
    gl_Position = to_clip * vec4(position, 1.0);
    gl_ClipDistance[0] = dot(floor_plane, vec4(position, 1.0)) + 1e-4;
}
