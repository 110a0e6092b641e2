// A faint shell, which is densest where the eye looks along it.

#include "sides.glsl"

in vec3 position;
in vec3 normal;
in vec4 rest;  // w is the depth, if each corner has its own
flat in mat3x4 look;  // look[0] is the opacity, the depth, and 1 if `rest` has the depth instead

uniform vec3 eye;

out vec4 pixel;

void main() {
    float opacity = look[0].x;
    float depth = look[0].z > 0.0 ? rest.w : look[0].y;
    vec3 to_eye = normalize(eye - position);
    float grazing = 1.0 - abs(dot(normalize(normal + 1e-4 * to_eye), to_eye));
    pixel = vec4(side_tint(depth), opacity * (0.45 + 1.6 * grazing * grazing));
}
