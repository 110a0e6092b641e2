#include "base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "base/error.h"

namespace choron {
namespace {

constexpr std::uintmax_t kMaxFileMiB = 256;

std::error_code last_system_error() {
    return {errno, std::generic_category()};
}

Error file_error(const std::filesystem::path& path, std::string_view verb, std::error_code code) {
    return {{path.string()}, fmt::format("cannot {} the file: {}", verb, code.message())};
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
    std::error_code code;
    const std::uintmax_t size = std::filesystem::file_size(path, code);
    if (code) throw file_error(path, "read", code);
    if (size > kMaxFileMiB << 20U) {
        throw Error({path.string()}, fmt::format("the file is larger than {} MiB", kMaxFileMiB));
    }
    std::string bytes(size, '\0');
    std::ifstream stream(path, std::ios::binary);
    if (!stream.read(bytes.data(), std::ssize(bytes))) {
        throw file_error(path, "read", last_system_error());
    }
    return bytes;
}

void require_writable(const std::filesystem::path& path) {
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (access(folder.c_str(), W_OK) != 0) throw file_error(path, "write", last_system_error());
    if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) {
        throw Error({path.string()}, "cannot write the file: it is a folder or a device");
    }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    require_writable(path);
    std::filesystem::path draft = path;
    draft += fmt::format(".{}.part", getpid());

    std::ofstream stream(draft, std::ios::binary);
    stream << bytes;
    stream.close();
    std::error_code code = stream ? std::error_code() : last_system_error();
    if (!code) std::filesystem::rename(draft, path, code);
    if (code) {
        std::error_code ignored;
        std::filesystem::remove(draft, ignored);
        throw file_error(path, "write", code);
    }
}

}  // namespace choron
