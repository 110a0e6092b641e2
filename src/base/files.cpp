#include "base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>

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

Error file_error(const std::filesystem::path& path, std::string_view verb) {
    return file_error(path, verb, {errno, std::generic_category()});
}

std::string read_file(const std::filesystem::path& path) {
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
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (access(folder.c_str(), W_OK) != 0) throw file_error(path, "write");
    if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) {
        throw Error({path.string()}, "cannot write the file: it is a folder or a device");
    }
}

Draft::Draft(std::filesystem::path target) : target_(std::move(target)) {
    require_writable(target_);
    static std::atomic<int> drafts = 0;
    path_ = target_.parent_path() / fmt::format(".choron-{}-{}.part", getpid(), ++drafts);
    stream_.open(path_, std::ios::binary);
    if (!stream_) throw file_error(target_, "write");
}

Draft::~Draft() {
    std::error_code ignored;
    if (path_ != target_) std::filesystem::remove(path_, ignored);
}

void Draft::append(std::string_view bytes) {
    if (!(stream_ << bytes << std::flush)) throw file_error(target_, "write");
}

void Draft::close() {
    stream_.close();
    if (!stream_) throw file_error(target_, "write");
}

void Draft::publish() {
    std::error_code code;
    std::filesystem::rename(path_, target_, code);
    if (code) throw file_error(target_, "write", code);
    path_ = target_;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    Draft draft(path);
    draft.append(bytes);
    draft.close();
    draft.publish();
}

}  // namespace choron
