// Paints text.vert's rectangle with a line's coverage, or as a plate with round corners.

in vec2 at;
in vec2 in_text;

layout(binding = 0) uniform sampler2D letters;

uniform vec4 area;
uniform bool is_text;
uniform float rounding;
uniform vec4 paint;

out vec4 pixel;

void main() {
    float outside = distance(at, clamp(at, area.xy + rounding, area.zw - rounding)) - rounding;
    float cover = rounding > 0.0 ? clamp(0.5 - outside, 0.0, 1.0) : 1.0;
    pixel = vec4(paint.rgb, paint.a * (is_text ? texture(letters, in_text).r : cover));
}
