// Paints the pixels that are just outside the selection.

layout(binding = 3) uniform sampler2D covered;
uniform vec4 picture;  // as in mark.vert
uniform float radius;  // the line's width

out vec4 pixel;

float cover_at(vec2 shift) {
    return textureLod(covered, (gl_FragCoord.xy - picture.zw + shift) / picture.xy, 0.0).r;
}

void main() {
    float near = 0.0;
    for (int i = 0; i < 6; ++i) near += cover_at(radius * vec2(cos(1.047 * i), sin(1.047 * i)));
    pixel = vec4(1.0, 0.62, 0.05, min(near, 1.0) * (1.0 - cover_at(vec2(0.0))));
}
