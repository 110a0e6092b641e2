#include "base/memory.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <fstream>

namespace choron {

double memory_limit_in_bytes() {
    struct sysinfo machine{};
    sysinfo(&machine);
    double limit = static_cast<double>(machine.totalram + machine.totalswap) * machine.mem_unit;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit own{};
        getrlimit(resource, &own);
        limit = std::min(limit, static_cast<double>(own.rlim_cur));
    }
    if (double most = 0.0; std::ifstream("/sys/fs/cgroup/memory.max") >> most)
        limit = std::min(limit, most);
    return limit;
}

}  // namespace choron
