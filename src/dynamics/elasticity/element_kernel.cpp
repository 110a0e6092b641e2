// Energy and forces for many elements at once. ARAP needs no SVD, and other models only Jacobi
// rotations of what is left of F when its rotation is taken out.
//
// Every 4D rotation is x -> l x r for two unit quaternions. Let E_ab be the matrix of
// x -> e_a x e_b. These sixteen matrices are orthogonal and of norm 2, so F = sum B_ab E_ab with
// B_ab = <F, E_ab> / 4, and in that basis a rotation is the rank-one matrix l r^T. So the rotation
// nearest to F is B's top singular pair, whether F inverts or not.

#include "dynamics/elasticity/element_kernel.h"

#include <algorithm>
#include <cmath>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/elasticity/element_kernel.cpp"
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

/// How many vectors of elements make a block, and how many go through each stage together.
constexpr std::size_t kPerBlock = ElementBlock::kSize / W::kLanes;
constexpr std::size_t kBatch = std::max<std::size_t>(8, kPerBlock);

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

HWY_INLINE Matrix deformation_gradient(const Lanes& e, const float* x) {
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
    return F;
}

HWY_INLINE void find_deformation(Lanes& e, const float* x) {
    Matrix F = deformation_gradient(e, x);
    F[0][0] = F[0][0] + W::all(1e-12F);  // so that an element crushed to a point has a rotation too
    e.B = to_quaternion_basis(F);
}

HWY_INLINE void complete_rotation(Lanes& e) {
    const Vector l = times(e.B, e.r);
    const Float scale = W::all(4.0F) / hn::Sqrt(dot(l, l) * dot(e.r, e.r));
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) e.l[i] = scale * l[i];
}

/// 4 (F - R) in the quaternion basis.
HWY_INLINE Matrix distortion(const Lanes& e) {
    Matrix result;
    CHORON_UNROLL
    for (int b = 0; b < 4; ++b) {
        CHORON_UNROLL
        for (int a = 0; a < 4; ++a) result[b][a] = hn::NegMulAdd(e.l[a], e.r[b], e.B[b][a]);
    }
    return result;
}

/// Adds the gradient of elements whose stress is `scale` times this.
HWY_INLINE void add_forces(const Lanes& e, const Matrix& stress, Float scale, float* gradient) {
    Vector on_origin = W::origin();
    CHORON_UNROLL
    for (int j = 0; j < 4; ++j) {
        Vector on_corner = times(stress, {e.Dm_inverse(j, 0), e.Dm_inverse(j, 1),
                                          e.Dm_inverse(j, 2), e.Dm_inverse(j, 3)});
        CHORON_UNROLL
        for (int i = 0; i < 4; ++i) {
            on_corner[i] = scale * on_corner[i];
            on_origin[i] = on_origin[i] - on_corner[i];
        }
        W::scatter_add(on_corner, gradient, e.corner(j + 1));
    }
    W::scatter_add(on_origin, gradient, e.corner(0));
}

/// Adds the elements' gradient, and returns 32 times their energy.
HWY_INLINE Float add_arap(const Lanes& e, bool is_sheet, float* gradient) {
    const Matrix strain = distortion(e);
    const Float weight = W::load(&e.block->weight[e.first]);
    Float energy = W::all(4.0F) * weight * trace(gram(strain));

    const Matrix stress = from_quaternion_basis(strain);
    if (is_sheet) {
        const Matrix squares = gram(stress);
        energy = weight * (squares[0][0] + squares[1][1] + squares[2][2]);
    }
    add_forces(e, stress, W::all(0.25F) * weight, gradient);
    return energy;
}

/// F = R (I + V E V^T). Jacobi rotations make E diagonal, and it then has the stretches less one.
struct Polar {
    Matrix R;  ///< times 4
    Matrix E;
    Matrix V;
    Float cosine;  ///< of the rotation that is under way
    Float sine;
};

HWY_INLINE void start_polar(const Lanes& e, Polar& polar) {
    Matrix outer;
    CHORON_UNROLL
    for (int b = 0; b < 4; ++b) {
        CHORON_UNROLL
        for (int a = 0; a < 4; ++a) outer[b][a] = e.l[a] * e.r[b];
    }
    polar.R = from_quaternion_basis(outer);
    const Matrix rest = from_quaternion_basis(distortion(e));
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) {
        CHORON_UNROLL
        for (int j = 0; j <= i; ++j) {
            polar.E[j][i] =
                W::all(1.0F / 32) * (dot(polar.R[i], rest[j]) + dot(polar.R[j], rest[i]));
            polar.V[i][j] = polar.V[j][i] = W::all(i == j ? 1.0F : 0.0F);
        }
    }
}

/// Only the entries [i][j] with i <= j of a symmetric matrix are kept up.
HWY_INLINE Float& upper(Matrix& m, int i, int j) {
    return m[std::min(i, j)][std::max(i, j)];
}

