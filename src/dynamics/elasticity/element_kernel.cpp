// Energy and forces for many elements at once, with no SVD.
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
#include <bit>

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

constexpr unsigned kAllCorners = 0b11111;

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
    HWY_INLINE unsigned new_corners() const { return kAllCorners & ~unsigned{block->kept_corners}; }
    HWY_INLINE Float weight() const { return W::load(&block->weight[first]); }
};

/// A point for each corner of each of a block's vectors of elements.
using CornerPoints = std::array<std::array<Vector, 5>, kPerBlock>;

/// Gathers positions for the blocks, which must come in order.
class Positions {
public:
    explicit Positions(const float* x) : x_(x) {}

    HWY_INLINE Matrix deformation_gradient(const Lanes& e) {
        std::array<Vector, 5>& corners = corners_[e.first / W::kLanes];
        for (unsigned left = e.new_corners(); left != 0; left &= left - 1) {
            const int i = std::countr_zero(left);
            corners[i] = W::gather(x_, e.corner(i));
        }
        Matrix Ds;
        CHORON_UNROLL
        for (int j = 0; j < 4; ++j) {
            CHORON_UNROLL
            for (int i = 0; i < 4; ++i) Ds[j][i] = corners[j + 1][i] - corners[0][i];
        }
        Matrix F;
        CHORON_UNROLL
        for (int j = 0; j < 4; ++j) {
            F[j] = times(Ds, {e.Dm_inverse(0, j), e.Dm_inverse(1, j), e.Dm_inverse(2, j),
                              e.Dm_inverse(3, j)});
        }
        return F;
    }

private:
    const float* x_;
    CornerPoints corners_;
};

/// Sums the gradient on each corner, and scatters it when the next block has another vertex there.
class Gradient {
public:
    Gradient(float* gradient, std::span<const ElementBlock> blocks)
        : gradient_(gradient), last_(&blocks.back()) {
        for (std::array<Vector, 5>& own : sums_) own.fill(W::origin());
    }

    HWY_INLINE void add(const Lanes& e, const Matrix& stress) {
        std::array<Vector, 5>& sums = sums_[e.first / W::kLanes];
        Vector on_origin = sums[0];
        CHORON_UNROLL
        for (int j = 0; j < 4; ++j) {
            const Vector on_corner = times(stress, {e.Dm_inverse(j, 0), e.Dm_inverse(j, 1),
                                                    e.Dm_inverse(j, 2), e.Dm_inverse(j, 3)});
            CHORON_UNROLL
            for (int i = 0; i < 4; ++i) {
                sums[j + 1][i] = sums[j + 1][i] + on_corner[i];
                on_origin[i] = on_origin[i] - on_corner[i];
            }
        }
        sums[0] = on_origin;
        const unsigned kept = e.block == last_ ? 0 : e.block[1].kept_corners;
        for (unsigned left = kAllCorners & ~kept; left != 0; left &= left - 1) {
            const int i = std::countr_zero(left);
            W::scatter_add(sums[i], gradient_, e.corner(i));
            sums[i] = W::origin();
        }
    }

private:
    float* gradient_;
    const ElementBlock* last_;
    CornerPoints sums_;
};

