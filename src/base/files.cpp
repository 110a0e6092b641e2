#include "base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "base/atomic_file.h"
#include "base/input_guard.h"
#include "base/text.h"

namespace choron {
namespace {

constexpr std::uintmax_t kMaxFileMiB = 256;

Error file_error(const std::filesystem::path& path, std::string_view verb, std::error_code code) {
    return {{path.string()}, fmt::format("cannot {} the file: {}", verb, code.message())};
}

}  // namespace

std::string ending_of(const std::filesystem::path& path) {
    return lowercase(path.extension().string());
}

std::filesystem::path folder_of(const std::filesystem::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

Error file_error(const std::filesystem::path& path, std::string_view verb) {
    return file_error(path, verb, {errno, std::generic_category()});
}

std::string read_file(const std::filesystem::path& path) {
    InputGuard::add(path);
    std::error_code code;
    const std::uintmax_t size = std::filesystem::file_size(path, code);
    if (code) throw file_error(path, "read", code);
    if (size > kMaxFileMiB << 20U) {
        throw Error({path.string()}, fmt::format("the file is larger than {} MiB", kMaxFileMiB));
    }
    std::string bytes(size, '\0');
    std::ifstream stream(path, std::ios::binary);
    if (!stream.read(bytes.data(), std::ssize(bytes))) throw file_error(path, "read");
    return bytes;
}

void require_writable(const std::filesystem::path& path) {
    InputGuard::check(path);
    if (access(folder_of(path).c_str(), W_OK) != 0) throw file_error(path, "write");
    if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) {
        throw Error({path.string()}, "cannot write the file: it is a folder or a device");
    }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.append(bytes);
    file.close();
    file.publish();
}

}  // namespace choron
