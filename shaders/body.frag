// Shades a slice as jelly, rubber, cloth or stone. Its colour is a solid 4D pattern, so moving through w shows.

#include "light.glsl"

in vec3 position;
in vec3 normal;
in vec4 rest;  // from -1 to 1 along the body's longest side; for kStrain, x is the strain
flat in mat3x4 look;  // see packed_look in render/corners.h
flat in vec2 whole;  // as in body.vert

uniform vec4 floor_plane;
BINDING(3) uniform sampler3D atlas;  // of models' own colours

// `main` fills these in, since GLSL ES starts globals only from constants.
vec3 colour;  // sRGB, like the accent
vec3 accent;
int pattern;  // as in bodies/look.h
int finish;   // likewise
float half_depth;  // the body's, in rest.w
float is_cut;

out vec4 pixel;

const int kGrid = 0;
const int kGradient = 1;
const int kMarble = 2;
const int kMelon = 4;
const int kStrain = 5;
const int kModel = 6;  // `rest` is a place in the atlas
const int kPainted = -1;  // `rest` holds the colour itself

const int kJelly = 1;
const int kCloth = 3;
const int kStone = 4;

struct Finish {
    float translucency;
    float polish;  // how sharp a highlight is
    float gloss;
    float fuzz;  // the light that fibres catch at the silhouette
};

const Finish kFinishes[4] = Finish[](Finish(1.0, 160.0, 1.0, 0.0),   // jelly
                                     Finish(0.1, 14.0, 0.22, 0.05),  // rubber
                                     Finish(0.3, 4.0, 0.0, 0.45),    // cloth
                                     Finish(0.0, 50.0, 0.1, 0.0));   // stone

float marble_veins(vec4 p) {
    p += 0.30 * sin(2.3 * p.yzwx + vec4(0.3, 1.7, 2.9, 4.1));
    p += 0.13 * sin(5.9 * p.zwxy + vec4(2.1, 0.4, 5.2, 1.3));
    float wave = sin(dot(p, vec4(5.0, 7.0, 4.0, 8.0)));
    return 0.75 * pow(max(1.0 - abs(wave), 0.0), 3.0) + 0.12 * (wave + 1.0);
}

// A striped rind, a pale layer under it, and flesh with a shell of seeds.
vec3 melon(vec4 p) {
    float radius = length(p);
    float edge = 0.006 + fwidth(radius);
    vec4 wavy = p + 0.035 * sin(17.0 * p.yzxy) + 0.02 * sin(31.0 * p.zxyx);
    float stripe = smoothstep(-0.35, 0.35, sin(9.0 * atan(wavy.z, wavy.y) + 5.0 * p.w));
    vec3 rind = mix(0.55 * colour, mix(colour, vec3(0.72, 0.86, 0.42), 0.4), stripe);

    vec4 cell = floor(4.0 * p + 0.5);
    vec4 seed = (cell + 0.17 * sin(cell.yzxx * 2.7 + cell.zxyy * 4.3 + cell.wwww)) / 4.0;
    vec4 from_seed = (p - seed) * vec4(1.0, 1.0, 1.0, 0.45);
    float along = dot(from_seed, normalize(seed + 1e-4));
    float gap = sqrt(max(dot(from_seed, from_seed) - 0.65 * along * along, 0.0));
    float is_seed = step(abs(length(seed) - 0.48), 0.16) * (1.0 - smoothstep(0.036, 0.036 + edge, gap));

    vec3 flesh = mix(accent, vec3(1.0, 0.62, 0.55), 0.25 * marble_veins(2.0 * p) + 0.5 * smoothstep(0.62, 0.85, radius));
    vec3 paint = mix(flesh, vec3(0.13, 0.07, 0.06), is_seed);
    paint = mix(paint, vec3(0.90, 0.95, 0.76), smoothstep(0.77, 0.83, radius));
    return mix(paint, rind, smoothstep(0.865 - edge, 0.885 + edge, radius));
}

// From cool at rest, through pale, to hot where it will tear. Lightness alone tells the ends apart.
vec3 strain_colour(float strain) {
    vec3 paint = mix(vec3(0.36, 0.58, 0.86), vec3(0.98, 0.92, 0.66), smoothstep(0.0, 0.5, strain));
    paint = mix(paint, vec3(0.98, 0.55, 0.16), smoothstep(0.5, 0.8, strain));
    return mix(paint, vec3(0.72, 0.05, 0.16), smoothstep(0.8, 1.0, strain));
}

// Grains that are fixed in the matter. Those that are smaller than a pixel fade out.
float grain(vec4 p) {
    vec4 cell = floor(p + 0.5 * sin(1.7 * p.yzwx));
    float noise = fract(437.585 * sin(dot(cell, vec4(1.299, 7.823, 3.771, 5.113))));
    return (noise - 0.5) * (1.0 - smoothstep(0.5, 1.6, length(fwidth(p))));
}

// Threads along each axis of the matter, which go over and under each other.
float weave(vec4 p) {
    vec4 wave = sin(p) * (1.0 - smoothstep(1.0, 2.6, fwidth(p)));
    return dot(wave, wave.yzwx) + wave.x * wave.z + wave.y * wave.w + 0.5 * dot(wave, vec4(1.0));
}

