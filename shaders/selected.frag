// Marks the pixels that a selected body covers.

flat in mat3x4 look;

out float covered;

void main() {
    if (look[2].y < 2.0) discard;
    covered = 1.0;
}
