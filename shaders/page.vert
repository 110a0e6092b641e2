// The web page's body.vert. Its corners come from the processor, and are on the stage already.

layout(location = 0) in vec3 corner_position;
layout(location = 1) in vec4 corner_normal;  // and 1 on a cut face
layout(location = 2) in vec4 corner_rest;

uniform mat4 to_clip;
uniform mat3x4 piece_look;
uniform float piece_radius;

out vec3 position;
out vec3 normal;
out vec4 rest;
flat out mat3x4 look;
flat out vec2 whole;

void main() {
    position = corner_position;
    normal = corner_normal.xyz;
    rest = corner_rest;
    look = piece_look;
    whole = vec2(piece_radius, corner_normal.w);
    gl_Position = to_clip * vec4(position, 1.0);
}
