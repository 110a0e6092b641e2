// One direction of a Gaussian blur.

BINDING(2) uniform sampler2D image;

uniform vec4 stride;  // between taps, in x and y, as parts of the image

out float blurred;

void main() {
    const float kWeights[4] = float[](0.2707, 0.2167, 0.1113, 0.0366);
    vec2 at = gl_FragCoord.xy / vec2(textureSize(image, 0));
    blurred = 0.0;
    for (int i = -3; i <= 3; ++i)
        blurred += kWeights[abs(i)] * textureLod(image, at + float(i) * stride.xy, 0.0).r;
}
