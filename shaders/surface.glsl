// The pieces' surfaces, as GpuSkins uploads them. Vertices are doubled along creases, and each piece
// numbers its own from zero.

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Tetrahedra { ivec4 tetrahedra[]; };

// Measured from the piece's centre, in units of its radius.
layout(std430, binding = 1) readonly buffer Positions { vec4 positions[]; };

// One piece's part of a dispatch.
struct Job {
    int first_invocation;
    int first_tetrahedron;
    int first_vertex;
    int first_star;
    int piece;
    int first_corner;
    int corner_capacity;  // in whole triangles' corners
    float centre_w;       // how far the piece's centre is above the slice
};

layout(std430, binding = 7) readonly buffer Jobs { Job jobs[]; };

uniform int job_count;
uniform int invocation_count;

int job;

// Sets `job`, and returns this invocation's place in it, or -1 if it has none.
int take_job() {
    // One dimension holds only 65,535 groups, so large dispatches are laid out in two.
    int invocation = int(gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x +
                         gl_GlobalInvocationID.x);
    int low = 0;
    for (int high = job_count - 1; low < high;) {
        int middle = (low + high + 1) / 2;
        if (invocation < jobs[middle].first_invocation) high = middle - 1; else low = middle;
    }
    job = low;
    return invocation < invocation_count ? invocation - jobs[job].first_invocation : -1;
}
