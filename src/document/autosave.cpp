#include "document/autosave.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/files.h"

namespace choron {
namespace {

constexpr std::string_view kCopyName = "scene.toml";
constexpr std::string_view kOriginName = "origin.txt";

}  // namespace

std::optional<Autosave> Autosave::left_behind(const std::filesystem::path& folder) {
    std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> copies;
    std::error_code fault;
    for (std::filesystem::directory_iterator entry(folder, fault), end; entry != end;
         entry.increment(fault)) {
        std::error_code absent;
        const auto time = std::filesystem::last_write_time(entry->path() / kCopyName, absent);
        if (!absent) copies.emplace_back(time, entry->path());
    }
    std::ranges::sort(copies, std::greater());
    for (const auto& [time, own] : copies) {
        if (Autosave autosave(folder); autosave.take(own)) return autosave;
    }
    return std::nullopt;
}

bool Autosave::take(const std::filesystem::path& own) {
    try {
        lock_ = std::make_unique<WriteLock>(own);
    } catch (const Error&) {
        return false;
    }
    own_ = own;
    return true;
}

void Autosave::follow(const Document& document) {
    if (!document.is_modified()) return discard();
    if (folder_.empty() || std::exchange(written_, document.set_up()) == document.set_up()) return;
    std::filesystem::create_directories(folder_);
    for (int number = 1; !lock_; ++number) {
        const std::filesystem::path own = folder_ / std::to_string(number);
        if (std::filesystem::create_directory(own) && !take(own))
            throw file_error(own / kCopyName, "write");
    }
    const std::string& origin = document.origin();
    write_file(own_ / kOriginName, document.file().empty()
                                       ? document.name()
                                       : std::filesystem::absolute(origin).string());
    document.write_copy(own_ / kCopyName);
}

void Autosave::discard() {
    std::error_code ignored;
    if (lock_) std::filesystem::remove_all(own_, ignored);
    lock_.reset();
    written_.reset();
}

std::string Autosave::origin() const {
    return read_file(own_ / kOriginName);
}

Document Autosave::recover() const {
    return Document::recovered(own_ / kCopyName, origin());
}

}  // namespace choron
