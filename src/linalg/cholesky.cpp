#include "linalg/cholesky.h"

#include <cholmod.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "base/error.h"
#include "linalg/blas_threads.h"
#include "linalg/dissection.h"

namespace choron {
namespace {

/// A downdate that leaves less than this of a pivot has left mostly rounding.
constexpr double kLeastPivotRatio = 1e-9;

/// CHOLMOD only reads the matrix, though its type does not say so.
cholmod_sparse view_of(const SymmetricMatrix& A) {
    cholmod_sparse view{};
    view.nrow = view.ncol = A.size();
    view.nzmax = A.values.size();
    view.p = const_cast<int*>(A.column_starts.data());
    view.i = const_cast<int*>(A.rows.data());
    view.x = const_cast<double*>(A.values.data());
    view.stype = -1;
    view.itype = CHOLMOD_INT;
    view.xtype = CHOLMOD_REAL;
    view.dtype = CHOLMOD_DOUBLE;
    view.sorted = view.packed = 1;
    return view;
}

}  // namespace

struct Cholesky::Cholmod {
    Cholmod() {
        cholmod_start(&common);
        common.print = 0;
        common.supernodal = CHOLMOD_SUPERNODAL;
        common.nmethods = 1;
        common.method[0].ordering = CHOLMOD_GIVEN;
    }
    Cholmod(const Cholmod&) = delete;
    Cholmod& operator=(const Cholmod&) = delete;
    ~Cholmod() {
        cholmod_free_factor(&factor, &common);
        cholmod_finish(&common);
    }

    void check() const {
        if (common.status == CHOLMOD_OUT_OF_MEMORY || common.status == CHOLMOD_TOO_LARGE) {
            throw std::bad_alloc();
        }
        if (common.status != CHOLMOD_OK) {
            throw Error("the system matrix cannot be factored: it is not positive definite");
        }
    }

    /// Adds or subtracts W W^T, where W has these rows. Returns whether that went well.
    bool updown(bool is_update, const Eigen::MatrixXd& W, const std::vector<int>& rows) {
        if (W.cols() == 0) return true;
        SymmetricMatrix columns;
        for (const auto column : W.colwise()) {
            for (Eigen::Index i = 0; i < column.size(); ++i) {
                if (column[i] == 0.0) continue;
                columns.rows.push_back(rows[i]);
                columns.values.push_back(column[i]);
            }
            columns.column_starts.push_back(static_cast<int>(columns.rows.size()));
        }
        cholmod_sparse view = view_of(columns);
        view.nrow = factor->n;
        view.stype = 0;
        return went_well(cholmod_updown(is_update ? 1 : 0, &view, factor, &common));
    }

    /// Each call resets the status, and one that only warns, as of a lost pivot, returns true.
    bool went_well(int result) const { return result != 0 && common.status == CHOLMOD_OK; }

    /// Once it is modified, the factor is L D L^T by columns, with D in place of L's unit diagonal.
    Eigen::Map<const Eigen::VectorXd> column(int j) const {
        return {static_cast<const double*>(factor->x) + static_cast<const int*>(factor->p)[j],
                static_cast<const int*>(factor->nz)[j]};
    }

    Eigen::ArrayXd pivots() const {
        Eigen::ArrayXd D(factor->n);
        for (int j = 0; j < D.size(); ++j) D[j] = column(j)[0];
        return D;
    }