HWY_INLINE void turn(Float& p, Float& q, Float cosine, Float sine) {
    const Float old = p;
    p = hn::NegMulAdd(sine, q, cosine * old);
    q = hn::MulAdd(sine, old, cosine * q);
}

/// Clears E's entry (P, Q), by the smaller of the two turns that do. The slow roots come first, so
/// that those of a whole batch overlap.
template <int P, int Q>
HWY_INLINE void rotate(std::span<Polar*> batch) {
    for (Polar* polar : batch) {
        Matrix& E = polar->E;
        const Float gap = W::all(0.5F) * (E[Q][Q] - E[P][P]);
        const Float off = E[P][Q];
        const Float nudged = gap + hn::CopySignToAbs(W::all(1e-15F), gap);
        const Float reach = hn::CopySignToAbs(hn::Sqrt(hn::MulAdd(nudged, nudged, off * off)), gap);
        const Float along = nudged + reach;
        const Float scale =
            hn::CopySignToAbs(W::all(1.0F), gap) / hn::Sqrt(hn::MulAdd(along, along, off * off));
        polar->cosine = scale * along;
        polar->sine = scale * off;
        E[P][P] = E[P][P] - (reach - nudged);
        E[Q][Q] = E[Q][Q] + (reach - nudged);
        E[P][Q] = W::all(0.0F);
    }
    for (Polar* polar : batch) {
        const Float cosine = polar->cosine;
        const Float sine = polar->sine;
        CHORON_UNROLL
        for (int k = 0; k < 4; ++k) {
            turn(polar->V[P][k], polar->V[Q][k], cosine, sine);
            if (k != P && k != Q) turn(upper(polar->E, P, k), upper(polar->E, Q, k), cosine, sine);
        }
    }
}

HWY_INLINE bool is_diagonal(const Matrix& E) {
    Float on = W::all(1e-7F);
    Float off = W::all(0.0F);
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) {
        on = hn::MulAdd(E[i][i], E[i][i], on);
        CHORON_UNROLL
        for (int j = 0; j < i; ++j) off = hn::MulAdd(E[j][i], E[j][i], off);
    }
    return W::all_above(W::all(1e-8F) * on - off, 0.0F);
}

HWY_INLINE void diagonalise(std::span<Polar> batch) {
    constexpr int kMaxSweeps = 6;
    for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
        std::array<Polar*, kBatch> unfinished{};
        std::size_t count = 0;
        for (Polar& polar : batch) {
            if (!is_diagonal(polar.E)) unfinished[count++] = &polar;
        }
        if (count == 0) return;
        const std::span left(unfinished.data(), count);
        rotate<0, 1>(left);
        rotate<2, 3>(left);
        rotate<0, 2>(left);
        rotate<1, 3>(left);
        rotate<0, 3>(left);
        rotate<1, 2>(left);
    }
}

/// Gives each of a block's elements the response of its own material.
HWY_INLINE void respond(const ElementBlock& block, std::span<const Energy> energies,
                        PrincipalLanes& lanes) {
    energies[block.material[0]].respond(lanes);
    for (std::size_t material = 0; material < energies.size(); ++material) {
        if (material == block.material[0] || std::ranges::count(block.material, material) == 0)
            continue;
        PrincipalLanes other = lanes;
        energies[material].respond(other);
        for (int lane = 0; lane < ElementBlock::kSize; ++lane) {
            if (block.material[lane] != material) continue;
            lanes.energies[lane] = other.energies[lane];
            for (int i = 0; i < 4; ++i) lanes.stresses[i][lane] = other.stresses[i][lane];
        }
    }
}

HWY_INLINE void write_stretches(const Lanes& e, const Polar& polar, PrincipalLanes& lanes) {
    for (int i = 0; i < 4; ++i) {
        std::array<float, W::kLanes> strains;
        W::store(polar.E[i][i], strains.data());
        for (int k = 0; k < W::kLanes; ++k) lanes.stretches[i][e.first + k] = 1.0 + strains[k];
    }
}

/// Adds the elements' gradient, and returns their energy.
HWY_INLINE double add_isotropic(const Lanes& e, const Polar& polar, const PrincipalLanes& lanes,
                                float* gradient) {
    std::array<std::array<float, W::kLanes>, 4> values;
    double energy = 0.0;
    for (int k = 0; k < W::kLanes; ++k) {
        energy += e.block->weight[e.first + k] * lanes.energies[e.first + k];
        for (int i = 0; i < 4; ++i)
            values[i][k] = static_cast<float>(lanes.stresses[i][e.first + k]);
    }

    Matrix stress;
    CHORON_UNROLL
    for (int j = 0; j < 4; ++j) {
        Vector along;
        CHORON_UNROLL
        for (int k = 0; k < 4; ++k) along[k] = W::load(values[k].data()) * polar.V[k][j];
        stress[j] = times(polar.R, times(polar.V, along));
    }
    add_forces(e, stress, W::all(0.25F) * W::load(&e.block->weight[e.first]), gradient);
    return energy;
}

