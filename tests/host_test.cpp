// What the library leaves of the process that it is part of.

#include <choron/choron.h>
#include <dlfcn.h>
#include <oneapi/tbb/global_control.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <future>

#include "support/scenes.h"

namespace choron::test {
namespace {

/// Large enough to be dissected, and for OpenBLAS to share its blocks among threads.
constexpr std::string_view kFineBox = "shape = { type = 'box', cells = [4, 4, 4, 4] }";

template <class Function>
Function* host_function(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

/// Steps a box through a gash, until it has been factored again in the background.
std::uint64_t gashed_hash(const std::function<void()>& after_each_step) {
    api::World world(kFreeSpace);
    world.set_threads(2);
    world.add_body(fmt::format("{}\nspin = {{ xy = 1 }}", kFineBox));
    for (int step = 0; step < 45; ++step) {
        if (step == 1)
            world.use(
                "cut = { normal = [1, 0, 0, 0], centre = [0.1, 0.5, 0.5, 0.5], radius = 0.3 }");
        world.step();
        after_each_step();
    }
    return world.state_hash();
}

// NOLINTBEGIN(misc-predictable-rand): it is the host's `rand` that is being tested
TEST(Host, ItsRandGoesOnUndisturbedAndDoesNotDisturbTheWorld) {
    std::srand(7);
    std::vector<int> expected(45);
    std::ranges::generate(expected, std::rand);

    std::srand(7);
    std::vector<int> drawn;
    const std::uint64_t hash = gashed_hash([&] { drawn.push_back(std::rand()); });
    EXPECT_EQ(drawn, expected);
    EXPECT_EQ(gashed_hash([] {}), hash);
}
// NOLINTEND(misc-predictable-rand)

TEST(Host, ItsSignalHandlersAreNotReplacedEvenForAMoment) {
    struct sigaction own = {};
    own.sa_handler = [](int) {};
    own.sa_flags = SA_RESTART;
    struct sigaction outer = {};
    sigaction(SIGTERM, &own, &outer);

    const auto is_own = [&] {
        struct sigaction now = {};
        sigaction(SIGTERM, nullptr, &now);
        return now.sa_handler == own.sa_handler && (now.sa_flags & SA_RESTART) != 0;
    };
    std::atomic<bool> is_done = false;
    std::future<bool> stayed = std::async(std::launch::async, [&] {
        while (!is_done && is_own()) std::this_thread::yield();
        return is_own();
    });
    gashed_hash([] {});
    is_done = true;
    EXPECT_TRUE(stayed.get());
    sigaction(SIGTERM, &outer, nullptr);
}

TEST(Host, ItsOpenMpAndOneTbbStayAsTheyWere) {
    const auto get_levels = host_function<int()>("omp_get_max_active_levels");
    if (get_levels == nullptr) GTEST_SKIP() << "this CHOLMOD has no OpenMP";
    host_function<void(int)>("omp_set_max_active_levels")(3);
    host_function<void(int)>("omp_set_num_threads")(5);
    const auto tbb_limit = [] {
        return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    };
    const std::size_t limit = tbb_limit();
    gashed_hash([&] {
        EXPECT_EQ(get_levels(), 3);
        EXPECT_EQ(host_function<int()>("omp_get_max_threads")(), 5);
        EXPECT_EQ(tbb_limit(), limit);
    });
}

TEST(Host, ItsOpenBlasKeepsItsThreadsAndNewtonDoesNotDependOnThem) {
    const auto set_threads = host_function<void(int)>("openblas_set_num_threads");
    const auto get_threads = host_function<int()>("openblas_get_num_threads");
    if (set_threads == nullptr || host_function<int()>("openblas_get_parallel")() == 0)
        GTEST_SKIP() << "the BLAS is not a threaded OpenBLAS";
    std::vector<std::uint64_t> hashes;
    for (const int threads : {1, 2, 3}) {
        set_threads(threads);
        api::World world(fmt::format("{}solver = 'newton'", kFreeSpace));
        world.add_body(fmt::format("{}stretch = [1.2, 1, 0.9, 1]", kSmallBox));
        world.step(2);
        hashes.push_back(world.state_hash());
        EXPECT_EQ(get_threads(), threads);
    }
    EXPECT_THAT(hashes, testing::Each(hashes[0]));
    gashed_hash([&] { EXPECT_EQ(get_threads(), 3); });
}

}  // namespace
}  // namespace choron::test