    cholmod_common common{};
    cholmod_factor* factor = nullptr;
};

Cholesky::Cholesky(const SymmetricMatrix& A, Laziness /*only*/)
    : cholmod_(std::make_unique<Cholmod>()) {
    cholmod_sparse view = view_of(A);
    // Within each set the order is that of minimum degree.
    std::vector<int> sets = dissect(A);
    std::vector<int> order(A.size());
    cholmod_camd(&view, nullptr, 0, sets.data(), order.data(), &cholmod_->common);
    cholmod_->check();
    cholmod_->factor = cholmod_analyze_p(&view, order.data(), nullptr, 0, &cholmod_->common);
    cholmod_->check();
}

bool Cholesky::refactor(const SymmetricMatrix& A) {
    cholmod_sparse view = view_of(A);
    const SingleThreadedBlas blas;
    cholmod_factorize(&view, cholmod_->factor, &cholmod_->common);
    if (cholmod_->common.status == CHOLMOD_NOT_POSDEF) return false;
    cholmod_->check();
    return true;
}

Cholesky::Cholesky(const SymmetricMatrix& A) : Cholesky(A, kOrderOnly) {
    if (!refactor(A)) cholmod_->check();

    const cholmod_factor& L = *cholmod_->factor;
    const auto* first_column = static_cast<const int*>(L.super);
    const auto* first_row = static_cast<const int*>(L.pi);
    const auto* rows = static_cast<const int*>(L.s);
    supernodes_.reserve(L.nsuper);
    for (std::size_t s = 0; s < L.nsuper; ++s) {
        supernodes_.push_back({{rows + first_row[s], rows + first_row[s + 1]},
                               first_column[s + 1] - first_column[s]});
    }
}

Cholesky::~Cholesky() = default;

void Cholesky::solve(Points& b, std::span<const int> columns) {
    b(Eigen::all, columns) = solved(b(Eigen::all, columns).transpose()).transpose();
}

Eigen::MatrixXd Cholesky::solved(Eigen::MatrixXd b) {
    cholmod_dense view{};
    view.nrow = view.d = b.rows();
    view.ncol = b.cols();
    view.nzmax = b.size();
    view.x = b.data();
    view.xtype = CHOLMOD_REAL;
    view.dtype = CHOLMOD_DOUBLE;

    const SingleThreadedBlas blas;
    cholmod_dense* x = cholmod_solve(CHOLMOD_A, cholmod_->factor, &view, &cholmod_->common);
    cholmod_->check();
    std::copy_n(static_cast<const double*>(x->x), b.size(), b.data());
    cholmod_free_dense(&x, &cholmod_->common);
    return b;
}

Eigen::MatrixXd Cholesky::block(int supernode) const {
    const cholmod_factor& L = *cholmod_->factor;
    const auto& [rows, width] = supernodes_[supernode];
    if (L.is_super != 0) {
        const int first = static_cast<const int*>(L.px)[supernode];
        return Eigen::MatrixXd::Map(static_cast<const double*>(L.x) + first, std::ssize(rows),
                                    width);
    }
    Eigen::MatrixXd result = Eigen::MatrixXd::Zero(std::ssize(rows), width);
    for (int j = 0; j < width; ++j) {
        const auto column = cholmod_->column(rows[j]);
        const double root = std::sqrt(column[0]);
        result.col(j).tail(column.size()) = root * column;
        result(j, j) = root;
    }
    return result;
}

double Cholesky::flops() const {
    return cholmod_->common.fl;
}

bool Cholesky::modify(const Modification& change) {
    // CHOLMOD can only modify a simplicial factor. That keeps the supernodes' explicit zeros.
    cholmod_factor* L = cholmod_->factor;
    cholmod_common* common = &cholmod_->common;
    if (cholmod_change_factor(CHOLMOD_REAL, 0, 0, 1, 1, L, common) == 0) return false;

    if (!cholmod_->updown(true, change.U, change.rows)) return false;
    for (const int row : change.deleted) {
        if (!cholmod_->went_well(cholmod_rowdel(row, nullptr, L, common))) return false;
    }
    const Eigen::ArrayXd before = cholmod_->pivots();
    if (!cholmod_->updown(false, change.D, change.rows)) return false;

    const auto has_its_old_rows = [&](const Supernode& node) {
        for (int j = 0; j < node.width; ++j) {
            if (cholmod_->column(node.rows[j]).size() != std::ssize(node.rows) - j) return false;
        }
        return true;
    };
    return (cholmod_->pivots() > kLeastPivotRatio * before).all() &&
           std::ranges::all_of(supernodes_, has_its_old_rows);
}

std::span<const int> Cholesky::permutation() const {
    return {static_cast<const int*>(cholmod_->factor->Perm), cholmod_->factor->n};
}

}  // namespace choron
