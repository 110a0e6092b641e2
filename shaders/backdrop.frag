// The sky, and the slice of the floor. The floor is a 3D space, ruled along x, z and w, so its
// lines shift and spread as the view turns.

#include "light.glsl"

in vec4 far_point;

uniform vec4 floor_plane;  // (0, 0, 0, 1) if there is no floor in sight
uniform mat4 to_grid;      // from the stage to the floor's lines, but for...
uniform vec4 grid_origin;  // ...this shift
uniform float grid_fade;   // of the finer lines, as the camera draws back
uniform mat4 to_contact;   // from the stage to the map of contact shadows
layout(binding = 2) uniform sampler2D contact_shadow;

out vec4 pixel;

void main() {
    vec3 direction = normalize(far_point.xyz / far_point.w - eye);
    float descent = -dot(floor_plane.xyz, direction);
    float range = min(dot(floor_plane, vec4(eye, 1.0)) / max(descent, 1e-4), 100.0);
    vec3 position = eye + range * direction;

    vec4 cells = to_grid * vec4(position, 0.0) + grid_origin;
    float lines = max(grid_lines(cells, 0.014), grid_fade * grid_lines(4.0 * cells, 0.02));
    vec3 paint = mix(vec3(0.50, 0.505, 0.51), vec3(0.33, 0.35, 0.40), lines);

    vec3 normal = descent > 0.0 ? floor_plane.xyz : vec3(0.0, 1.0, 0.0);
    vec3 light = ambient(normal) + kSunlight * max(dot(normal, sun), 0.0) * sunshine(position, normal);
    light *= 1.0 - 0.7 * textureLod(contact_shadow, (to_contact * vec4(position, 1.0)).xy, 0.0).r;
    float clear = descent > 0.0 ? exp(-0.22 * dot(position, position)) : 0.0;
    pixel = to_display(mix(sky(direction), paint * light, clear));
}
