#pragma once

#include <mutex>

namespace choron {

/// While this lives, OpenBLAS and OpenMP do this thread's work on this thread. OpenBLAS would round
/// differently for each number of cores, and OpenMP's threads would spin on those that the step
/// needs. The system chooses CHOLMOD's BLAS when the program starts, so either may be absent. Their
/// settings belong to the program that we are part of, and are put back.
class SingleThreadedBlas {
public:
    SingleThreadedBlas();
    ~SingleThreadedBlas();
    SingleThreadedBlas(const SingleThreadedBlas&) = delete;
    SingleThreadedBlas& operator=(const SingleThreadedBlas&) = delete;

private:
    std::unique_lock<std::mutex> sole_use_;

    // OpenMP keeps these for each thread. An OpenBLAS that is built on it sets the second.
    int openmp_levels_;
    int openmp_threads_;
};

}  // namespace choron
