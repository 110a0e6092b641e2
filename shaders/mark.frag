// Paints one mark, from its signed distance. The uniforms are those of mark.vert.

uniform vec4 ends;
uniform vec4 picture;
uniform float radius;
uniform float rim;  // if above zero, only this much either side of the outline is painted
uniform vec4 paint;

out vec4 pixel;

void main() {
    vec2 arm = gl_FragCoord.xy - picture.zw - ends.xy;
    vec2 line = ends.zw - ends.xy;
    float along = clamp(dot(arm, line) / max(dot(line, line), 1e-6), 0.0, 1.0);
    float outside = length(arm - along * line) - radius;
    if (rim > 0.0) outside = abs(outside) - rim;
    pixel = vec4(paint.rgb, paint.a * clamp(0.5 - outside, 0.0, 1.0));
}