HWY_INLINE void find_deformation(Lanes& e, Positions& positions) {
    Matrix F = positions.deformation_gradient(e);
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

HWY_INLINE Matrix scaled(Float scale, Matrix m) {
    CHORON_UNROLL
    for (Vector& column : m) {
        CHORON_UNROLL
        for (Float& entry : column) entry = scale * entry;
    }
    return m;
}

/// Adds the elements' gradient, and returns 32 times their energy.
HWY_INLINE Float add_arap(const Lanes& e, bool is_sheet, Gradient& gradient) {
    const Matrix stress = from_quaternion_basis(distortion(e));
    Float squares =
        (dot(stress[0], stress[0]) + dot(stress[1], stress[1])) + dot(stress[2], stress[2]);
    if (!is_sheet) squares = squares + dot(stress[3], stress[3]);
    gradient.add(e, scaled(W::all(0.25F) * e.weight(), stress));
    return e.weight() * squares;
}

/// F = R (I + mean I + unit D), where D is symmetric, has no trace, and is no larger than about 1.
///
/// An isotropic material's stress is R p(D), for the cubic p that takes D's eigenvalues to the
/// principal stresses. So no eigenvectors are needed. Nor need the eigenvalues be exact: p depends
/// smoothly on D's invariants, and it is enough that they have those.
struct Polar {
    Matrix R;  ///< times 4
    Matrix D;
    Matrix D2;  ///< its square
    Float mean;
    Float unit;
    Vector eigenvalues;  ///< descending, and never equal
};

HWY_INLINE Float contract_symmetric(const Matrix& a, const Matrix& b) {
    Float on = a[0][0] * b[0][0];
    Float off = W::all(0.0F);
    CHORON_UNROLL
    for (int i = 1; i < 4; ++i) {
        on = hn::MulAdd(a[i][i], b[i][i], on);
        CHORON_UNROLL
        for (int j = 0; j < i; ++j) off = hn::MulAdd(a[i][j], b[i][j], off);
    }
    return hn::MulAdd(W::all(2.0F), off, on);
}

HWY_INLINE void find_strain(const Lanes& e, Polar& polar) {
    Matrix outer;
    CHORON_UNROLL
    for (int b = 0; b < 4; ++b) {
        CHORON_UNROLL
        for (int a = 0; a < 4; ++a) outer[b][a] = e.l[a] * e.r[b];
    }
    const Matrix R = polar.R = from_quaternion_basis(outer);
    const Matrix rest = from_quaternion_basis(distortion(e));
    Matrix E;  // times 16
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) {
        CHORON_UNROLL
        for (int j = 0; j <= i; ++j) E[i][j] = E[j][i] = dot(R[i], rest[j]);
    }
    const Float size = hn::Sqrt(contract_symmetric(E, E)) + W::all(1e-4F);
    const Float mean = W::all(0.25F) * trace(E);
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) E[i][i] = E[i][i] - mean;
    polar.mean = W::all(1.0F / 16) * mean;
    polar.unit = W::all(1.0F / 16) * size;
    polar.D = scaled(W::all(1.0F) / size, E);
}

/// D's eigenvalues are +-a +-b +-c, with an even number of minus signs. The traces of its powers
/// give the cubic whose roots are a^2 >= b^2 >= c^2. Only the first root is taken from that, and
/// b + c and b - c from the invariants, which keeps those right even where roots nearly meet.
HWY_INLINE void find_eigenvalues(Polar& polar) {
    const auto root = [](Float x) { return hn::Sqrt(hn::Max(x, W::all(1e-12F))); };
    const Matrix D2 = polar.D2 = gram(polar.D);
    const Float mean = W::all(1.0F / 12) * trace(D2);  // of the roots
    const Float abc = W::all(1.0F / 24) * contract_symmetric(D2, polar.D);
    const Float squared_mean = mean * mean;
    const Float pairs =
        W::all(1.0F / 48) * contract_symmetric(D2, D2) - W::all(0.75F) * squared_mean;

    // By Viete's formula. The polynomial is 2 cos(2/3 acos u), to within 5e-8.
    const Float squared_radius = hn::Max(squared_mean - pairs, W::all(1e-20F));
    const Float radius = hn::Sqrt(squared_radius);
    const Float skew =
        hn::MulAdd(mean, squared_mean - W::all(1.5F) * pairs, W::all(0.5F) * abc * abc);
    const Float u =
        root(W::all(0.5F) * hn::Min(skew / (radius * squared_radius), W::all(1.0F)) + W::all(0.5F));
    Float cosine = W::all(0.002301087F);
    CHORON_UNROLL
    for (const float term :
         {-0.012341103F, 0.032321301F, -0.060628295F, 0.10573926F, -0.22208673F, 1.1546945F, 1.0F})
        cosine = hn::MulAdd(cosine, u, W::all(term));
    const Float squared_a = hn::MulAdd(radius, cosine, mean);
    const Float a = root(squared_a);

    // Those that are closer than this are parted evenly, which changes the invariants by its
    // square.
    constexpr float kGap = 5e-4F;
    const Float others = W::all(3.0F) * mean - squared_a;
    const Float twice_bc = (abc + abc) / a;
    const Float sum = hn::Sqrt(hn::Max(others + twice_bc, W::all(kGap * kGap)));
    const Float difference = hn::Sqrt(hn::Max(others - twice_bc, W::all(kGap * kGap)));
    const Float centre = hn::Max(a, W::all(1.5F * kGap));
    const Float parting =
        hn::Max(W::all(0.5F) * (sum + difference + W::all(kGap)) - centre, W::all(0.0F));
    polar.eigenvalues = {centre + sum, centre - sum + parting, difference - centre - parting,
                         hn::Neg(centre + difference)};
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

HWY_INLINE void write_strains(const Lanes& e, const Polar& polar, PrincipalLanes& lanes) {
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i)
        W::store(hn::MulAdd(polar.unit, polar.eigenvalues[i], polar.mean),
                 &lanes.strains[i][e.first]);
}

