// The pieces' surfaces, as GpuSkins uploads them. Vertices are doubled along creases, and each piece
// numbers its own from zero.

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Tetrahedra { ivec4 tetrahedra[]; };

// Measured from the piece's centre, in units of its radius.
layout(std430, binding = 1) readonly buffer Positions { vec4 positions[]; };

// One piece's part of a dispatch.
struct Job {
    int end;  // of its invocations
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

Job job;

// Sets `job`, and returns this invocation's place in it, or -1 if it has none.
int take_job() {
    // One dimension holds only 65,535 groups, so large dispatches are laid out in two.
    int invocation = int(gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x +
                         gl_GlobalInvocationID.x);
    int low = 0;
    for (int high = job_count - 1; low < high;) {
        int middle = (low + high) / 2;
        if (invocation < jobs[middle].end) high = middle; else low = middle + 1;
    }
    job = jobs[low];
    return invocation < job.end ? invocation - (low == 0 ? 0 : jobs[low - 1].end) : -1;
}