// How much lighter or darker the surface's own texture makes it.
float mottling() {
    if (finish == kCloth) return 1.0 + 0.11 * weave(150.0 * rest);
    if (finish != kStone) return 1.0;
    return 0.9 + 0.36 * grain(38.0 * rest) + 0.16 * grain(13.0 * rest.wzyx) + 0.14 * marble_veins(0.8 * rest);
}

vec3 albedo() {
    if (pattern == kPainted) return pow(rest.rgb, vec3(2.2));
    if (pattern == kMelon) return pow(melon(rest), vec3(2.2));
    if (pattern == kStrain) return pow(strain_colour(rest.x), vec3(2.2));
    float depth = clamp(0.5 + 0.5 * rest.w / half_depth, 0.0, 1.0);
    float amount = pattern == kMarble ? marble_veins(rest) : pattern <= kGradient ? depth : 0.0;
    vec3 paint = mix(colour, accent, amount);
    float lines = grid_lines(2.5 * rest + 0.5, 0.045);
    if (pattern == kModel) paint = textureLod(atlas, 128.0 * rest.xyz / vec3(textureSize(atlas, 0)), 0.0).rgb;
    if (pattern == kGrid) paint = mix(paint, vec3(1.0), 0.42 * lines);

    // The inside is paler than the skin, unless that is pale already.
    vec3 inside = dot(colour, vec3(0.3, 0.6, 0.1)) < 0.8 ? vec3(1.0, 0.95, 0.84) : 0.3 * colour;
    paint = mix(paint, inside, 0.42 * is_cut);
    return pow(paint, vec3(2.2));
}

void main() {
    colour = look[0].rgb;
    accent = look[1].rgb;
    pattern = int(look[0].w);
    finish = int(look[1].w);
    half_depth = look[2].x;
    is_cut = whole.y;
    float highlight = mod(look[2].y, 2.0);  // 2 more if it is selected
    float pallor = look[2].z;               // so that edges show against it
    bool is_sheet = look[2].w > 0.0;

    vec3 to_eye = normalize(eye - position);
    vec3 n = normalize(normal + 1e-4 * to_eye);
    Finish own = kFinishes[max(finish, 1) - 1];
    own.gloss *= 1.0 - 0.8 * is_cut;  // a flat face would flash white all over
    vec3 paint = mix(albedo(), vec3(0.72), pallor) * mottling();
    if (finish == kStone) paint = mix(paint, vec3(dot(paint, vec3(0.33)) + 0.06), 0.22);
    if (!gl_FrontFacing) {
        // A solid's inner side shows only where a body is inverted, or the eye is in it.
        n = -n;
        paint *= is_sheet ? 0.8 : 0.45;
    }
    float lit = sunshine(position, n);
    float facing_sun = dot(n, sun);
    float grazing = 1.0 - clamp(dot(n, to_eye), 0.0, 1.0);
    float fresnel = own.gloss * (0.02 + 0.45 * pow(grazing, 5.0));

    // Light that has gone in and come out again is deeper in colour, and reaches round into shade.
    // Less of it gets out near the floor, which also hides part of the sky.
    float open = 1.0 - 0.55 * exp(-dot(floor_plane, vec4(position, 1.0)) / (0.3 * whole.x));
    vec3 direct = paint * kSunlight * max(facing_sun, 0.0) * lit;
    vec3 scattered = mix(0.12 * paint, paint * paint * (0.34 + 0.12 * facing_sun), own.translucency);
    vec3 diffuse = mix(0.85, 0.70, own.translucency) * direct + open * (0.80 * paint * ambient(n) + scattered);
    diffuse += own.fuzz * grazing * grazing * sqrt(paint);

    // Jelly is a lens. Light gathers on the side away from the sun, and its thin rim is pale and clear.
    if (finish <= kJelly) {
        float gathered = smoothstep(0.15, 0.95, dot(n, normalize(0.9 * to_eye - sun + dot(sun, to_eye) * to_eye)));
        diffuse *= mix(sqrt(paint / max(max(paint.r, paint.g), max(paint.b, 0.05))), vec3(1.0), 0.45 + 0.55 * grazing);
        diffuse += 0.36 * gathered * grazing * (paint + 0.5 * sqrt(paint)) + 0.3 * pow(grazing, 3.0) * kHorizon * sqrt(paint);
    }

    // A lamp near the camera gives flat faces the sheen that a distant sun cannot.
    vec3 to_lamp = normalize(0.5 * eye + 0.25 * sun - position);
    float sheen = pow(max(dot(n, normalize(to_lamp + to_eye)), 0.0), 10.0);
    float glint = pow(max(dot(n, normalize(sun + to_eye)), 0.0), own.polish);
    vec3 gloss = own.gloss * kSunlight * (0.8 * lit * glint + (0.03 + 0.22 * paint) * sheen);
    vec3 radiance = mix(diffuse, sky(reflect(-to_eye, n)) * sqrt(paint), fresnel) + gloss;
    pixel = to_display(radiance + highlight * (0.03 + 0.2 * paint));
}
