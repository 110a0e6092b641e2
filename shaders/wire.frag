// Paints wire.vert's rectangle as a segment with round ends, in the tint of its side of the slice.

#include "sides.glsl"

noperspective in vec4 place;
in float depth;

uniform float opacity;
uniform float far_opacity;  // the share of that which is left far from the slice

out vec4 pixel;

void main() {
    float outside = length(vec2(place.x - clamp(place.x, 0.0, place.z), place.y)) - place.w;
    float fade = mix(1.0, far_opacity, smoothstep(0.0, 2.0 * tint_depth, abs(depth)));
    pixel = vec4(side_tint(depth), fade * opacity * clamp(0.5 - outside, 0.0, 1.0));
}
