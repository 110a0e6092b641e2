// A rectangle round one mark: all that lies within `radius` of a segment. Lengths are in pixels.

uniform vec4 ends;
uniform vec4 picture;  // the pane's width and height, and its bottom left corner
uniform float radius;
uniform float rim;

void main() {
    vec2 low = min(ends.xy, ends.zw) - radius - rim - 1.0;
    vec2 high = max(ends.xy, ends.zw) + radius + rim + 1.0;
    vec2 corner = mix(low, high, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(2.0 * corner / picture.xy - 1.0, 0.0, 1.0);
}
