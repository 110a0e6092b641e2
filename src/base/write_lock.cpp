// A lock is .choron-KEY.part, where KEY is a hash of the target's name, and its temporary files are
// .choron-KEY-PID-N.part.

#include "base/write_lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace choron {
namespace {

constexpr std::string_view kPartPrefix = ".choron-";
constexpr std::string_view kPartEnding = ".part";

/// A writer locks both of these bytes. One who only tidies up locks the second, so that a writer
/// waits for it and does not take it for a rival.
constexpr off_t kWriterByte = 0;
constexpr off_t kRemoverByte = 1;

bool lock_byte(int descriptor, off_t byte, int command) {
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return TEMP_FAILURE_RETRY(fcntl(descriptor, command, &range)) == 0;
}

int open_lock(const std::filesystem::path& path) {
    return open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
}

/// The last holder may have removed the file between our opening it and our locking it.
bool has_lost_its_name(int descriptor, const std::filesystem::path& path) {
    struct stat held = {};
    struct stat named = {};
    return fstat(descriptor, &held) != 0 || lstat(path.c_str(), &named) != 0 ||
           held.st_ino != named.st_ino;
}

void remove_abandoned_parts(const std::filesystem::path& folder) {
    std::map<std::string, std::vector<std::filesystem::path>> parts_by_lock;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(folder, ignored), end; entry != end;
         entry.increment(ignored)) {
        const std::string name = entry->path().filename().string();
        if (!name.starts_with(kPartPrefix) || !name.ends_with(kPartEnding)) continue;
        const std::string lock =
            name.substr(0, name.find_first_of("-.", kPartPrefix.size())).append(kPartEnding);
        std::vector<std::filesystem::path>& parts = parts_by_lock[lock];
        if (name != lock) parts.push_back(entry->path());
    }
    for (const auto& [name, parts] : parts_by_lock) {
        const std::filesystem::path lock = folder / name;
        const int descriptor = open_lock(lock);
        if (descriptor < 0) continue;
        if (lock_byte(descriptor, kRemoverByte, F_OFD_SETLK) &&
            !has_lost_its_name(descriptor, lock)) {
            for (const std::filesystem::path& part : parts) unlink(part.c_str());
            unlink(lock.c_str());
        }
        close(descriptor);
    }
}

}  // namespace

WriteLock::WriteLock(const std::filesystem::path& target)
    : path_(folder_of(target) / fmt::format("{}{:x}{}", kPartPrefix,
                                            std::hash<std::string>()(target.filename().string()),
                                            kPartEnding)) {
    remove_abandoned_parts(folder_of(target));
    while (true) {
        descriptor_ = open_lock(path_);
        if (descriptor_ < 0) throw file_error(target, "write");
        // Any other failure is that of a file system which has no locks, and can still be written.
        if (!lock_byte(descriptor_, kWriterByte, F_OFD_SETLK) &&
            (errno == EAGAIN || errno == EACCES)) {
            close(descriptor_);
            throw Error({target.string()},
                        "another run is writing this file; stop that, or choose another name");
        }
        lock_byte(descriptor_, kRemoverByte, F_OFD_SETLKW);
        if (!has_lost_its_name(descriptor_, path_)) return;
        close(descriptor_);
    }
}

WriteLock::~WriteLock() {
    unlink(path_.c_str());
    close(descriptor_);
}

std::filesystem::path WriteLock::temporary_path() {
    return path_.parent_path() /
           fmt::format("{}-{}-{}{}", path_.stem().string(), getpid(), ++temporaries_, kPartEnding);
}

}  // namespace choron
