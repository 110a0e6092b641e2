// A body darkens the floor under it the more, the nearer it is.

in vec3 position;

uniform vec4 floor_plane;

out float darkness;

const float kReach = 0.055;

void main() {
    float nearness = max(1.0 - dot(floor_plane, vec4(position, 1.0)) / kReach, 0.0);
    darkness = nearness * nearness;
}
