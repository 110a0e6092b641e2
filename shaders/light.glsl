// The light that the bodies and the floor share: a sun with soft shadows, and a studio sky.
// Colours are linear until to_display().

#include "eyes.glsl"

uniform vec3 eye;
uniform vec3 sun;            // the direction towards it
uniform mat4 to_shadow;      // from the stage to the shadow map, whose depth has the same scale
uniform float shadow_texel;  // one texel's width on the stage
BINDING(0) uniform sampler2DShadow shadow_test;
BINDING(1) uniform sampler2D shadow_depth;

const vec3 kSunlight = vec3(1.00, 0.94, 0.84) * 1.05;
const vec3 kZenith = vec3(0.20, 0.30, 0.54);
const vec3 kHorizon = vec3(0.52, 0.60, 0.74);

vec3 sky(vec3 direction) {
    return mix(kHorizon, kZenith, smoothstep(0.0, 0.7, direction.y));
}

// What a matte surface gathers from the sky above and the floor below.
vec3 ambient(vec3 normal) {
    return mix(vec3(0.26, 0.26, 0.29), vec3(0.46, 0.52, 0.66), 0.5 + 0.5 * normal.y);
}

// Noise that varies from pixel to pixel with no visible pattern (Jimenez 2014).
float dither() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
}

#if SOFT_SHADOWS
// Point i of n, spread evenly over the unit disc along the golden spiral.
vec2 disc(int i, int n) {
    float angle = 2.39996323 * float(i) + 6.2831853 * dither();
    return sqrt((float(i) + 0.5) / float(n)) * vec2(cos(angle), sin(angle));
}

// `slope` is how the receiver's own depth changes across the map, so that it does not shadow itself.
vec3 shifted(vec3 at, vec2 shift, vec2 slope) {
    return vec3(at.xy + shift, min(at.z + dot(slope, shift), 0.999));
}

// A shadow blurs with the distance to what casts it (Fernando 2005).
float filter_shadow(vec3 at, vec2 slope) {
    const float kSunWidth = 0.11;
    const float kWidest = 0.03;
    float gap = 0.0;
    float blockers = 0.0;
    for (int i = 0; i < 16; ++i) {
        vec2 shift = i == 0 ? vec2(0.0) : kWidest * disc(i, 16);
        vec3 tap = shifted(at, shift, slope);
        float ahead = tap.z - textureLod(shadow_depth, tap.xy, 0.0).r;
        gap += max(ahead, 0.0);
        blockers += step(0.0, ahead);
    }
    float radius = clamp(kSunWidth * gap / max(blockers, 1.0), 0.002, kWidest);
    float lit = 0.0;
    for (int i = 0; i < 48; ++i) {
        lit += textureLod(shadow_test, shifted(at, radius * disc(i, 48), slope), 0.0);
    }
    return lit / 48.0;
}
#else
float filter_shadow(vec3 at, vec2 slope) {
    return textureLod(shadow_test, at, 0.0);
}
#endif

// How much of the sun a surface point sees.
float sunshine(vec3 position, vec3 normal) {
    vec3 at = (to_shadow * vec4(position + 2.5 * shadow_texel * normal, 1.0)).xyz;
    vec3 facing = normalize(mat3(to_shadow) * normal);
    at.z = min(at.z - 0.001, 0.999);
    return filter_shadow(at, facing.xy / max(-facing.z, 0.25));
}

vec4 to_display(vec3 colour) {
    // Highlights roll off towards white instead of clipping.
    vec3 over = max(colour - 0.75, 0.0);
    colour = min(colour, 0.75) + 0.25 * over / (over + 0.25);
    return vec4(for_glasses(pow(colour, vec3(1.0 / 2.2))) + (dither() - 0.5) / 255.0, 1.0);
}

// How much of this pixel is covered by lines of the given width at whole values of each of four
// coordinates. A coordinate that hardly changes on screen draws none: it would fill a whole face.
float grid_lines(vec4 cells, float width) {
    vec4 pixel = fwidth(cells);
    vec4 speed = pixel / max(max(max(pixel.x, pixel.y), max(pixel.z, pixel.w)), 1e-12);
    vec4 half_width = 0.5 * width * speed;
    vec4 apart = abs(fract(cells + 0.5) - 0.5);
    vec4 cover = clamp((half_width - apart) / max(pixel, 1e-12) + 0.5, 0.0, 1.0);
    cover *= smoothstep(0.02, 0.10, speed) * (1.0 - smoothstep(0.08, 0.4, pixel));
    return max(max(cover.x, cover.y), max(cover.z, cover.w));
}
