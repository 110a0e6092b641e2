// The sky, and the slices of the floor and the walls. Each is a 3D space, ruled along the world's
// axes, so its lines shift and spread as the view turns.

#include "light.glsl"

in vec4 far_point;

uniform vec4 floor_plane;  // (0, 0, 0, 1) if there is no floor in sight
uniform mat4 to_world;     // turns the stage's axes to the world's
uniform float grid_scale;  // lines to a unit
uniform vec4 grid_origin;
uniform float grid_fade;   // of the finer lines, as the camera draws back
uniform mat4 to_contact;   // from the stage to the map of contact shadows
uniform int backdrop;      // as in snapshot/display.h
uniform bool has_walls;
uniform vec4 walls_min;    // along the world's axes
uniform vec4 walls_max;
BINDING(2) uniform sampler2D contact_shadow;

out vec4 pixel;

const vec3 kWallPaint = vec3(0.16, 0.22, 0.33);

// The lines of a space whose normal is this axis of the world.
float ruling(vec4 place, vec4 axis) {
    vec4 cells = (grid_scale * place + grid_origin) * (1.0 - axis);
    return max(grid_lines(cells, 0.014), grid_fade * grid_lines(4.0 * cells, 0.02));
}

float haze(vec3 position) {
    return exp(-0.22 * dot(position, position));
}

// How much of the pixel the walls cover. As in a doll's house, only the far ones are there. All
// leave a line where they meet the floor, which is so far along the ray.
float wall_cover(vec3 direction, float to_floor) {
    vec4 start = to_world * vec4(eye, 0.0);
    vec4 heading = to_world * vec4(direction, 0.0);
    vec4 rate = mix(heading, vec4(1e-9), lessThan(abs(heading), vec4(1e-9)));
    vec4 entries = min((walls_min - start) / rate, (walls_max - start) / rate);
    vec4 exits = max((walls_min - start) / rate, (walls_max - start) / rate);
    float entry = max(max(max(entries.x, entries.y), max(entries.z, entries.w)), 0.0);
    float exit = min(min(min(exits.x, exits.y), min(exits.z, exits.w)), 100.0);

    vec4 axis = step(exits, vec4(exit));
    float shade = dot(axis, vec4(0.20, 0.10, 0.13, 0.17));
    float lines = ruling(start + exit * heading, axis);
    float wall = entry < exit && exit < to_floor ? haze(eye + exit * direction) * (shade + 0.16 * lines) : 0.0;

    vec4 foot = start + to_floor * heading;
    vec4 gaps = max(walls_min - foot, foot - walls_max);
    vec4 pixels = gaps / max(fwidth(foot), 1e-7);
    float outside = max(max(pixels.x, pixels.z), pixels.w);
    float skirting = clamp(1.6 - abs(outside), 0.0, 1.0) * haze(eye + to_floor * direction);
    return max(wall, 0.55 * skirting);
}

void main() {
    vec3 direction = normalize(far_point.xyz / far_point.w - eye);
    float descent = -dot(floor_plane.xyz, direction);
    float range = min(dot(floor_plane, vec4(eye, 1.0)) / max(descent, 1e-4), 100.0);
    vec3 position = eye + range * direction;

    vec4 place = to_world * vec4(position, 0.0);
    float lines = ruling(place, vec4(0.0, 1.0, 0.0, 0.0));
    vec4 beyond = max(walls_min - place, place - walls_max);
    if (has_walls && max(max(beyond.x, beyond.z), beyond.w) > 0.0) lines *= 0.35;
    vec3 paint = mix(vec3(0.50, 0.505, 0.51), vec3(0.33, 0.35, 0.40), lines);

    vec3 normal = descent > 0.0 ? floor_plane.xyz : vec3(0.0, 1.0, 0.0);
    vec3 light = ambient(normal) + kSunlight * max(dot(normal, sun), 0.0) * sunshine(position, normal);
    light *= 1.0 - 0.7 * textureLod(contact_shadow, (to_contact * vec4(position, 1.0)).xy, 0.0).r;
    float clear = descent > 0.0 ? haze(position) : 0.0;
    vec3 colour = mix(sky(direction), paint * light, clear);
    if (has_walls) colour = mix(colour, kWallPaint, wall_cover(direction, descent > 0.0 ? range : 100.0));
    pixel = to_display(colour);
    if (backdrop == 0) return;

    // The others are plain, under a film of shadow. Colours are premultiplied by their alpha.
    float full = ambient(normal).g + kSunlight.g * max(dot(normal, sun), 0.0);
    float shade = 0.5 * clear * (1.0 - light.g / full);
    pixel = vec4(0.0, 0.0, 0.0, shade);
    if (backdrop < 3) pixel = vec4((backdrop == 1 ? vec3(1.0) : vec3(0.11, 0.12, 0.16)) * (1.0 - shade), 1.0);
}
