#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace choron {

/// Another program, found on the PATH and started without a shell, so its arguments stay text.
class ChildProcess {
public:
    /// Throws `std::system_error` if it cannot be started.
    explicit ChildProcess(std::vector<std::string> arguments);

    /// Kills it, if it is still running.
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Writes to its standard input. Returns false if it has stopped reading.
    bool write(std::string_view bytes) const;

    /// Ends its input, and waits a moment. Once it has ended, this says whether it succeeded.
    std::optional<bool> try_finish();

    /// The end of what it has printed, where a failure has its reason.
    std::string output(std::size_t most_bytes = 500) const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_{std::tmpfile(), &std::fclose};
    int input_ = -1;
    pid_t id_ = 0;
    std::optional<bool> has_succeeded_;
};

}  // namespace choron
