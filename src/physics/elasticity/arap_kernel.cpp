// ARAP for many elements at once, with no SVD.
//
// Every 4D rotation is x -> l x r for two unit quaternions. Let E_ab be the matrix of
// x -> e_a x e_b. These sixteen matrices are orthogonal and of norm 2, so F = sum B_ab E_ab with
// B_ab = <F, E_ab> / 4, and in that basis a rotation is the rank-one matrix l r^T. So the rotation
// nearest to F is B's top singular pair, whether F inverts or not.

#include "physics/elasticity/arap_kernel.h"

#include <algorithm>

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

/// One vector's worth of a block's elements, on its way through the kernel.
struct Lanes {
    const ElementBlock* block;
    int first;
    Matrix B;  ///< 4 F in the quaternion basis
    Vector l;  ///< 4 R in that basis is l r^T
    Vector r;

    HWY_INLINE Float Dm_inverse(int row, int column) const {
        return W::load(&block->Dm_inverse[row][column][first]);
    }
    HWY_INLINE const std::uint16_t* corner(int i) const { return &block->corners[i][first]; }
};

HWY_INLINE void find_deformation(Lanes& e, const float* x) {
    const Vector origin = W::gather(x, e.corner(0));
    Matrix Ds;
    CHORON_UNROLL
    for (int j = 0; j < 4; ++j) {
        Ds[j] = W::gather(x, e.corner(j + 1));
        CHORON_UNROLL
        for (int i = 0; i < 4; ++i) Ds[j][i] = Ds[j][i] - origin[i];
    }
    Matrix F;
    CHORON_UNROLL
    for (int j = 0; j < 4; ++j) {
        F[j] = times(
            Ds, {e.Dm_inverse(0, j), e.Dm_inverse(1, j), e.Dm_inverse(2, j), e.Dm_inverse(3, j)});
    }
    F[0][0] = F[0][0] + W::all(1e-12F);  // so that an element crushed to a point has a rotation too
    e.B = to_quaternion_basis(F);
}

HWY_INLINE void complete_rotation(Lanes& e) {
    const Vector l = times(e.B, e.r);
    const Float scale = W::all(4.0F) / hn::Sqrt(dot(l, l) * dot(e.r, e.r));
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) e.l[i] = scale * l[i];
}

/// Adds the elements' gradient, and returns 32 times their energy.
HWY_INLINE Float add_gradient(const Lanes& e, bool is_sheet, float* gradient) {
    Matrix strain;
    CHORON_UNROLL
    for (int b = 0; b < 4; ++b) {
        CHORON_UNROLL
        for (int a = 0; a < 4; ++a) strain[b][a] = hn::NegMulAdd(e.l[a], e.r[b], e.B[b][a]);
    }
    const Float weight = W::load(&e.block->weight[e.first]);
    Float energy = W::all(4.0F) * weight * trace(gram(strain));

    const Matrix stress = from_quaternion_basis(strain);
    if (is_sheet) {
        const Matrix squares = gram(stress);
        energy = weight * (squares[0][0] + squares[1][1] + squares[2][2]);
    }
    const Float quarter_weight = W::all(0.25F) * weight;
    Vector on_origin = W::origin();
    CHORON_UNROLL
    for (int j = 0; j < 4; ++j) {
        Vector on_corner = times(stress, {e.Dm_inverse(j, 0), e.Dm_inverse(j, 1),
                                          e.Dm_inverse(j, 2), e.Dm_inverse(j, 3)});
        CHORON_UNROLL
        for (int i = 0; i < 4; ++i) {
            on_corner[i] = quarter_weight * on_corner[i];
            on_origin[i] = on_origin[i] - on_corner[i];
        }
        W::scatter_add(on_corner, gradient, e.corner(j + 1));
    }
    W::scatter_add(on_origin, gradient, e.corner(0));
    return energy;
}

}  // namespace

// Finding a rotation is one long chain of dependent operations. Taking a batch through each stage
// in turn lets the processor work on several chains at once.
double sum_arap(std::span<const ElementBlock> blocks, bool is_sheet, const float* x,
                float* gradient) {
    constexpr std::size_t kBatch = 8;
    constexpr std::size_t kPerBlock = ElementBlock::kSize / W::kLanes;
    const std::size_t count = blocks.size() * kPerBlock;
    std::array<Lanes, kBatch> storage;

    double energy = 0.0;
    for (std::size_t next = 0; next < count;) {
        const std::span batch(storage.data(), std::min(kBatch, count - next));
        for (Lanes& e : batch) {
            e.block = &blocks[next / kPerBlock];
            e.first = static_cast<int>(next++ % kPerBlock) * W::kLanes;
            find_deformation(e, x);
        }
        for (Lanes& e : batch) e.r = top_singular_vector(e.B);
        for (Lanes& e : batch) complete_rotation(e);
        Float sum = W::all(0.0F);
        for (const Lanes& e : batch) sum = sum + add_gradient(e, is_sheet, gradient);
        energy += W::sum(sum);
    }
    return energy / 32.0;
}

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace choron {

HWY_EXPORT(sum_arap);

double arap_blocks(std::span<const ElementBlock> blocks, bool is_sheet, const float* x,
                   float* gradient) {
    const FlushDenormals flush;
    return HWY_DYNAMIC_DISPATCH(sum_arap)(blocks, is_sheet, x, gradient);
}

}  // namespace choron
#endif
