// A faint shell, which is densest where the eye looks along it.

#include "sides.glsl"

in vec3 position;
in vec3 normal;
in vec4 rest;  // w is the depth, if each corner has its own

uniform vec3 eye;
uniform float depth;
uniform bool has_own_depths;
uniform float opacity;

out vec4 pixel;

void main() {
    vec3 to_eye = normalize(eye - position);
    float grazing = 1.0 - abs(dot(normalize(normal + 1e-4 * to_eye), to_eye));
    pixel = vec4(side_tint(has_own_depths ? rest.w : depth), opacity * (0.45 + 1.6 * grazing * grazing));
}
