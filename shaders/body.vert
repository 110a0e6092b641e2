// Places a piece's slice on the stage: the slice's own space, centred on the camera's target
// and scaled so that the eye is one unit from it.

#include "bulge.glsl"

layout(location = 0) in vec3 corner_position;
layout(location = 1) in vec4 corner_normal;
layout(location = 2) in vec4 corner_rest;

uniform vec4 placement;  // the piece's centre, and its radius
uniform mat4 to_clip;
uniform vec4 floor_plane;

out vec3 position;
out vec3 normal;
out vec4 rest;
out float smoothness;  // 0 on a crease, and otherwise 1

void main() {
    smoothness = step(kOnCrease + 0.01, corner_normal.w);
    vec3 rounded = corner_position + smoothness * kMostBulge * corner_normal.w * corner_normal.xyz;
    position = placement.xyz + placement.w * rounded;
    normal = corner_normal.xyz;
    rest = corner_rest;
    gl_Position = to_clip * vec4(position, 1.0);
    gl_ClipDistance[0] = dot(floor_plane, vec4(position, 1.0)) + 1e-4;
}
