#include "base/child_process.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

namespace choron {

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
    // A socket, unlike a pipe, can be written to without the risk of SIGPIPE.
    std::array<int, 2> ends{};
    if (!output_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDERR_FILENO);
    const int failure = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    input_ = ends[0];
    if (failure != 0) {
        close(input_);
        throw std::system_error(failure, std::generic_category());
    }
}

ChildProcess::~ChildProcess() {
    if (!has_succeeded_) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    close(input_);
}

bool ChildProcess::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0) return false;
        bytes.remove_prefix(sent);
    }
    return true;
}

std::optional<bool> ChildProcess::try_finish() {
    if (has_succeeded_) return has_succeeded_;
    shutdown(input_, SHUT_WR);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (int status = -1; waitpid(id_, &status, WNOHANG) != 0) has_succeeded_ = status == 0;
    return has_succeeded_;
}

std::string ChildProcess::output(std::size_t most_bytes) const {
    std::string text(most_bytes, '\0');
    const int file = fileno(output_.get());
    const off_t start = std::max<off_t>(0, lseek(file, 0, SEEK_END) - std::ssize(text));
    text.resize(std::max<ssize_t>(0, pread(file, text.data(), text.size(), start)));
    return text.substr(0, text.find_last_not_of('\n') + 1);
}

}  // namespace choron
