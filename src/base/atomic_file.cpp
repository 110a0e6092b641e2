#include "base/atomic_file.h"

#include <cstdio>
#include <utility>

#include "base/files.h"

namespace choron {

AtomicFile::AtomicFile(std::filesystem::path target, std::shared_ptr<WriteLock> lock)
    : target_(std::move(target)), lock_(std::move(lock)) {
    require_writable(target_);
    if (!lock_) lock_ = std::make_shared<WriteLock>(target_);
    path_ = lock_->temporary_path();
    stream_.open(path_, std::ios::binary);
    if (!stream_) throw file_error(target_, "write");
}

AtomicFile::~AtomicFile() {
    std::error_code ignored;
    if (path_ != target_) std::filesystem::remove(path_, ignored);
}

void AtomicFile::append(std::string_view bytes) {
    if (!(stream_ << bytes << std::flush)) throw file_error(target_, "write");
}

void AtomicFile::close() {
    stream_.close();
    if (!stream_) throw file_error(target_, "write");
}

void AtomicFile::publish() {
    if (path_ != target_ && std::rename(path_.c_str(), target_.c_str()) != 0)
        throw file_error(target_, "write");
    path_ = target_;
    if (!stream_.is_open()) lock_.reset();
}

}  // namespace choron