/// Adds the elements' gradient, and returns their energy.
HWY_INLINE Float add_isotropic(const Lanes& e, const Polar& polar, const PrincipalLanes& lanes,
                               Gradient& gradient) {
    // Newton's divided differences, and then the coefficients of the powers.
    const Vector& nodes = polar.eigenvalues;
    Vector p;
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i)
        p[i] = W::all(0.25F) * e.weight() * W::load(&lanes.stresses[i][e.first]);
    CHORON_UNROLL
    for (int order = 1; order < 4; ++order) {
        CHORON_UNROLL
        for (int i = 3; i >= order; --i) p[i] = (p[i] - p[i - 1]) / (nodes[i] - nodes[i - order]);
    }
    CHORON_UNROLL
    for (int k = 2; k >= 0; --k) {
        CHORON_UNROLL
        for (int i = k; i < 3; ++i) p[i] = hn::NegMulAdd(nodes[k], p[i + 1], p[i]);
    }

    Matrix S;
    CHORON_UNROLL
    for (int i = 0; i < 4; ++i) {
        CHORON_UNROLL
        for (int j = 0; j <= i; ++j) {
            const Float lower = hn::MulAdd(p[1], polar.D[i][j], i == j ? p[0] : W::all(0.0F));
            S[i][j] = S[j][i] = hn::MulAdd(p[3], dot(polar.D2[i], polar.D[j]),
                                           hn::MulAdd(p[2], polar.D2[i][j], lower));
        }
    }
    gradient.add(e, {times(polar.R, S[0]), times(polar.R, S[1]), times(polar.R, S[2]),
                     times(polar.R, S[3])});
    return e.weight() * W::load(&lanes.energies[e.first]);
}

/// Finds the rotations of the next few vectors of elements, and returns them.
///
/// That is one long chain of dependent operations. Taking a batch through each stage in turn lets
/// the processor work on several chains at once.
HWY_INLINE std::span<Lanes> next_batch(std::span<const ElementBlock> blocks, Positions& positions,
                                       std::size_t& next, std::array<Lanes, kBatch>& storage) {
    const std::span batch(storage.data(), std::min(kBatch, blocks.size() * kPerBlock - next));
    for (Lanes& e : batch) {
        e.block = &blocks[next / kPerBlock];
        e.first = static_cast<int>(next++ % kPerBlock) * W::kLanes;
        find_deformation(e, positions);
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

double sum_arap(std::span<const ElementBlock> blocks, bool is_sheet, const float* x, float* into) {
    Positions positions(x);
    Gradient gradient(into, blocks);
    std::array<Lanes, kBatch> storage;
    double energy = 0.0;
    for (std::size_t next = 0; next * W::kLanes < blocks.size() * ElementBlock::kSize;) {
        Float sum = W::all(0.0F);
        for (const Lanes& e : next_batch(blocks, positions, next, storage))
            sum = sum + add_arap(e, is_sheet, gradient);
        energy += W::sum(sum);
    }
    return energy / 32.0;
}

double sum_isotropic(std::span<const ElementBlock> blocks, std::span<const Energy> energies,
                     const float* x, float* into) {
    Positions positions(x);
    Gradient gradient(into, blocks);
    std::array<PrincipalLanes, kBatch / kPerBlock> lanes;
    std::array<Lanes, kBatch> storage;
    std::array<Polar, kBatch> polars;
    double energy = 0.0;
    for (std::size_t next = 0; next * W::kLanes < blocks.size() * ElementBlock::kSize;) {
        const std::span<Lanes> batch = next_batch(blocks, positions, next, storage);
        for (std::size_t i = 0; i < batch.size(); ++i) find_strain(batch[i], polars[i]);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            find_eigenvalues(polars[i]);
            write_strains(batch[i], polars[i], lanes[i / kPerBlock]);
        }
        for (std::size_t i = 0; i < batch.size(); i += kPerBlock)
            respond(*batch[i].block, energies, lanes[i / kPerBlock]);
        Float sum = W::all(0.0F);
        for (std::size_t i = 0; i < batch.size(); ++i)
            sum = sum + add_isotropic(batch[i], polars[i], lanes[i / kPerBlock], gradient);
        energy += W::sum(sum);
    }
    return energy;
}

double bound_stretches(std::span<const ElementBlock> blocks, const float* x) {
    Float bound = W::all(0.0F);
    Positions positions(x);
    Lanes e;
    for (const ElementBlock& block : blocks) {
        e.block = &block;
        for (e.first = 0; e.first < ElementBlock::kSize; e.first += W::kLanes) {
            for (const Vector& C : gram(positions.deformation_gradient(e))) {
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
