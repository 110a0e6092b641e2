#include "sides.glsl"

noperspective in vec4 place;
in float depth;

uniform float opacity;

out vec4 pixel;

void main() {
    float outside = length(vec2(place.x - clamp(place.x, 0.0, place.z), place.y)) - place.w;
    pixel = vec4(side_tint(depth), opacity * clamp(0.5 - outside, 0.0, 1.0));
}