/// Finds the rotations of the next few vectors of elements, and returns them.
///
/// That is one long chain of dependent operations. Taking a batch through each stage in turn lets
/// the processor work on several chains at once.
HWY_INLINE std::span<Lanes> next_batch(std::span<const ElementBlock> blocks, const float* x,
                                       std::size_t& next, std::array<Lanes, kBatch>& storage) {
    const std::span batch(storage.data(), std::min(kBatch, blocks.size() * kPerBlock - next));
    for (Lanes& e : batch) {
        e.block = &blocks[next / kPerBlock];
        e.first = static_cast<int>(next++ % kPerBlock) * W::kLanes;
        find_deformation(e, x);
    }
    // A large piece's blocks come from main memory, so the next batch's are asked for meanwhile.
    const std::span<const std::byte> later = std::as_bytes(blocks.subspan(next / kPerBlock));
    for (std::size_t asked = 0; Lanes & e : batch) {
        const std::size_t until = std::min(later.size(), asked + sizeof(ElementBlock) / kPerBlock);
        for (; asked < until; asked += 64) __builtin_prefetch(&later[asked], 0, 2);
        e.r = top_singular_vector(e.B);
    }
    for (Lanes& e : batch) complete_rotation(e);
    return batch;
}

}  // namespace

double sum_arap(std::span<const ElementBlock> blocks, bool is_sheet, const float* x,
                float* gradient) {
    std::array<Lanes, kBatch> storage;
    double energy = 0.0;
    for (std::size_t next = 0; next * W::kLanes < blocks.size() * ElementBlock::kSize;) {
        Float sum = W::all(0.0F);
        for (const Lanes& e : next_batch(blocks, x, next, storage))
            sum = sum + add_arap(e, is_sheet, gradient);
        energy += W::sum(sum);
    }
    return energy / 32.0;
}

double sum_isotropic(std::span<const ElementBlock> blocks, std::span<const Energy> energies,
                     const float* x, float* gradient) {
    std::array<Lanes, kBatch> storage;
    std::array<Polar, kBatch> polars;
    double energy = 0.0;
    for (std::size_t next = 0; next * W::kLanes < blocks.size() * ElementBlock::kSize;) {
        const std::span<Lanes> batch = next_batch(blocks, x, next, storage);
        for (std::size_t i = 0; i < batch.size(); ++i) start_polar(batch[i], polars[i]);
        diagonalise(std::span(polars).first(batch.size()));
        for (std::size_t first = 0; first < batch.size(); first += kPerBlock) {
            PrincipalLanes lanes;
            const std::size_t end = first + kPerBlock;
            for (std::size_t i = first; i < end; ++i) write_stretches(batch[i], polars[i], lanes);
            respond(*batch[first].block, energies, lanes);
            for (std::size_t i = first; i < end; ++i)
                energy += add_isotropic(batch[i], polars[i], lanes, gradient);
        }
    }
    return energy;
}

double bound_stretches(std::span<const ElementBlock> blocks, const float* x) {
    Float bound = W::all(0.0F);
    Lanes e;
    for (const ElementBlock& block : blocks) {
        e.block = &block;
        for (e.first = 0; e.first < ElementBlock::kSize; e.first += W::kLanes) {
            for (const Vector& C : gram(deformation_gradient(e, x))) {
                bound = hn::Max(bound,
                                (hn::Abs(C[0]) + hn::Abs(C[1])) + (hn::Abs(C[2]) + hn::Abs(C[3])));
            }
        }
    }
    std::array<float, W::kLanes> bounds;
    W::store(bound, bounds.data());
    return std::sqrt(std::ranges::max(bounds));
}

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace choron {

HWY_EXPORT(sum_arap);
HWY_EXPORT(sum_isotropic);
HWY_EXPORT(bound_stretches);

double arap_blocks(std::span<const ElementBlock> blocks, bool is_sheet, const float* x,
                   float* gradient) {
    const FlushDenormals flush;
    return HWY_DYNAMIC_DISPATCH(sum_arap)(blocks, is_sheet, x, gradient);
}

double isotropic_blocks(std::span<const ElementBlock> blocks, std::span<const Energy> energies,
                        const float* x, float* gradient) {
    const FlushDenormals flush;
    return HWY_DYNAMIC_DISPATCH(sum_isotropic)(blocks, energies, x, gradient);
}

double stretch_bound_of_blocks(std::span<const ElementBlock> blocks, const float* x) {
    const FlushDenormals flush;
    return HWY_DYNAMIC_DISPATCH(bound_stretches)(blocks, x);
}

}  // namespace choron
#endif
