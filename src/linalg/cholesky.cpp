#include "linalg/cholesky.h"

#include <cholmod.h>

#include <mutex>
#include <new>

#include "base/error.h"

namespace choron {
namespace {

/// METIS keeps one random state for the process, so two orderings at once would not repeat.
std::mutex& metis_lock() {
    static std::mutex lock;
    return lock;
}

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
        common.method[0].ordering = CHOLMOD_METIS;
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

    cholmod_common common{};
    cholmod_factor* factor = nullptr;
};

Cholesky::Cholesky(const SymmetricMatrix& A) : cholmod_(std::make_unique<Cholmod>()) {
    cholmod_sparse view = view_of(A);
    {
        const std::scoped_lock lock(metis_lock());
        cholmod_->factor = cholmod_analyze(&view, &cholmod_->common);
    }
    cholmod_->check();
    cholmod_factorize(&view, cholmod_->factor, &cholmod_->common);
    cholmod_->check();
}

Cholesky::~Cholesky() = default;

void Cholesky::solve(Points& b, std::span<const int> columns) {
    Eigen::MatrixX4d dense = b(Eigen::all, columns).transpose();
    cholmod_dense view{};
    view.nrow = view.d = dense.rows();
    view.ncol = 4;
    view.nzmax = dense.size();
    view.x = dense.data();
    view.xtype = CHOLMOD_REAL;
    view.dtype = CHOLMOD_DOUBLE;

    cholmod_dense* x = cholmod_solve(CHOLMOD_A, cholmod_->factor, &view, &cholmod_->common);
    cholmod_->check();
    b(Eigen::all, columns) =
        Eigen::MatrixX4d::Map(static_cast<const double*>(x->x), dense.rows(), 4).transpose();
    cholmod_free_dense(&x, &cholmod_->common);
}

std::vector<Cholesky::Supernode> Cholesky::supernodes() const {
    const cholmod_factor& L = *cholmod_->factor;
    const auto* first_column = static_cast<const int*>(L.super);
    const auto* first_row = static_cast<const int*>(L.pi);
    const auto* first_value = static_cast<const int*>(L.px);
    const auto* rows = static_cast<const int*>(L.s);
    const auto* values = static_cast<const double*>(L.x);

    std::vector<Supernode> result;
    result.reserve(L.nsuper);
    for (std::size_t s = 0; s < L.nsuper; ++s) {
        const std::span<const int> own_rows(rows + first_row[s], rows + first_row[s + 1]);
        const int width = first_column[s + 1] - first_column[s];
        result.push_back({own_rows, {values + first_value[s], std::ssize(own_rows), width}});
    }
    return result;
}

std::span<const int> Cholesky::permutation() const {
    return {static_cast<const int*>(cholmod_->factor->Perm), cholmod_->factor->n};
}

}  // namespace choron
