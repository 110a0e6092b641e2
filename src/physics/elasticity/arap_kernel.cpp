// ARAP for many elements at once, with no SVD.
//
// Every 4D rotation is x -> l x r for two unit quaternions. Let E_ab be the matrix of
// x -> e_a x e_b. These sixteen matrices are orthogonal and of norm 2, so F = sum B_ab E_ab with
// B_ab = <F, E_ab> / 4, and in that basis a rotation is the rank-one matrix l r^T. So the rotation
// nearest to F is B's top singular pair, whether F inverts or not.

#include "physics/elasticity/arap_kernel.h"

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/elasticity/arap_kernel.cpp"
#include <hwy/foreach_target.h>

#include "base/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace choron::HWY_NAMESPACE {
namespace {

using W = Wide<ElementBlock::kSize>;
using Float = W::Float;
using Vector = W::Point;
using Matrix = std::array<Vector, 4>;  ///< by columns

/// e_a e_b = kProductSign[a][b] e_(a xor b), for the quaternions 1, i, j and k.
constexpr std::array<std::array<float, 4>, 4> kProductSign{
    {{1, 1, 1, 1}, {1, -1, 1, -1}, {1, -1, -1, 1}, {1, 1, -1, -1}}};

HWY_INLINE Float dot(const Vector& a, const Vector& b) {
    return hn::MulAdd(a[3], b[3], hn::MulAdd(a[2], b[2], hn::MulAdd(a[1], b[1], a[0] * b[0])));
}

HWY_INLINE Vector times(const Matrix& m, const Vector& v) {
    Vector result;
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) result[i] = dot({m[0][i], m[1][i], m[2][i], m[3][i]}, v);
    return result;
}

/// m^T m.
HWY_INLINE Matrix gram(const Matrix& m) {
    Matrix result;
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) {
        CHORON_UNROLL
        for (int j = 0; j <= i; ++j) result[i][j] = result[j][i] = dot(m[i], m[j]);
    }
    return result;
}

HWY_INLINE Float trace(const Matrix& m) {
    return (m[0][0] + m[1][1]) + (m[2][2] + m[3][3]);
}

/// Entry a is the sum of the v[c], negated where e_a and e_c do not commute.
HWY_INLINE Vector hadamard(const Vector& v) {
    return {(v[0] + v[1]) + (v[2] + v[3]), (v[0] + v[1]) - (v[2] + v[3]),
            (v[0] - v[1]) + (v[2] - v[3]), (v[0] - v[1]) - (v[2] - v[3])};
}

/// <F, E_ab> in row a and column b. The entries with a xor b = k mix only those of F whose row
/// xor column is k.
HWY_INLINE Matrix to_quaternion_basis(const Matrix& F) {
    Matrix B;
    CHORON_UNROLL
    for (int k = 0; k < 4; ++k) {
        Vector group;
        CHORON_UNROLL
        for (int c = 0; c < 4; ++c) group[c] = W::all(kProductSign[c][k]) * F[c][c ^ k];
        group = hadamard(group);
        CHORON_UNROLL
        for (int a = 0; a < 4; ++a) B[a ^ k][a] = W::all(kProductSign[a][a ^ k]) * group[a];
    }
    return B;
}

/// The sum of B_ab E_ab.
HWY_INLINE Matrix from_quaternion_basis(const Matrix& B) {
    Matrix F;
    CHORON_UNROLL
    for (int k = 0; k < 4; ++k) {
        Vector group;
        CHORON_UNROLL
        for (int a = 0; a < 4; ++a) group[a] = W::all(kProductSign[a][a ^ k]) * B[a ^ k][a];
        group = hadamard(group);
        CHORON_UNROLL
        for (int c = 0; c < 4; ++c) F[c][c ^ k] = W::all(kProductSign[c][k]) * group[c];
    }
    return F;
}

