// A rectangle of the picture: a line of text, or a plate with round corners. Lengths are in pixels.

uniform vec4 area;     // its top left and bottom right, from the picture's top left
uniform vec4 picture;  // its width and height

out vec2 at;
out vec2 in_text;

void main() {
    in_text = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    at = mix(area.xy, area.zw, in_text);
    gl_Position = vec4((2.0 * at / picture.xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
