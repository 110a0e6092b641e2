// The tints that tell on which side of the slice something lies. Its w is on the stage.

#include "eyes.glsl"

uniform vec3 below_tint;  // sRGB
uniform vec3 above_tint;
uniform float tint_depth;  // at which a tint is full

vec3 side_tint(float w) {
    const vec3 kInSlice = vec3(0.16, 0.17, 0.22);
    return for_glasses(mix(kInSlice, w < 0.0 ? below_tint : above_tint, min(abs(w) / tint_depth, 1.0)));
}