/// B's top right singular vector, not normalised, found by squaring S = B^T B until it has rank
/// one. One squaring is enough up to about 25% of shear, and each more doubles the power, so
/// crushed and inverted elements take the same path. Where the top singular values tie, every
/// vector that is left gives a rotation as near as any other.
HWY_INLINE Vector top_singular_vector(const Matrix& B) {
    constexpr int kMaxSquarings = 12;
    Matrix S = gram(B);
    for (int squarings = 0; squarings < kMaxSquarings; ++squarings) {
        const Float scale = W::all(1.0F) / trace(S);
        CHORON_UNROLL
        for (int i = 0; i < 4; ++i) {
            CHORON_UNROLL
            for (int j = 0; j <= i; ++j) S[i][j] = S[j][i] = S[i][j] * scale;
        }
        S = gram(S);
        if (W::all_above(trace(S), 0.97F)) break;
    }

    // Its longest column cannot be at right angles to the answer. An earlier one wins a near tie,
    // so that the elements of a mirrored body all choose the same way back.
    Vector column = S[0];
    Float longest = S[0][0];
    CHORON_UNROLL
    for (int j = 1; j < 4; ++j) {
        const auto is_longer = S[j][j] * W::all(0.9F) > longest;
        longest = hn::IfThenElse(is_longer, S[j][j], longest);
        CHORON_UNROLL
        for (int i = 0; i < 4; ++i) column[i] = hn::IfThenElse(is_longer, S[j][i], column[i]);
    }
    return times(S, column);
}

/// 4 (F - R) in the quaternion basis, given 4 F in it.
HWY_INLINE Matrix minus_nearest_rotation(Matrix B) {
    B[0][0] = B[0][0] + W::all(1e-12F);  // so that an element crushed to a point has one too
    const Vector r = top_singular_vector(B);
    const Vector l = times(B, r);
    const Float scale = W::all(4.0F) / hn::Sqrt(dot(l, l) * dot(r, r));
    CHORON_UNROLL
    for (int b = 0; b < 4; ++b) {
        CHORON_UNROLL
        for (int a = 0; a < 4; ++a) B[b][a] = hn::NegMulAdd(l[a], scale * r[b], B[b][a]);
    }
    return B;
}

/// Adds the gradient of one vector of a block's elements, and returns 8 times their energy.
HWY_INLINE Float arap_lanes(const ElementBlock& block, int lane, const float* x, float* gradient) {
    const auto Dm_inverse = [&](int row, int column)
                                HWY_ATTR { return W::load(&block.Dm_inverse[row][column][lane]); };

    const Vector origin = W::gather(x, &block.corners[0][lane]);
    Matrix Ds;
    CHORON_UNROLL
    for (int j = 0; j < 4; ++j) {
        Ds[j] = W::gather(x, &block.corners[j + 1][lane]);
        CHORON_UNROLL
        for (int i = 0; i < 4; ++i) Ds[j][i] = Ds[j][i] - origin[i];
    }
    Matrix F;
    CHORON_UNROLL
    for (int j = 0; j < 4; ++j) {
        F[j] = times(Ds, {Dm_inverse(0, j), Dm_inverse(1, j), Dm_inverse(2, j), Dm_inverse(3, j)});
    }

    const Matrix strain = minus_nearest_rotation(to_quaternion_basis(F));
    const Float weight = W::load(&block.weight[lane]);
    const Float energy = weight * trace(gram(strain));

    const Matrix stress = from_quaternion_basis(strain);
    const Float quarter_weight = W::all(0.25F) * weight;
    Vector on_origin = W::origin();
    CHORON_UNROLL
    for (int j = 0; j < 4; ++j) {
        Vector on_corner =
            times(stress, {Dm_inverse(j, 0), Dm_inverse(j, 1), Dm_inverse(j, 2), Dm_inverse(j, 3)});
        CHORON_UNROLL
        for (int i = 0; i < 4; ++i) {
            on_corner[i] = quarter_weight * on_corner[i];
            on_origin[i] = on_origin[i] - on_corner[i];
        }
        W::scatter_add(on_corner, gradient, &block.corners[j + 1][lane]);
    }
    W::scatter_add(on_origin, gradient, &block.corners[0][lane]);
    return energy;
}

}  // namespace

double sum_arap(std::span<const ElementBlock> blocks, const float* x, float* gradient) {
    double energy = 0.0;
    for (const ElementBlock& block : blocks) {
        Float sum = W::all(0.0F);
        for (int lane = 0; lane < ElementBlock::kSize; lane += W::kLanes) {
            sum = sum + arap_lanes(block, lane, x, gradient);
        }
        energy += W::sum(sum);
    }
    return energy / 8.0;
}

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace choron {

HWY_EXPORT(sum_arap);

double arap_blocks(std::span<const ElementBlock> blocks, const float* x, float* gradient) {
    const FlushDenormals flush;
    return HWY_DYNAMIC_DISPATCH(sum_arap)(blocks, x, gradient);
}

}  // namespace choron
#endif
