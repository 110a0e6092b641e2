#include "linalg/blas_threads.h"

#include <dlfcn.h>

namespace choron {
namespace {

/// A number that a library keeps. If the library is not loaded, it is 1 and stays so.
class LibrarySetting {
public:
    LibrarySetting(const char* getter, const char* setter)
        : get_(reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, getter))),
          set_(reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, setter))) {}

    int get() const { return get_ != nullptr ? get_() : 1; }

    /// Returns what it was.
    int set(int value) const {
        const int old = get();
        if (set_ != nullptr && value != old) set_(value);
        return old;
    }

private:
    int (*get_)();
    void (*set_)(int);
};

struct BlasHost {
    LibrarySetting openmp_levels{"omp_get_max_active_levels", "omp_set_max_active_levels"};
    LibrarySetting openmp_threads{"omp_get_max_threads", "omp_set_num_threads"};
    LibrarySetting threads{"openblas_get_num_threads", "openblas_set_num_threads"};

    /// The serial OpenBLAS shares its scratch memory, and gives wrong numbers to two callers at
    /// once.
    bool is_serial = LibrarySetting("openblas_get_parallel", "").get() == 0;
    std::mutex sole_use;

    std::mutex mutex;  ///< guards `threads`, which the first user sets and the last puts back
    int users = 0;
    int hosts_threads = 1;
};

BlasHost& blas_host() {
    static BlasHost host;
    return host;
}

}  // namespace

SingleThreadedBlas::SingleThreadedBlas()
    : sole_use_(blas_host().sole_use, std::defer_lock),
      openmp_levels_(blas_host().openmp_levels.set(0)),
      openmp_threads_(blas_host().openmp_threads.get()) {
    BlasHost& host = blas_host();
    if (host.is_serial) sole_use_.lock();
    const std::scoped_lock lock(host.mutex);
    if (host.users++ == 0) host.hosts_threads = host.threads.set(1);
}

SingleThreadedBlas::~SingleThreadedBlas() {
    BlasHost& host = blas_host();
    const std::scoped_lock lock(host.mutex);
    if (--host.users == 0) host.threads.set(host.hosts_threads);
    host.openmp_threads.set(openmp_threads_);
    host.openmp_levels.set(openmp_levels_);
}

}  // namespace choron
