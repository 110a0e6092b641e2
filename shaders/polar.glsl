// Rotations and eigenvectors of 4x4 matrices. dynamics/elasticity/element_kernel.cpp explains both.

/// e_a e_b = kProductSign[a][b] e_(a xor b), for the quaternions 1, i, j and k.
const mat4 kProductSign = mat4(1, 1, 1, 1, 1, -1, 1, -1, 1, -1, -1, 1, 1, 1, -1, -1);
const mat4 kHadamard = mat4(1, 1, 1, 1, 1, 1, -1, -1, 1, -1, 1, -1, 1, -1, -1, 1);

vec4 diagonal_of(mat4 m) { return vec4(m[0][0], m[1][1], m[2][2], m[3][3]); }

mat4 to_quaternion_basis(mat4 F) {
    mat4 B;
    for (int k = 0; k < 4; ++k) {
        vec4 entries;
        for (int c = 0; c < 4; ++c) entries[c] = kProductSign[c][k] * F[c][c ^ k];
        entries = kHadamard * entries;
        for (int a = 0; a < 4; ++a) B[a ^ k][a] = kProductSign[a][a ^ k] * entries[a];
    }
    return B;
}

mat4 from_quaternion_basis(mat4 B) {
    mat4 F;
    for (int k = 0; k < 4; ++k) {
        vec4 entries;
        for (int a = 0; a < 4; ++a) entries[a] = kProductSign[a][a ^ k] * B[a ^ k][a];
        entries = kHadamard * entries;
        for (int c = 0; c < 4; ++c) F[c][c ^ k] = kProductSign[c][k] * entries[c];
    }
    return F;
}

/// It is the top singular pair of F in the quaternion basis, which squaring finds.
mat4 nearest_rotation(mat4 F) {
    F[0][0] += 1e-12;
    mat4 B = to_quaternion_basis(F);
    mat4 S = transpose(B) * B;
    for (int squarings = 0; squarings < 12; ++squarings) {
        S *= 1.0 / total(diagonal_of(S));
        S = S * S;
        if (total(diagonal_of(S)) > 0.97) break;
    }
    vec4 column = S[0];
    float longest = S[0][0];
    for (int j = 1; j < 4; ++j) {
        if (0.9 * S[j][j] <= longest) continue;
        column = S[j];
        longest = S[j][j];
    }
    vec4 r = S * column;
    vec4 l = B * r;
    return from_quaternion_basis(outerProduct(l / sqrt(dot(l, l) * dot(r, r)), r));
}

void turn_columns(inout mat4 m, int p, int q, vec2 turn) {
    vec4 old = m[p];
    m[p] = turn.x * old - turn.y * m[q];
    m[q] = turn.y * old + turn.x * m[q];
}

/// The cosine and sine of the smaller Jacobi rotation that clears an entry.
vec2 jacobi_turn(mat4 E, int p, int q) {
    float gap = 0.5 * (E[q][q] - E[p][p]);
    float along = abs(gap) + 1e-15 + length(vec2(gap, E[p][q]));
    return normalize(vec2(along, gap < 0.0 ? -E[p][q] : E[p][q]));
}

/// Clears the entries (p, q) and (r, s), which share no row.
void rotate(inout mat4 E, inout mat4 V, int p, int q, int r, int s) {
    vec2 first = jacobi_turn(E, p, q);
    vec2 second = jacobi_turn(E, r, s);
    for (int side = 0; side < 2; ++side) {
        turn_columns(E, p, q, first);
        turn_columns(E, r, s, second);
        E = transpose(E);
    }
    turn_columns(V, p, q, first);
    turn_columns(V, r, s, second);
}

/// The eigenvalues of a symmetric matrix, whose eigenvectors become the columns of V.
vec4 diagonalise(mat4 E, out mat4 V) {
    float scale = total(abs(E[0]) + abs(E[1]) + abs(E[2]) + abs(E[3])) + 1e-30;
    E *= 1.0 / scale;
    V = kIdentity;
    for (int sweep = 0; sweep < 6; ++sweep) {
        if (dot(E[0].yzw, E[0].yzw) + dot(E[1].zw, E[1].zw) + E[2].w * E[2].w < 1e-12) break;
        rotate(E, V, 0, 1, 2, 3);
        rotate(E, V, 0, 2, 1, 3);
        rotate(E, V, 0, 3, 1, 2);
    }
    return scale * diagonal_of(E);
}

mat4 with_eigenvalues(mat4 V, vec4 values) {
    return mat4(values.x * V[0], values.y * V[1], values.z * V[2], values.w * V[3]) * transpose(V);
}
