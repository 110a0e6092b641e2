// Shades a slice as jelly. Its colour is a solid 4D pattern, so moving through w shows.

#include "light.glsl"

in vec3 position;
in vec3 normal;
centroid in vec4 rest;  // from -1 to 1 along the body's longest side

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
    return 0.75 * pow(1.0 - abs(wave), 3.0) + 0.12 * (wave + 1.0);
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
    float fresnel = 0.03 + 0.6 * pow(1.0 - clamp(dot(n, to_eye), 0.0, 1.0), 4.0);

    // Light that has gone in and come out again is deeper in colour, and reaches round into shade.
    vec3 direct = paint * kSunlight * max(facing_sun, 0.0) * lit;
    vec3 scattered = paint * paint * (0.26 + 0.12 * facing_sun);
    vec3 diffuse = 0.80 * direct + 0.85 * paint * ambient(n) + scattered;

    float glint = max(dot(n, normalize(sun + to_eye)), 0.0);
    vec3 gloss = lit * kSunlight * (0.9 * pow(glint, 160.0) + 0.06 * pow(glint, 14.0));
    vec3 radiance = mix(diffuse, sky(reflect(-to_eye, n)), fresnel) + gloss;
    pixel = to_display(radiance + highlight * (0.03 + 0.2 * paint));
}
