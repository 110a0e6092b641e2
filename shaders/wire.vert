// A rectangle round one segment of an outline, which is the thicker the higher it lies in w.

layout(location = 0) in vec4 first;  // x, y and z on the stage, and w
layout(location = 1) in vec4 second;

uniform mat4 to_clip;
uniform vec4 picture;  // its width and height, and a wire's half width, in pixels
uniform float tint_depth;

noperspective out vec4 place;  // in pixels: along and across the segment, its length, its half width
out float depth;

void main() {
    vec4 from = to_clip * vec4(first.xyz, 1.0);
    vec4 to = to_clip * vec4(second.xyz, 1.0);
    vec2 line = 0.5 * picture.xy * (to.xy / to.w - from.xy / from.w) + vec2(1e-4, 0.0);
    vec2 along = normalize(line);

    bool is_second = gl_VertexID >= 2;
    depth = is_second ? second.w : first.w;
    float half_width = picture.z * (1.0 + 0.35 * clamp(depth / tint_depth, -1.0, 1.0));
    vec2 margin = (half_width + 1.0) * vec2(is_second ? 1.0 : -1.0, 2 * (gl_VertexID & 1) - 1);
    place = vec4(margin + vec2(is_second ? length(line) : 0.0, 0.0), length(line), half_width);

    gl_Position = is_second ? to : from;
    vec2 shift = margin.x * along + margin.y * vec2(-along.y, along.x);
    gl_Position.xy += 2.0 * shift / picture.xy * gl_Position.w;
    gl_Position.z -= 2e-4;  // in front of the faces that meet in it
    if (min(from.w, to.w) <= 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
