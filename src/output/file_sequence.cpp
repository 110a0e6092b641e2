#include "output/file_sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

namespace choron {
namespace {

struct NumberPlace {
    std::size_t start;
    std::size_t length;
    int digits;
};

std::optional<NumberPlace> find_number_place(std::string_view name) {
    for (std::size_t start = name.size(); start-- > 0;) {
        if (name.substr(start).starts_with("%d")) return NumberPlace{start, 2, 1};
        for (int digits = 1; digits <= 9; ++digits) {
            if (name.substr(start, 4) == fmt::format("%0{}d", digits))
                return NumberPlace{start, 4, digits};
        }
    }
    return std::nullopt;
}

}  // namespace

bool is_numbered(const std::filesystem::path& name) {
    return find_number_place(name.filename().string()).has_value();
}

std::filesystem::path with_number(const std::filesystem::path& name, int number) {
    std::string own = name.filename().string();
    if (const auto place = find_number_place(own))
        own.replace(place->start, place->length, fmt::format("{:0{}}", number, place->digits));
    return name.parent_path() / own;
}

FileSequence::FileSequence(std::filesystem::path name) : name_(std::move(name)) {
    require_writable(with_number(name_, 0));
    lock_ = std::make_shared<WriteLock>(with_number(name_, 0));
}

void FileSequence::add(std::string_view bytes) {
    AtomicFile& file =
        files_.emplace_back(with_number(name_, static_cast<int>(files_.size())), lock_);
    file.append(bytes);
    file.close();
}

void FileSequence::publish() {
    for (AtomicFile& file : files_) file.publish();
    lock_.reset();
}

}  // namespace choron
