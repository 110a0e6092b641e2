#pragma once

#include <array>
#include <cstdint>
#include <mutex>

// The libraries under CHOLMOD keep state for the whole process, which belongs to the program that
// we are part of. These borrow it for one call, and put it back.

namespace choron {

/// METIS seeds `rand` and draws from it. While this lives, that is a sequence of our own, and no
/// other thread orders.
class PrivateRand {
public:
    PrivateRand();
    ~PrivateRand();
    PrivateRand(const PrivateRand&) = delete;
    PrivateRand& operator=(const PrivateRand&) = delete;

private:
    std::scoped_lock<std::mutex> lock_;
    std::array<std::int32_t, 32> state_{};
    char* hosts_state_;
};

/// While this lives, OpenBLAS and OpenMP do this thread's work on this thread. OpenBLAS would round
/// differently for each number of cores, and OpenMP's threads would spin on those that the step
/// needs. The system chooses CHOLMOD's BLAS when the program starts, so either may be absent.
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
