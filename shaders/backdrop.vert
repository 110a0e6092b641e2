// One triangle that covers the picture, behind everything else.

uniform mat4 from_clip;

out vec4 far_point;

void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
    far_point = from_clip * vec4(gl_Position.xy, 0.9, 1.0);
}
