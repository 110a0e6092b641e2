// A piece's surface, as GpuSlicer uploads it. Vertices are doubled along creases.

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Tetrahedra { ivec4 tetrahedra[]; };

// Measured from the piece's centre, in units of its radius.
layout(std430, binding = 1) readonly buffer Positions { vec4 positions[]; };

// One dimension holds only 65,535 groups, so large jobs are laid out in two.
int invocation() {
    return int(gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x +
               gl_GlobalInvocationID.x);
}
