#include "output/file_sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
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

std::filesystem::path first_existing(const std::filesystem::path& name) {
    const std::filesystem::path own = name.filename();
    const auto place = find_number_place(own.string());
    if (!place) return {};
    const std::size_t after = own.string().size() - place->start - place->length;
    std::optional<int> lowest;
    std::error_code fault;
    for (std::filesystem::directory_iterator entry(folder_of(name), fault), end; entry != end;
         entry.increment(fault)) {
        const std::string found = entry->path().filename().string();
        if (found.size() <= place->start + after) continue;
        int number = -1;
        std::from_chars(found.data() + place->start, found.data() + found.size() - after, number);
        if (number >= 0 && with_number(own, number).string() == found)
            lowest = std::min(number, lowest.value_or(number));
    }
    return lowest ? with_number(name, *lowest) : std::filesystem::path();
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
