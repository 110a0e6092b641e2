// Shades a slice as jelly. Its colour is a solid 4D pattern, so moving through w shows.

#include "light.glsl"

in vec3 position;
in vec3 normal;
in vec4 rest;  // from -1 to 1 along the body's longest side

uniform vec4 placement;  // as in body.vert
uniform vec4 floor_plane;
uniform int pattern;  // as in snapshot/look.h
uniform vec3 colour;  // sRGB, like the accent
uniform vec3 accent;
uniform float half_depth;  // the body's, in rest.w
uniform float highlight;

out vec4 pixel;

const int kGrid = 0;
const int kGradient = 1;
const int kMarble = 2;

float marble_veins(vec4 p) {
    p += 0.30 * sin(2.3 * p.yzwx + vec4(0.3, 1.7, 2.9, 4.1));
    p += 0.13 * sin(5.9 * p.zwxy + vec4(2.1, 0.4, 5.2, 1.3));
    float wave = sin(dot(p, vec4(5.0, 7.0, 4.0, 8.0)));
    return 0.75 * pow(max(1.0 - abs(wave), 0.0), 3.0) + 0.12 * (wave + 1.0);
}

vec3 albedo() {
    float depth = clamp(0.5 + 0.5 * rest.w / half_depth, 0.0, 1.0);
    float amount = pattern == kMarble ? marble_veins(rest) : pattern <= kGradient ? depth : 0.0;
    vec3 paint = mix(colour, accent, amount);
    float lines = grid_lines(2.5 * rest + 0.5, 0.045);
    if (pattern == kGrid) paint = mix(paint, vec3(1.0), 0.42 * lines);
    return pow(paint, vec3(2.2));
}

void main() {
    vec3 to_eye = normalize(eye - position);
    vec3 n = normalize(normal + 1e-4 * to_eye);
    vec3 paint = albedo();
    if (!gl_FrontFacing) {
        // The inside of the surface shows only where a body is inverted, or the eye is in it.
        n = -n;
        paint *= 0.45;
    }
    float lit = sunshine(position, n);
    float facing_sun = dot(n, sun);
    float fresnel = 0.02 + 0.45 * pow(1.0 - clamp(dot(n, to_eye), 0.0, 1.0), 5.0);

    // Light that has gone in and come out again is deeper in colour, and reaches round into shade.
    // Less of it gets out near the floor, which also hides part of the sky.
    float open = 1.0 - 0.55 * exp(-dot(floor_plane, vec4(position, 1.0)) / (0.3 * placement.w));
    vec3 direct = paint * kSunlight * max(facing_sun, 0.0) * lit;
    vec3 scattered = paint * paint * (0.34 + 0.12 * facing_sun);
    vec3 diffuse = 0.70 * direct + open * (0.80 * paint * ambient(n) + scattered);

    // A lamp near the camera gives flat faces the sheen that a distant sun cannot.
    vec3 to_lamp = normalize(0.5 * eye + 0.25 * sun - position);
    float sheen = pow(max(dot(n, normalize(to_lamp + to_eye)), 0.0), 10.0);
    float glint = pow(max(dot(n, normalize(sun + to_eye)), 0.0), 160.0);
    vec3 gloss = kSunlight * (0.8 * lit * glint + (0.03 + 0.22 * paint) * sheen);
    vec3 radiance = mix(diffuse, sky(reflect(-to_eye, n)) * sqrt(paint), fresnel) + gloss;
    pixel = to_display(radiance + highlight * (0.03 + 0.2 * paint));
}
